"""What the primary motif leaves unexplained, and the secondary motif found in it."""

import pandas as pd
import panel as pn

from explorer.algorithms.array_algorithm import MatrixAlgorithm
from explorer.core.motif import Motif
from explorer.plots.chart import Chart, Size
from explorer.plots.logos import logo_stack
from explorer.plots.scatter import residual_chart
from explorer.ui.canvas import Region
from explorer.ui.state import State
from explorer.ui.text import run_label
from explorer.ui.view import View
from explorer.ui.views.lookup import require_summary, training_code
from explorer.ui.views.scatter import brushed


class ResidualsView(View):
    title = "Residuals and secondary motif"
    help = (
        "A residual is a training probe's intensity minus the primary motif's prediction. The same "
        "algorithm, run on the residuals, gives the secondary motif. Where the selection has no single "
        "matrix, BEEML-PBM is shown."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        scatter = self.canvas("residuals", self._draw, on_brush=self._brush, styles={"flex": "3 1 0"})
        logos = self.canvas(
            "secondary", lambda size: logo_stack(self._motifs, size), styles={"flex": "2 1 0"}
        )
        self.arrange(pn.Row(scatter, logos, sizing_mode="stretch_both", margin=0, styles={"gap": "8px"}))

    def update(self) -> None:
        state, run, method = self.state, self.state.run, self.state.residual_method
        name = state.algorithm if isinstance(state.method, MatrixAlgorithm) else method.about.name
        self.caption.text = f"{name}. {run_label(run, state.dataset.simulated)}."
        require_summary(state, method)
        result = state.study.result(run, method)
        assert result.secondary is not None
        self._train, self._report = run.train.load(), result.secondary
        self._motifs = list(zip(("Primary", "Secondary"), result.model.motifs, strict=False))
        before, after = self._report.primary_scores, self._report.combined_scores
        gains = ", ".join(
            f"{label} {old:.3f} → {new:.3f} ({new - old:+z.3f})"
            for label, old, new in (
                ("Pearson", before.pearson, after.pearson),
                ("AUROC", before.auroc, after.auroc),
            )
        )
        found = f"With both: {gains}" if len(self._motifs) > 1 else "The residuals gave no secondary motif."
        self.caption.text = f"{found}\n{self.caption.text}"

    def table(self) -> pd.DataFrame:
        train, report = self._train, self._report
        columns = {"primary": report.primary, "residual": train.intensities - report.primary}
        return pd.DataFrame({"sequence": train.sequences, **columns, "secondary": report.secondary})

    def motifs(self) -> list[Motif]:
        return [motif for _, motif in self._motifs]

    def code(self) -> str:
        training = training_code(self.state, self.state.residual_method)
        return f"{training}\nreport = ex.secondary_report(model, train, test)"

    def _draw(self, size: Size) -> Chart:
        good, report = self._train.good, self._report
        return residual_chart(
            report.primary[good], self._train.intensities[good], report.secondary[good], size
        )

    def _brush(self, region: Region) -> None:
        primary = self._report.primary
        self.state.brush = brushed(self._train, primary, self._train.intensities - primary, region)
