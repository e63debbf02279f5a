"""Weighted long words, which a sequence's windows match inexactly, dinucleotide by dinucleotide."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.archive import storable
from explorer.core.compiled import inlined, kernel
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.core.kmers import EIGHT_MER
from explorer.core.monitor import checkpoint
from explorer.core.sequences import reverse_complement_codes
from explorer.core.words import distinct_words, reverse_words, word_numbers
from explorer.models.base import Model

SHORTEST, LONGEST, MAX_MISMATCHES = 10, 15, 5
_ROWS_AT_ONCE = 8192


def long_words(codes: np.ndarray, length: int) -> np.ndarray:
    """(sequences, windows) word numbers, as `word_numbers` gives them for shorter words."""
    tail = length - 8
    heads, tails = word_numbers(codes[:, :-tail], "1" * 8), word_numbers(codes[:, 8:], "1" * tail)
    return np.where((heads < 0) | (tails < 0), np.int32(-1), heads << 2 * tail | tails)


class WordIndex:
    """Finds the words that a window matches: those with at most `mismatches` dinucleotides that differ.

    Such a word is close to the window in its left half or in its right, so only the words listed under
    one of the window's two halves are compared.
    """

    def __init__(self, words: np.ndarray, length: int, mismatches: int) -> None:
        self.length, self.count = length, len(words)
        left_bases = length // 2 + 1
        right_bases = length + 1 - left_bases  # The halves share a base, and no dinucleotide.
        left_limit = mismatches // 2
        words = words.astype(np.int32)
        left = _listed_by_half(words >> 2 * (length - left_bases), left_bases, left_limit)
        right = _listed_by_half(words & (4**right_bases - 1), right_bases, mismatches - left_limit - 1)
        self._arguments = words, *left, *right, length, left_bases, left_limit, mismatches

    def features(self, codes: np.ndarray) -> np.ndarray:
        """(sequences, words): the agreeing dinucleotides of every matching window, on both strands."""
        return self._add_up(codes, np.ones(self.count), np.arange(self.count), self.count)

    def weighted_sum(self, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """`features(codes) @ weights`, without holding the features."""
        return self._add_up(codes, weights.astype(np.float64), np.zeros(self.count, np.int64), 1)[:, 0]

    def _add_up(self, codes: np.ndarray, weights: np.ndarray, columns: np.ndarray, width: int) -> np.ndarray:
        totals = np.zeros((len(codes), width))
        for first in range(0, len(codes), _ROWS_AT_ONCE):
            checkpoint()
            rows = slice(first, first + _ROWS_AT_ONCE)
            for strand in codes[rows], reverse_complement_codes(codes[rows]):
                _add_matches(
                    long_words(strand, self.length), *self._arguments, weights, columns, totals[rows]
                )
        return totals


def _listed_by_half(halves: np.ndarray, bases: int, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """For every possible half, where its list starts; and the lists, of the words within `limit` of it."""
    changes = np.arange(4**bases, dtype=np.uint16)
    changed = (changes | changes >> 1) & 0x5555
    changes = changes[np.bitwise_count((changed | changed >> 2) & (4 ** (bases - 1) - 1)) <= limit]
    near = (halves.astype(np.uint16)[:, None] ^ changes).ravel()
    starts = np.append(0, np.cumsum(np.bincount(near, minlength=4**bases)))
    return starts, (np.argsort(near, kind="stable") // max(len(changes), 1)).astype(np.uint32)


@inlined
def _differing_pairs(change: int, bases: int) -> int:
    """How many dinucleotides differ between two words, from the exclusive or of their numbers."""
    changed = (change | change >> 1) & 0x55555555
    pairs = (changed | changed >> 2) & ((1 << 2 * (bases - 1)) - 1)
    return ((((pairs + (pairs >> 2)) & 0x33333333) * 0x11111111) >> 28) & 15


@kernel
def _add_matches(
    windows: np.ndarray,
    words: np.ndarray,
    left_starts: np.ndarray,
    left_lists: np.ndarray,
    right_starts: np.ndarray,
    right_lists: np.ndarray,
    length: int,
    left_bases: int,
    left_limit: int,
    mismatches: int,
    weights: np.ndarray,
    columns: np.ndarray,
    totals: np.ndarray,
) -> None:
    shift = 2 * (length - left_bases)
    for row in range(windows.shape[0]):
        for window in windows[row]:
            if window < 0:
                continue
            left, right = window >> shift, window & ((4 << shift) - 1)
            for place in range(left_starts[left], left_starts[left + 1]):
                word = left_lists[np.uint64(place)]
                differing = _differing_pairs(window ^ words[word], length)
                if differing <= mismatches:
                    totals[row, columns[word]] += weights[word] * (length - 1 - differing)
            for place in range(right_starts[right], right_starts[right + 1]):
                word = right_lists[np.uint64(place)]
                change = window ^ words[word]
                differing = _differing_pairs(change, length)
                # A word that is close on the left as well has been counted.
                if differing <= mismatches and _differing_pairs(change >> shift, left_bases) > left_limit:
                    totals[row, columns[word]] += weights[word] * (length - 1 - differing)


@storable("di_mismatch")
@dataclass(frozen=True, eq=False, repr=False)
class DiMismatchModel(Model):
    """Each window, on each strand, adds a word's weight for every dinucleotide that the two have in common.

    It adds nothing if more than `mismatches` of their overlapping dinucleotides differ.

    Attributes
    ----------
    words, weights : (words,) the words by number; see `explorer.core.words`.
    bases : `predict` reads so many from the free end, and at least all that vary.
    """

    words: np.ndarray
    weights: np.ndarray
    length: int
    mismatches: int
    bases: int = 36
    intercept: float = 0.0

    def __post_init__(self) -> None:
        if not (
            SHORTEST <= self.length <= LONGEST
            and 0 <= self.mismatches <= MAX_MISMATCHES
            and self.words.shape == self.weights.shape == (self.words.size,)
            and ((self.words >= 0) & (self.words < 4**self.length)).all()
        ):
            raise InputError(
                f"A di-mismatch model needs words of {SHORTEST} to {LONGEST} bases, a weight for each, "
                f"and at most {MAX_MISMATCHES} mismatches."
            )

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.words, self.length, self.mismatches)

    def predict_design(self, design: Design) -> np.ndarray:
        return self.intercept + self.score_codes(design.first(max(self.bases, design.variable_length)))

    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        return self._index.weighted_sum(codes, self.weights)

    def word_scores(self) -> np.ndarray:
        # An 8-mer is shorter than a window, so it gets the weights of the words that contain it.
        inside = self.words[:, None] >> 2 * np.arange(self.length - 7) & (4**8 - 1)
        totals = np.bincount(inside.ravel(), np.repeat(self.weights, inside.shape[1]), 4**8)
        return (totals + totals[reverse_words(8)])[distinct_words(EIGHT_MER)]
