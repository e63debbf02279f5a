"""Paired bootstrap intervals: how far a difference between models depends on which probes were tested."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
lazy from scipy.cluster.hierarchy import leaves_list, linkage

from explorer.core.archive import storable
from explorer.core.array import PBMArray
from explorer.core.compiled import one_blas_thread
from explorer.core.errors import FitError, InputError
from explorer.core.monitor import checkpoint
from explorer.evaluation.metrics import bright_probes
from explorer.models import Model

RESAMPLES, LEVEL = 1000, 0.95
#: Probes are dealt at random into this many groups, and groups are drawn, so no resample reads every probe.
GROUPS = 1000
BOOTSTRAP_METRICS = ("final_score", "pearson", "auroc")

#: Models, or their predictions for the test array, by name. Models in a list go by their algorithm's name.
Candidates = Mapping[str, Model | np.ndarray] | Iterable[Model]


class Interval(NamedTuple):
    """A difference as observed, and the middle 95% of its resampled values."""

    difference: float
    low: float
    high: float


@storable("bootstrap")
@dataclass(frozen=True, eq=False)
class Bootstrap:
    """`pearson` and `auroc` are (1 + resamples, models). The first row is the test array as it is."""

    names: tuple[str, ...]
    pearson: np.ndarray
    auroc: np.ndarray

    @classmethod
    def mean(cls, runs: Sequence[Bootstrap]) -> Bootstrap:
        """Of the same models' runs on several test arrays, each resampled with a seed of its own."""
        return cls(runs[0].names, *np.mean([(run.pearson, run.auroc) for run in runs], axis=0))

    def scores(self, metric: str) -> np.ndarray:
        """A final score is measured against the observed best in every resample."""
        if metric not in BOOTSTRAP_METRICS:
            raise InputError(f"The metric {metric!r} is none of {', '.join(BOOTSTRAP_METRICS)}.")
        if metric != "final_score":
            return getattr(self, metric)
        criteria = np.array([self.pearson, self.auroc - 0.5])
        best = criteria[:, :1].max(axis=2, keepdims=True)
        return (criteria / np.where(best > 0, best, np.inf)).mean(axis=0)

    def against(self, reference: str, metric: str = "pearson") -> pd.DataFrame:
        """A row per model: its `score`, and its `difference` from the reference's, with `low` and `high`."""
        if reference not in self.names:
            raise InputError(f"{reference!r} is not among the models compared: {', '.join(self.names)}.")
        scores = self.scores(metric)
        differences = scores - scores[:, [self.names.index(reference)]]
        low, high = np.quantile(differences[1:], [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
        columns = {"score": scores[0], "difference": differences[0], "low": low, "high": high}
        return pd.DataFrame(columns, pd.Index(self.names, name="algorithm"))


def named_candidates(models: Candidates) -> dict[str, Model | np.ndarray]:
    if isinstance(models, Mapping):
        return dict(models)
    listed = list(models)
    names = [model.provenance.algorithm or type(model).__name__ for model in listed]
    if len(set(names)) < len(names):
        raise InputError("Two of these models have one name. Give a dictionary of names and models.")
    return dict(zip(names, listed, strict=True))


def _predictions(models: Candidates, test: PBMArray) -> tuple[tuple[str, ...], np.ndarray, PBMArray]:
    """Names, (models, probes) predictions and the array, on the unflagged probes that all of them predict."""
    named = named_candidates(models)
    rows = [each.predict(test) if isinstance(each, Model) else np.asarray(each) for each in named.values()]
    if not rows or any(row.shape != (len(test),) for row in rows):
        raise InputError(f"Give models, or one prediction for each of {test.name}'s {len(test):,} probes.")
    values = np.array(rows, np.float64)
    kept = test.good & np.isfinite(values).all(axis=0)
    if not kept.any() or np.ptp(test.intensities[kept]) == 0:
        raise FitError(f"The probes of {test.name} that every model predicts are none, or equally bright.")
    return tuple(named), values[:, kept], test.take(kept)


def _standardised(values: np.ndarray) -> np.ndarray:
    scaled = values / (np.abs(values).max() or 1.0)
    return (scaled - scaled.mean()) / (scaled.std() or 1.0)


def bootstrap(models: Candidates, test: PBMArray, resamples: int = RESAMPLES, seed: int = 0) -> Bootstrap:
    """Score every model on the same resamples of the test probes. The bright probes stay as they are.

    Pearson is exact in each resample. AUROC is its first-order form, from each probe's share of the pairs.
    """
    if resamples < 1:
        raise InputError(f"A bootstrap needs 1 resample or more, not {resamples}.")
    names, predictions, test = _predictions(models, test)
    random = np.random.default_rng(seed)
    sequences, probe = np.unique(test.design.letters, return_inverse=True)  # Row order must not matter.
    groups = min(GROUPS, len(sequences))
    group = (random.permutation(len(sequences)) % groups)[probe]
    drawn = random.integers(groups, size=(resamples, groups)) + groups * np.arange(1, resamples + 1)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=(resamples + 1) * groups).reshape(-1, groups).astype(float)
    counts[0] = 1

    def totals(*columns: np.ndarray) -> np.ndarray:
        """(columns, 1 + resamples) sums over the probes drawn."""
        return np.array([np.bincount(group, column, groups) for column in columns]) @ counts.T

    measured, bright = _standardised(test.intensities), bright_probes(test.intensities)
    pearson, auroc = np.empty((2, resamples + 1, len(names)))
    with one_blas_thread():
        size, positives, y, yy = totals(np.ones(len(test)), bright, measured, measured**2)
        for number, values in enumerate(predictions):
            checkpoint()
            scaled, (area, shares) = _standardised(values), _placements(bright, values)
            x, xx, xy, up, down = totals(
                scaled, scaled**2, scaled * measured, shares * bright, shares * ~bright
            )
            spread = np.sqrt(np.maximum((xx - x * x / size) * (yy - y * y / size), 0))
            pearson[:, number] = (xy - x * y / size) / np.where(spread > 0, spread, np.inf)
            auroc[:, number] = area + up / np.maximum(positives, 1) + down / np.maximum(size - positives, 1)
    return Bootstrap(names, pearson, auroc)


def _placements(labels: np.ndarray, scores: np.ndarray) -> tuple[float, np.ndarray]:
    """The AUROC, and by how much the share of each probe's own pairs that are in order exceeds it."""
    positives, negatives = scores[labels], scores[~labels]
    shares = np.empty(len(scores))
    shares[labels], shares[~labels] = (
        _share_below(negatives, positives),
        1 - _share_below(positives, negatives),
    )
    area = float(shares[labels].mean())
    return area, shares - area


def _share_below(others: np.ndarray, values: np.ndarray) -> np.ndarray:
    ordered = np.sort(others)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / (2 * len(others))


def paired_difference(
    first: Model | np.ndarray,
    second: Model | np.ndarray,
    test: PBMArray,
    metric: str = "pearson",
    seed: int = 0,
) -> Interval:
    """The first model's score minus the second's, with its 95% interval."""
    table = bootstrap({"first": first, "second": second}, test, seed=seed).against("second", metric)
    return Interval(*table[list(Interval._fields)].iloc[0].tolist())


def prediction_similarity(models: Candidates, test: PBMArray) -> pd.DataFrame:
    """Models by models: the Pearson correlation of their predictions for the test probes."""
    names, predictions, test = _predictions(models, test)
    scaled, index = np.array([_standardised(row) for row in predictions]), pd.Index(names, name="algorithm")
    with one_blas_thread():
        return pd.DataFrame(scaled @ scaled.T / len(test), index, list(names))


def alike_together(similarity: pd.DataFrame) -> pd.DataFrame:
    """The same table in the order of an average-linkage tree."""
    if len(similarity) < 3:
        return similarity
    distances = np.maximum(1 - similarity.to_numpy()[np.triu_indices(len(similarity), 1)], 0)
    order = leaves_list(linkage(distances, "average", optimal_ordering=True))
    return similarity.iloc[order, order]
