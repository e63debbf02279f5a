"""The two sets of weights that BEEML-PBM fixes before its fit: one for positions, one for probes."""

import numpy as np

from explorer.core.array import PBMArray
from explorer.core.kmers import EIGHT_MER, MAD_TO_SD, WordStatistics, ranked_statistics
from explorer.core.memo import shared
from explorer.core.monitor import note
from explorer.core.words import reverse_words, word_numbers

#: BEEML-PBM reads this many bases of a probe.
BEEML_BASES = 40
TOP_WORDS = 50
HISTOGRAM_BINS = 200


@shared
def beeml_statistics(array: PBMArray) -> WordStatistics:
    order = array.brightest_first
    codes = array.design.codes[order, : array.design.reach(BEEML_BASES)]
    return ranked_statistics(codes, array.intensities[order], EIGHT_MER)


@shared
def position_weights(array: PBMArray) -> np.ndarray:
    """(8-mer starts,) how bright the best words' probes are, by where the word starts. They sum to 1."""
    words = word_numbers(array.design.first(array.design.reach(BEEML_BASES)), EIGHT_MER)
    reverse = reverse_words(len(EIGHT_MER))
    # Ties go by the last base first, which is the order of the reverse complements, backward.
    top = np.lexsort((-reverse, -np.nan_to_num(beeml_statistics(array).median, nan=-np.inf)))[:TOP_WORDS]
    rows, starts = np.nonzero(np.isin(words, [top, reverse[top]]))
    found = words[rows, starts]

    totals, counts = np.zeros(words.shape[1]), np.zeros(words.shape[1])
    for word in top:
        hits = np.flatnonzero((found == word) | (found == reverse[word]))
        first = hits[np.unique(2 * rows[hits] + (found[hits] == word), return_index=True)[1]]
        intensities = array.intensities[rows[first]]
        if intensities.sum() > 0:
            np.add.at(totals, starts[first], intensities / intensities.mean())
            np.add.at(counts, starts[first], 1)

    known = int(np.append(counts, 0).argmin())
    if known == 0 or totals[:known].sum() <= 0:
        note("The best words gave no position weights, so all positions count alike.")
        return np.ones(len(counts)) / len(counts)
    weights = totals[:known] / counts[:known]
    return np.pad(weights / weights.sum(), (0, len(counts) - known), mode="edge")


@shared
def probe_weights(array: PBMArray) -> np.ndarray:
    """(probes,) the chance that a probe is above background, whose peak is taken to be symmetric."""
    values = array.intensities / array.intensities.std(ddof=1)
    centre = np.median(values)
    dim = values[values < centre + 2 * MAD_TO_SD * np.median(np.abs(values - centre))]
    if len(dim) and np.ptp(dim) > 0:
        edges = _round_edges(dim.min(), dim.max(), HISTOGRAM_BINS)
        counts = np.bincount(_bin_of(dim, edges), minlength=len(edges) - 1)
        smooth = _lowess(counts, span=0.1)
        peak = int(smooth.argmax())
        reach = min(peak + 1, len(counts) - peak)
        observed, expected = counts[peak : peak + reach], smooth[peak::-1][:reach]
        shares = np.divide(observed - expected, observed, out=np.zeros(reach), where=observed > 0)
        shares = np.trim_zeros(np.maximum(shares, 0).round(2), "b")
        by_bin = np.concatenate([np.zeros(peak), shares, [1.0]])
        return by_bin[np.minimum(_bin_of(values, edges), len(by_bin) - 1)]
    return np.ones(len(array))  # Clipped residuals are mostly 0: there is no background peak to mirror.


def _bin_of(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.maximum(np.searchsorted(edges, values) - 1, 0)


def _round_edges(low: float, high: float, bins: int) -> np.ndarray:
    """About `bins` bins of 1, 2 or 5 times a power of ten, as R's histogram chooses them."""
    wanted = (high - low) / bins
    power = 10 ** np.floor(np.log10(wanted))
    step = power * (1, 2, 5, 10)[int(np.searchsorted([1.4, 2.8, 7], wanted / power))]
    return step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)


def _lowess(values: np.ndarray, span: float, robust_rounds: int = 3) -> np.ndarray:
    """Cleveland's smoother for evenly spaced values. As R does, it interpolates within 1% of the range."""
    count = len(values)
    places = np.arange(count)
    anchors = np.unique(np.append(places[:: max(int(0.01 * (count - 1)), 1)], count - 1))
    offsets = places - anchors[:, None]
    radius = np.sort(np.abs(offsets), axis=1)[:, max(int(span * count + 1e-7), 2) - 1, None]
    nearness = (1 - np.minimum(np.abs(offsets) / radius, 1) ** 3) ** 3
    trust = np.ones(count)
    for _ in range(robust_rounds + 1):
        weights = nearness * trust
        untrusted = weights.sum(axis=1) == 0
        weights[untrusted] = offsets[untrusted] == 0
        weights /= weights.sum(axis=1, keepdims=True)
        centre = (weights * offsets).sum(axis=1, keepdims=True)
        spread = (weights * (offsets - centre) ** 2).sum(axis=1, keepdims=True)
        tilt = -centre * (offsets - centre) / np.where(spread > (0.001 * (count - 1)) ** 2, spread, np.inf)
        smooth = np.interp(places, anchors, (weights * (1 + tilt)) @ values)
        misses = np.abs(values - smooth)
        if np.median(misses) < 1e-7 * misses.mean() or not misses.any():
            break
        trust = (1 - np.minimum(misses / (6 * np.median(misses)), 1) ** 2) ** 2
    return smooth
