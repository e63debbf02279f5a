"""Finding a motif in peaks: enriched words grow into matrices, and the one that tells best is kept.

A peak is taken to hold one site or none, so its odds against a negative are proportional to 1 + the summed
affinity of its windows. The weights are therefore log-odds of base frequencies, as in a database's matrix.
"""

from collections.abc import Iterator

import numpy as np
lazy from scipy.optimize import minimize
lazy from scipy.special import expit, logsumexp

from explorer.core.binding import Windows, affinity_tables
from explorer.core.errors import FitError
from explorer.core.monitor import checkpoint, note
from explorer.core.motif import Motif
from explorer.core.regions import Regions
from explorer.core.words import drop_repeats, reverse_words, word_bases, word_count, word_numbers
from explorer.models import MatrixModel

WIDTH = 16
#: Plain words, and half sites with a spacer, as dimers have them.
PATTERNS = ("1" * 5, "1" * 6, "1" * 7, "1" * 8, *(f"111{'.' * gap}111" for gap in range(1, 13)))
SEEDS = 5
SEED_ENERGY = 2.5
#: A position costs this much for the length of its energies, so that one with nothing to say stays blank.
PENALTY = 4.0
#: With fewer sequences of a label, the cost falls in proportion, or it would blank the whole motif.
FULL_PENALTY_AT = 250
#: Below this length the cost is a parabola, which keeps it smooth.
ROUNDING = 1.0
#: An end position with fewer bits than this is cut off.
LEAST_BITS = 0.1
MIN_WIDTH = 6
#: More would cost time and change little.
MAX_SEQUENCES, MAX_LENGTH, SEQUENCES_PER_TRIAL = 6000, 1000, 1500


def discover(regions: Regions, labels: np.ndarray, width: int = WIDTH) -> MatrixModel:
    """The matrix of up to `width` positions, or as wide as a spaced seed needs, that best finds the peaks."""
    if regions.lengths.max() > MAX_LENGTH:
        note(f"The motif was sought in the middle {MAX_LENGTH:,} bases of longer sequences.")
        regions = regions.narrowed(np.maximum(regions.lengths - MAX_LENGTH, 0) // 2)
    if len(regions) > MAX_SEQUENCES:
        note(f"The motif was sought in a sample of up to {MAX_SEQUENCES:,} sequences.")
    sample = _sample(labels, MAX_SEQUENCES)
    regions, labels = regions.take(sample), labels[sample]
    codes, room = regions.to_codes(), int(np.median(regions.lengths))
    seeds = sorted(_seeds(codes, labels, room), key=lambda seed: -seed[0])[:SEEDS]
    if not seeds:
        raise FitError("No word is more common in the peaks than in the negatives. Give a start matrix.")

    few, trials = _sample(labels, SEQUENCES_PER_TRIAL), []
    for _, seed in seeds:
        extra = min(max(width, len(seed) + 2), room) - len(seed)
        energies = np.pad(seed, ((extra // 2, extra - extra // 2), (0, 0)))
        trials.append(_refine(codes[few], labels[few], energies, 20))
    energies = _refine(codes, labels, min(trials, key=lambda trial: trial[0])[1], 30)[1]
    energies = _refine(codes, labels, _trimmed(energies), 20)[1]
    return MatrixModel(energies - energies.min(axis=1, keepdims=True), response="affinity")


def _sample(labels: np.ndarray, most: int) -> np.ndarray:
    """Up to half of `most` rows of each label."""
    order = np.random.RandomState(0).permutation(len(labels))
    return np.sort(np.concatenate([order[labels[order] == label][: most // 2] for label in (True, False)]))


def _seeds(codes: np.ndarray, labels: np.ndarray, room: int) -> Iterator[tuple[float, np.ndarray]]:
    """For each pattern, the word whose presence best marks a peak: its z-score and its energies."""
    for pattern in (pattern for pattern in PATTERNS if len(pattern) <= room):
        checkpoint()
        k, count, words = pattern.count("1"), word_count(pattern), word_numbers(codes, pattern)
        words = np.where(words < 0, words, np.minimum(words, reverse_words(k)[words]))
        drop_repeats(words, count)
        bound, unbound = (
            np.bincount(words[rows].ravel() + 1, minlength=count + 1)[1:] for rows in (labels, ~labels)
        )
        pooled = (bound + unbound + 1) / (len(labels) + 2)
        variance = pooled * (1 - pooled) * (1 / labels.sum() + 1 / (~labels).sum())
        z_scores = (bound / labels.sum() - unbound / (~labels).sum()) / np.sqrt(variance)
        if z_scores.max() > 0:
            energies = np.zeros((len(pattern), 4))
            fixed = [position for position, mark in enumerate(pattern) if mark == "1"]
            energies[fixed] = SEED_ENERGY * (0.25 - np.eye(4)[word_bases(z_scores.argmax(), k)])
            yield float(z_scores.max()), energies


def _refine(codes: np.ndarray, labels: np.ndarray, start: np.ndarray, steps: int) -> tuple[float, np.ndarray]:
    """The penalised logistic loss after that many steps, and the energies."""
    windows = Windows(codes, len(start))
    # A mean over the readable windows, so that a sequence's length tells nothing.
    counts = np.maximum(windows.signal(affinity_tables(np.zeros_like(start)), "affinity"), 1)

    penalty = PENALTY * min(labels.sum(), (~labels).sum(), FULL_PENALTY_AT) / FULL_PENALTY_AT

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        checkpoint()
        energies, level, intercept = point[:-2].reshape(-1, 4), point[-2], point[-1]
        # With the mean affinity divided out, `level` need not follow every change of the energies.
        totals = logsumexp(-energies, axis=1, keepdims=True)
        tables = affinity_tables(energies + totals - np.log(4), mu=level)
        affinities = windows.signal(tables, "affinity") / counts
        log_odds = intercept + np.log1p(affinities)
        errors = expit(log_odds) - labels
        slopes = windows.gradient(tables, "affinity", None, errors / (1 + affinities) / counts)
        sizes = np.sqrt((energies**2).sum(axis=1, keepdims=True) + ROUNDING**2)
        by_energy = slopes.energies + slopes.mu * np.exp(-energies - totals) + penalty * energies / sizes
        value = (np.logaddexp(0, log_odds) - labels * log_odds).sum() + penalty * (sizes - ROUNDING).sum()
        return value, np.append(by_energy, [slopes.mu, errors.sum()])

    point = np.append(start, [0.0, np.log(labels.mean() / (1 - labels.mean()) / 2)])
    bounds = [(-15, 15)] * len(point)
    best = minimize(loss, point, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": steps})
    return float(best.fun), best.x[:-2].reshape(-1, 4)


def _trimmed(energies: np.ndarray) -> np.ndarray:
    bits = Motif.from_energies("", energies).bits
    first, last = 0, len(bits) - 1
    while last - first >= MIN_WIDTH and min(bits[first], bits[last]) < LEAST_BITS:
        first, last = (first + 1, last) if bits[first] < bits[last] else (first, last - 1)
    return energies[first : last + 1]
