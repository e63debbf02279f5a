"""The probes that were dragged over in the scatter or the residual view."""

from contextlib import suppress

import numpy as np
import pandas as pd
import param

from explorer.core.errors import InputError
from explorer.core.motif import Motif
from explorer.evaluation.probes import enriched_words, probe_logo, probe_sites
from explorer.plots.chart import Chart, Size
from explorer.plots.logos import logo_stack
from explorer.plots.probes import SITE_COLORS, probes_that_fit, sequence_chart
from explorer.ui.controls import Pager, toggle
from explorer.ui.state import State
from explorer.ui.view import NothingToShowError
from explorer.ui.views.lab.base import LabView, group, share, side_by_side, stacked
from explorer.ui.views.lookup import require_summary, training_code
from explorer.workspace.array_jobs import Method

#: Only the brightest so many are listed. Words and the logo come from all.
MAX_LISTED, WORDS_LISTED, MAX_P_VALUE = 2000, 30, 0.01


class BrushView(LabView):
    title = "Brushed probes"
    help = (
        "A marked site is a probe's best, if it beats 999 in 1,000 windows of random DNA. Words are compared "
        "with the whole array. The logo lines the probes up on the first word, and asks no model."
    )
    watches = ("brush",)

    length = param.Selector(default=6, objects=[5, 6, 7, 8], doc="Words of this length are counted.")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        sequences = self.canvas("brushed", self._draw_sequences, **share(60))
        logo = self.canvas(
            "brushed logo",
            lambda size: logo_stack(self._logos, size),
            sizing_mode="stretch_width",
            height=104,
        )
        self._words, self._pager = self.listing(), Pager(sequences.repaint)
        self.arrange(
            side_by_side(sequences, stacked(logo, self._words, flex=40)),
            controls=(
                self._pager,
                group("Word length", toggle(self.param.length), tip=self.param.length.doc),
            ),
        )

    @property
    def _is_of_training(self) -> bool:
        return self.state.brush.array.name == self.state.run.train.name

    @property
    def _method(self) -> Method:
        return self.state.residual_method if self._is_of_training else self.state.method

    def update(self) -> None:
        state, brush = self.state, self.state.brush
        self.caption.text = ""
        if brush is None or not len(brush.rows):
            raise NothingToShowError("Drag a box over some probes in the plot, to see their sequences here.")
        array, rows = brush.array, brush.rows
        self._array = array
        self._rows = rows[np.argsort(-array.intensities[rows], kind="stable")]
        marks = self._mark_sites()
        words = enriched_words(array, rows, self.length)
        self.words = words = words[words["p_value"] < MAX_P_VALUE].head(WORDS_LISTED)
        self._logos: list[tuple[str, Motif]] = []
        if len(words):
            logo = probe_logo(array, rows, words["word"].iloc[0])
            self._logos = [(f"{logo.sites:,.0f} probes {logo.name}", logo)]
        formats = {
            "expected": "{:.1f}".format,
            "fold": "{:.1f}".format,
            "p_value": lambda p: f"{p:.0e}" if p > 1e-99 else "< 1e-99",
        }
        shown = words.assign(**{name: words[name].map(text) for name, text in formats.items()})
        self._words.show(shown.rename(columns={"p_value": "p, corrected"}) if len(words) else None)
        self.caption.text = (
            f"{len(rows):,} probes of {array.name}{' (simulated)' * state.dataset.simulated}, "
            f"brightest first. {marks}{' No word is clearly enriched: no logo.' * (not len(words))}"
        )

    def _mark_sites(self) -> str:
        """Returns what the marks mean."""
        state, method = self.state, self._method
        require_summary(state, method)
        model = state.study.result(state.run, method).model
        self.sites = pd.DataFrame(columns=["row", "motif", "start", "end"], dtype=int)
        with suppress(InputError):  # A list of predictions has neither motifs nor words.
            self.sites = probe_sites(model, self._array, self._rows[:MAX_LISTED])
            names = ("primary sites", "secondary sites", "further sites")[: len(model.motifs)]
            kinds = names if len(names) > 1 else ["sites" if names else "best 8-mers"]
            colors = ", ".join(f"{kind} in {color}" for kind, color in zip(kinds, SITE_COLORS, strict=False))
            return f"{method.about.name}'s {colors}."
        return f"{method.about.name} has no sites to mark."

    def table(self) -> pd.DataFrame:
        array, rows = self._array, self._rows
        probes = {"sequence": array.design.letters[rows].astype(str), "intensity": array.intensities[rows]}
        return pd.DataFrame({"row": rows, **probes})

    def motifs(self) -> list[Motif]:
        return [motif for _, motif in self._logos]

    def code(self) -> str:
        array = "train" if self._is_of_training else "test"
        return (
            f"{training_code(self.state, self._method)}\n"
            f"rows = {self._rows.tolist()}\n"
            f"words = ex.enriched_words({array}, rows, {self.length})\n"
            f"sites = ex.probe_sites(model, {array}, rows)"
        )

    def _draw_sequences(self, size: Size) -> Chart:
        listed = self._rows[:MAX_LISTED]
        names = [f"{id(self.state.brush)} {row}" for row in listed]  # A new brush turns to its first page.
        page = self._pager.window(names, probes_that_fit(size), names[0])
        return sequence_chart(self._array, listed[page], self.sites, size)
