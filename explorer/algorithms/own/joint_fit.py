"""An array taken apart: log brightness = probe effects + ln(1 + the signal of several binding modes)."""

from dataclasses import dataclass

import numpy as np

from explorer.algorithms.own.brightness import Brightness, brightness, contrast
from explorer.algorithms.own.descent import batches
from explorer.algorithms.own.mode_signal import MODES
from explorer.algorithms.own.modes import Modes
from explorer.algorithms.own.probe_terms import ProbeTerms
from explorer.algorithms.own.seeds import primary_seed, seed_words
from explorer.core.array import PBMArray
from explorer.core.memo import shared
from explorer.models import MatrixModel
from explorer.models.probe_effects import ProbeEffects

#: After the primary mode, each round seeds this many more from what is still unexplained.
ROUNDS = (1, 2, 4)
ROUND_STEPS, FINAL_STEPS, BATCH = 100, 400, 1024
SECONDARY_PATTERNS = ("1111111", "111.111", "111..111")
#: A probe weighs as this power of its brightness: between a fit of logarithms (0) and of intensities (2).
WEIGHT_POWER = 0.6
#: Past this many spreads, a residual pulls no harder.
OUTLIER = 1.5


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The fitted parts, and their values on the training array.

    Attributes
    ----------
    signals : (probes, modes) in units of an unbound probe's brightness.
    """

    modes: list[MatrixModel]
    signals: np.ndarray
    effects: ProbeEffects
    effect_values: np.ndarray


@shared
def decompose(array: PBMArray) -> Decomposition:
    """Fit the primary mode, seed others from what it leaves, fit all together, and then grow the trees."""
    measured, everything = brightness(array), np.arange(len(array))
    modes, terms = Modes(array.design, pairs=True), ProbeTerms(array.design, measured.spread)

    def residuals() -> np.ndarray:
        fitted = terms.values(everything) + np.log1p(modes.signal(everything).sum(axis=1))
        return measured.residuals(fitted).clip(-3, 3)

    top = np.expm1(contrast(measured.logs))
    modes.add(primary_seed(array), height=top)
    for count in ROUNDS:
        _descend(modes, terms, measured, ROUND_STEPS, 1.5)
        for seed in seed_words(array.design, residuals(), SECONDARY_PATTERNS, count):
            modes.add(seed, height=0.05 * np.sqrt(1 + top))
    _descend(modes, terms, measured, FINAL_STEPS, 1.0)

    effects = terms.model(measured.spread * residuals())
    signals = modes.signal(everything).reshape(len(array), 2, MODES).sum(axis=1)[:, : modes.count]
    return Decomposition(modes.models(), signals, effects, effects.predict(array))


def _descend(modes: Modes, terms: ProbeTerms, measured: Brightness, steps: int, pace: float) -> None:
    above = np.maximum(measured.logs, 0).astype(float)
    interest = 1 + np.minimum(above / measured.spread, 4) ** 2 / 2
    for rows, factors, rate in batches(np.exp(WEIGHT_POWER * above), interest, steps, BATCH):
        bound = 1 + modes.signal(rows).sum(axis=1)
        residuals = measured.residuals(terms.values(rows) + np.log(bound), rows)
        upstream = -factors * residuals / np.sqrt(1 + (residuals / OUTLIER) ** 2) / measured.spread
        modes.learn(upstream / bound, pace * rate)
        terms.learn(rows, upstream, pace * rate)
