"""How a probe's sequence sets its brightness whatever binds to it: through synthesis and primer extension."""

from dataclasses import dataclass

import numpy as np

from explorer.core.archive import storable
from explorer.core.compiled import kernel
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.core.sequences import OTHER
from explorer.core.words import word_count, word_numbers
from explorer.models.base import Model
from explorer.models.trees import Trees

#: A hairpin's stem gains this for an A-T and a G-C pair, and loses this for a mismatch.
_WEAK_PAIR, _STRONG_PAIR, _MISMATCH = 1.0, 1.5, 2.5
_LEAST_LOOP, _LEAST_STEM, _LOOP_COST = 3, 3.0, 0.7
_THIRDS = 3


@storable("probe_words")
@dataclass(frozen=True, eq=False)
class ProbeWords:
    """Weights for the words of the listed strand: a (stretches, words) row for each stretch of the probe."""

    pattern: str
    weights: np.ndarray

    def __post_init__(self) -> None:
        if self.weights.shape[1:] != (word_count(self.pattern),) or not len(self.weights):
            raise InputError(f"The weights of {self.pattern} cannot have the shape {self.weights.shape}.")


@storable("probe_effects")
@dataclass(frozen=True, eq=False, repr=False)
class ProbeEffects(Model):
    """Predicts a log brightness: the sum of word weights, corrected by trees that read `probe_features`.

    Attributes
    ----------
    bases : how many bases from the free end are read.
    """

    bases: int
    words: tuple[ProbeWords, ...]
    trees: Trees | None = None

    def predict_design(self, design: Design) -> np.ndarray:
        codes, total = design.first(self.bases), np.zeros(len(design))
        for table in self.words:
            slots = word_slots(codes, table.pattern, len(table.weights))
            total += np.append(table.weights, 0).take(slots).sum(axis=1)
        return total if self.trees is None else total + self.trees.predict(probe_features(codes, total))

    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        return np.zeros(len(codes))  # None of this is the protein's doing.


def word_slots(codes: np.ndarray, pattern: str, stretches: int) -> np.ndarray:
    """(probes, windows) places in a flattened (stretches, words) table; -1 for an unreadable window."""
    words = word_numbers(codes, pattern)
    stretch = np.arange(words.shape[1], dtype=np.int32) * stretches // max(words.shape[1], 1)
    return np.add(words, stretch * word_count(pattern), out=words, where=words >= 0)


def probe_features(codes: np.ndarray, word_sum: np.ndarray) -> np.ndarray:
    """(probes, features): the word sum, composition, the first bases, and the strongest hairpin."""
    counts = [_count_words(codes, *words) for words in (("1", 1), ("1", _THIRDS), ("11", 1))]
    return np.column_stack([word_sum, *counts, codes[:, :3], _hairpins(codes)]).astype(np.float32)


def _count_words(codes: np.ndarray, pattern: str, stretches: int) -> np.ndarray:
    return _count_slots(word_slots(codes, pattern, stretches), stretches * word_count(pattern))


@kernel
def _count_slots(slots: np.ndarray, size: int) -> np.ndarray:
    counts = np.zeros((len(slots), size), np.float32)
    for row in range(len(slots)):
        for slot in slots[row]:
            if slot >= 0:
                counts[row, slot] += 1
    return counts


@kernel
def _hairpins(codes: np.ndarray) -> np.ndarray:
    """(probes, 4) the strength, centre, span and stem of each probe's strongest fold onto itself."""
    length = codes.shape[1]
    gains = np.full((OTHER + 1, OTHER + 1), -_MISMATCH, np.float32)
    gains[0, 3] = gains[3, 0] = _WEAK_PAIR
    gains[1, 2] = gains[2, 1] = _STRONG_PAIR
    costs = _LOOP_COST * np.log(np.arange(length) + 1e-9)
    best = np.zeros((len(codes), 4), np.float32)
    for row in range(len(codes)):
        for ends in range(2 * length):  # The positions of a stem's pairs all have one sum.
            stem = 0.0
            for right in range((ends + _LEAST_LOOP) // 2 + 1, min(length, ends + 1)):
                left = np.uint64(ends - right)
                stem = max(stem + gains[codes[row, left], codes[row, np.uint64(right)]], 0.0)
                if stem > _LEAST_STEM and stem - costs[2 * right - ends] > best[row, 0]:
                    best[row] = stem - costs[2 * right - ends], ends / 2, 2.0 * right - ends, stem
    return best
