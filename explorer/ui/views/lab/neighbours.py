"""The JASPAR matrices that are most like the one in the lab."""

import pandas as pd

from explorer.core.motif import Motif
from explorer.evaluation.neighbours import jaspar_core, nearest_motifs
from explorer.plots.lab import neighbour_chart
from explorer.ui.controls import compact_select
from explorer.ui.state import State
from explorer.ui.view import NothingToShowError
from explorer.ui.views.lab.base import LabView
from explorer.ui.views.lab.bench import Bench

NEIGHBOURS = 8


class NeighboursView(LabView):
    title = "Nearest JASPAR matrices"
    help = (
        "Similarity is the cosine between two matrices' departures from equal bases, at the best offset and "
        "strand: 1 for the same motif. Relatives share motifs, so a match suggests a family, not one protein."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._bench = state.part(Bench)
        logos = self.canvas("neighbours", lambda size: neighbour_chart(self._motif, self._found, size))
        self.arrange(logos, controls=(compact_select(self._bench.param.choice, 190),), min_height=400)
        self._bench.param.watch(self.redraw, ["choice", "edits"])

    def update(self) -> None:
        state, bench = self.state, self._bench
        self.caption.text = ""
        self._motif = motif = bench.motif
        self.caption.text = (
            f"{bench.choice}{', as edited in the lab,' * bool(bench.applied)} on {state.run.train.name}"
            f"{' (simulated)' * state.dataset.simulated}."
        )
        if motif.total_bits < 1e-6:
            raise NothingToShowError("This matrix prefers no base anywhere, so nothing is like it.")
        self._found = self.computed(
            motif.probabilities.tobytes(),
            "Searching JASPAR",
            lambda _: nearest_motifs(motif, count=NEIGHBOURS),
        )
        release, library = jaspar_core()
        self.caption.text += (
            f"\nThe best of {len(library):,} matrices in {release} CORE (jaspar.elixir.no, CC BY 4.0)."
        )

    def table(self) -> pd.DataFrame:
        rows = [
            (each.motif.identifier, each.motif.name, each.similarity, each.offset, each.flipped)
            for each in self._found
        ]
        return pd.DataFrame(rows, columns=["id", "name", "similarity", "offset", "other_strand"])

    def motifs(self) -> list[Motif]:
        return [each.motif for each in self._found]

    def code(self) -> str:
        return f"{self._bench.code()}\nnearest = ex.nearest_motifs(motif, count={NEIGHBOURS})"
