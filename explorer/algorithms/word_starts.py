"""Start matrices made from single words, for methods that climb from several starts."""

import numpy as np

from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import word_statistics
from explorer.core.words import word_bases


def best_words(array: PBMArray, count: int, length: int) -> np.ndarray:
    """(words, length) the codes of the words with the highest E-scores, best first."""
    words = word_statistics(array, "1" * length).best(count)
    if not len(words):
        raise FitError(
            f"No probe has {length} bases in a row. Check that the sequence column holds the probes."
        )
    return word_bases(words, length)


def word_energies(word: np.ndarray, width: int, mismatch: float) -> np.ndarray:
    """(width, ACGT) energies with the word in the middle: 0 for its bases and its flanks, else `mismatch`."""
    energies = np.pad(mismatch * (word[:, None] != np.arange(4)), ((width, width), (0, 0)))
    first = width + (len(word) - width + 1) // 2
    return energies[first : first + width]
