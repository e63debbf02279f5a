"""What a primary motif leaves unexplained, and what a secondary motif gains."""

from dataclasses import dataclass

import numpy as np

from explorer.algorithms.regression import regress
from explorer.core.archive import storable
from explorer.core.array import PBMArray
from explorer.evaluation.metrics import Scores, evaluate
from explorer.models import CombinedModel


@storable("secondary_report")
@dataclass(frozen=True, eq=False)
class SecondaryReport:
    """The arrays have a value for each probe of the training array, in intensity units.

    Attributes
    ----------
    primary : the primary motif's prediction; the residual is the measured intensity minus this.
    secondary : what the secondary motif adds, above its least.
    primary_scores, combined_scores : on the test array, without and with the secondary motif.
    """

    primary: np.ndarray
    secondary: np.ndarray
    primary_scores: Scores
    combined_scores: Scores


def secondary_report(model: CombinedModel, train: PBMArray, test: PBMArray) -> SecondaryReport:
    """For a model that was trained with the `secondary` option."""
    primary, *rest = model.parts
    signal = primary.model.predict(train)
    intercept, (slope,) = regress(train.intensities[train.good], signal[train.good])
    added = sum((part.weight * part.model.predict(train) for part in rest), np.zeros(len(train)))
    return SecondaryReport(
        (intercept + slope * signal).astype(np.float32),
        (added - added.min()).astype(np.float32),
        evaluate(primary.model, test),
        evaluate(model, test),
    )
