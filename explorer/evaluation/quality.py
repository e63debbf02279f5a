"""Whether an experiment worked."""

import numpy as np
import pandas as pd

from explorer.algorithms.own.brightness import brightness
from explorer.core.array import PBMArray
from explorer.core.errors import InputError
from explorer.core.kmers import EIGHT_MER, word_statistics
from explorer.core.words import distinct_words
from explorer.evaluation.metrics import pearson

#: An image has at most this many pixels each way. Coordinates in microns are gathered into as many.
MAX_IMAGE_SIDE = 500


def array_quality(*arrays: PBMArray) -> pd.DataFrame:
    """A row per array. All but `probes` and `flagged` count unflagged spots only.

    `saturated` counts the probes that pile up at the scanner's limit, and `bound_words` the 8-mers with
    E > 0.45.
    """
    columns = ["probes", "flagged", "median", "maximum", "saturated", "bound_words", "best_e_score"]
    index = pd.Index([array.name for array in arrays], name="array")
    return pd.DataFrame([_quality(array) for array in arrays], index, columns)


def _quality(array: PBMArray) -> tuple[float, ...]:
    good = array.unflagged()
    if not len(good):
        raise InputError(f"Every spot of {array.name} is flagged as bad. Check its flag column.")
    values, statistics = good.intensities, word_statistics(good)
    saturated = int(brightness(good).saturated.sum()) if np.ptp(values) else 0
    levels = float(np.median(values)), float(values.max())
    best = float(np.fmax.reduce(statistics.e_score))
    return len(array), len(array) - len(good), *levels, saturated, len(statistics.bound()), best


def paired_z_scores(first: PBMArray, second: PBMArray) -> np.ndarray:
    """(2, distinct 8-mers) in alphabetical order; NaN for a word on no probe."""
    z_scores = [word_statistics(array.unflagged()).z_score for array in (first, second)]
    return np.array(z_scores)[:, distinct_words(EIGHT_MER)]


def kmer_agreement(first: PBMArray, second: PBMArray) -> float:
    """The Pearson correlation of two arrays' 8-mer Z-scores, as in the 2013 paper's Figure 2."""
    z_scores = paired_z_scores(first, second)
    return pearson(*z_scores[:, np.isfinite(z_scores).all(axis=0)])


def array_image(array: PBMArray) -> np.ndarray:
    """(rows, columns) intensities as they lie on the slide; NaN where there is no spot, or a flagged one."""
    good = array.unflagged()
    places = np.array([good.spots.get(name, np.full(len(good), np.nan)) for name in ("row", "column")], float)
    known = np.isfinite(places).all(axis=0)
    if not known.any():
        raise InputError(f"{array.name} has no spot coordinates. A file with Row and Column gives an image.")
    places = places[:, known] - places[:, known].min(axis=1, keepdims=True)
    steps = np.ceil((places.max(axis=1, keepdims=True) + 1) / MAX_IMAGE_SIDE)
    pixels = (places // steps).astype(int)
    totals, counts = np.zeros((2, *pixels.max(axis=1) + 1))
    np.add.at(totals, tuple(pixels), good.intensities[known])
    np.add.at(counts, tuple(pixels), 1)
    return totals / np.where(counts, counts, np.nan)
