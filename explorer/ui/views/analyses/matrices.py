"""Matrices apart from their algorithms: under one scorer, and against their information content."""

import pandas as pd
import param

from explorer.core.motif import Motif
from explorer.evaluation.gains import RUN, run_scores
from explorer.evaluation.metrics import pearson
from explorer.evaluation.summary import CELL_METRICS
from explorer.evaluation.uncertainty import BOOTSTRAP_METRICS
from explorer.plots.chart import Chart, Size
from explorer.plots.colors import CATEGORIES
from explorer.plots.dots import DotRow, named_scatter
from explorer.plots.logos import LogoRow, logo_column, rows_that_fit
from explorer.plots.scatter import padded_axis
from explorer.ui.controls import Pager, compact_select
from explorer.ui.state import State
from explorer.ui.views.analyses.base import (
    ALL_TFS,
    THIS_TF,
    AnalysisView,
    DotsView,
    algorithm_means,
    side_by_side,
)
from explorer.workspace.array_jobs import Method

_NEEDED = "algorithms that give a matrix, such as BEEML-PBM and PWM_align"


class MatrixAloneView(DotsView):
    title = "Each matrix alone"
    help = (
        "Every algorithm's primary matrix under one scorer: BEEML-PBM's occupancy at μ = 0, all positions "
        "alike. What is lost came from the rest of the model, or from its own way of reading the matrix."
    )
    finding = (
        "BEEML-PBM's matrices were the most accurate; Team_E owed its rank to its model of the background."
    )

    scope = param.Selector(default=THIS_TF, objects=[THIS_TF, ALL_TFS])
    metric = param.Selector(objects={CELL_METRICS[name]: name for name in ("pearson", "auroc")})

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas(type(self).__name__, self._draw, on_click=self.pick)
        self._logos = self.canvas("matrices", self._draw_logos, on_click=self.pick)
        self._pager = Pager(self._logos.repaint)
        controls = self._pager, compact_select(self.param.metric, 100)
        self.lay_out(side_by_side(self._canvas, self._logos, shares=(2, 3)), controls=controls)

    def analyse(self) -> None:
        state, metric = self.state, self.metric
        self.describe(f"{self.help} Logos, and their scores: trained on {state.run.train.name}.")
        alone = self.derived("matrix")
        if alone.empty:
            raise self.nothing(_NEEDED)
        whole = self.scores()[[*RUN, "algorithm", "pearson", "auroc"]]
        self._table = table = alone.merge(whole, on=[*RUN, "algorithm"], suffixes=("", "_whole_model"))
        means = algorithm_means(table, [metric, f"{metric}_whole_model"], metric)
        labels = self.row_labels(means.pop("runs"))
        rows = [DotRow(name, labels[name], pair) for name, *pair in means.itertuples()]
        self.show(rows, {"matrix alone": CATEGORIES[0], "whole model": CATEGORIES[1]}, CELL_METRICS[metric])
        own = table[(table["train"] == state.run.train.name) & (table["test"] == state.run.test.name)]
        self._rows = [
            LogoRow(
                name, self.label(name), score, state.study.sketch(state.run, state.methods[name]).motifs[0]
            )
            for name, score in own.set_index("algorithm")[metric].sort_values(ascending=False).items()
        ]

    def _draw_logos(self, size: Size) -> Chart | None:
        selected, rows = self.state.algorithm, self._rows
        page = self._pager.window([row.name for row in rows], rows_that_fit(size), selected)
        return logo_column(rows[page], "alone", selected, rows[0].motif, size) if rows else None

    def motifs(self) -> list[Motif]:
        return [row.motif for row in self._rows if row.motif]

    def code(self) -> str:
        return f"print({self.call('analyse', 'matrix')})"


class InformationView(AnalysisView):
    title = "Information content against score"
    help = (
        "A small point is one run's matrix, scored alone by the common scorer; a large one is an "
        "algorithm's mean."
    )
    finding = (
        "the best matrices had the least information; the tallest logos were too strict, and scored lower."
    )

    metric = param.Selector(
        default="pearson", objects={CELL_METRICS[name]: name for name in BOOTSTRAP_METRICS}
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._listing = self.listing()
        parts = side_by_side(self.canvas("information", self._draw), self._listing, shares=(2, 1))
        self.lay_out(parts, controls=(compact_select(self.param.metric, 110),))

    @property
    def methods(self) -> list[Method]:
        return [method for method in super().methods if method.about.model_type == "PWM"]

    def analyse(self) -> None:
        self.describe(self.help)
        alone = self.derived("matrix")
        if alone.empty:
            raise self.nothing(_NEEDED)
        self._table = table = run_scores(alone, self.metric)
        within = table[["bits", "score"]] - table.groupby(RUN)[["bits", "score"]].transform("mean")
        if table["algorithm"].nunique() > 2:
            correlation = pearson(*within.to_numpy().T)
            self.describe(
                f"{self.help} Among one run's matrices, bits and score correlate at {correlation:+.2f}."
            )
        means = algorithm_means(table, ["bits", "score"], "score").rename(index=self.label)
        self._listing.show(means.assign(bits=means["bits"].map("{:.1f}".format)).reset_index())

    def _draw(self, size: Size) -> Chart:
        points: pd.DataFrame = self._table.rename(columns={"bits": "x", "score": "y"})
        labels = {"x": "Information content, bits", "y": f"{CELL_METRICS[self.metric]} of the matrix alone"}
        x, y = (padded_axis(points[name].to_numpy(), label) for name, label in labels.items())
        return named_scatter(points, (x, y), size)

    def code(self) -> str:
        return f"print({self.call('analyse', 'matrix')})"
