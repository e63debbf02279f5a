"""The box that a plot or a table fills."""

from typing import Any

import panel as pn
import param
from panel.custom import JSComponent

#: The settings of what is put in a box. It takes no part in the layout, and so can never make it grow.
FILLING: dict[str, Any] = {
    "sizing_mode": "stretch_both",
    "margin": 0,
    "styles": {"position": "absolute", "inset": "0"},
}


class Ruler(JSComponent):
    """Lies beside a Bokeh plot in its box, and reports the size, which the plot does not.

    It also has the plot laid out again if that missed a change of size, as it does while a card is built.
    """

    pixels = param.List(default=[])

    _esm = """
    export function render({model, view}) {
      let waiting = null
      new ResizeObserver(() => {
        clearTimeout(waiting)
        waiting = setTimeout(() => {
          const {clientWidth, clientHeight} = view.el
          if (clientWidth <= 60 || clientHeight <= 40) return
          model.pixels = [clientWidth, clientHeight]
          const laidOut = view.parent.child_views.find((each) => each.canvas_view)?.layout?.bbox
          if (laidOut && Math.hypot(laidOut.width - clientWidth, laidOut.height - clientHeight) > 2) {
            view.parent.compute_layout()
          }
        }, 30)
      }).observe(view.el)
    }
    """


def box(*contents: Any, styles: dict[str, str] | None = None, **layout: Any) -> pn.Column:
    styles = {"position": "relative", "min-width": "0"} | (styles or {})
    return pn.Column(*contents, styles=styles, **{"sizing_mode": "stretch_both", "margin": 0} | layout)
