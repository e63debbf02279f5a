"""An array taken apart: log brightness = probe effects + steepness * ln(1 + the modes' signal)."""

from dataclasses import dataclass

import numpy as np

from explorer.algorithms.own.brightness import brightness, contrast, log_ratios
from explorer.algorithms.own.descent import Parameters, batches
from explorer.algorithms.own.mode_signal import MODES
from explorer.algorithms.own.modes import Modes
from explorer.algorithms.own.probe_terms import ProbeTerms
from explorer.algorithms.own.seeds import primary_seed, seed_words
from explorer.algorithms.regression import regress
from explorer.core.array import PBMArray
from explorer.core.memo import shared
from explorer.models import MatrixModel
from explorer.models.probe_effects import ProbeEffects

#: After the primary mode, each round seeds this many more from what is still unexplained.
ROUNDS = (1, 2, 4)
SECONDARY_PATTERNS = ("1111111", "111.111", "111..111")
ROUND_STEPS, ROUND_PACE, FINAL_STEPS, BATCH = 100, 1.5, 400, 1024
FIRST_TREES, FINAL_TREES = 40, 80
#: A probe weighs as this power of its brightness: between a fit of logarithms (0) and of intensities (2).
WEIGHT_POWER = 0.6
#: In spreads: where a residual begins to pull no harder, and where it is cut off for seeds and trees.
OUTLIER, CUT_OFF = 1.5, 3.0
#: A spot's background holds some of its own light, so only this share of what it explains is taken out.
BACKGROUND_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The fitted parts, and their values on the training array.

    Attributes
    ----------
    signals : (probes, modes) in units of an unbound probe's brightness.
    steepness : the power to which binding raises the brightness.
    residuals : (probes,) what is left of the log brightness, with outliers cut off.
    """

    modes: list[MatrixModel]
    signals: np.ndarray
    steepness: float
    effects: ProbeEffects
    effect_values: np.ndarray
    residuals: np.ndarray


@shared
def decompose(array: PBMArray) -> Decomposition:
    fit = _JointFit(array)
    top = np.expm1(contrast(fit.measured.logs))
    fit.modes.add(primary_seed(array), height=top)
    fit.descend(ROUND_STEPS, ROUND_PACE)
    # Hairpins and the like are set aside now, or else they would be taken for binding modes.
    fit.by_trees = fit.terms.grow(fit.residuals(), FIRST_TREES)
    if "background" in array.spots:
        fit.by_background = BACKGROUND_SHARE * _spot_noise(array, fit.fitted(), fit.residuals())
    for number, count in enumerate(ROUNDS, 1):
        for seed in seed_words(array.design, fit.residuals(), SECONDARY_PATTERNS, count):
            fit.modes.add(seed, height=0.05 * np.sqrt(1 + top))
        fit.descend(*((FINAL_STEPS, 1.0) if number == len(ROUNDS) else (ROUND_STEPS, ROUND_PACE)))
    return fit.finish()


class _JointFit:
    """Modes and word weights that learn together, beside two terms that are held fixed."""

    def __init__(self, array: PBMArray) -> None:
        self.measured = brightness(array)
        self.modes = Modes(array.design, pairs=True)
        self.terms = ProbeTerms(array.design, self.measured.spread)
        self.by_trees = self.by_background = np.zeros(len(array))
        self._log_steepness = Parameters(1, 0.01, 10)
        self._rows = np.arange(len(array))

    def fitted(self) -> np.ndarray:
        return self._unbound(self._rows) + self._binding(self.modes.signal(self._rows).sum(axis=1))

    def residuals(self) -> np.ndarray:
        """In log units, with outliers cut off."""
        return self.measured.spread * self.measured.residuals(self.fitted()).clip(-CUT_OFF, CUT_OFF)

    def descend(self, steps: int, pace: float) -> None:
        above, spread = np.maximum(self.measured.logs, 0).astype(float), self.measured.spread
        interest = 1 + np.minimum(above / spread, 4) ** 2 / 2
        for rows, factors, rate in batches(np.exp(WEIGHT_POWER * above), interest, steps, BATCH):
            signal = self.modes.signal(rows).sum(axis=1)
            binding = self._binding(signal)
            residuals = self.measured.residuals(self._unbound(rows) + binding, rows)
            upstream = -factors * residuals / np.sqrt(1 + (residuals / OUTLIER) ** 2) / spread
            self.modes.learn(upstream * np.exp(self._log_steepness.values) / (1 + signal), pace * rate)
            self.terms.learn(rows, upstream, pace * rate)
            self._log_steepness.step(upstream @ binding, rate)

    def finish(self) -> Decomposition:
        """Grow the trees afresh, on what the finished modes and words leave."""
        left = self.residuals() + self.by_trees
        by_trees = self.terms.grow(left, FINAL_TREES)
        signals = self.modes.signal(self._rows).reshape(-1, 2, MODES).sum(axis=1)[:, : self.modes.count]
        return Decomposition(
            self.modes.models(),
            signals,
            float(np.exp(self._log_steepness.values[0])),
            self.terms.model(),
            self.terms.word_sums(self._rows) + by_trees,
            left - by_trees,
        )

    def _unbound(self, rows: np.ndarray) -> np.ndarray:
        return self.terms.values(rows) + self.by_trees[rows] + self.by_background[rows]

    def _binding(self, signal: np.ndarray) -> np.ndarray:
        return np.exp(self._log_steepness.values) * np.log1p(signal)


def _spot_noise(array: PBMArray, fitted: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """The part of the residuals that goes with a spot's background being high for its fit."""
    background = log_ratios(array.spots["background"])
    powers = np.column_stack([fitted, fitted**2, fitted**3])
    intercept, slopes = regress(background, *powers.T)
    excess = background - intercept - powers @ slopes
    return regress(residuals, excess)[1][0] * excess
