"""Start matrices made from single words, for methods that climb from several starts."""

import numpy as np

from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import word_statistics
from explorer.core.words import word_bases

START_WORD, START_MISMATCH = 7, 1.5


def start_matrices(array: PBMArray, count: int, width: int) -> list[np.ndarray]:
    """(width, ACGT) energies around each of the 7-mers with the highest E-scores, best first."""
    words = word_statistics(array, "1" * START_WORD).best(count)
    if not len(words) or array.design.variable_length < START_WORD:
        raise FitError(f"The probes vary in fewer than {START_WORD} bases. Check the sequence column.")
    return [word_energies(word, width, START_MISMATCH) for word in word_bases(words, START_WORD)]


def word_energies(word: np.ndarray, width: int, mismatch: float) -> np.ndarray:
    """(width, ACGT) energies with the word in the middle: 0 for its bases and its flanks, else `mismatch`."""
    energies = np.pad(mismatch * (word[:, None] != np.arange(4)), ((width, width), (0, 0)))
    first = width + (len(word) - width + 1) // 2
    return energies[first : first + width]
