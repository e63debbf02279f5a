"""The analyses, one at a time. Each is built when it is first chosen, and rests while another is shown."""

from typing import Any

import panel as pn
import param

from explorer.ui.controls import toggle
from explorer.ui.state import State
from explorer.ui.views.analyses.base import AnalysisView
from explorer.ui.views.analyses.contents import ContentsView
from explorer.ui.views.analyses.gains import EightMersView, GainsView, PreprocessingView
from explorer.ui.views.analyses.matrices import InformationView, MatrixAloneView
from explorer.ui.views.analyses.rankings import ClassesView, Dream5View, RankingView
from explorer.ui.views.analyses.verdict import SimilarityView, VerdictView

PAGE = "Analyses"
VIEWS: dict[str, type[AnalysisView]] = {
    "Verdict": VerdictView,
    "Ranking": RankingView,
    "Model classes": ClassesView,
    "Gains": GainsView,
    "Information": InformationView,
    "Likeness": SimilarityView,
    "Matrix alone": MatrixAloneView,
    "Pre-processing": PreprocessingView,
    "8-mers": EightMersView,
    "DREAM5": Dream5View,
    "Inside a model": ContentsView,
}


class Analyses(pn.viewable.Viewer):
    analysis = param.Selector(objects=list(VIEWS))

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.views: dict[str, AnalysisView] = {}
        buttons = {
            "& .MuiToggleButton-root": {"padding": "4px 8px", "fontSize": "12px", "whiteSpace": "nowrap"}
        }
        menu = toggle(self.param.analysis, sizing_mode="stretch_width", margin=(0, 0, 8, 0), sx=buttons)
        self._column = pn.Column(
            menu, sizing_mode="stretch_both", margin=0, styles={"min-height": "min-content"}
        )
        self.param.watch(self._show, "analysis")
        self._show()

    def __panel__(self) -> pn.Column:
        return self._column

    @pn.io.hold()
    def _show(self, *_: Any) -> None:
        for name, view in self.views.items():
            view.is_resting, view.card.visible = name != self.analysis, name == self.analysis
        if self.analysis in self.views:
            self.views[self.analysis].redraw()
        else:
            self.views[self.analysis] = VIEWS[self.analysis](self.state, PAGE)
            self._column.append(pn.panel(self.views[self.analysis]))


def build(state: State) -> Analyses:
    return state.part(Analyses)
