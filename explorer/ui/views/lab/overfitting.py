"""Four kinds of model, trained on fewer and fewer simulated peaks."""

from typing import Any

import pandas as pd
import panel as pn
import param

from explorer.core.errors import InputError
from explorer.datasets.overfitting import MODELS, SIZES, overfitting_curve, planted_scores
from explorer.plots.chart import MUTED, Chart, Size, Texts
from explorer.plots.colors import algorithm_color
from explorer.plots.learning_curves import learning_chart
from explorer.ui.controls import toggle
from explorer.ui.state import State
from explorer.ui.views.lab.base import LabView, group, share, side_by_side, toolbar

_ALGORITHMS = {model: each if isinstance(each, str) else each.about.name for model, each in MODELS.items()}


def _train_all(seed: int, report: Any) -> dict[str, pd.DataFrame | str]:
    """Each model's curve, or why it has none."""
    curves: dict[str, pd.DataFrame | str] = {}
    for model in MODELS:
        report(len(curves), len(MODELS))
        try:
            curves[model] = overfitting_curve(model, seed)
        except InputError as error:
            curves[model] = str(error)
    planted_scores()
    return curves


class OverfittingView(LabView):
    title = "Training against test scores"
    help = (
        "Dashed: the score on the peaks that a model was trained on. Solid: on others, which it never saw. "
        "The gap between the two is overfitting. A guess scores 0.5."
    )
    watches = ()

    peaks = param.Selector(default=SIZES[-1], objects=list(SIZES), doc="The size that is spelled out.")
    sample = param.Selector(objects=[1, 2, 3], doc="Which peaks are drawn for training.")
    metric = param.Selector(objects={"AUROC": "auroc", "AUPRC": "auprc"})
    revealed = param.Boolean(default=False, doc="Whether the planted matrix's score is drawn.")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        charts = [
            self.canvas(
                f"learning {model}",
                lambda size, model=model: self._draw(model, size),
                on_click=self._choose,
                **share(1),
            )
            for model in MODELS
        ]
        rows = pn.Column(
            side_by_side(*charts[:2]), side_by_side(*charts[2:]), sizing_mode="stretch_both", margin=0
        )
        choices = toolbar(
            group("Training peaks", toggle(self.param.peaks), tip=self.param.peaks.doc),
            group("Sample", toggle(self.param.sample), tip=self.param.sample.doc),
            toggle(self.param.metric),
        )
        self.arrange(choices, rows, min_height=440)

    def update(self) -> None:
        self.caption.text = (
            "Simulated peaks against their flanks; every model is tested on the same held-out third.\n"
            + " ".join(f"{model}: {name}." for model, name in _ALGORITHMS.items())
        )
        seed = self.sample - 1
        self._curves = self.computed(
            seed, "Training on simulated peaks", lambda report: _train_all(seed, report)
        )

    def table(self) -> pd.DataFrame:
        curves = {model: curve for model, curve in self._curves.items() if not isinstance(curve, str)}
        return pd.concat(curves, names=["model"]).reset_index()

    def code(self) -> str:
        return (
            "from explorer.datasets.overfitting import overfitting_curve\n\n"
            f"curve = overfitting_curve('Matrix', seed={self.sample - 1})"
        )

    def _choose(self, peaks: int) -> None:
        self.peaks = peaks

    def _draw(self, model: str, size: Size) -> Chart:
        curve = self._curves[model]
        if isinstance(curve, str):
            lines = f"{model} is left out.\n" + curve.replace(". ", ".\n")
            return Chart.in_pixels(
                size, {"missing": Texts([size.width / 2], size.height / 2, [lines], MUTED, 12, "center")}
            )
        truth = planted_scores()[f"test_{self.metric}"] if self.revealed else None
        return learning_chart(
            model, curve, self.metric, self.peaks, algorithm_color(_ALGORITHMS[model]), truth, size
        )
