"""Energy_PWM: one readable matrix of energies, with position effects."""

import numpy as np

from explorer.algorithms.array_algorithm import MatrixAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.own.brightness import brightness, contrast, level_off, toward
from explorer.algorithms.own.descent import batches
from explorer.algorithms.own.modes import Modes
from explorer.algorithms.own.seeds import primary_seed
from explorer.algorithms.registry import register
from explorer.algorithms.regression import in_intensity_units
from explorer.core.array import PBMArray
from explorer.models import MatrixModel

STEPS, BATCH, PACE = 150, 512, 1.5
#: A typical array's contrast and how far the training array's is drawn to it; its scanner's limit in medians.
CONTRAST, CEILING = (2.5, 0.8), 12.0
#: Bright probes weigh more, or else the matrix would describe the dim majority's base composition.
WEIGHT_POWER = 0.6


@register
class EnergyPWM(MatrixAlgorithm):
    about = About(
        "Energy_PWM",
        "PWM",
        "One energy matrix with a weight per position and strand, fitted at a typical array's contrast.",
        "TF Explorer",
        "our own",
        seconds=0.15,
        version=2,
    )

    def fit(self, array: PBMArray) -> MatrixModel:
        logs = brightness(array).logs
        target = level_off(np.exp(logs * toward(contrast(logs), *CONTRAST) / contrast(logs)), CEILING)
        target = (target - np.median(target)) / target.std()

        modes = Modes(array.design, pairs=False)
        modes.add(primary_seed(array), height=0.15 * target.max())
        interest = 1 + np.clip(target, 0, 4) ** 2 / 2
        for rows, factors, rate in batches(
            (1 + np.maximum(target, 0)) ** WEIGHT_POWER, interest, STEPS, BATCH
        ):
            errors = modes.signal(rows).sum(axis=1) - target[rows]
            modes.learn(factors * (errors - np.average(errors, weights=factors)), PACE * rate)
        return in_intensity_units(modes.models()[0], array)
