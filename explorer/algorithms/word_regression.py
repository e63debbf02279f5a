"""What the methods that regress intensity on words share: the matrix of words, its solver, the log scale."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse
lazy from scipy.sparse.linalg import LinearOperator, cg

from explorer.core.array import PBMArray
from explorer.core.monitor import checkpoint, note
from explorer.core.words import drop_repeats, reverse_words, word_count, word_numbers
from explorer.models import CombinedModel, Model, Part, WordTable

#: How many bases the word methods read: the variable ones, and the linker's first few.
READ_BASES = 40


def read_codes(array: PBMArray) -> np.ndarray:
    return array.design.first(array.design.reach(READ_BASES))


def over_matches(values: np.ndarray, length: int, mismatch: bool) -> np.ndarray:
    """For each word, the sum of `values` over the words that match it on either strand."""
    values = values + values[reverse_words(length)]
    if not mismatch:
        return values
    total = (1.0 - length) * values
    for position in range(length):
        variants = values.reshape(4**position, 4, -1)
        total += np.broadcast_to(variants.sum(axis=1, keepdims=True), variants.shape).ravel()
    return total


class WordColumns:
    """Which column of a regression each word has.

    Parameters
    ----------
    words : for each pattern, the numbers of the words that get a column, or None for all.
    both_strands : the patterns, each its own mirror image, whose words count in either orientation.
    """

    def __init__(self, words: Mapping[str, np.ndarray | None], both_strands: Container[str] = ()) -> None:
        self.count = 0
        self._columns: dict[str, np.ndarray] = {}
        for pattern, chosen in words.items():
            numbers = np.arange(word_count(pattern)) if chosen is None else chosen
            columns = np.full(word_count(pattern) + 1, -1, np.int32)  # The last is an unreadable window's.
            columns[numbers] = self.count + np.arange(len(numbers))
            if pattern in both_strands:
                columns[reverse_words(pattern.count("1"))[numbers]] = columns[numbers]
            self._columns[pattern] = columns
            self.count += len(numbers)

    def matrix(self, codes: np.ndarray, presence: bool = False) -> sparse.csr_array:
        """(sequences, columns) counts, or with `presence` 0 and 1. A count above 1 is held as repeated 1s."""
        columns = np.hstack([of.take(word_numbers(codes, pattern)) for pattern, of in self._columns.items()])
        if presence:
            drop_repeats(columns, self.count)
        used = columns >= 0
        starts = np.append(0, np.cumsum(used.sum(axis=1))).astype(np.int32)
        return sparse.csr_array((np.ones(starts[-1]), columns[used], starts), (len(codes), self.count))

    def tables(self, weights: np.ndarray) -> tuple[WordTable, ...]:
        """The weights of the columns, by word."""
        return tuple(
            WordTable(pattern, np.append(weights, 0)[of[:-1]]) for pattern, of in self._columns.items()
        )


def conjugate_gradients(
    matrix: sparse.csr_array, target: np.ndarray, iterations: int
) -> tuple[float, np.ndarray]:
    """The intercept and weights after so many steps toward least squares. Stopping early acts as a ridge."""

    def normal_product(weights: np.ndarray) -> np.ndarray:
        checkpoint()
        fitted = matrix @ weights
        # Centring stands in for a constant column. The trace of a ridge matters only if no column varies.
        return (fitted - fitted.mean()) @ matrix + 1e-9 * weights

    normal = LinearOperator((matrix.shape[1],) * 2, normal_product, dtype=np.float64)
    weights, _ = cg(normal, (target - target.mean()) @ matrix, rtol=1e-8, maxiter=iterations)
    return float((target - matrix @ weights).mean()), weights


@dataclass(frozen=True, eq=False)
class LogScale:
    """`values` are log2(intensity + shift). The shift is 0 unless many intensities are 0 or less."""

    values: np.ndarray
    shift: float

    @classmethod
    def of(cls, array: PBMArray) -> LogScale:
        low, median = np.quantile(array.intensities, [0.01, 0.5])
        shift = 0.0 if low > 0 else float((median - low or array.intensities.std()) - low)
        if shift:
            note(f"Some intensities are 0 or less, so {shift:.3g} was added before taking logarithms.")
        # The floor keeps a few dead spots from becoming the largest residuals.
        return cls(np.log2(np.maximum(array.intensities + shift, (low + shift) / 10)), shift)

    def undone(self, model: Model) -> CombinedModel:
        """From a model of `values`, the model of intensities."""
        linear = CombinedModel((Part(model),), link="exp2")
        return CombinedModel((Part(linear),), -self.shift) if self.shift else linear
