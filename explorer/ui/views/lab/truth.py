"""What was planted in a simulated array."""

import pandas as pd

from explorer.core.motif import Motif
from explorer.datasets.simulator import PLANTED, planted_truth
from explorer.plots.logos import logo_stack
from explorer.ui.state import State
from explorer.ui.view import NothingToShowError
from explorer.ui.views.lab.base import LabView


class TruthView(LabView):
    title = "The planted truth"
    help = "The binding from which the simulated intensities were made, before noise and the array's effects."
    watches = ("dataset", "tf")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.arrange(self.canvas("truth", lambda size: logo_stack(self._logos, size)), min_height=200)

    def update(self) -> None:
        tf, self.caption.text = self.state.run.tf, ""
        if tf not in PLANTED or not self.state.dataset.simulated:
            raise NothingToShowError(f"The true motif of {tf} is not known. Open the simulated data set.")
        truth = planted_truth(tf)
        self._logos = [("Planted", motif) for motif in truth.motifs]
        self.caption.text = f"{tf} (simulated). {truth.description}"

    def motifs(self) -> list[Motif]:
        return [motif for _, motif in self._logos]

    def table(self) -> pd.DataFrame:
        return planted_truth(self.state.run.tf).model.to_frame().reset_index()

    def code(self) -> str:
        return f"truth = ex.planted_truth({self.state.run.tf!r})"
