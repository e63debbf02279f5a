"""The experiment of the lesson on overfitting: four kinds of model on peaks that one matrix explains."""

from functools import cache

import numpy as np
import pandas as pd

from explorer.algorithms.base import About
from explorer.algorithms.peaks.base import Examples, PeakAlgorithm, StartedAlgorithm
from explorer.core.kmers import feature_words
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet
from explorer.datasets.peak_simulator import SIMULATED_SITES, motif_of_site, simulate_peaks
from explorer.evaluation.cross_validation import peak_method
from explorer.evaluation.learning_curves import learning_curve
from explorer.models import KmerModel, WordTable

SIZES = (25, 50, 100, 400, 1600)
PLANTED_MOTIF = motif_of_site("SimA", SIMULATED_SITES["SimA"])
#: The models are told the consensus, which finds each sequence's site, but not how much each base matters.
CONSENSUS = motif_of_site("consensus", PLANTED_MOTIF.consensus, strong=0.6)
_PEAKS, _WORD = 2500, "111111"


class WordCounts(StartedAlgorithm):
    """The plainest k-mer model. It is for teaching, and so is not registered."""

    about = About(
        "6-mer counts", "k-mer", "Adds up each 6-mer's log ratio of peaks to negatives.", fidelity="our own"
    )

    def fit(self, examples: Examples, start: Motif) -> KmerModel:
        words, features = feature_words(examples.regions.to_codes(), _WORD)
        bound, unbound = (
            1 + np.bincount(own[own >= 0], minlength=len(features))
            for own in (words[examples.labels], words[~examples.labels])
        )
        return KmerModel((WordTable(_WORD, np.log(bound / unbound)[features]),))


MODELS: dict[str, str | PeakAlgorithm] = {
    "Matrix": "DAMO",
    "Pairs": "DAMO_dinuc",
    "k-mers": WordCounts(),
    "Shape": "DNAshapedTFBS_4bit+shape",
}


@cache
def _peaks() -> PeakSet:
    return simulate_peaks(PLANTED_MOTIF, _PEAKS)


@cache
def overfitting_curve(model: str, seed: int = 0) -> pd.DataFrame:
    """The `learning_curve` of one of `MODELS`. "Shape" needs the downloaded shape table."""
    return learning_curve(MODELS[model], _peaks(), SIZES, seed, start=CONSENSUS, sites="fixed")


@cache
def planted_scores() -> pd.Series:
    """What the planted matrix itself scores on the same test sequences."""
    as_it_is = peak_method("JASPAR", start=PLANTED_MOTIF)
    return learning_curve(as_it_is, _peaks(), SIZES[-1:]).iloc[0]
