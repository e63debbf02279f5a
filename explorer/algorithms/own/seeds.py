"""The words from which binding modes start."""

from collections.abc import Sequence

import numpy as np

from explorer.algorithms.own.brightness import brightness
from explorer.core.array import PBMArray
from explorer.core.compiled import kernel
from explorer.core.design import Design
from explorer.core.kmers import EIGHT_MER
from explorer.core.memo import shared
from explorer.core.monitor import checkpoint
from explorer.core.sequences import reverse_complement
from explorer.core.words import reverse_words, spell, word_count, word_numbers

#: A word's mean is shrunk as if it also lay on this many average probes.
PRIOR_PROBES = 10
#: A palindrome's two strands are the same probes, which would count twice.
PALINDROME_DISCOUNT = 1.2
CANDIDATES, MAX_SHIFT = 100, 3


@shared
def primary_seed(array: PBMArray) -> str:
    return seed_words(array.design, brightness(array).logs, [EIGHT_MER], 1)[0]


def seed_words(design: Design, values: np.ndarray, patterns: Sequence[str], count: int) -> list[str]:
    """Up to `count` unlike words whose probes have surely high `values`, best first.

    Each pattern must read the same from both ends.
    """
    codes = design.first(max(design.variable_length + 3, *map(len, patterns)))
    candidates = [found for pattern in patterns for found in _best_words(codes, values, pattern)]
    seeds: list[str] = []
    for _, word in sorted(candidates, reverse=True):
        if len(seeds) < count and not any(_alike(word, seed) for seed in seeds):
            seeds.append(word)
    return seeds


def _best_words(codes: np.ndarray, values: np.ndarray, pattern: str) -> list[tuple[float, str]]:
    checkpoint()
    reverse = reverse_words(pattern.count("1"))
    sums, counts = _tally(word_numbers(codes, pattern), values, word_count(pattern)).T
    scores = (sums + sums[reverse]) / np.sqrt(counts + counts[reverse] + PRIOR_PROBES)
    scores[reverse == np.arange(len(reverse))] /= PALINDROME_DISCOUNT
    best = np.argsort(-scores, kind="stable")[: 2 * CANDIDATES]
    return list(zip(scores[best].tolist(), spell(best, pattern).tolist(), strict=True))


@kernel
def _tally(words: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """(size, 2) the sum of the values of each word's probes, and their number."""
    totals = np.zeros((size, 2))
    for row in range(len(words)):
        for window in range(words.shape[1]):
            if words[row, window] >= 0:
                word = np.uint32(words[row, window])
                totals[word, 0] += values[row]
                totals[word, 1] += 1
    return totals


def _alike(word: str, seed: str) -> bool:
    """Whether all but one of the word's bases are the seed's, at some small shift on either strand."""
    padded = "." * MAX_SHIFT + seed + "." * (MAX_SHIFT + len(word))
    return any(
        sum(base not in (".", other) for base, other in zip(strand, padded[shift:], strict=False)) <= 1
        for strand in (word, reverse_complement(word))
        for shift in range(2 * MAX_SHIFT + 1)
    )
