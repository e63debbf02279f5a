"""The criteria of Weirauch et al. 2013, for one model on one test array."""

from dataclasses import asdict, dataclass
from html import escape

import numpy as np
import pandas as pd

from explorer.core.archive import storable
from explorer.core.array import PBMArray
from explorer.core.compiled import one_blas_thread
from explorer.core.errors import FitError, InputError
from explorer.core.kmers import BOUND_E_SCORE, EIGHT_MER, dream5_medians, word_statistics
from explorer.core.memo import shared
from explorer.core.motif import Motif
from explorer.core.words import distinct_words
from explorer.models import MatrixModel, Model

BRIGHT_SDS, MIN_BRIGHT, MAX_BRIGHT = 4, 50, 1300
#: How many of the best 8-mers stand in as positives on an array where none is bound.
FALLBACK_WORDS = 10

#: Column name and label of each score.
METRICS = {
    "pearson": "Pearson",
    "auroc": "AUROC",
    "auprc": "AUPRC",
    "pearson_8mer": "Pearson, 8-mers",
    "auroc_8mer": "AUROC, 8-mers",
}


@storable("scores")
@dataclass(frozen=True)
class Scores:
    """AUROC runs from 0 to 1, and is 0.5 by chance. `notes` name any fallback that was taken."""

    pearson: float
    auroc: float
    auprc: float
    pearson_8mer: float
    auroc_8mer: float
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, float]:
        return {name: value for name, value in asdict(self).items() if name in METRICS}

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([self.to_dict()])

    def _repr_html_(self) -> str:
        table = self.to_frame().rename(columns=METRICS).to_html(index=False, float_format="{:.3f}".format)
        return table + "".join(f"<div>{escape(note)}</div>" for note in self.notes)


def bright_threshold(intensities: np.ndarray) -> float:
    """The least intensity of a bright probe: above mean + 4 SD, but 50 to 1,300 probes, and all that tie."""
    above = int((intensities > intensities.mean() + BRIGHT_SDS * intensities.std(ddof=1)).sum())
    count = min(max(above, MIN_BRIGHT), MAX_BRIGHT, max(len(intensities) // 2, 1))
    threshold = np.partition(intensities, -count)[-count]
    return float(max(threshold, intensities[intensities > intensities.min()].min()))


def bright_probes(intensities: np.ndarray) -> np.ndarray:
    """(probes,) true for the positives of the probe AUROC."""
    return intensities >= bright_threshold(intensities)


def pearson(first: np.ndarray, second: np.ndarray) -> float:
    """The correlation; 0 where either side is constant, and so tells nothing of the other."""
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return 0.0
    with one_blas_thread():
        return float(np.corrcoef(first / np.abs(first).max(), second / np.abs(second).max())[0, 1])


def _outscoring(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each positive: the positives at or above it, the negatives at or above it, and those above it."""
    positives, negatives = np.sort(scores[labels]), np.sort(scores[~labels])
    return (
        len(positives) - np.searchsorted(positives, positives),
        len(negatives) - np.searchsorted(negatives, positives),
        len(negatives) - np.searchsorted(negatives, positives, "right"),
    )


# These two equal scikit-learn's, which take 20 times longer: too slow for live editing and bootstraps.
def auroc(labels: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a positive outscores a negative; ties count one half. `labels` are booleans."""
    _, at_or_above, above = _outscoring(labels, scores)
    return float(1 - (at_or_above + above).mean() / (2 * (~labels).sum()))


def auprc(labels: np.ndarray, scores: np.ndarray) -> float:
    """The area under the precision-recall curve, as average precision. `labels` are booleans."""
    true, false, _ = _outscoring(labels, scores)
    return float((true / (true + false)).mean())


@storable("curves")
@dataclass(frozen=True, eq=False)
class Curves:
    """Points of the ROC and the precision-recall curve, by falling threshold."""

    false_positive_rate: np.ndarray
    recall: np.ndarray
    precision: np.ndarray


def curves(labels: np.ndarray, scores: np.ndarray, steps: int = 150) -> Curves:
    """Both curves, at up to `steps` thresholds spread over the positives."""
    positives, negatives = np.sort(scores[labels]), np.sort(scores[~labels])
    chosen = np.unique(positives[np.linspace(0, len(positives) - 1, steps).round().astype(int)])
    # Just above and at each threshold, so that a tie is drawn as the slope that the AUROC counts.
    thresholds = np.concatenate([[-np.inf], np.column_stack([chosen, np.nextafter(chosen, np.inf)]).ravel()])
    true = len(positives) - np.searchsorted(positives, np.append(np.inf, thresholds[::-1]))
    false = len(negatives) - np.searchsorted(negatives, np.append(np.inf, thresholds[::-1]))
    precision = true / np.maximum(true + false, 1)
    precision[true == 0] = precision[true > 0][0]
    return Curves(false / len(negatives), true / len(positives), precision)


@shared
def measured_8mers(test: PBMArray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The numbers of the distinct 8-mers on the array, their medians, and which are the positives."""
    medians, statistics = dream5_medians(test.design, test.intensities), word_statistics(test)
    words = distinct_words(EIGHT_MER)
    words = words[~np.isnan(medians[words])]
    if len(words) < 2:
        raise FitError(f"The probes of {test.name} vary in fewer than 8 bases, too few to score 8-mers.")
    e_scores = np.nan_to_num(statistics.e_score[words], nan=-1)
    positive = e_scores > BOUND_E_SCORE
    if not positive.any() or positive.all():
        positive = np.zeros(len(words), bool)
        positive[np.argsort(-e_scores, kind="stable")[: min(FALLBACK_WORDS, len(words) // 2)]] = True
    return words, medians[words], positive


def score_predictions(predictions: np.ndarray, test: PBMArray) -> Scores:
    """Score one prediction per probe of `test`. Flagged spots, and probes predicted as NaN, are left out."""
    predictions = np.asarray(predictions, np.float64)
    if predictions.shape != (len(test),):
        raise InputError(
            f"{test.name} has {len(test):,} probes, but there are {predictions.size:,} predictions."
        )
    predictions, test, notes = predictions[test.good], test.unflagged(), []
    if missing := int(np.isnan(predictions).sum()):
        if missing == len(test):
            raise FitError(f"No probe of {test.name} has a prediction. Are they for another design?")
        notes.append(f"{missing:,} of {len(test):,} probes have no prediction, and are left out.")
        predictions, test = predictions[~np.isnan(predictions)], test.take(~np.isnan(predictions))
    if not len(test) or np.ptp(test.intensities) == 0:
        raise FitError(f"All probes of {test.name} are equally bright or flagged, so nothing can be scored.")
    if np.isinf(predictions).any() or np.ptp(predictions) == 0:
        raise FitError(f"The predictions for {test.name} are constant or infinite, so they have no score.")

    bright = bright_probes(test.intensities)
    words, medians, positive = measured_8mers(test)
    if not (word_statistics(test).e_score > BOUND_E_SCORE).any():
        notes.append(f"No test 8-mer has E > {BOUND_E_SCORE}; the best {positive.sum()} are the positives.")
    predicted_medians = dream5_medians(test.design, predictions)[words]
    return Scores(
        pearson(predictions, test.intensities),
        auroc(bright, predictions),
        auprc(bright, predictions),
        pearson(predicted_medians, medians),
        auroc(positive, predicted_medians),
        tuple(notes),
    )


def evaluate(model: Model | Motif, test: PBMArray) -> Scores:
    """Score a model or a motif on an array, as measured."""
    model = MatrixModel.from_motif(model) if isinstance(model, Motif) else model
    if not isinstance(model, Model) or not isinstance(test, PBMArray):
        given = f"{type(model).__name__} and {type(test).__name__}"
        raise TypeError(f"evaluate takes a model and an array from read_pbm, not {given}.")
    return score_predictions(model.predict(test), test)
