"""What the scores are made of: a threshold with its confusion table, and what each score notices."""

import numpy as np
import pandas as pd
import param

from explorer.evaluation.trials import FAULTS, confusions, scored_probes, trial, with_fault
from explorer.plots.chart import Chart, Size
from explorer.plots.colors import BRIGHT
from explorer.plots.curves import CurveRow
from explorer.plots.lab import SCORE_TABLE_HEIGHT, TRIAL_METRICS, curve_pair, score_table
from explorer.plots.scatter import prediction_chart
from explorer.plots.thresholds import confusion_chart, threshold_chart
from explorer.ui.controls import toggle
from explorer.ui.state import State
from explorer.ui.text import run_label
from explorer.ui.views.lab.base import LabView, group, share, side_by_side, slider, stacked
from explorer.ui.views.lookup import require_summary, training_code

STEPS = 100
_NAMES = "As trained", "Spoiled"
_FAULT_TEXTS = {
    "none": "Choose a fault, to spoil the predictions on purpose.",
    "bent scale": "The predictions keep their order, but are spaced evenly.",
    "false alarms": "2% of the dim probes are given the predictions of bright ones.",
    "missed sites": "The weakest quarter of the bright probes are given the lowest prediction.",
}


def _selected_predictions(view: LabView) -> tuple[np.ndarray, np.ndarray]:
    """Predicted and measured. It starts the view's caption."""
    state = view.state
    view.caption.text = f"{state.algorithm}. {run_label(state.run, state.dataset.simulated)}."
    require_summary(state, state.method)
    return scored_probes(state.study.result(state.run, state.method).predictions, state.run.test.load())


class ThresholdView(LabView):
    title = "Threshold"
    help = (
        "Probes predicted at or above the threshold are called bound. Bright probes are those measured above "
        "mean + 4 SD. Every threshold is one point of each curve: click a curve, or move the slider. "
        "Recall is another name for the true positive rate."
    )

    step = param.Integer(default=STEPS // 2, bounds=(0, STEPS), doc="From one probe called bound to all.")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        curves = [
            self.canvas(
                f"threshold {kind}",
                lambda size, kind=kind: self._draw(kind, size),
                on_click=self._move,
                **share(32),
            )
            for kind in ("ROC", "PR")
        ]
        cells = self.canvas(
            "confusion", lambda size: confusion_chart(self._steps[self.step], size), **share(36)
        )
        plots = side_by_side(*curves, cells)
        plots.styles = plots.styles | {"max-height": "min(36vw, 620px)"}  # Curves read best about square.
        self.arrange(plots, controls=(slider(self.param.step, "Strict to lenient", 240),))

    def update(self) -> None:
        predicted, measured = _selected_predictions(self)
        # Each step calls the same factor more probes, since all the interest lies among the first few.
        called = np.geomspace(1, len(predicted), STEPS + 1).round().astype(int)
        self._steps = confusions(predicted, measured, np.sort(predicted)[-called])
        self._trial = trial(predicted, measured)
        self.caption.text += (
            f"\nProbes predicted at {self._steps[self.step].threshold:,.5g} or more are called bound."
        )

    def table(self) -> pd.DataFrame:
        return self._steps[self.step].to_frame().reset_index()

    def code(self) -> str:
        # Stored predictions have fewer digits, and the threshold is one of them.
        return (
            f"{training_code(self.state, self.state.method)}\n"
            "predicted = model.predict(test).astype('float32')\n"
            f"cells = ex.confusion(predicted, test, {self._steps[self.step].threshold!r})"
        )

    def _move(self, step: int) -> None:
        self.step = step

    def _draw(self, kind: str, size: Size) -> Chart:
        area = self._trial.auprc if kind == "PR" else self._trial.auroc
        return threshold_chart(
            CurveRow(self.state.algorithm, self._trial.curves, area), kind, self._steps, self.step, size
        )


class FaultsView(LabView):
    title = "What each score notices"
    help = (
        "Pearson compares values. AUROC is the chance that a bright probe is ranked above a dim one. AUPRC "
        "is the mean share of right calls, as the bright probes are found one by one."
    )

    fault = param.Selector(objects=list(FAULTS))

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        scatter = self.canvas(
            "fault scatter", lambda size: prediction_chart(*self._probes, BRIGHT, size), **share(36)
        )
        scores = self.canvas(
            "fault scores",
            lambda size: score_table(_NAMES, *self.trials, size),
            sizing_mode="stretch_width",
            height=SCORE_TABLE_HEIGHT,
        )
        curves = [
            self.canvas(f"fault {kind}", lambda size, kind=kind: self._draw(kind, size), **share(1))
            for kind in ("ROC", "PR")
        ]
        self.arrange(
            side_by_side(scatter, stacked(scores, side_by_side(*curves), flex=64)),
            controls=(group("Fault", toggle(self.param.fault)),),
            min_height=330,
        )

    def update(self) -> None:
        predicted, measured = _selected_predictions(self)
        self._probes = with_fault(predicted, measured, self.fault), measured
        self.trials = trial(predicted, measured), trial(*self._probes)
        self.caption.text += f"\n{_FAULT_TEXTS[self.fault]}"

    def table(self) -> pd.DataFrame:
        scores = {name: [getattr(each, name) for each in self.trials] for name in TRIAL_METRICS}
        return pd.DataFrame({"predictions": _NAMES, **scores})

    def code(self) -> str:
        return (
            f"{training_code(self.state, self.state.method)}\n"
            f"spoiled = ex.with_fault(model.predict(test), test.intensities, {self.fault!r})\n"
            "scores = ex.score_predictions(spoiled, test)"
        )

    def _draw(self, kind: str, size: Size) -> Chart:
        return curve_pair(_NAMES, *self.trials, kind, size)
