"""Box 1 of the 2013 paper, live: edit a matrix, and see what that does to its scores."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import pandas as pd
import panel as pn
import param

from explorer.core import editing
from explorer.core.errors import ExplorerError
from explorer.core.motif import Motif
from explorer.core.sequences import BASES
from explorer.datasets.dataset import ArrayRef
from explorer.evaluation.trials import MotifScorer, Trial
from explorer.plots.chart import Chart, Size
from explorer.plots.curves import CURVE_KINDS
from explorer.plots.lab import SCORE_TABLE_HEIGHT, curve_pair, editor_chart, score_table
from explorer.ui.controls import compact_select, toggle
from explorer.ui.state import Notice, State
from explorer.ui.text import run_label
from explorer.ui.views.lab.base import LabView, button, group, share, side_by_side, slider, stacked, toolbar
from explorer.ui.views.lab.bench import Bench
from explorer.ui.views.lookup import require_summary

_NAMES = "Unedited", "Edited"


def _explained(form: str, motif: Motif) -> str:
    if form == "counts" and motif.sites:
        return f"Counts are the frequencies times the {motif.sites:,.0f} sites of the original."
    return {
        "counts": f"No sites were counted, so counts assume {editing.ASSUMED_SITES}.",
        "frequencies": "Each position's frequencies add up to 1.",
        "log-odds": "Log-odds are log2 of a frequency (plus 0.001) over 0.25.",
        "bits": "Bits are a frequency times its position's information.",
    }[form]


class MotifLabView(LabView):
    title = "Motif lab"
    help = (
        "Click a letter or a number, then edit it. Both matrices are scored alike: as occupancy, with no "
        "fitted concentration or position effect. So a score may differ from the trained model's."
    )

    form = param.Selector(default="bits", objects=list(editing.FORMS))
    kind = param.Selector(default="log ROC", objects=list(CURVE_KINDS))
    trials: tuple[Trial, Trial]

    def __init__(self, state: State, page: str | None = None, can_keep: bool = True) -> None:
        super().__init__(state, page)
        self.bench = bench = state.part(Bench)
        self.cursor = _Cursor()
        self._is_updating = False
        self._scorer: tuple[ArrayRef, Callable[[Motif], Trial]] | None = None
        logos = self.canvas("lab logos", self._draw_logos, on_click=self._pick, **share(62))
        scores = self.canvas(
            "lab scores",
            lambda size: score_table(_NAMES, *self.trials, size),
            sizing_mode="stretch_width",
            height=SCORE_TABLE_HEIGHT,
        )
        curves = self.canvas("lab curves", lambda size: curve_pair(_NAMES, *self.trials, self.kind, size))
        self.arrange(
            self._toolbar(can_keep),
            side_by_side(logos, stacked(scores, toggle(self.param.kind, align="end"), curves, flex=38)),
            controls=(compact_select(bench.param.choice, 190), toggle(self.param.form)),
            min_height=400,
        )
        bench.param.watch(self.redraw, ["choice", "edits"])
        self.cursor.param.watch(self.redraw, ["position", "base"])
        self.cursor.param.watch(self._set_letter, "frequency")

    def _toolbar(self, can_keep: bool) -> pn.Row:
        cursor, bench = self.cursor.param, self.bench

        def edit(label: str, function: Callable[..., Motif], *arguments: Any) -> Any:
            return button(label, partial(self._try, bench.apply, function, *arguments))

        def flatten() -> None:
            self._try(bench.apply, editing.flatten_column, self.cursor.position)

        history = [
            button("Undo", partial(self._try, bench.undo)),
            button("Reset", partial(self._try, bench.reset)),
        ]
        if can_keep:
            history.append(
                button("Keep as a row", partial(self._try, self._keep_as_row), variant="contained")
            )
        return toolbar(
            group(
                "Position",
                compact_select(cursor.position, 64),
                button("Flatten", flatten),
                tip="Flatten gives the four bases of this position equal frequencies.",
            ),
            group("Letter", toggle(cursor.base), tip="The base whose frequency the slider sets."),
            slider(cursor.frequency, "Frequency", 120),
            group(
                "Whole matrix",
                edit("Sharpen", editing.sharpen),
                edit("Soften", editing.soften),
                tip=f"Sharpen multiplies every mismatch's energy by {editing.POWER}, and Soften divides it.",
            ),
            group(
                "Ends",
                edit("Trim left", editing.trim_motif, 1, 0),
                edit("Trim right", editing.trim_motif, 0, 1),
                edit("Extend left", editing.extend_motif, 1, 0),
                edit("Extend right", editing.extend_motif, 0, 1),
                tip="Trim removes one position. Extend adds a flat one, which you can then edit.",
            ),
            group("Edits", *history, tip="Reset goes back to the unedited matrix. It can be undone too."),
        )

    def redraw(self, *_: Any) -> None:
        if not self._is_updating:  # An update moves the controls, which would ask for another.
            super().redraw()

    def update(self) -> None:
        self._is_updating = True
        try:
            self._update()
        finally:
            self._is_updating = False

    def _update(self) -> None:
        state, bench = self.state, self.bench
        self.caption.text = where = f"{run_label(state.run, state.dataset.simulated)}."
        source, self._steps = bench.source, (bench.steps[0], bench.steps[-1])
        self.cursor.follow(bench.motif)
        if self._scorer is None or self._scorer[0] != state.run.test:
            self._scorer = state.run.test, lru_cache(8)(MotifScorer(state.run.test.load()).score)
        self.trials = self._scorer[1](self._steps[0].motif), self._scorer[1](bench.motif)
        trained = require_summary(state, source.method)["pearson"]
        self.caption.text = (
            f"{where} Here the matrix is scored alone; the whole model has a Pearson of {trained:.3f}.\n"
            f"{_explained(self.form, bench.motif)}"
        )

    def table(self) -> pd.DataFrame:
        return editing.matrix_as(self._steps[1].motif, self.form).reset_index()

    def motifs(self) -> list[Motif]:
        motif = self._steps[1].motif
        return [
            Motif(motif.name + " edited" * bool(self.bench.applied), motif.probabilities, sites=motif.sites)
        ]

    def code(self) -> str:
        return f"{self.bench.code()}\nscores = ex.MotifScorer(test).score(motif)"

    def _try(self, action: Callable[..., None], *arguments: Any) -> None:
        try:
            action(*arguments)
        except ExplorerError as error:
            self.state.notice = Notice(str(error), "warning")

    def _keep_as_row(self) -> None:
        if not self.bench.applied:
            self.state.notice = Notice("Nothing is edited yet. Change the matrix, then keep it.")
            return
        text = f"{self.bench.keep()} is now a row on the Compare page."
        self.state.notice = Notice(
            f"{text} It was made with the test scores in view, so it is not ranked.", "success"
        )

    def _pick(self, target: tuple[int, str]) -> None:
        position, base = target
        self.cursor.param.update(position=position, base=base or self.bench.motif.consensus[position - 1])

    def _set_letter(self, event: param.parameterized.Event) -> None:
        if not self._is_updating:
            self._try(self.bench.apply, editing.set_letter, self.cursor.position, self.cursor.base, event.new)

    def _draw_logos(self, size: Size) -> Chart:
        (first, last), picked = self._steps, (self.cursor.position, self.cursor.base)
        return editor_chart(first.motif, last.motif, last.offset, self.form, picked, size)


class _Cursor(param.Parameterized):
    """The letter that the controls act on."""

    position = param.Selector(objects=[1], check_on_set=False)
    base = param.Selector(objects=list(BASES))
    frequency = param.Number(
        default=0.25,
        bounds=(0, 1),
        step=0.01,
        doc="The other three bases share the rest, as they did before.",
    )

    def follow(self, motif: Motif) -> None:
        if list(self.param.position.objects) != (positions := list(range(1, len(motif) + 1))):
            position = min(self.position, len(motif))
            self.param.position.objects = positions
            self.position = position
        self.frequency = round(float(motif.probabilities[self.position - 1, BASES.index(self.base)]), 2)
