"""The drawer that shows brushed probes on the main screen."""

from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.plots.chart import PAPER
from explorer.plots.colors import THEMES
from explorer.ui.state import State
lazy from explorer.ui.views.lab.brush import BrushView

#: Over the grid's first row, so that the plots below stay free for another drag.
_STYLES = {
    "grid-area": "1 / 1 / 2 / -1",
    "z-index": "5",
    "border-radius": "8px",
    "box-shadow": "0 3px 14px #0006",
}


def brush_drawer(state: State, page: str) -> pn.Column:
    """It is open while probes are brushed. Its view is built at the first brush."""
    drawer = pn.Column(visible=False, sizing_mode="stretch_both", margin=0)

    def close(_: Any) -> None:
        state.brush = None

    @pn.io.hold()
    def follow(*_: Any) -> None:
        is_open = state.brush is not None and len(state.brush.rows) > 0
        if is_open:
            drawer.styles = _STYLES | {"background": THEMES[state.dark][PAPER]}
        if is_open and not drawer.objects:
            view = BrushView(state, page)
            view.controls.append(
                pmui.IconButton(icon="close", description="Close", size="small", margin=0, on_click=close)
            )
            drawer.append(view)
        drawer.visible = is_open

    state.param.watch(follow, ["brush", "dark"], precedence=6)
    return drawer
