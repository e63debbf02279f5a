"""The protocol of Ruan and Stormo 2018: the same folds and the same sites for every method."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from explorer.algorithms.peaks.base import PeakAlgorithm, StartedAlgorithm
from explorer.algorithms.registry import make_algorithm
from explorer.core.errors import FitError, InputError
from explorer.core.memo import shared
from explorer.core.peaks import PeakSet
from explorer.evaluation.metrics import auprc, auroc
from explorer.models import Model

FOLDS = 10
FOLD_METRICS = ["train_auprc", "test_auprc", "train_auroc", "test_auroc"]


@shared
def fold_numbers(peaks: PeakSet, folds: int = FOLDS, seed: int = 0) -> np.ndarray:
    """(sequences,) from 0. Whole `fold_groups` are dealt out, so that folds get like shares of each label."""
    if not isinstance(folds, int | np.integer) or folds < 2:
        raise InputError(f"Cross-validation needs a whole number of folds, 2 or more, not {folds!r}.")
    groups = peaks.fold_groups
    sizes = np.column_stack([np.bincount(groups, peaks.labels), np.bincount(groups, ~peaks.labels)])
    if (with_label := int((sizes > 0).sum(axis=0).min(initial=len(sizes)))) < folds:
        raise FitError(
            f"{folds} folds need {folds} distinct peaks and as many negatives, but {peaks.name} has "
            f"{with_label}. Use fewer folds, or more peaks."
        )
    # Largest first, so that the small groups can even out what the large ones leave.
    order = np.random.RandomState(seed).permutation(len(sizes))
    order = order[np.argsort(-sizes[order].sum(axis=1), kind="stable")]
    filled, fold_of = np.zeros((folds, 2)), np.empty(len(sizes), np.int64)
    for group, share in zip(order, (sizes / sizes.sum(axis=0))[order], strict=True):
        fold_of[group] = fold = (filled @ share).argmin()
        filled[fold] += share
    if not filled.all():
        raise FitError(f"{peaks.name} has too few distinct sequences to fill {folds} folds. Use fewer.")
    return fold_of[groups]


@dataclass(frozen=True, eq=False)
class Fold:
    """One training and its test. `test` is a (sequences,) mask, and `test_scores` are those rows'."""

    model: Model
    test: np.ndarray
    test_scores: np.ndarray
    metrics: dict[str, float]


def run_fold(method: PeakAlgorithm, peaks: PeakSet, training: np.ndarray, test: np.ndarray) -> Fold:
    started = perf_counter()
    model = method.train_on(peaks, training)
    metrics = {"fit_seconds": perf_counter() - started, "width": getattr(model, "width", np.nan)}
    for name, rows in (("train", training), ("test", test)):
        examples = method.examples(peaks, training).take(rows)
        scores = examples.scored_by(model)
        metrics[f"{name}_auprc"] = auprc(examples.labels, scores)
        metrics[f"{name}_auroc"] = auroc(examples.labels, scores)
    return Fold(model, test, scores, metrics)


def run_folds(
    method: PeakAlgorithm, peaks: PeakSet, folds: int = FOLDS, small_training: bool = False
) -> Iterator[Fold]:
    """Test on each fold, after training on all others, or with `small_training` on the next one alone."""
    numbers = fold_numbers(peaks, folds)
    for fold in range(folds):
        training = numbers == (fold + 1) % folds if small_training else numbers != fold
        yield run_fold(method, peaks, training, numbers == fold)


def fold_table(metrics: list[dict[str, float]]) -> pd.DataFrame:
    folds = pd.RangeIndex(1, len(metrics) + 1, name="fold")
    return pd.DataFrame(metrics, folds, [*FOLD_METRICS, "width", "fit_seconds"])


def peak_method(method: str | PeakAlgorithm, /, **options: Any) -> PeakAlgorithm:
    """The algorithm with those options. Given by name, it keeps to fixed sites, as in the paper."""
    made = make_algorithm(method) if isinstance(method, str) else method
    if not isinstance(made, PeakAlgorithm):
        raise InputError(f"{made.about.name} trains on arrays, not on peaks. Use the benchmark command.")
    if isinstance(method, str) and isinstance(made, StartedAlgorithm):
        options = {"sites": "fixed", **options}
    return type(made)(**made.options | options)


def cross_validate(
    algorithm: str | PeakAlgorithm,
    peaks: PeakSet,
    /,
    folds: int = FOLDS,
    small_training: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """A row per fold: train_auprc, test_auprc, train_auroc, test_auroc, width and fit_seconds.

    `options` are the algorithm's, such as `start`; `sites` is "fixed" unless given. All that is learned,
    a de novo start included, is learned from the training folds alone.
    """
    if not isinstance(peaks, PeakSet):
        raise InputError(f"Cross-validation takes peaks, not a {type(peaks).__name__}. See read_peaks.")
    method = peak_method(algorithm, **options)
    return fold_table([fold.metrics for fold in run_folds(method, peaks, folds, small_training)])
