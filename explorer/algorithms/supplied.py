"""Rows of the heatmap that are not trained: imported motifs and predictions, and edited matrices."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from explorer.algorithms.base import About, Algorithm
from explorer.core.archive import digest
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.motif import Motif
from explorer.models import MatrixModel, Model

#: The key of a model that is offered for every TF.
ANY_TF = ""


class Supplied(Algorithm):
    """Ready models by TF name, scored like any algorithm's.

    Parameters
    ----------
    edited : they were made with test scores in view, and so stay out of the ranking.
    """

    data = "array"
    uses_other_arrays = False

    def __init__(self, label: str, models: Mapping[str, Model], edited: bool = False) -> None:
        super().__init__()
        self.models = {tf.casefold(): model for tf, model in models.items()}
        self.edited = edited
        matrices = all(isinstance(model, MatrixModel) for model in models.values())
        summary = (
            "Edited with the test scores in view; not ranked." if edited else "Imported, not trained here."
        )
        self.about = About(label, "PWM" if matrices else "other", summary, seconds=0.05)

    @classmethod
    def from_motifs(cls, label: str, motifs: Mapping[str, Motif], edited: bool = False) -> "Supplied":
        return cls(label, {tf: MatrixModel.from_motif(motif) for tf, motif in motifs.items()}, edited)

    @cached_property
    def identity(self) -> tuple[Any, ...]:
        return "supplied", digest(self.models)

    def covers(self, tf: str) -> bool:
        return tf.casefold() in self.models or ANY_TF in self.models

    def train(self, data: PBMArray, others: Iterable[PBMArray] = ()) -> Model:
        if not self.covers(data.tf):
            raise FitError(f"{self.about.name} has nothing for {data.tf}.")
        model = self.models.get(data.tf.casefold()) or self.models[ANY_TF]
        return self._run_fit(lambda: model, data.tf, "", False)
