"""Team_F: weighted Dispom (Keilwagen et al. 2011), rebuilt with the details of its successor, Dimont."""

from functools import partial

import numpy as np
import pandas as pd
import param

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.site_and_words import Effort, Form, IndexLoss, best_start, finish
from explorer.core.array import PBMArray
from explorer.models import CombinedModel

BOUND_SDS, MIN_BOUND = 4, 50
STARTS = 20
TRIAL, FINAL = Effort(bright=400, dim=800, steps=5), Effort(bright=3000, dim=7000, steps=100)
#: Ridge factors on the motif's bases, on its pairs, and on the background's words.
PENALTIES = 1e-4, 2e-3, 2e-3


def bound_share(intensities: np.ndarray) -> float:
    bound = (intensities > intensities.mean() + BOUND_SDS * intensities.std()).sum()
    return max(bound, MIN_BOUND) / len(intensities)


def soft_labels(intensities: np.ndarray) -> np.ndarray:
    """(probes,) each probe's weight as foreground. Equally bright probes share a rank."""
    share = bound_share(intensities)
    below = 1 - pd.Series(intensities).rank(ascending=False, pct=True).to_numpy()
    return below * share / (below * share + (1 - below) * (1 - share))


def label_loss(labels: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> IndexLoss:
    """Minus the weighted conditional log likelihood of soft labels, per unit of foreground, from log odds."""
    labels = labels[rows]
    weights = weights / (weights @ labels)

    def loss(log_odds: np.ndarray) -> tuple[float, np.ndarray]:
        log_total = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
        return weights @ (log_total - labels * log_odds), weights * (np.exp(log_odds - log_total) - labels)

    return loss


@register
class TeamF(ArrayAlgorithm):
    about = About(
        "Team_F",
        "other",
        "A classifier of bright against dim probes, from Markov models of a site and of the background.",
        "Keilwagen et al. 2011",
        "rebuilt from a description",
        seconds=0.4,
    )
    width = param.Integer(default=15, bounds=(6, 20), doc="The number of positions in the motif.")
    background_order = param.Integer(
        default=3, bounds=(0, 4), doc="The order of the background's Markov model."
    )

    def fit(self, array: PBMArray) -> CombinedModel:
        form = Form(self.width, self.background_order + 1, *PENALTIES, positional=True)
        labels = soft_labels(array.intensities)
        loss, prior_odds = partial(label_loss, labels), np.log(labels.mean() / (1 - labels.mean()))
        return finish(array, form, loss, best_start(array, form, loss, STARTS, prior_odds, TRIAL), FINAL)
