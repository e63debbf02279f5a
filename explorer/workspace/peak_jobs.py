"""The jobs of the 2018 study: cross-validate one method on one peak set, or draw the set's shape."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.algorithms.peaks.base import PeakAlgorithm
from explorer.core.archive import storable
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet
from explorer.evaluation.cross_validation import run_folds
from explorer.evaluation.metrics import Curves, curves
from explorer.evaluation.shape_profiles import shape_profiles
from explorer.workspace.store import Result

#: Part of every key. Raise it when the folds, the sites, the discovered start or the stored fields change.
PEAK_SCORING_VERSION = 1


@storable("peak_sketch")
@dataclass(frozen=True, eq=False)
class PeakSketch:
    """What the In vivo page draws of one method on one set. It is small, and quick to load.

    Attributes
    ----------
    curves : of all test folds together, each sequence placed by its rank within its fold.
    start, motifs : before and after optimising on the whole set. The start is None if none is used.
    offset : how many positions `motifs` begin before `start`.
    ranks_only : the motifs have no affinity scale; show `NO_AFFINITY_SCALE` with them.
    """

    curves: Curves
    start: Motif | None
    motifs: tuple[Motif, ...]
    offset: int
    ranks_only: bool


@dataclass(frozen=True)
class CrossValidationJob:
    key: str
    peaks: PeakSet
    method: PeakAlgorithm
    folds: int
    small_training: bool

    @property
    def label(self) -> str:
        return f"{self.method.label} on {self.peaks.name}"

    def compute(self) -> Result:
        metrics, ranks = [], np.empty(len(self.peaks))
        for fold in run_folds(self.method, self.peaks, self.folds, self.small_training):
            metrics.append(fold.metrics)
            # Each fold's model has a scale of its own.
            ranks[fold.test] = (pd.Series(fold.test_scores).rank() - 0.5) / len(fold.test_scores)
        model = self.method.train(self.peaks)
        sketch = PeakSketch(
            curves(self.peaks.labels, ranks),
            self.method.start_for(self.peaks, np.ones(len(self.peaks), bool)),
            tuple(model.motifs),
            getattr(model, "flank", 0),
            getattr(model, "ranks_only", False),
        )
        return Result({"folds": metrics, "notes": model.provenance.notes}, {"sketch": sketch, "model": model})


@dataclass(frozen=True)
class ShapeJob:
    """`method` gives the start matrix, which it may have to discover."""

    key: str
    peaks: PeakSet
    method: PeakAlgorithm

    @property
    def label(self) -> str:
        return f"DNA shape of {self.peaks.name}"

    def compute(self) -> Result:
        start = self.method.start_for(self.peaks, np.ones(len(self.peaks), bool))
        assert start is not None
        return Result({}, {"profiles": shape_profiles(self.peaks, start)})
