"""ROC and precision-recall curves of the selected TF's models."""

import pandas as pd
import param

from explorer.plots.curves import CURVE_KINDS, CurveRow, curve_chart
from explorer.ui.controls import toggle
from explorer.ui.state import State
from explorer.ui.text import run_label
from explorer.ui.view import View
from explorer.ui.views.lookup import trained_rows, training_code


class CurvesView(View):
    title = "Curves"
    help = (
        "How well each model ranks the test array's bright probes (above mean + 4 SD) first. ROC plots the "
        "share of them found against the share of dim ones let in; PR, the share of calls that are right."
    )

    kind = param.Selector(default="ROC", objects=list(CURVE_KINDS))

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        canvas = self.canvas(
            "curves",
            lambda size: curve_chart(self._rows, self.kind, state.algorithm, size),
            on_click=state.select,
        )
        self.arrange(canvas, controls=(toggle(self.param.kind),))

    def update(self) -> None:
        state, area = self.state, "auprc" if self.kind == "PR" else "auroc"
        self.caption.text = (
            f"{run_label(state.run, state.dataset.simulated)}. The legend gives each {area.upper()}."
        )
        self._rows = [
            CurveRow(method.about.name, state.study.sketch(state.run, method).curves, summary[area])
            for method, summary in trained_rows(state)
        ]

    def table(self) -> pd.DataFrame:
        return pd.concat(pd.DataFrame({"algorithm": row.name, **vars(row.curves)}) for row in self._rows)

    def code(self) -> str:
        return f"{training_code(self.state, self.state.method)}\nprint(ex.evaluate(model, test))"
