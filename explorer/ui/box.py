"""The box that a plot or a table fills."""

from typing import Any

import panel as pn

#: The settings of what is put in a box. It takes no part in the layout, and so can never make it grow.
FILLING: dict[str, Any] = {
    "sizing_mode": "stretch_both",
    "margin": 0,
    "styles": {"position": "absolute", "inset": "0"},
}


def box(*contents: Any, styles: dict[str, str] | None = None, **layout: Any) -> pn.Column:
    styles = {"position": "relative", "min-width": "0"} | (styles or {})
    return pn.Column(*contents, styles=styles, **{"sizing_mode": "stretch_both", "margin": 0} | layout)
