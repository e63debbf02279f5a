"""Training and test scores as the training set shrinks: overfitting, seen directly."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from explorer.algorithms.peaks.base import PeakAlgorithm
from explorer.core.errors import InputError
from explorer.core.monitor import checkpoint
from explorer.core.peaks import PeakSet
from explorer.evaluation.cross_validation import FOLD_METRICS, fold_numbers, peak_method, run_fold

HELD_OUT_ONE_IN = 3


def held_out(peaks: PeakSet) -> np.ndarray:
    """(sequences,) true for the third on which every model of a learning curve is tested."""
    return fold_numbers(peaks, HELD_OUT_ONE_IN) == 0


def training_sample(peaks: PeakSet, size: int, seed: int = 0) -> np.ndarray:
    """(sequences,) true for `size` peaks with their negatives. A larger sample holds every smaller one."""
    groups, is_free = peaks.fold_groups, ~held_out(peaks)
    order = np.random.RandomState(seed).permutation(np.unique(groups[is_free]))
    reached = np.bincount(groups, peaks.labels)[order].cumsum()
    if not 0 < size <= reached[-1]:
        raise InputError(f"{peaks.name} leaves 1 to {int(reached[-1]):,} peaks to train on, not {size:,}.")
    return np.isin(groups, order[: np.searchsorted(reached, size) + 1])


def learning_curve(
    algorithm: str | PeakAlgorithm, peaks: PeakSet, /, sizes: Sequence[int], seed: int = 0, **options: Any
) -> pd.DataFrame:
    """A row per number of training peaks: train_auprc, test_auprc, train_auroc and test_auroc.

    `seed` chooses the training peaks; the test set is always the same. `options` are the algorithm's.
    """
    method, test, rows = peak_method(algorithm, **options), held_out(peaks), []
    for size in sizes:
        checkpoint()
        rows.append(run_fold(method, peaks, training_sample(peaks, size, seed), test).metrics)
    return pd.DataFrame(rows, pd.Index(sizes, name="peaks"), FOLD_METRICS)
