"""The heatmap of algorithms by TFs."""

from dataclasses import replace

import pandas as pd
import param

from explorer.algorithms.supplied import Supplied
from explorer.core.kmers import BOUND_E_SCORE
from explorer.evaluation.ranking import ranking
from explorer.evaluation.summary import CELL_METRICS, best_by_model_type, cell_scores
from explorer.plots.chart import Chart, Size
from explorer.plots.heatmap import Cell, Heatmap, Strip, heatmap
from explorer.ui.controls import Pager, compact_select
from explorer.ui.state import BOTH, State
from explorer.ui.text import MARKS, row_label
from explorer.ui.view import View
from explorer.ui.views.lookup import benchmark_code

CLICK_HINT = " Click one to select it; an empty one trains."


class ScoresView(View):
    title = "Scores"
    help = (
        "Each model is trained on one array and scored on another. Pearson compares intensities; AUROC and "
        "AUPRC ask whether the bright probes rank first; the final score joins Pearson and AUROC, "
        "with 1 for the best."
    )
    watches = (*View.watches, "metric")

    order = param.Selector(default="by family", objects=["by family", "by name", "by score"])

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas("scores", self._draw, on_click=self._select)
        self._pager = Pager(self._canvas.repaint)
        controls = (
            self._pager,
            compact_select(state.param.metric, 135),
            compact_select(state.param.direction, 130),
            compact_select(self.param.order, 100),
        )
        self.arrange(self._canvas, controls=controls)

    def update(self) -> None:
        state = self.state
        idle = state.remember("heatmap", self._make_grid, state.metric, self.order)
        self._grid = state.remember(
            "busy heatmap", lambda: replace(idle, busy=self._busy_cells()), idle, state.pending
        )
        self._canvas.box.min_height = self._grid.least_height + 4
        runs = "the mean of its runs" if state.direction == BOTH else f"the run {state.direction}"
        simulated = "Simulated data. " * state.dataset.simulated
        self.caption.text = f"{simulated}A cell is {runs}.{CLICK_HINT}\n{MARKS}"

    def table(self) -> pd.DataFrame:
        return self.state.scores()

    def code(self) -> str:
        columns = self.state.columns if self.state.shown_tfs else None
        return f"{benchmark_code(self.state, columns)}\nprint(ex.ranking(scores))"

    def _draw(self, size: Size) -> Chart:
        grid, state = self._grid, self.state
        page = self._pager.window(list(grid.scores.columns), grid.columns_that_fit(size), state.tf)
        return heatmap(grid, (state.algorithm, state.tf), page, size)

    def _select(self, cell: Cell) -> None:
        self.state.select(*cell)

    def _make_grid(self) -> Heatmap:
        state, metric, scores = self.state, self.state.metric, self.state.scores()
        cells, ranked = cell_scores(scores), ranking(scores)
        values = cells.pivot(index="algorithm", columns="tf", values=metric)
        means = ranked[metric].combine_first(values.mean(axis=1))
        runs = sum(
            state.direction in (BOTH, run.direction) for tf in state.columns for run in state.dataset.runs[tf]
        )
        complete = ranked[ranked["runs"] == runs][metric].sort_values(ascending=False, kind="stable").index
        # Only complete rows are ranked, so that a cell does not move away as soon as it is clicked.
        rows = list(dict.fromkeys([*complete, *(method.about.name for method in state.rows)]))
        values = values.reindex(index=rows, columns=self._ordered_columns(values.mean()))

        failed = scores[scores["error"] != ""]
        return Heatmap(
            values,
            CELL_METRICS[metric],
            means,
            partial=frozenset(rows) - set(complete),
            labels={method.about.name: row_label(method) for method in state.rows},
            groups={column: state.dataset.family(column) for column in state.columns},
            strips=self._strips(cells),
            failures={(run.algorithm, run.tf): run.error for run in failed.itertuples()},
            remarks=self._remarks(scores),
        )

    def _ordered_columns(self, means: pd.Series) -> list[str]:
        columns, family = self.state.columns, self.state.dataset.family
        if self.order == "by score":
            return list(means.reindex(columns).sort_values(ascending=False, kind="stable").index)
        return (
            sorted(columns, key=lambda tf: (not family(tf), family(tf)))
            if self.order == "by family"
            else columns
        )

    def _strips(self, cells: pd.DataFrame) -> list[Strip]:
        state, quality = self.state, self.state.study.quality()
        if state.direction != BOTH:
            quality = quality[quality["direction"] == state.direction]
        quality = quality.groupby("tf")[["agreement", "bound_words"]].mean()
        best = best_by_model_type(cells, state.metric).reindex(columns=["k-mer", "PWM"])
        return [
            Strip("8-mer agreement", quality["agreement"], "Pearson of the two arrays' 8-mer Z-scores."),
            Strip(
                f"8-mers with E > {BOUND_E_SCORE}",
                quality["bound_words"],
                "The clearly bound 8-mers on the training array. With few, no method does well.",
                ".0f",
            ),
            Strip(
                "best k-mer − best PWM",
                best["k-mer"] - best["PWM"],
                "The best k-mer model's score minus the best single matrix's. Orange favours k-mers.",
                signed=True,
            ),
        ]

    def _remarks(self, scores: pd.DataFrame) -> dict[tuple[str, str], str]:
        state = self.state
        remarks = {
            (method.about.name, tf): "It has nothing for this TF."
            for method in state.rows
            if isinstance(method, Supplied)
            for tf in state.columns
            if not method.covers(state.dataset.runs[tf][0].tf)
        }
        runs = scores[scores["error"] == ""]
        directions = runs["direction"].where(
            runs["held_out"].astype(bool), runs["direction"] + " (not held out)"
        )
        cells = zip(runs["algorithm"].tolist(), runs["tf"].tolist(), strict=True)
        for cell, direction in zip(cells, directions.tolist(), strict=True):
            remarks[cell] = f"{remarks[cell]}, {direction}" if cell in remarks else direction
        return remarks

    def _busy_cells(self) -> frozenset[tuple[str, str]]:
        state = self.state
        return frozenset(
            (method.about.name, run.column)
            for method in (state.rows if state.pending else ())
            for run, key in state.study.keys(method, state.columns)
            if key in state.pending
        )
