"""Models against another assay, such as MITOMI, HiTS-FLIP or a genomic-context PBM."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from explorer.core.errors import FitError, InputError
from explorer.core.motif import Motif
from explorer.evaluation.metrics import pearson
from explorer.models import MatrixModel, Model

MIN_VALUES = 4
_Z_95 = 1.959964


@dataclass(frozen=True)
class AssayScores:
    """Correlations with binding strength, so positive is right, each with its 95% interval."""

    n: int
    pearson: float
    pearson_low: float
    pearson_high: float
    spearman: float
    spearman_low: float
    spearman_high: float

    def to_dict(self) -> dict[str, float]:
        return asdict(self)


def score_on_assay(
    model: Model | Motif, sequences: Iterable[str], values: Iterable[float], *, higher_is_stronger: bool
) -> AssayScores:
    """Correlate a model's scores with measured values. `n` counts the distinct sequences that have one.

    Replicates of a sequence are averaged, since counting each would make the intervals too narrow.
    The intervals are Fisher's, with Bonett and Wright's variance for Spearman's correlation.
    """
    model = MatrixModel.from_motif(model) if isinstance(model, Motif) else model
    texts, measured = [sequence.upper() for sequence in sequences], np.fromiter(values, float)
    if len(texts) != len(measured):
        raise InputError(f"There are {len(texts):,} sequences but {len(measured):,} values.")
    means = pd.Series(measured, texts)[np.isfinite(measured)].groupby(level=0).mean()
    scores, strengths = model.score(means.index), means.to_numpy() * (1 if higher_is_stronger else -1)
    if len(scores) < MIN_VALUES or np.ptp(strengths) == 0:
        raise InputError(f"A correlation needs {MIN_VALUES} or more distinct sequences, whose values differ.")
    if np.ptp(scores) == 0:
        raise FitError("The model gives all sequences one score. They may be shorter than its site.")
    linear = pearson(scores, strengths)
    ranked = pearson(*(pd.Series(side).rank().to_numpy() for side in (scores, strengths)))
    count = len(scores)
    return AssayScores(
        count, *_with_interval(linear, 1, count), *_with_interval(ranked, 1 + ranked**2 / 2, count)
    )


def _with_interval(correlation: float, variance: float, count: int) -> tuple[float, float, float]:
    shift = float(np.tanh(_Z_95 * np.sqrt(variance / (count - 3))))
    low, high = ((correlation + side) / (1 + correlation * side) for side in (-shift, shift))
    return correlation, low, high
