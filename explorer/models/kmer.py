"""A weight for every word."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.core.archive import storable
from explorer.core.compiled import kernel
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.core.sequences import reverse_complement_codes
from explorer.core.words import drop_repeats, word_count, word_numbers
from explorer.models.base import Model, extend_weights

#: sum: every occurrence counts. presence: a word counts once. max: only the best word counts.
Pooling = Literal["sum", "presence", "max"]


@storable("word_table")
@dataclass(frozen=True, eq=False)
class WordTable:
    """`weights` is indexed by the numbers of the pattern's words; see `explorer.core.words`."""

    pattern: str
    weights: np.ndarray

    def __post_init__(self) -> None:
        if self.weights.shape != (word_count(self.pattern),):
            raise InputError(
                f"{self.pattern} has {word_count(self.pattern)} words, not {self.weights.shape}."
            )


@storable("kmer")
@dataclass(frozen=True, eq=False, repr=False)
class KmerModel(Model):
    """The pooled weights of a sequence's words, added up over the tables.

    `predict` reads the listed strand, so a word may differ from its reverse complement. `score` is the mean
    of the two strands. With no readable window a table gives 0, or its least weight if pooled by "max".

    Attributes
    ----------
    skipped_bases, bases : `predict` reads `probe[skipped_bases:bases]`, and at least all bases that vary.
    position_weights : (windows,) on the array, or None for equal weights.
    """

    tables: tuple[WordTable, ...]
    pooling: Pooling = "sum"
    skipped_bases: int = 0
    bases: int = 40
    position_weights: np.ndarray | None = None
    intercept: float = 0.0
    slope: float = 1.0

    @property
    def gain(self) -> float:
        return self.slope * (1.0 if self.position_weights is None else float(self.position_weights.mean()))

    def predict_design(self, design: Design) -> np.ndarray:
        codes = design.first(max(self.bases, design.variable_length))[:, self.skipped_bases :]
        return self.intercept + self.slope * self._pool(codes, self.position_weights)

    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        return (self._pool(codes) + self._pool(reverse_complement_codes(codes))) / 2

    def _pool(self, codes: np.ndarray, position_weights: np.ndarray | None = None) -> np.ndarray:
        total = np.zeros(len(codes))
        for table in self.tables:
            words, weights = word_numbers(codes, table.pattern), table.weights.astype(np.float64, copy=False)
            if self.pooling == "presence":
                drop_repeats(words, len(weights))
            if self.pooling == "max":
                least = weights.min()
                total += np.append(weights, least).take(words).max(axis=1, initial=least)
            else:
                by_position = np.ones(1) if position_weights is None else position_weights
                total += sum_word_weights(words, weights, extend_weights(by_position, words.shape[1]))
        return total


@kernel
def sum_word_weights(words: np.ndarray, weights: np.ndarray, position_weights: np.ndarray) -> np.ndarray:
    """(sequences,) the sum of each row's word weights, each times its position's."""
    totals = np.empty(words.shape[0])
    for row in range(words.shape[0]):
        total = 0.0
        for window in range(words.shape[1]):
            if words[row, window] >= 0:
                total += position_weights[window] * weights[words[row, window]]
        totals[row] = total
    return totals
