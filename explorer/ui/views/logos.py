"""The selected TF's logos, a row per model."""

import pandas as pd

from explorer.core.motif import Motif
from explorer.evaluation.ranking import final_scores
from explorer.evaluation.summary import CELL_METRICS
from explorer.plots.chart import Chart, Size
from explorer.plots.logos import LogoRow, logo_column, rows_that_fit
from explorer.ui.controls import Pager
from explorer.ui.state import State
from explorer.ui.text import row_label, run_label
from explorer.ui.view import View
from explorer.ui.views.lookup import trained_rows, training_code


class LogosView(View):
    title = "Logos"
    help = (
        "A letter's height is its frequency, times the position's information in bits on the left. "
        "A taller logo is not a better model. A k-mer model has no matrix, and shows its top words."
    )
    watches = (*View.watches, "metric")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas("logos", self._draw, on_click=state.select)
        self._pager = Pager(self._canvas.repaint)
        self.arrange(self._canvas, controls=(self._pager,))

    def update(self) -> None:
        state = self.state
        self.caption.text = (
            f"{run_label(state.run, state.dataset.simulated)}.\nBest first, aligned on one strand."
        )
        self._rows = state.remember("logos", self._make_rows, state.run, state.metric)

    def table(self) -> pd.DataFrame:
        frames = {row.name: row.motif.to_frame() for row in self._rows if row.motif}
        return pd.concat(frames, names=["algorithm"]).reset_index() if frames else pd.DataFrame()

    def motifs(self) -> list[Motif]:
        state = self.state
        sketches = (state.study.sketch(state.run, state.methods[row.name]) for row in self._rows)
        return [motif for sketch in sketches for motif in sketch.motifs]

    def code(self) -> str:
        return f"{training_code(self.state, self.state.method)}\nprint(model.motifs or model.top_words())"

    def _make_rows(self) -> list[LogoRow]:
        state, found = self.state, trained_rows(self.state)
        table = pd.DataFrame(
            [{**summary, "edited": getattr(method, "edited", False)} for method, summary in found]
        )
        scores = final_scores(table) if state.metric == "final_score" else table[state.metric]
        rows = []
        for (method, _), score in zip(found, scores, strict=True):
            sketch = state.study.sketch(state.run, method)
            motif = sketch.motifs[0] if sketch.motifs else None
            remark = "" if motif or sketch.top_words else "Predictions only: no motif."
            rows.append(LogoRow(method.about.name, row_label(method), score, motif, sketch.top_words, remark))
        return sorted(rows, key=lambda row: -row.score)

    def _draw(self, size: Size) -> Chart:
        selected = self.state.algorithm
        page = self._pager.window([row.name for row in self._rows], rows_that_fit(size), selected)
        reference = next((row.motif for row in self._rows if row.motif), None)
        return logo_column(self._rows[page], CELL_METRICS[self.state.metric], selected, reference, size)
