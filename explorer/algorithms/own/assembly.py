"""A decomposed array put together again, in the proportions that best predict another array.

Two arrays of one TF agree on which probes are bound far better than on how much brighter that makes them:
protein concentration and scanner gain differ. So the contrast of binding, and the strength of the probe
effects, are each drawn from the training array's toward a typical array's.
"""

import numpy as np

from explorer.algorithms.own.brightness import Brightness, brightness, contrast, level_off, toward
from explorer.algorithms.own.joint_fit import Decomposition
from explorer.algorithms.regression import regress
from explorer.core.array import PBMArray
from explorer.models import CombinedModel, Part

#: A typical value, and how far the training array's is drawn to it.
BINDING_CONTRAST, EFFECT_SPREAD = (5.0, 0.4), (0.37, 0.24)
#: Weak sites carry over less well than strong ones, so the signal is set against this many unbound probes.
UNBOUND = 3.5
#: A typical scanner's limit, in medians.
CEILING = 8.7
#: A further mode is the TF's if its signal varies by this share of the primary's, with like strands.
LEAST_SHARE, MOST_STRAND_RATIO = 0.1, 2.0


def effect_weight(parts: Decomposition) -> float:
    spread = float(parts.effect_values.std())
    return toward(spread, *EFFECT_SPREAD) / spread if spread else 0.0


def assemble(array: PBMArray, parts: Decomposition, *further: Part) -> CombinedModel:
    """`further` parts add to the log brightness, and are 0 for an ordinary probe."""
    signal = parts.signals.sum(axis=1)
    binding = np.log(UNBOUND + signal)
    binding_weight = toward(contrast(np.log1p(signal)), *BINDING_CONTRAST) / contrast(binding)
    logs = binding_weight * binding + effect_weight(parts) * parts.effect_values
    centre = float(np.median(logs))
    terms = (
        Part(CombinedModel(_ranked_modes(parts), UNBOUND), binding_weight, logarithm=True),
        Part(parts.effects, effect_weight(parts), array_only=True),
        *further,
    )
    return CombinedModel(terms, -centre, "exp", _intensity_curve(array, np.exp(logs - centre)))


def _ranked_modes(parts: Decomposition) -> tuple[Part, ...]:
    """Strongest first. Faint modes, and those on one strand such as G-quadruplexes, count as the array's."""
    sizes = parts.signals.std(axis=0)
    ranked = []
    for rank, number in enumerate(np.argsort(-sizes, kind="stable")):
        mode = parts.modes[number]
        strands = np.mean(mode.effects.position_weights, axis=0)
        binds = sizes[number] >= LEAST_SHARE * sizes.max() and max(strands) <= MOST_STRAND_RATIO * min(
            strands
        )
        ranked.append(Part(mode, array_only=bool(rank and not binds)))
    return tuple(ranked)


def _intensity_curve(array: PBMArray, ratios: np.ndarray) -> np.ndarray:
    """(2, points) from a ratio to the median on to intensity, in the training array's units."""
    ceiling = _ceiling(brightness(array))
    seen = level_off(ratios, ceiling)
    slope = abs(float(regress(array.intensities, seen)[1][0])) or 1.0
    grid = np.geomspace(1e-3, 1e5, 400)
    return np.array([grid, array.intensities.mean() + slope * (level_off(grid, ceiling) - seen.mean())])


def _ceiling(measured: Brightness) -> float:
    """An array that did not saturate shows that its scanner reaches as far as its brightest probes."""
    reached = 0.0 if measured.saturated.any() else float(np.exp(np.sort(measured.logs)[-5]))
    return max(CEILING, reached)
