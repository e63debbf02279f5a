"""The main screen: scores, logos, curves and residuals, with one selection."""

import panel as pn

from explorer.ui.brush_drawer import brush_drawer
from explorer.ui.pages import grid
from explorer.ui.state import State
from explorer.ui.views.curves import CurvesView
from explorer.ui.views.logos import LogosView
from explorer.ui.views.residuals import ResidualsView
from explorer.ui.views.scatter import ScatterView
from explorer.ui.views.scores import ScoresView

PAGE = "Compare"


def build(state: State) -> pn.Column:
    screen = grid(
        ["scores scores logos", "curves scatter residuals"],
        columns="minmax(0, 29fr) minmax(0, 29fr) minmax(0, 42fr)",
        rows="minmax(min-content, 64fr) minmax(260px, 36fr)",
        scores=ScoresView(state, PAGE),
        logos=LogosView(state, PAGE),
        curves=CurvesView(state, PAGE),
        scatter=ScatterView(state, PAGE),
        residuals=ResidualsView(state, PAGE),
    )
    # Else a taller heatmap would make the lower row grow in proportion, and off the screen.
    screen.styles = screen.styles | {"min-height": "0"}
    screen.append(brush_drawer(state, PAGE))
    return screen
