"""The pre-processing steps. One that lacks what it needs says so, and returns the array that it was given."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.algorithms.probe_bias import probe_bias
from explorer.core.array import PBMArray
from explorer.core.memo import shared
from explorer.core.monitor import note

#: The low-intensity filter cuts where the histogram falls below this share of its mode's count.
LOW_COUNT_SHARE = 0.005
#: Detrending looks this many spots to each side, so at 7 by 7.
DETREND_REACH = 3


def with_mean_signal(array: PBMArray) -> PBMArray:
    if "signal_mean" not in array.spots:
        note("The file has only one signal column, so that was used as the mean signal.")
        return array
    spots = dict(array.spots)
    if "background_mean" in spots:
        spots["background"] = spots["background_mean"]
    return _where_known(replace(array, spots=spots), spots["signal_mean"], "mean signal")


def without_background(array: PBMArray) -> PBMArray:
    """Intensities may become 0 or negative."""
    if "background" not in array.spots:
        note("No background was subtracted: the file has no background column.")
        return array
    return _where_known(array, array.intensities - array.spots["background"], "background")


def _where_known(array: PBMArray, intensities: np.ndarray, column: str) -> PBMArray:
    known = np.isfinite(intensities)
    if not known.any():
        note(f"The {column} column is empty, so it was not used.")
        return array
    if not known.all():
        note(f"Probes with no {column} were left out: {(~known).sum():,}.")
        array = array.take(known)
    return array.with_intensities(intensities[known])


def without_low_intensities(array: PBMArray) -> PBMArray:
    """Walk down the histogram from its mode, and cut where it has all but ended."""
    lower, upper = np.quantile(array.intensities, [0.25, 0.75])
    if lower == upper:
        return array
    # The mode is sought below the upper quartile, as saturated spots make another at the top.
    dim = array.intensities[array.intensities <= upper]
    # Freedman and Diaconis' width, but never so fine that rounded values leave bins empty.
    middle = np.unique(np.append(dim[dim >= lower], [lower, upper]))
    width = max(2 * (upper - lower) / len(array) ** (1 / 3), np.diff(middle).max())
    start = max(dim.min(), lower - 100 * (upper - lower))
    counts = np.bincount(((dim[dim >= start] - start) // width).astype(np.int64))
    sparse_bins = np.flatnonzero(counts[: counts.argmax()] < LOW_COUNT_SHARE * counts.max())
    kept = array.intensities >= start + width * (sparse_bins.max(initial=-1) + 1)
    return array if kept.all() else array.take(kept)


def detrended(array: PBMArray) -> PBMArray:
    """Multiply each spot, and its background, by the array's median over that of the good spots around it."""
    if not {"row", "column"} <= array.spots.keys():
        note("No spatial detrending was done: the file has no spot coordinates.")
        return array
    rows, columns = (array.spots[name].astype(np.float64) for name in ("row", "column"))
    usable = array.good & np.isfinite(rows + columns)
    stride = np.abs(columns[usable]).max(initial=0) * 2 + 2 * DETREND_REACH + 1
    places, values = rows * stride + columns, array.intensities[usable]
    index = pd.Index(places[usable])
    if not usable.any() or not index.is_unique or np.median(values) <= 0:
        note("No spatial detrending was done: it needs one spot at each place, and a median above 0.")
        return array
    steps = np.arange(-DETREND_REACH, DETREND_REACH + 1)
    around = places[:, None] + (steps[:, None] * stride + steps).ravel()
    neighbours = index.get_indexer(around.ravel()).reshape(around.shape)
    ranked = np.sort(np.append(values, np.nan)[neighbours], axis=1)  # An empty place is NaN, and sorts last.
    count = (neighbours >= 0).sum(axis=1, keepdims=True)
    local = np.take_along_axis(ranked, np.hstack([(count - 1) // 2, count // 2]), axis=1).mean(axis=1)
    has_neighbours = count[:, 0] > usable
    factors = np.divide(np.median(values), local, np.ones(len(array)), where=has_neighbours & (local > 0))
    spots = {name: spot * factors if name == "background" else spot for name, spot in array.spots.items()}
    return replace(array, intensities=array.intensities * factors, spots=spots)


def without_probe_bias(array: PBMArray, others: Sequence[PBMArray]) -> PBMArray:
    bias = replace(probe_bias(others), missing=np.nan).predict(array)
    unknown = np.isnan(bias)
    if unknown.all():
        note("No probe bias was removed: no array of another TF has these probes.")
        return array
    return array.with_intensities(array.intensities / np.where(unknown, 1.0, bias))


def quantile_normalised(array: PBMArray, others: Sequence[PBMArray]) -> PBMArray:
    """Each probe gets the mean over all arrays of the value at its rank. Tied probes share their mean."""
    references = [values for values in map(_sorted_intensities, others) if len(values)]
    if not references:
        note("No quantile normalisation was done: there is no array of another TF.")
        return array
    levels, total = np.linspace(0, 1, len(array)), np.sort(array.intensities)
    for values in references:
        total += np.interp(levels, np.linspace(0, 1, len(values)), values)
    _, group, sizes = np.unique(array.intensities, return_inverse=True, return_counts=True)
    means = np.add.reduceat(total, np.cumsum(sizes) - sizes) / sizes / (len(references) + 1)
    return array.with_intensities(means[group])


@shared
def _sorted_intensities(array: PBMArray) -> np.ndarray:
    return np.sort(array.intensities[array.good])
