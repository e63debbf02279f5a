"""DAMO (Ruan and Stormo 2018), which climbs the AUROC of a matrix, and the start matrix left as it is."""

import numpy as np
import param

from explorer.algorithms.base import About
from explorer.algorithms.peaks.base import Examples, StartedAlgorithm
from explorer.algorithms.registry import register
from explorer.core.monitor import checkpoint
from explorer.core.motif import Motif, softmax
from explorer.core.regions import Sites
from explorer.models.sites import SiteMatrix

SOURCE = "Ruan and Stormo 2018"
MAX_ITERATIONS = 500
RATES = (1.0, 0.55, 0.1)
#: Added to frequencies, not to counts.
SMOOTHING = 1e-4


def fit_damo(examples: Examples, start: Motif, pairs: bool, iterations: int = MAX_ITERATIONS) -> SiteMatrix:
    """Step toward the misranked peaks' sites and away from the negatives', while the AUROC rises."""
    regions, labels, width = examples.regions, examples.labels, len(start)
    # The program takes plain logarithms, which a zero would make infinite.
    weights = np.log(start.probabilities) if start.probabilities.all() else np.log(2**start.log_odds / 4)
    pair_weights = np.zeros((width - 1, 16)) if pairs else None
    sites = regions.best_sites(weights, pair_weights)
    best = wins(sites, labels)
    for _ in range(iterations):
        low_peaks = labels & (sites.scores < sites.scores[~labels].max())
        high_negatives = ~labels & (sites.scores > sites.scores[labels].min())
        if not low_peaks.any():
            break
        toward, toward_pairs = _log_frequencies(regions.read(sites.take(low_peaks), width))
        away, away_pairs = _log_frequencies(regions.read(sites.take(high_negatives), width))
        for rate in RATES:
            checkpoint()
            tried = weights + rate * (toward - away)
            tried_pairs = None if pair_weights is None else pair_weights + rate * (toward_pairs - away_pairs)
            sites = regions.best_sites(tried, tried_pairs)
            if (tried_best := wins(sites, labels)) > best:
                weights, pair_weights, best = tried, tried_pairs, tried_best
                break
        else:
            break
    return SiteMatrix.of(weights, pair_weights, ranks_only=True)


def wins(sites: Sites, labels: np.ndarray) -> int:
    """The AUROC times twice the number of comparisons: a whole number, which rounding cannot raise."""
    peaks, negatives = np.sort(sites.scores[labels]), np.sort(sites.scores[~labels])
    return int(np.searchsorted(negatives, peaks).sum() + np.searchsorted(negatives, peaks, "right").sum())


def _log_frequencies(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each base, and of each adjacent pair beyond what its two bases explain."""

    def logarithms(letters: np.ndarray, kinds: int) -> np.ndarray:
        counts = np.array([np.bincount(column, minlength=kinds) for column in letters.T]).reshape(-1, kinds)
        return np.log((counts / len(codes) + SMOOTHING) / (1 + kinds * SMOOTHING))

    bases, pairs = logarithms(codes, 4), logarithms(4 * codes[:, :-1] + codes[:, 1:], 16)
    return bases, pairs - (bases[:-1, :, None] + bases[1:, None, :]).reshape(-1, 16)


@register
class Jaspar(StartedAlgorithm):
    about = About(
        "JASPAR",
        "PWM",
        "The start matrix as it is, scored by the log-odds of the best site.",
        SOURCE,
        "rebuilt from a description",
        seconds=0.01,
    )

    def fit(self, examples: Examples, start: Motif) -> SiteMatrix:
        return log_odds_matrix(start)


def log_odds_matrix(motif: Motif) -> SiteMatrix:
    return SiteMatrix.of(np.log(2) * motif.log_odds)


@register
class Damo(StartedAlgorithm):
    about = About(
        "DAMO",
        "PWM",
        "Moves the start matrix's weights toward misranked peaks for as long as the AUROC rises.",
        SOURCE,
        "checked against the original program",
        seconds=0.05,
    )
    iterations = param.Integer(default=MAX_ITERATIONS, bounds=(0, None), doc="The most steps to take.")

    def fit(self, examples: Examples, start: Motif) -> SiteMatrix:
        return fit_damo(examples, start, False, self.iterations)


@register
class DamoPfm(Damo):
    about = About(
        "DAMO_PFM",
        "PWM",
        "DAMO's weights as a frequency matrix. Only the pseudocount sets it apart from DAMO.",
        SOURCE,
        "rebuilt from a description",
        seconds=0.05,
    )

    def fit(self, examples: Examples, start: Motif) -> SiteMatrix:
        frequencies = Motif(start.name, softmax(super().fit(examples, start).weights))
        return SiteMatrix.of(log_odds_matrix(frequencies).weights, ranks_only=True)


@register
class DamoDinuc(Damo):
    about = About(
        "DAMO_dinuc",
        "dinucleotide",
        "DAMO with a weight for each pair of adjacent bases as well.",
        SOURCE,
        "checked against the original program",
        seconds=0.06,
    )

    def fit(self, examples: Examples, start: Motif) -> SiteMatrix:
        return fit_damo(examples, start, True, self.iterations)
