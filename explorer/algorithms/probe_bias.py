"""How bright each probe tends to be whatever the protein, as other TFs' arrays show it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.core.array import PBMArray
from explorer.core.memo import shared
from explorer.core.monitor import checkpoint
from explorer.models import LookupModel

#: The bias of a probe that no other array has.
NEUTRAL_BIAS = 1.0
#: No bias is below this, so that it can be divided by and its logarithm taken.
LEAST_BIAS = 0.05


def probe_bias(others: Sequence[PBMArray]) -> LookupModel:
    """Each probe's median, over the arrays that have it unflagged, of intensity / the array's median.

    The arrays may be of any designs, as probes are matched by sequence. One whose median is not above 0
    has no relative intensities, and is passed over. With no array to go by, `probes` is empty.
    """
    arrays = [array for array in others if _typical_intensity(array) > 0]
    if not arrays:
        return LookupModel(np.array([], "S1"), np.array([]), NEUTRAL_BIAS)
    bases = max(array.design.variable_length for array in arrays)
    hashes = [_probe_hashes(array, max(bases, 1)) for array in arrays]
    relative = [array.intensities[array.good] / _typical_intensity(array) for array in arrays]
    groups, _ = pd.factorize(np.concatenate(hashes))
    medians = pd.Series(np.concatenate(relative)).groupby(groups).median().to_numpy()

    # Groups are numbered as they first appear, so each array adds those above all earlier numbers.
    is_first = np.diff(np.maximum.accumulate(groups), prepend=-1) > 0
    firsts = np.split(is_first, np.cumsum([len(part) for part in hashes])[:-1])
    probes = [
        _with_linker(array, np.flatnonzero(array.good)[first], max(bases, 1))
        for array, first in zip(arrays, firsts, strict=True)
    ]
    return LookupModel.of(np.concatenate(probes), np.maximum(medians, LEAST_BIAS), NEUTRAL_BIAS)


@shared
def _typical_intensity(array: PBMArray) -> float:
    return float(np.median(array.intensities[array.good])) if array.good.any() else 0.0


def _with_linker(array: PBMArray, rows: np.ndarray, bases: int) -> np.ndarray:
    return np.strings.add(array.design.letters[rows], array.design.linker.encode()).astype(f"S{bases}")


@shared
def _probe_hashes(array: PBMArray, bases: int) -> np.ndarray:
    """Millions of 64-bit numbers are grouped much sooner than as many strings."""
    checkpoint()
    return pd.util.hash_array(_with_linker(array, array.good, bases).astype(object), categorize=False)
