"""Whether the selected TF's experiment worked, and how the arrays pair up."""

import panel as pn

from explorer.ui.pages import grid
from explorer.ui.state import State
from explorer.ui.views.pairing import PairingView
from explorer.ui.views.quality import AgreementView, IntensityView, SlideView, SummaryView, TopWordsView

PAGE = "Data"


def build(state: State) -> pn.Column:
    return grid(
        ["summary summary words", "intensities agreement words", "pairing pairing slide"],
        columns="repeat(3, minmax(0, 1fr))",
        rows="min-content minmax(280px, 1fr) minmax(320px, min-content)",
        summary=SummaryView(state, PAGE),
        intensities=IntensityView(state, PAGE),
        agreement=AgreementView(state, PAGE),
        words=TopWordsView(state, PAGE),
        slide=SlideView(state, PAGE),
        pairing=PairingView(state, PAGE),
    )
