"""The secondary-motif procedure of Weirauch et al. 2013, for any matrix algorithm."""

from collections.abc import Callable

import numpy as np

from explorer.algorithms.regression import regress
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import EIGHT_MER, dream5_medians
from explorer.core.monitor import note
from explorer.core.words import distinct_words
from explorer.models import CombinedModel, Model, Part


def fit_with_secondary(fit: Callable[[PBMArray], Model], array: PBMArray, on_8mers: bool) -> CombinedModel:
    """Fit a motif, fit another to the positive residuals, and weigh the two by regression."""
    models = [fit(array)]
    primary = models[0].predict(array)
    intercept, (slope,) = regress(array.intensities, primary)
    residuals = np.maximum(array.intensities - intercept - slope * primary, 0)
    try:
        models.append(fit(array.with_intensities(residuals)))
    except FitError as error:
        note(f"The residuals gave no secondary motif. {error}")

    columns = [array.intensities, primary, *(model.predict(array) for model in models[1:])]
    if on_8mers:
        medians = np.array([dream5_medians(array.design, values) for values in columns])
        medians = medians[:, distinct_words(EIGHT_MER)]
        columns = list(medians[:, ~np.isnan(medians[0])])
    intercept, weights = regress(*columns)
    return CombinedModel(tuple(map(Part, models, weights.tolist(), strict=True)), intercept)
