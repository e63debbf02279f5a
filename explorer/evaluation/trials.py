"""Trying predictions on a test array quickly enough to follow a slider."""

from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from explorer.core.array import PBMArray
from explorer.core.binding import Windows
from explorer.core.errors import FitError, InputError
from explorer.core.motif import Motif
from explorer.evaluation.metrics import Curves, auprc, auroc, bright_probes, curves, pearson
from explorer.models import ArrayEffects, MatrixModel

FAULTS = ("none", "bent scale", "false alarms", "missed sites")
FALSE_ALARM_SHARE, MISSED_SHARE = 0.02, 0.25
_WIDTHS_KEPT = 3


@dataclass(frozen=True, eq=False)
class Trial:
    """The probe scores that `evaluate` gives, with their curves."""

    pearson: float
    auroc: float
    auprc: float
    curves: Curves = field(repr=False)


@dataclass(frozen=True)
class Confusion:
    """How many probes fall in each cell, when those at or above `threshold` are called bound."""

    threshold: float
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @property
    def recall(self) -> float:
        return _share(self.true_positives, self.false_negatives)

    @property
    def false_positive_rate(self) -> float:
        return _share(self.false_positives, self.true_negatives)

    @property
    def precision(self) -> float:
        return _share(self.true_positives, self.false_positives)

    def to_frame(self) -> pd.DataFrame:
        cells = [[self.true_positives, self.false_positives], [self.false_negatives, self.true_negatives]]
        return pd.DataFrame(cells, pd.Index(["called bound", "not called"], name="call"), ["bright", "dim"])


def _share(part: int, rest: int) -> float:
    return part / (part + rest) if part + rest else np.nan


def _bright(measured: np.ndarray) -> np.ndarray:
    if not len(measured) or np.ptp(measured) == 0:
        raise FitError("All probes are equally bright or flagged, so nothing can be scored.")
    return bright_probes(measured)


def scored_probes(predictions: np.ndarray, test: PBMArray) -> tuple[np.ndarray, np.ndarray]:
    """The predicted and the measured intensities of the probes that are unflagged and have a prediction."""
    kept = test.good & ~np.isnan(predictions)
    return np.asarray(predictions, np.float64)[kept], test.intensities[kept]


def trial(predicted: np.ndarray, measured: np.ndarray) -> Trial:
    bright = _bright(measured)
    areas = auroc(bright, predicted), auprc(bright, predicted)
    return Trial(pearson(predicted, measured), *areas, curves(bright, predicted))


def confusion(predictions: np.ndarray, test: PBMArray, threshold: float) -> Confusion:
    """The test array's bright and dim probes, by whether their prediction reaches `threshold`."""
    return confusions(*scored_probes(predictions, test), np.array([threshold]))[0]


def confusions(predicted: np.ndarray, measured: np.ndarray, thresholds: np.ndarray) -> list[Confusion]:
    bright = _bright(measured)
    positives, negatives = np.sort(predicted[bright]), np.sort(predicted[~bright])
    below = (np.searchsorted(scores, thresholds).tolist() for scores in (positives, negatives))
    return [
        Confusion(threshold, len(positives) - missed, len(negatives) - rejected, missed, rejected)
        for threshold, missed, rejected in zip(thresholds.tolist(), *below, strict=True)
    ]


class MotifScorer:
    """Scores one motif after another on an array, exactly as `MatrixModel.from_motif` would be scored."""

    def __init__(self, test: PBMArray) -> None:
        self._test = test = test.unflagged()
        codes = test.design.first(max(ArrayEffects().bases, test.design.variable_length))
        self._windows = lru_cache(_WIDTHS_KEPT)(partial(Windows, codes))

    def score(self, motif: Motif) -> Trial:
        model = MatrixModel.from_motif(motif)
        return trial(self._windows(model.width).signal(model.tables, model.response), self._test.intensities)


def with_fault(predicted: np.ndarray, measured: np.ndarray, fault: str) -> np.ndarray:
    """Predictions spoiled on purpose, to show what each score notices. It looks at the measurements.

    "bent scale" spaces them evenly in their old order. "false alarms" gives 2% of the dim probes the
    predictions of bright ones. "missed sites" gives the weakest quarter of the bright probes the least.
    """
    if fault not in FAULTS:
        raise InputError(f"The fault {fault!r} is none of {', '.join(FAULTS)}.")
    spoiled, bright = predicted.copy(), _bright(measured)
    if fault == "bent scale":
        ranks = np.searchsorted(np.sort(predicted), predicted)
        return predicted.min() + np.ptp(predicted) * ranks / len(predicted)
    if fault == "false alarms":
        random, dim = np.random.RandomState(0), np.flatnonzero(~bright)
        alarms = random.choice(dim, round(FALSE_ALARM_SHARE * len(dim)), replace=False)
        spoiled[alarms] = random.choice(predicted[bright], len(alarms))
    if fault == "missed sites":
        spoiled[bright & (measured <= np.quantile(measured[bright], MISSED_SHARE))] = predicted.min()
    return spoiled
