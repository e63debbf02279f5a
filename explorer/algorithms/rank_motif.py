"""RankMotif++ (Chen et al. 2007): the matrix that best explains which of two probes is the brighter."""

import numpy as np
import param

from explorer.algorithms.array_algorithm import MatrixAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.regression import in_intensity_units, quasi_newton
from explorer.algorithms.word_starts import start_matrices
from explorer.core.array import PBMArray
from explorer.core.binding import Windows, affinity_tables
from explorer.core.errors import FitError
from explorer.core.kmers import LAST_BASE, MAD_TO_SD
from explorer.core.memo import shared
from explorer.core.monitor import note
from explorer.models import ArrayEffects, MatrixModel

POSITIVE_SDS, PREFERENCE_SDS = 4, 3
MIN_POSITIVES, MAX_POSITIVES, NEGATIVES, MAX_PAIRS = 20, 800, 400, 12_000
WIDTHS = (6, 13)
STARTS, TRIAL_STEPS, FINAL_STEPS = 3, 5, 35


def preferences(array: PBMArray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the probes to learn from, and (2, pairs) places among them: the preferred, the other."""
    order = array.brightest_first
    values = array.intensities[order]
    centre = np.median(values)
    spread = MAD_TO_SD * np.median(np.abs(values - centre)) or values.std()
    positives = int((values > centre + POSITIVE_SDS * spread).sum())
    if positives < MIN_POSITIVES:
        note(
            f"{positives} probes stand out from the rest, so the brightest {MIN_POSITIVES} are the positives."
        )
        positives = MIN_POSITIVES

    random = np.random.default_rng(0)
    bright = np.linspace(0, positives - 1, min(positives, MAX_POSITIVES)).round().astype(int)
    ranks = np.append(bright, positives + random.permutation(len(values) - positives)[:NEGATIVES])
    pairs = np.array(np.nonzero(values[bright, None] - values[ranks] >= PREFERENCE_SDS * spread))
    if not pairs.size:
        raise FitError(
            f"No two probes differ by {PREFERENCE_SDS} standard deviations, so none is preferred. "
            "The experiment may have failed; try a k-mer method."
        )
    return order[ranks], pairs[:, random.permutation(pairs.shape[1])[:MAX_PAIRS]]


class PreferenceLoss:
    """The mean negative log likelihood of the preferences. A point is the energies, mu, and ln w.

    A probe with the chance g of being bound is preferred to one with g' with the odds (g / g') ** w.
    """

    def __init__(self, codes: np.ndarray, pairs: np.ndarray, width: int) -> None:
        self.windows = Windows(codes, width)
        self.preferred, self.other = pairs

    def __call__(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        tables, power = affinity_tables(point[:-2].reshape(-1, 4), mu=point[-2]), np.exp(point[-1])
        signal = self.windows.signal(tables, "log_partition")
        bound = 1e-100 - np.expm1(-signal)
        log_bound = power * np.log(bound)
        margins = log_bound[self.preferred] - log_bound[self.other]
        losses = np.maximum(-margins, 0) + np.log1p(np.exp(-np.abs(margins)))
        by_margin = np.expm1(-losses) / len(margins)
        by_log = np.bincount(self.preferred, by_margin, len(bound)) - np.bincount(
            self.other, by_margin, len(bound)
        )
        gradient = self.windows.gradient(
            tables, "log_partition", None, by_log * power * np.exp(-signal) / bound
        )
        return float(losses.mean()), np.append(gradient.energies, [gradient.mu, by_margin @ margins])


def rank_motif(array: PBMArray, widths: tuple[int, int] = WIDTHS) -> MatrixModel:
    """The likeliest model, in intensity units."""
    return in_intensity_units(_fit_widths(array, widths)[0], array)


@shared
def _fit_widths(array: PBMArray, widths: tuple[int, int]) -> list[MatrixModel]:
    rows, pairs = preferences(array)
    effects = ArrayEffects(array.design.reach(LAST_BASE))
    codes = array.design.first(effects.bases)[rows]
    fits = []
    for width in range(min(widths), max(widths) + 1):
        loss = PreferenceLoss(codes, pairs, width)
        starts = [np.append(energies, [-1.0, 0.0]) for energies in start_matrices(array, STARTS, width)]
        best, _ = min((quasi_newton(loss, start, TRIAL_STEPS) for start in starts), key=lambda fit: fit[1])
        point, value = quasi_newton(loss, best, FINAL_STEPS)
        energies = point[:-2].reshape(-1, 4)
        lowest = energies.min(axis=1, keepdims=True)
        mu = float(point[-2] - lowest.sum())
        fits.append((value, MatrixModel(energies - lowest, None, mu, "log_partition", effects)))
    return [model for _, model in sorted(fits, key=lambda fit: fit[0])]


@register
class RankMotif(MatrixAlgorithm):
    about = About(
        "RankMotif++",
        "PWM",
        "Finds the matrix that best explains which of two probes is the brighter.",
        "Chen et al. 2007",
        "rebuilt from a description",
        seconds=0.6,
    )
    min_width = param.Integer(default=WIDTHS[0], bounds=(4, 20), doc="The narrowest matrix to try.")
    max_width = param.Integer(default=WIDTHS[1], bounds=(4, 20), doc="The widest matrix to try.")

    def fit(self, array: PBMArray) -> MatrixModel:
        return rank_motif(array, (self.min_width, self.max_width))
