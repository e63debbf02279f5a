"""The verdict and the paper's analyses, one at a time."""

from functools import partial

from explorer.ui.sections import Sections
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


def build(state: State) -> Sections:
    return Sections({title: partial(view, state, PAGE) for title, view in VIEWS.items()})
