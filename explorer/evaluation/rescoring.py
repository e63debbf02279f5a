"""A trained model scored in other ways: by its matrix alone, on bare 8-mers, and as DREAM5 did."""

import numpy as np
import pandas as pd

from explorer.core.array import PBMArray
from explorer.core.errors import FitError, InputError
from explorer.core.kmers import EIGHT_MER, dream5_medians
from explorer.core.motif import Motif
from explorer.core.words import distinct_words
from explorer.evaluation.metrics import auprc, auroc, bright_probes, measured_8mers, pearson
from explorer.models import MatrixModel, Model

#: Column name and label of each criterion of the original challenge.
DREAM5_CRITERIA = {
    "pearson": "Pearson",
    "pearson_log": "Pearson, log",
    "spearman": "Spearman",
    "auroc_8mer": "AUROC, 8-mers",
    "auprc_8mer": "AUPR, 8-mers",
}


def matrix_alone(model: Model | Motif, test: PBMArray) -> dict[str, float]:
    """The primary motif's total `bits`, and its `pearson` and `auroc` under the common scorer.

    Whatever else the model knows, of the protein or of the array, is left behind.
    """
    motifs = [model] if isinstance(model, Motif) else model.motifs
    if not motifs:
        raise InputError(f"{model!r} has no matrix. Choose an algorithm that gives one.")
    test = test.unflagged()
    predictions = MatrixModel.from_motif(motifs[0]).predict(test)
    return {
        "bits": motifs[0].total_bits,
        "pearson": pearson(predictions, test.intensities),
        "auroc": auroc(bright_probes(test.intensities), predictions),
    }


def direct_and_derived_8mers(model: Model, test: PBMArray) -> dict[str, float]:
    """Pearson with the measured 8-mer medians, of two ways to give an 8-mer a score.

    `direct` scores the bare word. `derived` predicts the probes, and takes each word's median over them.
    """
    test = test.unflagged()
    words, measured, _ = measured_8mers(test)
    direct = model.word_scores()[np.searchsorted(distinct_words(EIGHT_MER), words)]
    derived = dream5_medians(test.design, model.predict(test))[words]
    return {"direct": pearson(direct, measured), "derived": pearson(derived, measured)}


def dream5_criteria(predictions: np.ndarray, test: PBMArray) -> dict[str, float]:
    """The challenge's five criteria, from one prediction per probe of `test`.

    As in its scorer, flagged spots count toward the 8-mers only, and tied 8-mers go in reverse alphabetical
    order. The challenge took only positive values, so here others get the least positive one's logarithm.
    """
    predictions = np.asarray(predictions, np.float64)
    if predictions.shape != (len(test),):
        raise InputError(f"{test.name} has {len(test):,} probes, not {predictions.size:,}.")
    if missing := int((~np.isfinite(predictions)).sum()):
        raise FitError(f"DREAM5 needs a prediction for every probe, and {missing:,} of {test.name} lack one.")
    good = pd.DataFrame({"predicted": predictions, "measured": test.intensities})[test.good]
    words, _, positive = measured_8mers(test.unflagged())
    places = dream5_medians(test.design, predictions)[words].argsort(kind="stable").argsort()
    return {
        "pearson": pearson(*good.to_numpy().T),
        "pearson_log": pearson(*map(_logarithms, good.to_numpy().T)),
        "spearman": pearson(*good.rank().to_numpy().T),
        "auroc_8mer": auroc(positive, places),
        "auprc_8mer": auprc(positive, places),
    }


def _logarithms(values: np.ndarray) -> np.ndarray:
    positive = values[values > 0]
    return np.log10(np.maximum(values, positive.min() if len(positive) else 1.0))


def dream5_ranking(criteria: pd.DataFrame) -> pd.DataFrame:
    """From a row per run: each algorithm's five means and its `mean_rank` over them, lowest first.

    Algorithms with fewer `runs` than the most are not comparable. They come last, and have no rank.
    """
    groups = criteria.dropna(subset=["pearson"]).groupby("algorithm")
    table = groups[list(DREAM5_CRITERIA)].mean()
    runs = groups.size()
    table.insert(0, "mean_rank", table[runs == runs.max()].rank(ascending=False).mean(axis=1))
    return table.assign(runs=runs).sort_values(["runs", "mean_rank"], ascending=[False, True], kind="stable")
