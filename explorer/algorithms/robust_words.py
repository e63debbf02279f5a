"""FeatureREDUCE's robust regression on word counts, which gives its seed and its k-mer background."""

import numpy as np

from explorer.core.compiled import inlined, kernel
from explorer.core.monitor import checkpoint
from explorer.core.words import word_numbers

#: The share that a trimmed mean drops at each end.
TRIMMED = 0.15
#: The original takes 100 steps of 0.1. A few long ones lead to the same weights.
STEPS = (0.5, 0.8, 0.8, 0.8, 0.8, 0.8)


def fit_words(
    codes: np.ndarray,
    targets: np.ndarray,
    length: int,
    shrinkage: float,
    non_negative: bool = False,
    steps: tuple[float, ...] = STEPS,
) -> np.ndarray:
    """(4**length,) weights whose sum over a probe's words, on the listed strand, comes near its target.

    In each sweep a word's weight moves, by that sweep's step, toward the trimmed mean of the weights that
    would fit its probes exactly. Those are joined by zeros: `shrinkage` times the probes of an average word.
    """
    words = word_numbers(codes, "1" * length)
    starts, ends, rows, counts = _list_probes(words, 4**length)
    zeros = int(np.ceil(shrinkage * np.ceil((ends - starts).mean())))
    first = trimmed_mean(targets.copy(), 0) / max(words.shape[1], 1)
    weights = np.where(ends > starts, first, 0.0)
    residuals = targets - first * (words >= 0).sum(axis=1)
    for step in steps:
        checkpoint()
        _sweep(starts, ends, rows, counts, weights, residuals, zeros, step, 0.0 if non_negative else -np.inf)
    return weights


@kernel
def _list_probes(words: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """Where each word's list starts and ends; then the listed probes, and how often each has the word."""
    starts = np.zeros(count + 1, np.int64)
    for word in words.ravel():
        starts[word + 1] += word >= 0
    starts = np.cumsum(starts)[:-1]
    ends, last_row = starts.copy(), np.full(count, -1, np.int32)
    rows, counts = np.empty(words.size, np.uint32), np.ones(words.size, np.uint16)
    for row in range(words.shape[0]):
        for word in words[row]:
            if word >= 0 and last_row[word] == row:
                counts[ends[word] - 1] += 1
            elif word >= 0:
                rows[ends[word]] = last_row[word] = row
                ends[word] += 1
    return starts, ends, rows, counts


@kernel
def _sweep(
    starts: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
    residuals: np.ndarray,
    zeros: int,
    step: float,
    least: float,
) -> None:
    exact = np.empty(len(residuals))
    for word in range(len(weights)):
        own_rows, own_counts = rows[starts[word] : ends[word]], counts[starts[word] : ends[word]]
        for at in range(len(own_rows)):
            exact[at] = max(weights[word] + residuals[own_rows[at]] / own_counts[at], least)
        if len(own_rows):
            change = step * (trimmed_mean(exact[: len(own_rows)], zeros) - weights[word])
            weights[word] += change
            for at in range(len(own_rows)):
                residuals[own_rows[at]] -= change * own_counts[at]


@kernel
def trimmed_mean(values: np.ndarray, zeros: int) -> float:
    """The trimmed mean of `values` and that many zeros. It reorders `values`."""
    total = len(values) + zeros
    dropped, negatives = int(TRIMMED * total), 0
    for at in range(len(values)):
        negatives += values[at] < 0
    low = min(dropped, max(negatives, dropped - zeros))
    high = min(total - dropped, max(negatives, total - dropped - zeros))
    _put_least_first(values, 0, high, len(values))
    _put_least_first(values, 0, low, high)
    return values[low:high].sum() / (total - 2 * dropped)


@inlined
def _put_least_first(values: np.ndarray, start: int, cut: int, end: int) -> None:
    """Quickselect, with no branch on the data: here that is several times quicker than `np.partition`."""
    while start < cut < end:
        pivot = values[(start + end) >> 1]
        split = _move_below(values, start, end, pivot)
        if split == start:  # The pivot is the least, so all that equal it go first.
            start = _move_below(values, start, end, np.nextafter(pivot, np.inf))
        elif split < cut:
            start = split
        else:
            end = split


@inlined
def _move_below(values: np.ndarray, start: int, end: int, limit: float) -> int:
    split = np.uint64(start)
    for at in range(np.uint64(start), np.uint64(end)):
        value = values[at]
        values[at] = values[split]
        values[split] = value
        split += np.uint64(value < limit)
    return np.int64(split)  # type: ignore[return-value]
