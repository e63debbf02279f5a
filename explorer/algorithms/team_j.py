"""Team_J: the energy model that tells most about a probe's intensity (Kinney et al. 2007 and 2010)."""

from functools import partial

import numpy as np
import param

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.site_and_words import Effort, Form, IndexLoss, best_start, finish
from explorer.core.array import PBMArray
from explorer.models import CombinedModel

#: The shares of the array above each edge of the intensity bins. Bound probes are few, so theirs are narrow.
BIN_SHARES = np.array([0.0025, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.3, 0.45, 0.6, 0.8])
#: The step of the grid on which predictions are counted, in standard deviations.
GRID_STEP = 0.3
#: Roughly the difference in kT between neighbouring bins, for the start.
BIN_STEP = 0.3
BIAS_WORD = 3
STARTS = 5
TRIAL, FINAL = Effort(bright=1000, dim=2000, steps=8), Effort(bright=4000, dim=8000, steps=80)
#: Ridge factors on the bases, the pairs and the bias.
PENALTIES = 1e-4, 2e-3, 2e-3


def intensity_bins(intensities: np.ndarray) -> np.ndarray:
    """(probes,) numbers from 0 for the dimmest bin."""
    return np.searchsorted(np.quantile(intensities, 1 - BIN_SHARES[::-1]), intensities)


def squared_loss(bins: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> IndexLoss:
    """The variance of the misses, where a prediction should rise by `BIN_STEP` from one bin to the next."""

    def loss(predictions: np.ndarray) -> tuple[float, np.ndarray]:
        misses = predictions - BIN_STEP * bins[rows]
        misses -= weights @ misses
        return weights @ misses**2, 2 * weights * misses

    return loss


def information_loss(bins: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> IndexLoss:
    """Minus the mutual information of predictions and bins, in nats. `weights` sum to 1.

    Each standardised prediction is spread over three grid points by a quadratic spline, which makes the
    joint histogram, and so the information, a smooth function of it.
    """
    bins, bin_count = bins[rows], bins.max() + 1

    def loss(predictions: np.ndarray) -> tuple[float, np.ndarray]:
        centred = predictions - weights @ predictions
        spread = np.sqrt(weights @ centred**2) or 1.0
        places = centred / (spread * GRID_STEP)
        nearest = np.rint(places)
        offsets = places - nearest
        cells = (nearest - nearest.min() + np.arange(3)[:, None]).astype(int) * bin_count + bins
        shares = np.array([(0.5 - offsets) ** 2 / 2, 0.75 - offsets**2, (0.5 + offsets) ** 2 / 2])
        size = (cells.max() // bin_count + 1) * bin_count
        joint = np.bincount(cells.ravel(), (shares * weights).ravel(), size).reshape(-1, bin_count) + 1e-15
        pointwise = np.log(joint / np.outer(joint.sum(axis=1), joint.sum(axis=0)))

        below, at, above = pointwise.ravel()[cells]
        by_place = weights * ((offsets - 0.5) * below - 2 * offsets * at + (offsets + 0.5) * above)
        # Standardising takes out any shift or stretch of the predictions.
        by_place -= weights * (by_place.sum() + GRID_STEP**2 * places * (by_place @ places))
        return -float((joint * pointwise).sum()), -by_place / (spread * GRID_STEP)

    return loss


@register
class TeamJ(ArrayAlgorithm):
    about = About(
        "Team_J",
        "other",
        "Dinucleotide energies and a sequence bias, fitted to share the most information with intensity.",
        "Kinney et al. 2010",
        "rebuilt from a description",
        seconds=0.4,
    )
    width = param.Integer(default=10, bounds=(6, 20), doc="The number of positions in the matrix.")

    def fit(self, array: PBMArray) -> CombinedModel:
        form = Form(self.width, BIAS_WORD, *PENALTIES, non_specific=True)
        bins = intensity_bins(array.intensities)

        # Information is the same for a model and its opposite, so least squares first sets the direction.
        point = best_start(array, form, partial(squared_loss, bins), STARTS, 0.0, TRIAL)
        return finish(array, form, partial(information_loss, bins), point, FINAL)
