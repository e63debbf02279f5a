"""MatrixREDUCE (Foat et al. 2006), as the REDUCE Suite fits one motif."""

import numpy as np
import param

from explorer.algorithms.array_algorithm import MatrixAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.regression import in_intensity_units, levenberg_marquardt
from explorer.algorithms.word_starts import word_energies
from explorer.core.array import PBMArray
from explorer.core.binding import Windows, affinity_tables
from explorer.core.compiled import kernel
from explorer.core.errors import FitError
from explorer.core.kmers import feature_words
from explorer.core.monitor import checkpoint
from explorer.core.words import word_bases
from explorer.models import ArrayEffects, MatrixModel

MIN_OCCURRENCES = 5
START_AFFINITY, LEAST_AFFINITY = 0.001, 1e-8
#: Columns are rescaled after this many steps, at most this many times.
STEPS, ROUNDS = 10, 5


def seed_word(codes: np.ndarray, intensities: np.ndarray, lengths: range) -> np.ndarray:
    """The codes of the word whose count, on both strands, has the largest t in a regression of intensity."""
    best, seed = 0.0, None
    for length in lengths:
        checkpoint()
        words, _ = feature_words(codes, "1" * length)
        counts, squares, products = _count_moments(words, intensities - intensities.mean(), 4**length)
        spread = squares - counts**2 / len(codes)
        usable = (counts >= MIN_OCCURRENCES) & (spread > 0)
        # t rises with the correlation, to which this is proportional.
        fits = products / np.sqrt(np.where(usable, spread, np.inf))
        if fits.max() > best:
            best, seed = fits.max(), word_bases(fits.argmax(), length)
    if seed is None:
        raise FitError(
            "No word is more common on bright probes, so there is no seed. Check the probes and signal."
        )
    return seed


@kernel
def _count_moments(words: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """For each word, the sums over probes of its count, its squared count, and its count times the value."""
    moments, on_probe = np.zeros((count, 3)), np.zeros(count + 1, np.int32)
    for row in range(len(words)):
        for word in words[row]:
            if word >= 0:
                moments[word, 0] += 1
                moments[word, 1] += 2 * on_probe[word] + 1
                moments[word, 2] += values[row]
                on_probe[word] += 1
        for word in words[row]:
            on_probe[word] = 0
    return moments.T


class SquaredError:
    """The error left by the best line. A point is the square roots of all but each column's best affinity."""

    def __init__(self, windows: Windows, intensities: np.ndarray, affinities: np.ndarray) -> None:
        self.windows, self.target = windows, (intensities - intensities.mean()) / intensities.std()
        self.free = np.arange(4) != affinities.argmax(axis=1, keepdims=True)
        self.start = np.sqrt(affinities[self.free])

    def affinities(self, point: np.ndarray) -> np.ndarray:
        affinities = np.ones(self.free.shape)
        affinities[self.free] = point**2 + LEAST_AFFINITY
        return affinities

    def __call__(self, point: np.ndarray) -> float:
        signal = self.windows.signal(affinity_tables(-np.log(self.affinities(point))), "affinity")
        signal -= signal.mean()
        return float(len(signal) - max(signal @ self.target, 0) ** 2 / (signal @ signal or 1.0))

    def normal_equations(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        affinities = self.affinities(point)
        by_energy = self.windows.jacobian(affinity_tables(-np.log(affinities)), "affinity")
        means = np.ones(len(by_energy)) @ by_energy / len(by_energy)
        gram = by_energy.T @ by_energy - len(by_energy) * np.outer(means, means)
        products = self.target @ by_energy
        # Every window has some base first, so the signal is minus the sum of those four derivatives.
        with_signal, power = -gram[:, :4].sum(axis=1), gram[:4, :4].sum() or 1.0
        slope, free = -products[:4].sum() / power, self.free.ravel()
        # The line is refitted at every point, so a change along the signal counts for nothing.
        curvature = (gram - np.outer(with_signal, with_signal) / power)[np.ix_(free, free)]
        chain = -2 * slope * point / affinities[self.free]
        return curvature * np.outer(chain, chain), chain * (slope * with_signal - products)[free]


@register
class MatrixReduce(MatrixAlgorithm):
    about = About(
        "MatrixREDUCE",
        "PWM",
        "Fits relative affinities by plain least squares, from the word whose count best predicts intensity.",
        "Foat et al. 2006",
        "written from its source",
        seconds=0.3,
    )
    shortest_seed = param.Integer(default=6, bounds=(1, 10), doc="The shortest word to try as the seed.")
    longest_seed = param.Integer(default=8, bounds=(1, 10), doc="The longest word to try as the seed.")
    flank = param.Integer(default=0, bounds=(0, 5), doc="Positions to add on each side of the seed.")

    def fit(self, array: PBMArray) -> MatrixModel:
        effects = ArrayEffects(array.design.variable_length)
        codes = array.design.first(effects.bases)
        shortest, longest = sorted((self.shortest_seed, self.longest_seed))
        seed = seed_word(codes, array.intensities, range(shortest, longest + 1))
        affinities = np.exp(-word_energies(seed, len(seed) + 2 * self.flank, -np.log(START_AFFINITY)))
        windows = Windows(codes, len(affinities))
        for _ in range(ROUNDS):
            error = SquaredError(windows, array.intensities, affinities)
            point = levenberg_marquardt(error, error.normal_equations, error.start, STEPS, 1e-6)
            affinities = error.affinities(point)
            affinities /= affinities.max(axis=1, keepdims=True)
            if error(point) > (1 - 1e-5) * error(error.start):
                break
        return in_intensity_units(
            MatrixModel(-np.log(affinities), response="affinity", effects=effects), array
        )
