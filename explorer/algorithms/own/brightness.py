"""Intensities on a scale that arrays share, and the scale on which to predict an unseen array."""

from dataclasses import dataclass

import numpy as np

from explorer.core.array import PBMArray
from explorer.core.kmers import MAD_TO_SD
from explorer.core.memo import shared

#: No probe counts as dimmer than this share of the median.
DIMMEST = 0.2
#: The scanner is taken to be saturated if more than this many probes are within 1% of the brightest.
SATURATED_PROBES = 5
LEAST_SPREAD = 0.05
#: An array's contrast is the log brightness of its probes at this quantile.
TOP_QUANTILE = 0.998
LEAST_CONTRAST = 0.1


@dataclass(frozen=True, eq=False)
class Brightness:
    """An array's intensities as log ratios to its median.

    Attributes
    ----------
    logs : (probes,) 0 at the median.
    saturated : (probes,) true where the true brightness is only known to be at least as high.
    spread : the robust standard deviation of `logs`.
    """

    logs: np.ndarray
    saturated: np.ndarray
    spread: float

    def residuals(self, fitted: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Measured less fitted, in spreads. No fit is too high for a saturated spot."""
        residuals = (self.logs[rows] - fitted) / self.spread
        return np.where(self.saturated[rows], np.maximum(residuals, 0), residuals)


@shared
def brightness(array: PBMArray) -> Brightness:
    values, logs = array.intensities, log_ratios(array.intensities)
    at_top = values >= values.max() - 0.01 * (values.max() - np.median(values))
    spread = max(MAD_TO_SD * float(np.median(np.abs(logs))), LEAST_SPREAD)
    return Brightness(logs, at_top & (at_top.sum() > SATURATED_PROBES), spread)


def log_ratios(values: np.ndarray) -> np.ndarray:
    """Each value's log ratio to the median; 0 for one that is missing."""
    known = np.isfinite(values)
    if not known.any() or np.ptp(values[known]) == 0:
        return np.zeros(len(values))
    dim, median = np.quantile(values[known], [0.01, 0.5])
    # The unit is the median, unless a background was subtracted and left the dim probes near or below 0.
    unit = max(median, (median - dim) / (1 - DIMMEST), values[known].std() / 20)
    return np.log(np.maximum(1 + np.where(known, values - median, 0) / unit, DIMMEST))


def contrast(logs: np.ndarray) -> float:
    """How far the brightest probes stand above the median."""
    median, top = np.quantile(logs, [0.5, TOP_QUANTILE])
    return max(float(top - median), LEAST_CONTRAST)


def toward(value: float, typical: float, pull: float) -> float:
    """`value` moved the share `pull` of the way to `typical`, on a log scale."""
    return value ** (1 - pull) * typical**pull


def level_off(ratios: np.ndarray, ceiling: float) -> np.ndarray:
    """Ratios as a scanner would see them whose limit is somewhere about `ceiling`."""
    return ratios / (1 + ratios / ceiling)
