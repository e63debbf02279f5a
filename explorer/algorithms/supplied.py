"""Rows of the heatmap that are not trained: imported motifs, models and predictions, and edited matrices."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from explorer.algorithms.base import About, Algorithm
from explorer.core.archive import digest
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.motif import Motif
from explorer.models import LookupModel, MatrixModel, Model

#: The key of a model that is offered for every TF.
ANY_TF = ""


def experiment_key(tf: str, replicate: str = "") -> str:
    """The key of a model for one replicate of a TF or, with none given, for all."""
    return f"{tf}\t{replicate}".strip().casefold()


class Supplied(Algorithm):
    """Ready models, scored like any algorithm's.

    Parameters
    ----------
    models : by TF name, `experiment_key` or `ANY_TF`.
    edited : they were made with test scores in view, and so stay out of the ranking.
    seen : the name of the array on which they were trained. They are never tested on that.
    """

    data = "array"
    uses_other_arrays = False

    def __init__(self, label: str, models: Mapping[str, Model], edited: bool = False, seen: str = "") -> None:
        super().__init__()
        self.models = {key.casefold(): model for key, model in models.items()}
        self.edited, self.seen = edited, seen
        self._tfs = {key.partition("\t")[0] for key in self.models}
        self._has_predictions: dict[tuple[str, str], bool] = {}
        matrices = all(isinstance(model, MatrixModel) for model in models.values())
        summary = (
            "Edited with the test scores in view; not ranked." if edited else "Imported, not trained here."
        )
        self.about = About(label, "PWM" if matrices else "other", summary, seconds=0.05)

    @classmethod
    def from_motifs(cls, label: str, motifs: Mapping[str, Motif], edited: bool = False) -> Supplied:
        return cls(label, {tf: MatrixModel.from_motif(motif) for tf, motif in motifs.items()}, edited)

    @cached_property
    def identity(self) -> tuple[Any, ...]:
        return "supplied", digest(self.models), self.seen

    def covers(self, tf: str) -> bool:
        return bool({tf.casefold(), ANY_TF} & self._tfs)

    def covers_run(self, run: Any) -> bool:
        """False for a run whose test array the models say nothing of, or were trained on."""
        key = self._key_for(run.tf, run.train.replicate)
        if key not in self.models or self.seen == run.test.name:
            return False
        model, pair = self.models[key], (key, run.test.digest)
        if isinstance(model, LookupModel) and pair not in self._has_predictions:
            self._has_predictions[pair] = not np.isnan(model.predict(run.test.load())).all()
        return self._has_predictions.get(pair, True)

    def train(self, data: PBMArray, others: Iterable[PBMArray] = ()) -> Model:
        if self.seen not in ("", data.name):
            raise FitError(f"Not held out: {self.about.name} was trained on {self.seen}.")
        if (key := self._key_for(data.tf, data.replicate)) not in self.models:
            raise FitError(f"{self.about.name} has nothing for {data.name}.")
        return self._run_fit(lambda: self.models[key], data.tf, "", self.models[key].provenance.simulated)

    def _key_for(self, tf: str, replicate: str) -> str:
        keys = experiment_key(tf, replicate), experiment_key(tf)
        return next((key for key in keys if key in self.models), ANY_TF)
