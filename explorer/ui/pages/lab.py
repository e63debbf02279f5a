"""The motif lab, and closer looks at 8-mers, thresholds, other TFs and known motifs."""

from functools import partial

from explorer.ui.sections import Sections
from explorer.ui.state import State
from explorer.ui.views.lab.motif_lab import MotifLabView
from explorer.ui.views.lab.neighbours import NeighboursView
from explorer.ui.views.lab.thresholds import ThresholdView
from explorer.ui.views.lab.words import TwoFactorsView, WordView

PAGE = "Lab"
SECTIONS = {
    "Motif lab": MotifLabView,
    "8-mer": WordView,
    "Threshold": ThresholdView,
    "Two TFs": TwoFactorsView,
    "JASPAR": NeighboursView,
}


def build(state: State) -> Sections:
    return Sections({title: partial(view, state, PAGE) for title, view in SECTIONS.items()})
