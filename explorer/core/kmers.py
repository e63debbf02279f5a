"""The median, Z-score and E-score of each word on an array, as the Universal PBM Analysis Suite has them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from explorer.core.array import PBMArray
from explorer.core.compiled import kernel
from explorer.core.design import Design
from explorer.core.memo import shared
from explorer.core.words import distinct_words, drop_repeats, reverse_words, spell, word_count, word_numbers

EIGHT_MER = "11111111"
#: The suite reads bases 2 to 36 of a probe.
SKIPPED_BASES, LAST_BASE = 1, 36
#: The E-score above which a word counts as bound.
BOUND_E_SCORE = 0.45
#: The standard deviation of normal data, in median absolute deviations.
MAD_TO_SD = 1.4826


@dataclass(frozen=True, eq=False)
class WordStatistics:
    """Arrays indexed by word number. A word and its reverse complement are one feature, with one value.

    A word on no probe has NaN.
    """

    pattern: str
    probes: np.ndarray
    median: np.ndarray
    e_score: np.ndarray

    @cached_property
    def z_score(self) -> np.ndarray:
        """Robust Z of the log median; of the median itself if any is 0 or less, as in normalised data."""
        values = self.median if (self.median <= 0).any() else np.log(self.median)
        distinct = values[distinct_words(self.pattern)]
        distinct = distinct[~np.isnan(distinct)]
        if not len(distinct):
            return values
        centre = np.median(distinct)
        spread = MAD_TO_SD * np.median(np.abs(distinct - centre)) or distinct.std() or 1.0
        return (values - centre) / spread

    def best(self, count: int) -> np.ndarray:
        """The numbers of the distinct words with the highest E-scores, highest first."""
        words = distinct_words(self.pattern)
        words = words[self.probes[words] > 0]
        return words[np.argsort(-self.e_score[words], kind="stable")[:count]]

    def bound(self) -> np.ndarray:
        """The numbers of the distinct words above `BOUND_E_SCORE`, highest first."""
        return self.best(int((self.e_score[distinct_words(self.pattern)] > BOUND_E_SCORE).sum()))


def feature_words(codes: np.ndarray, pattern: str) -> tuple[np.ndarray, np.ndarray]:
    """(sequences, windows) features on either strand, and the (4**k,) feature of every word number."""
    reverse = reverse_words(pattern.count("1"))
    words, features = word_numbers(codes, pattern), np.arange(len(reverse), dtype=np.int32)
    # A last entry of -1 keeps unreadable windows at -1.
    if pattern == pattern[::-1]:
        features = np.minimum(features, reverse)
        return np.append(features, np.int32(-1)).take(words), features
    mirrored = np.append(reverse, np.int32(-1)).take(word_numbers(codes, pattern[::-1]))
    return np.hstack([words, mirrored]), features


def ranked_statistics(
    codes: np.ndarray, values: np.ndarray, pattern: str, once: bool = True
) -> WordStatistics:
    """Statistics for probes sorted by falling `values`. Unless `once`, each occurrence on a probe counts."""
    count = word_count(pattern)
    words, features = feature_words(codes, pattern)
    if once:
        drop_repeats(words, count)
    probes, median, e_score = _walk_ranks(words, np.ascontiguousarray(values, np.float64), count)
    return WordStatistics(pattern, probes[features], median[features], e_score[features])


@kernel
def _walk_ranks(words: np.ndarray, values: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """Probes come in rank order, so each word meets its own in rank order too, and nothing is sorted."""
    total = words.shape[0]
    size, met, lower, upper = 0, 1, 2, 3
    tally = np.zeros((count, 4), np.int32)  # A word's counters lie side by side, in one cache line.
    outranked = np.zeros(count, np.int64)
    for row in range(total):
        for window in range(words.shape[1]):
            if words[row, window] >= 0:
                tally[words[row, window], size] += 1
    for row in range(total):
        for window in range(words.shape[1]):
            word = words[row, window]
            if word >= 0:
                probes, earlier = tally[word, size], tally[word, met]
                tally[word, met] = earlier + 1
                outranked[word] += min(row - earlier, (total - probes) >> 1) * (earlier < probes >> 1)
                tally[word, lower] = row if earlier == (probes - 1) >> 1 else tally[word, lower]
                tally[word, upper] = row if earlier == probes >> 1 else tally[word, upper]
    median, e_score = np.full(count, np.nan), np.full(count, np.nan)
    for word in range(count):
        probes = tally[word, size]
        if probes:
            median[word] = (values[tally[word, lower]] + values[tally[word, upper]]) / 2
            pairs = (probes >> 1) * ((total - probes) >> 1)
            e_score[word] = 0.5 - outranked[word] / pairs if pairs > 0 else 0.0
    return tally[:, size], median, e_score


def ranked_probes(array: PBMArray) -> tuple[np.ndarray, np.ndarray]:
    """The codes of the bases that the suite reads, and the intensities, brightest probe first."""
    order = array.brightest_first
    return array.design.codes[order, SKIPPED_BASES : array.design.reach(LAST_BASE)], array.intensities[order]


@shared
def word_statistics(array: PBMArray, pattern: str = EIGHT_MER) -> WordStatistics:
    return ranked_statistics(*ranked_probes(array), pattern)


def dream5_medians(design: Design, values: np.ndarray) -> np.ndarray:
    """(4**8,) probe values turned into 8-mer medians as the DREAM5 scorer does it.

    It reads the variable bases only, and counts every occurrence.
    """
    order = np.argsort(-values)
    codes = design.codes[order, : design.variable_length]
    return ranked_statistics(codes, values[order], EIGHT_MER, once=False).median


def kmer_table(array: PBMArray, pattern: str = EIGHT_MER) -> pd.DataFrame:
    """The `e_score`, `median` and `z_score` of every word, from the array's unflagged probes.

    `pattern` has `1` for a fixed base and `.` for a gap, as in "1111..1111". A word and its reverse
    complement share a row, named by the first of them that fits the pattern. A word on no probe has NaN.
    """
    if not isinstance(array, PBMArray):
        raise TypeError(f"kmer_table takes an array from read_pbm, not a {type(array).__name__}.")
    statistics = word_statistics(array.unflagged(), pattern)
    words = distinct_words(pattern)
    columns = {name: getattr(statistics, name)[words] for name in ("e_score", "median", "z_score")}
    return pd.DataFrame(columns, pd.Index(spell(words, pattern), name=f"{pattern.count('1')}-mer"))
