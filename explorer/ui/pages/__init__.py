"""The pages. Each module has `build(state)`, and is imported when its page is first opened."""

from importlib import import_module
from typing import Any

import panel as pn

from explorer.ui.state import State

_MODULES = {
    "Compare": "compare",
    "Data": "data",
    "Analyses": "analyses",
    "Lab": "lab",
    "In vivo": "in_vivo",
    "Scan": "scan",
    "Learn": "learn",
}
PAGES = list(_MODULES)


def build_page(title: str, state: State) -> pn.viewable.Viewable:
    return import_module(f"{__name__}.{_MODULES[title]}").build(state)


def grid(areas: list[str], columns: str, rows: str, **views: Any) -> pn.Column:
    """Views in a CSS grid that fills the page. `areas` has a string of the views' names for each row."""
    cards = [pn.panel(view) for view in views.values()]
    for name, card in zip(views, cards, strict=True):
        card.styles = card.styles | {"grid-area": name}
    template = {"grid-template-areas": " ".join(f'"{row}"' for row in areas), "grid-template-rows": rows}
    styles = {"display": "grid", "gap": "8px", "grid-template-columns": columns, **template}
    return pn.Column(
        *cards, styles=styles | {"min-height": "min-content"}, sizing_mode="stretch_both", margin=0
    )
