"""The selected model's predictions against the test array."""

import numpy as np
import pandas as pd

from explorer.core.array import PBMArray
from explorer.plots.chart import Chart, Size
from explorer.plots.colors import algorithm_color
from explorer.plots.scatter import prediction_chart
from explorer.ui.canvas import Region
from explorer.ui.state import Brush, State
from explorer.ui.text import run_label
from explorer.ui.view import View
from explorer.ui.views.lookup import require_summary, training_code


def brushed(array: PBMArray, x: np.ndarray, y: np.ndarray, region: Region) -> Brush:
    left, right, bottom, top = region
    return Brush(array, np.flatnonzero(array.good & (x >= left) & (x <= right) & (y >= bottom) & (y <= top)))


class ScatterView(View):
    title = "Predicted against measured"
    help = "A point per test probe, in the scanner's units. Drag over probes to see their sequences."

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.arrange(self.canvas("scatter", self._draw, on_brush=self._brush))

    def update(self) -> None:
        state, where = self.state, run_label(self.state.run, self.state.dataset.simulated)
        self.caption.text = f"{state.algorithm}. {where}."
        summary = require_summary(state, state.method)
        self._test, self._predicted = (
            state.run.test.load(),
            state.study.result(state.run, state.method).predictions,
        )
        warning = "" if summary["held_out"] else ", not held out"
        score = f"{state.algorithm}: Pearson {summary['pearson']:.3f}{warning}."
        self.caption.text = " ".join([score, f"{where}.", *summary["notes"]])

    def table(self) -> pd.DataFrame:
        test = self._test
        return pd.DataFrame(
            {"sequence": test.sequences, "predicted": self._predicted, "measured": test.intensities}
        )

    def code(self) -> str:
        return f"{training_code(self.state, self.state.method)}\npredicted = model.predict(test)"

    def _draw(self, size: Size) -> Chart:
        test, color = self._test, algorithm_color(self.state.algorithm)
        return prediction_chart(self._predicted[test.good], test.intensities[test.good], color, size)

    def _brush(self, region: Region) -> None:
        self.state.brush = brushed(self._test, self._predicted, self._test.intensities, region)
