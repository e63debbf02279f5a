"""The jobs that carry a model to another kind of data: to peaks, or to another assay."""

from dataclasses import dataclass

import pandas as pd

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.peaks.base import PeakAlgorithm
from explorer.core.archive import digest
from explorer.core.peaks import PeakSet
from explorer.datasets.dataset import ArrayRef
from explorer.evaluation.assays import score_on_assay
from explorer.evaluation.in_vivo import half_splits, score_on_peaks
from explorer.models import MatrixModel, Model
from explorer.workspace.store import Result


@dataclass(frozen=True)
class FromArray:
    """A model that is still to be trained."""

    method: ArrayAlgorithm
    array: ArrayRef
    others: tuple[ArrayRef, ...] = ()

    @property
    def key(self) -> str:
        others = sorted(ref.digest for ref in self.others)
        return digest((self.array.digest, self.array.tf.casefold(), others, self.method.identity))

    def train(self) -> Model:
        """Once, however many sets it is scored on."""
        array = self.array.load()
        return array.memo.get(self.key, lambda: self.method.train(array, [ref.load() for ref in self.others]))


def _model(origin: FromArray | Model) -> Model:
    return origin.train() if isinstance(origin, FromArray) else origin


@dataclass(frozen=True)
class InVivoJob:
    """A cell of Figure 3. `kinds` are the peak set with each kind of negative."""

    key: str
    label: str
    origin: FromArray | Model | PeakAlgorithm
    kinds: tuple[PeakSet, ...]

    def compute(self) -> Result:
        if isinstance(self.origin, PeakAlgorithm):
            splits, (model, *_) = half_splits(self.kinds, self.origin)
            areas, extra = splits.mean(), {"auroc_sd": splits["mean"].std()}
        else:
            model = _model(self.origin)
            areas, extra = score_on_peaks(model, self.kinds), {}
            if isinstance(model, MatrixModel) and model.pair_energies is None:
                extra["auroc_common_scorer"] = score_on_peaks(model.motifs[0], self.kinds)["mean"]
        by_kind = {f"auroc_{kind}": area for kind, area in areas.drop("mean").items()}
        return Result({"auroc": areas["mean"], **by_kind, **extra}, {"motifs": tuple(model.motifs)})


@dataclass(frozen=True, eq=False)
class AssayJob:
    """`assay` has the columns `sequence` and `value`. The part "scores" has one for each of its rows."""

    key: str
    label: str
    origin: FromArray | Model
    assay: pd.DataFrame
    higher_is_stronger: bool

    def compute(self) -> Result:
        columns = self.assay["sequence"], self.assay["value"]
        model = _model(self.origin)
        scores = score_on_assay(model, *columns, higher_is_stronger=self.higher_is_stronger)
        return Result(
            scores.to_dict() | {"held_out": self._is_held_out()}, {"scores": model.score(columns[0])}
        )

    def _is_held_out(self) -> bool:
        """A genomic-context PBM can be given as the array and as the assay, with or without its linker."""
        if not isinstance(self.origin, FromArray):
            return True
        array = self.origin.array.load()
        starts = self.assay["sequence"].str.upper().str[: array.design.variable_length]
        return not starts.isin(array.design.keys.astype(str)).any()
