"""Which model to trust, and how alike the models are."""

from typing import Any

import numpy as np
import pandas as pd
import param

from explorer.evaluation.summary import CELL_METRICS
from explorer.evaluation.uncertainty import BOOTSTRAP_METRICS, alike_together
from explorer.evaluation.verdicts import MARGIN
from explorer.plots.chart import MUTED, Chart, Size
from explorer.plots.colors import BRIGHT, CATEGORIES
from explorer.plots.dots import DotRow
from explorer.plots.grids import colour_grid
from explorer.ui.controls import Pager, compact_select
from explorer.ui.state import State
from explorer.ui.text import Text
from explorer.ui.view import NothingToShowError
from explorer.ui.views.analyses.base import ALL_TFS, THIS_TF, AnalysisView, DotsView
from explorer.ui.views.lookup import training_code
from explorer.workspace.analyses import verdict_table
from explorer.workspace.analysis_jobs import ComparisonJob, comparison_jobs

TFS_AT_A_TIME = 30
_SERIES = {"not clearly worse": CATEGORIES[0], "clearly worse": MUTED, "the choice": BRIGHT}


def _comparisons(view: AnalysisView) -> list[ComparisonJob]:
    """Those that are done. None starts during training, when every new fit would outdate it."""
    jobs, summary = comparison_jobs(view.fits()), view.state.study.workspace.summary
    if not view.is_training:
        view.start(jobs)
    summaries = [summary(job.key) or {} for job in jobs]
    if done := [job for job, found in zip(jobs, summaries, strict=True) if "models" in found]:
        return done
    if errors := [found["error"] for found in summaries if found]:
        raise NothingToShowError(errors[0])
    raise view.nothing("trained models")


class VerdictView(DotsView):
    title = "Which model should I trust?"
    help = (
        "Lines are 95% intervals of the gap to the best model, from resampling the test probes. A model is "
        "clearly worse if its whole line lies left of the shaded margin. Of the rest, the simplest is chosen."
    )
    finding = "a well-fitted single matrix was about as good as any richer model for most TFs."

    scope = param.Selector(default=THIS_TF, objects=[THIS_TF, ALL_TFS])
    metric = param.Selector(objects={CELL_METRICS[name]: name for name in BOOTSTRAP_METRICS})
    margin = param.Selector(
        default=MARGIN, objects={f"margin {m:g}": m for m in (0.0, MARGIN, 0.02, 0.05, 0.1)}
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.sentence = Text(size=16, bold=True, sizing_mode="stretch_width", margin=(2, 0, 10, 0))
        self._pager = Pager(self.redraw)
        controls = self._pager, compact_select(self.param.metric, 110), compact_select(self.param.margin, 115)
        self.lay_out(self.sentence, self.make_parts((2, 3)), controls=controls)

    def analyse(self) -> None:
        self.sentence.text = ""
        self._pager.window([], 1, "")
        self.describe(f"{self.help} † uses other TFs' arrays.")
        jobs = _comparisons(self)
        self._show_models(jobs[0]) if self.scope == THIS_TF else self._show_tfs(jobs)

    def _show_models(self, job: ComparisonJob) -> None:
        found = job.verdict(self.metric, self.margin)
        self.sentence.text, self._table = found.sentence, found.table
        if not self.scores()["held_out"].astype(bool).all():
            self.sentence.text += " Some test probes were trained on, which favours the richer models."
        colors = np.where(found.table["clearly_worse"], MUTED, CATEGORIES[0])
        rows = [
            DotRow(
                row.Index,
                self.label(row.Index),
                [row.difference],
                (row.low, row.high),
                color=BRIGHT if row.Index == found.choice else color,
            )
            for row, color in zip(found.table.itertuples(), colors.tolist(), strict=True)
        ]
        listed = found.table.drop(columns="clearly_worse").rename(
            index=self.label, columns={"difference": "gap"}
        )
        self._draw_gaps(rows, _SERIES, listed.reset_index())

    def _show_tfs(self, jobs: list[ComparisonJob]) -> None:
        self._jobs = jobs
        window = self._pager.window([job.run.column for job in jobs], TFS_AT_A_TIME, self.state.tf)
        table = verdict_table(jobs[window], self.metric, self.margin)
        self.sentence.text = "".join(table["sentence"][table["tf"] == self.state.tf])
        rows = [DotRow(row.tf, row.tf, [row.difference], (row.low, row.high)) for row in table.itertuples()]
        listed = table.assign(choice=table["choice"].map(self.label), best=table["best"].map(self.label))
        self._draw_gaps(
            rows,
            {"the choice": BRIGHT},
            listed[["tf", "choice", "kind", "best", "models"]],
            selected=self.state.tf,
        )

    def _draw_gaps(
        self, rows: list[DotRow], series: dict[str, str], listed: pd.DataFrame, **marks: Any
    ) -> None:
        axis = f"{CELL_METRICS[self.metric]}, less the best model's"
        self.show(rows, series, axis, listed, band=(-self.margin, 0), **marks)

    def pick(self, name: str) -> None:
        self.state.select(**{"algorithm" if self.scope == THIS_TF else "tf": name})

    def table(self) -> pd.DataFrame:
        return self._table if self.scope == THIS_TF else verdict_table(self._jobs, self.metric, self.margin)

    def code(self) -> str:
        return f"print({self.call('verdicts', metric=self.metric, margin=self.margin)})"


class SimilarityView(AnalysisView):
    title = "How alike the predictions are"
    help = (
        "The Pearson correlation between two models' predictions for the test probes. Like ones "
        "stand together."
    )
    finding = "algorithms with the same kind of model did not always make alike predictions."

    scope = param.Selector(default=THIS_TF, objects=[THIS_TF, ALL_TFS])

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas("similarity", self._draw)
        self.lay_out(self._canvas)

    def analyse(self) -> None:
        found = [job.comparison for job in _comparisons(self)]
        tables = [pd.DataFrame(each.similarity, each.resampled.names, each.resampled.names) for each in found]
        mean = pd.concat(tables).groupby(level=0).mean().rename_axis("algorithm")
        if len(mean) < 2:
            raise self.nothing("two trained models")
        mean = mean[list(mean.index)]
        order = list(alike_together(mean.fillna(0)).index)
        self._table = mean.loc[order, order]
        self._canvas.box.min_height = 160 + 11 * len(order)
        self.describe(f"{self.help} Means over the runs that both have.")

    def _draw(self, size: Size) -> Chart:
        return colour_grid(self._table.rename(index=self.label, columns=self.label), "Pearson", size)

    def code(self) -> str:
        lines = ["models = []"]
        for fit in self.fits():
            if fit.run is self.state.run:
                training = training_code(self.state, self.state.methods[fit.name]).splitlines()
                lines += [*training[0 if len(lines) == 1 else -1 :], "models.append(model)"]
        return "\n".join([*lines, "print(ex.prediction_similarity(models, test))  # For this one run."])
