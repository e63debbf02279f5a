"""A probe's index: the logarithm of its sites' summed affinity, plus a weight for each of its short words.

Team_F reads it as the log odds of two Markov models, and Team_J as a binding free energy with a bias.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from explorer.algorithms.regression import quasi_newton, rising_curve
from explorer.algorithms.word_starts import start_matrices
from explorer.core.array import PBMArray
from explorer.core.binding import Windows
from explorer.core.kmers import LAST_BASE
from explorer.core.words import word_numbers
from explorer.models import ArrayEffects, CombinedModel, KmerModel, MatrixModel, Part, WordTable

#: From the probes' indexes to a value and its derivative by each.
IndexLoss = Callable[[np.ndarray], tuple[float, np.ndarray]]
#: Makes the loss for some rows of the array, given their weights.
LossMaker = Callable[[np.ndarray, np.ndarray], IndexLoss]
# The optimiser moves every coordinate alike, but a probe has many words and pairs, so theirs are scaled down.
_WORD_UNIT, _PAIR_UNIT = 0.2, 0.5


@dataclass(frozen=True)
class Effort:
    """How many of the brightest probes and of the others a fit reads, and its most steps."""

    bright: int
    dim: int
    steps: int

    def sample(self, array: PBMArray) -> tuple[np.ndarray, np.ndarray]:
        """Rows, the dim ones evenly spaced by rank; and the share of the array that each stands for."""
        bright = min(self.bright, len(array))
        rest = len(array) - bright
        dim = min(self.dim, rest)
        spacing = rest / max(dim, 1)
        ranks = np.append(np.arange(bright), bright + (np.arange(dim) + 0.5) * spacing).astype(int)
        return array.brightest_first[ranks], np.repeat([1, spacing], [bright, dim]) / len(array)


@dataclass(frozen=True)
class Form:
    """Which terms an index has, and the ridge factor on each kind.

    Attributes
    ----------
    word_length : of the words, which are read on the listed strand.
    positional : sites are weighed by a bell curve over the probe.
    non_specific : a constant is added to the sites' affinity.
    """

    width: int
    word_length: int
    base_penalty: float
    pair_penalty: float
    word_penalty: float
    positional: bool = False
    non_specific: bool = False


class SiteAndWords:
    """The index of some probes. A point is the energies, pair and word terms, two for the bell, and a level.

    The level is the logarithm of the non-specific affinity, or with none a constant added to the index.
    """

    def __init__(self, array: PBMArray, rows: np.ndarray, form: Form) -> None:
        self.array, self.form = array, form
        self.bases = max(array.design.reach(LAST_BASE), form.width)
        codes = array.design.first(self.bases)[rows]
        self.windows = Windows(codes, form.width)
        words = word_numbers(codes, "1" * form.word_length)
        probes, starts = np.nonzero(words >= 0)
        shape = (len(codes), 4**form.word_length)
        self.counts = sparse.csr_array((np.ones(len(probes)), (probes, words[probes, starts])), shape)
        self.mean_counts = self.counts.mean(axis=0)
        place = np.linspace(-1, 1, self.windows.count)
        self.bell = form.positional * np.column_stack([place, place**2])

        sizes = [4 * form.width, 16 * (form.width - 1), shape[1], 2, 1]
        self.cuts = np.cumsum(sizes)[:-1]
        self.units = np.repeat([1, _PAIR_UNIT, _WORD_UNIT, 1, 1], sizes)
        self.ridge = np.repeat(
            [form.base_penalty, form.pair_penalty, form.word_penalty, form.base_penalty, 0], sizes
        )

    def start(self, energies: np.ndarray, level: float) -> np.ndarray:
        """The point of a plain matrix."""
        point = np.zeros(len(self.units))
        point[: energies.size], point[-1] = (energies - energies.mean(axis=1, keepdims=True)).ravel(), level
        return point

    def minimise(self, loss: IndexLoss, start: np.ndarray, steps: int) -> tuple[np.ndarray, float]:
        return quasi_newton(lambda point: self.penalised(loss, point), start, steps)

    def penalised(self, loss: IndexLoss, point: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss plus the ridge, and its gradient."""
        site, word_weights, level = self._unpack(point)
        weights, floor = site.effects.position_weights, site.effects.intercept
        assert weights is not None
        affinity = floor + self.windows.signal(site.tables, "affinity", weights)
        words = self.counts @ word_weights - self.mean_counts @ word_weights
        value, by_index = loss(np.log(affinity) + words + (0 if self.form.non_specific else level))

        by_affinity = by_index / affinity
        by_site = self.windows.gradient(site.tables, "affinity", weights, by_affinity)
        by_base = by_site.energies + by_site.mu * self._base_shares(site.energies)
        gradient = np.concatenate(
            [
                by_base.ravel(),
                by_site.pair_energies.ravel(),
                by_index @ self.counts - by_index.sum() * self.mean_counts,
                (by_site.weights * weights).sum(axis=1) @ self.bell,
                [floor * by_affinity.sum() if self.form.non_specific else by_index.sum()],
            ]
        )
        terms = point * self.units
        return value + self.ridge @ terms**2, (gradient + 2 * self.ridge * terms) * self.units

    def model(self, point: np.ndarray) -> CombinedModel:
        """The index, taken to intensity by the curve that the training array shows."""
        site, word_weights, _ = self._unpack(point)
        words = KmerModel((WordTable("1" * self.form.word_length, word_weights),), bases=self.bases)
        index = CombinedModel((Part(site, logarithm=True), Part(words, array_only=True)))
        return replace(index, curve=rising_curve(index.predict(self.array), self.array))

    @staticmethod
    def _base_shares(energies: np.ndarray) -> np.ndarray:
        return np.exp(-energies) / np.exp(-energies).sum(axis=1, keepdims=True)

    def _unpack(self, point: np.ndarray) -> tuple[MatrixModel, np.ndarray, float]:
        energies, pairs, word_weights, bell, (level,) = np.split(point * self.units, self.cuts)
        energies = energies.reshape(-1, 4)
        weights = np.exp(self.bell @ bell)[:, None].repeat(2, 1) / (2 * self.windows.count)
        # Even without non-specific binding, a probe with no readable window needs a logarithm.
        effects = ArrayEffects(
            self.bases, weights, intercept=np.exp(level) if self.form.non_specific else 1e-12
        )
        # Random DNA keeps an affinity near 1, so the level need not follow every change of the matrix.
        mu = float(-np.log(np.exp(-energies).mean(axis=1)).sum())
        return MatrixModel(energies, pairs.reshape(-1, 16), mu, "affinity", effects), word_weights, level


def best_start(
    array: PBMArray, form: Form, loss_on: LossMaker, starts: int, level: float, effort: Effort
) -> np.ndarray:
    """The best point after a short climb from each of the array's best words."""
    rows, weights = effort.sample(array)
    index, loss = SiteAndWords(array, rows, form), loss_on(rows, weights)
    points = [index.start(energies, level) for energies in start_matrices(array, starts, form.width)]
    return min((index.minimise(loss, point, effort.steps) for point in points), key=lambda fit: fit[1])[0]


def finish(
    array: PBMArray, form: Form, loss_on: LossMaker, start: np.ndarray, effort: Effort
) -> CombinedModel:
    """The model after a long climb from `start`."""
    rows, weights = effort.sample(array)
    index = SiteAndWords(array, rows, form)
    return index.model(index.minimise(loss_on(rows, weights), start, effort.steps)[0])
