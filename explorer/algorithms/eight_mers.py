"""The 8-mer baselines of Weirauch et al. 2013: a probe is as bright as its words' medians."""

from dataclasses import replace

import numpy as np
import param

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.beeml_weights import BEEML_BASES, beeml_statistics, position_weights
from explorer.algorithms.registry import register
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import EIGHT_MER, LAST_BASE, SKIPPED_BASES, WordStatistics, word_statistics
from explorer.models import KmerModel, WordTable
from explorer.models.kmer import Pooling

_BASELINE = About("", "k-mer", "", "Weirauch et al. 2013", "rebuilt from a description", seconds=0.05)


def _medians(statistics: WordStatistics) -> np.ndarray:
    """A word on no probe gets the typical word's median."""
    if not statistics.probes.any():
        raise FitError("No probe has a whole 8-mer. Check that the sequence column holds the probes.")
    return np.nan_to_num(statistics.median, nan=np.nanmedian(statistics.median))


def _pooled(array: PBMArray, weights: np.ndarray, pooling: Pooling) -> KmerModel:
    bases = array.design.reach(LAST_BASE)
    # Dividing a sum by its number of words changes no score, and gives intensity units.
    slope = 1 / (bases - SKIPPED_BASES - len(EIGHT_MER) + 1) if pooling == "sum" else 1.0
    return KmerModel((WordTable(EIGHT_MER, weights),), pooling, SKIPPED_BASES, bases, slope=slope)


@register
class EightMerMax(ArrayAlgorithm):
    about = replace(_BASELINE, name="8mer_max", summary="The largest median intensity of a probe's 8-mers.")

    def fit(self, array: PBMArray) -> KmerModel:
        return _pooled(array, _medians(word_statistics(array)), "max")


@register
class EightMerSum(ArrayAlgorithm):
    about = replace(
        _BASELINE, name="8mer_sum", summary="The sum of the median intensities of a probe's 8-mers."
    )

    def fit(self, array: PBMArray) -> KmerModel:
        return _pooled(array, _medians(word_statistics(array)), "sum")


@register
class EightMerSumHigh(ArrayAlgorithm):
    about = replace(
        _BASELINE, name="8mer_sum_high", summary="8mer_sum over the 8-mers with a Z-score above 3."
    )
    min_z_score = param.Number(default=3.0, bounds=(-10, 100), doc="The Z-score that an 8-mer must pass.")

    def fit(self, array: PBMArray) -> KmerModel:
        statistics = word_statistics(array)
        high = statistics.z_score > self.min_z_score
        if not high.any():
            raise FitError(f"No 8-mer has a Z-score above {self.min_z_score:g}. Lower min_z_score.")
        model = _pooled(array, _medians(statistics) * high, "sum")
        # The words left out would have added the unbound probe's brightness.
        return replace(model, intercept=float(np.mean(array.intensities - model.predict(array))))


@register
class EightMerPos(ArrayAlgorithm):
    about = replace(
        _BASELINE,
        name="8mer_pos",
        summary="8mer_sum, with BEEML-PBM's weight for each position on the probe.",
        fidelity="written from its source",
        seconds=0.1,
    )

    def fit(self, array: PBMArray) -> KmerModel:
        table = WordTable(EIGHT_MER, _medians(beeml_statistics(array)))
        bases = array.design.reach(BEEML_BASES)
        return KmerModel((table,), bases=bases, position_weights=position_weights(array))
