"""Trees that ask how often each short word occurs in a sequence."""

from dataclasses import dataclass

import numpy as np

from explorer.core.archive import storable
from explorer.core.compiled import kernel
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.core.monitor import checkpoint
from explorer.core.words import distinct_words, reverse_words, word_count, word_numbers
from explorer.models.base import Model
from explorer.models.trees import Trees

_ROWS_AT_ONCE = 4096


@storable("word_trees")
@dataclass(frozen=True, eq=False, repr=False)
class WordTreesModel(Model):
    """The trees' features are the counts, on both strands, of each pattern's distinct words in order.

    They were grown on stretches of `bases` bases. Longer DNA is cut into such stretches, which overlap by
    half, and gets the best one's score.
    """

    trees: Trees
    patterns: tuple[str, ...]
    bases: int
    intercept: float = 0.0

    def __post_init__(self) -> None:
        words = sum(len(distinct_words(pattern)) for pattern in self.patterns)
        if words != self.trees.feature_count or any(pattern != pattern[::-1] for pattern in self.patterns):
            raise InputError(f"These trees were not grown on the words of {', '.join(self.patterns)}.")

    def predict_design(self, design: Design) -> np.ndarray:
        return self.intercept + self.score_codes(design.first(max(self.bases, design.variable_length)))

    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        bases = min(self.bases, codes.shape[1])
        spare = codes.shape[1] - bases
        starts = np.linspace(0, spare, -(-2 * spare // self.bases) + 1).round().astype(int)
        stretches = np.lib.stride_tricks.sliding_window_view(codes, bases, axis=1)[:, starts]
        stretches = stretches.reshape(len(codes) * len(starts), bases)
        scores = np.empty(len(stretches))
        for first in range(0, len(stretches), _ROWS_AT_ONCE):
            checkpoint()
            rows = slice(first, first + _ROWS_AT_ONCE)
            scores[rows] = self.trees.predict(word_counts(stretches[rows], self.patterns))
        return scores.reshape(len(codes), len(starts)).max(axis=1)


def word_counts(codes: np.ndarray, patterns: tuple[str, ...]) -> np.ndarray:
    """(sequences, features) as a `WordTreesModel` reads them."""
    words = [distinct_words(pattern) for pattern in patterns]
    counts, first = np.zeros((len(codes), sum(map(len, words))), np.uint8), 0
    for pattern, distinct in zip(patterns, words, strict=True):
        columns = np.empty(word_count(pattern), np.int64)
        columns[distinct] = columns[reverse_words(pattern.count("1"))[distinct]] = np.arange(len(distinct))
        _count(word_numbers(codes, pattern), first + columns, counts)
        first += len(distinct)
    return counts


@kernel
def _count(words: np.ndarray, columns: np.ndarray, counts: np.ndarray) -> None:
    for row in range(words.shape[0]):
        for word in words[row]:
            if word >= 0 and counts[row, columns[word]] < 255:
                counts[row, columns[word]] += 1
