"""Two ways to learn a matrix by expectation-maximisation: MEME's mixture, and a hidden Markov model.

In both, the background has equal bases, as a universal array has.
"""

import numpy as np

from explorer.core.binding import Windows, affinity_tables
from explorer.core.compiled import kernel
from explorer.core.monitor import checkpoint
from explorer.core.motif import softmax
from explorer.core.sequences import OTHER

PSEUDOCOUNT = 0.25
TRIAL_STEPS, MEME_STEPS, HMM_STEPS = 2, 50, 30
#: A matrix has settled when no probability moves by more than this.
SETTLED = 1e-3


class Sites:
    """Every possible site in some sequences, on both strands."""

    def __init__(self, codes: np.ndarray, width: int) -> None:
        self.width, self.length = width, codes.shape[1]
        self.windows = Windows(codes, width)
        self._is_base = (codes[..., None] == np.arange(OTHER)).reshape(len(codes), -1).astype(float)

    def odds(self, probabilities: np.ndarray) -> np.ndarray:
        """(sequences, windows, strands) how much likelier each is under the matrix than as background."""
        return self.windows.affinities(affinity_tables(-np.log(4 * probabilities)))

    def probabilities(self, chances: np.ndarray) -> np.ndarray:
        """(width, ACGT) the bases of the sites, each counted by its chance, given as `odds` are."""
        joint = (chances.reshape(len(chances), -1).T @ self._is_base).reshape(-1, 2, self.length, OTHER)
        starts = np.arange(self.windows.count)[:, None]
        forward, reverse = joint[starts, :, starts + np.arange(self.width)].sum(axis=0).transpose(1, 0, 2)
        counts = forward + reverse[::-1, ::-1] + PSEUDOCOUNT
        return counts / counts.sum(axis=1, keepdims=True)


def meme(sites: Sites, start_energies: list[np.ndarray]) -> np.ndarray:
    """(width, ACGT) probabilities for zero or one site per sequence, from the most promising start."""

    def climb(probabilities: np.ndarray, steps: int) -> tuple[float, np.ndarray]:
        share = 0.5
        for _ in range(steps):
            checkpoint()
            chances = sites.odds(probabilities) * share / (2 * sites.windows.count)
            likelihoods = 1 - share + chances.sum(axis=(1, 2))
            chances /= likelihoods[:, None, None]
            share = min(chances.sum() / len(chances), 0.999)
            earlier, probabilities = probabilities, sites.probabilities(chances)
            if np.abs(probabilities - earlier).max() < SETTLED:
                break
        return np.log(likelihoods).sum(), probabilities

    _, best = max((climb(softmax(-start), TRIAL_STEPS) for start in start_energies), key=lambda fit: fit[0])
    return climb(best, MEME_STEPS)[1]


def baum_welch(sites: Sites, probabilities: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """The matrix, and the chance of entering it at a base, for any number of sites that do not overlap.

    The model has a background state, and a chain of states for the matrix on each strand.
    """
    entry = 1 / sites.length
    for _ in range(HMM_STEPS):
        checkpoint()
        chances = site_chances(sites.odds(probabilities) * site_prior(entry, sites.width), sites.width)
        chances *= weights[:, None, None]
        entered = chances.sum() + PSEUDOCOUNT
        entry = entered / (entered + weights.sum() * sites.length - chances.sum() * sites.width + 1)
        earlier, probabilities = probabilities, sites.probabilities(chances)
        if np.abs(probabilities - earlier).max() < SETTLED:
            break
    return probabilities, float(entry)


def site_prior(entry: float, width: int) -> float:
    """The odds of a site's path through the states, on one strand, against staying in the background."""
    return entry / 2 / (1 - entry) ** width


@kernel
def site_chances(odds: np.ndarray, width: int) -> np.ndarray:
    """The forward-backward algorithm: each window's chance of being a site, from its odds were it alone."""
    windows = odds.shape[1]
    length = windows + width - 1
    chances, before, after = np.empty(odds.shape), np.ones(length + 1), np.ones(length + 1)
    for row in range(len(odds)):
        for start in range(windows):
            site, mirror = odds[row, start, 0] + odds[row, start, 1], windows - 1 - start
            before[start + width] = before[start + width - 1] + before[start] * site
            site = odds[row, mirror, 0] + odds[row, mirror, 1]
            after[mirror] = after[mirror + 1] + after[mirror + width] * site
        for start in range(windows):
            around = before[start] * after[start + width] / before[length]
            chances[row, start, 0] = around * odds[row, start, 0]
            chances[row, start, 1] = around * odds[row, start, 1]
    return chances
