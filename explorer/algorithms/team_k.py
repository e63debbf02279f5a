"""Team_K of DREAM5: forward selection of 1- to 8-mers, exact or with a mismatch, weighed by regression."""

from collections.abc import Iterator

import numpy as np
import param

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.word_regression import over_matches, read_codes
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.monitor import checkpoint
from explorer.core.words import word_numbers
from explorer.models import KmerModel, WordTable
from explorer.models.kmer import sum_word_weights

LONGEST = 8
#: With a mismatch, a shorter word would match nearly everywhere.
SHORTEST_INEXACT = 5


class _Probes:
    def __init__(self, codes: np.ndarray) -> None:
        self.words = {length: word_numbers(codes, "1" * length) for length in range(1, LONGEST + 1)}
        self._rows, windows = np.nonzero(self.words[LONGEST] >= 0)
        self._longest = self.words[LONGEST][self._rows, windows].astype(np.intp)
        self._occurrences = self._totals(np.ones(len(codes)))

    def _totals(self, values: np.ndarray) -> dict[tuple[int, bool], np.ndarray]:
        """By length and mismatch, each word's sum of `values`. Short words are read off the longest."""
        totals = np.bincount(self._longest, values[self._rows], 4**LONGEST)
        return {
            (length, mismatch): over_matches(totals.reshape(4**length, -1).sum(axis=1), length, mismatch)
            for length in self.words
            for mismatch in (False, True)[: 1 + (length >= SHORTEST_INEXACT)]
        }

    def candidates(self, residuals: np.ndarray) -> Iterator[WordTable]:
        """Of each length, exact and not, the word whose probes' residuals are furthest from 0."""
        for (length, mismatch), totals in self._totals(residuals).items():
            chosen = np.zeros(len(totals))
            chosen[np.argmax(totals**2 / np.maximum(self._occurrences[length, mismatch], 1))] = 1
            yield WordTable("1" * length, over_matches(chosen, length, mismatch))

    def counts(self, table: WordTable) -> np.ndarray:
        words = self.words[len(table.pattern)]
        return sum_word_weights(words, table.weights, np.ones(words.shape[1]))


def _informative(counts: np.ndarray, residuals: np.ndarray) -> Iterator[int]:
    """Forward selection among the rows of `counts`, for as long as Schwarz's criterion falls."""
    products, pulls, error = counts @ counts.T, counts @ residuals, residuals @ residuals
    while True:
        sizes = products.diagonal()
        gains = np.divide(pulls**2, sizes, np.zeros(len(sizes)), where=sizes > 1e-3)
        best = int(gains.argmax())
        if gains[best] <= error * np.log(len(residuals)) / len(residuals) or error <= 0:
            return
        yield best
        share, error = products[best] / sizes[best], error - gains[best]
        products, pulls = products - np.outer(share, products[best]), pulls - share * pulls[best]


@register
class TeamK(ArrayAlgorithm):
    about = About(
        "Team_K",
        "k-mer",
        "Selects informative 1- to 8-mers, allowing a mismatch, and weighs them by regression.",
        "Weirauch et al. 2013",
        "rebuilt from a description",
        seconds=0.2,
    )
    rounds = param.Integer(default=8, bounds=(1, 30), doc="Rounds of selection; each may add 12 words.")

    def fit(self, array: PBMArray) -> KmerModel:
        codes = read_codes(array)
        probes, target = _Probes(codes), array.intensities - array.intensities.mean()
        selected: list[WordTable] = []
        counts, products, weights = np.empty((0, len(array))), np.empty((0, 0)), np.empty(0)
        for _ in range(self.rounds):
            checkpoint()
            residuals = target - weights @ counts
            candidates = list(probes.candidates(residuals))
            new = np.array([probes.counts(table) for table in candidates])
            new -= new.mean(axis=1, keepdims=True)
            overlap = counts @ new.T
            unexplained = new - np.linalg.solve(products, overlap).T @ counts
            kept = list(_informative(unexplained, residuals))
            if not kept:
                break
            selected += [candidates[index] for index in kept]
            new, overlap = new[kept], overlap[:, kept]
            counts, products = (
                np.vstack([counts, new]),
                np.block([[products, overlap], [overlap.T, new @ new.T]]),
            )
            weights = np.linalg.solve(products, counts @ target)
        if not selected:
            raise FitError("No word tells bright probes from dim ones. The experiment may have failed.")

        by_pattern: dict[str, np.ndarray] = {}
        for table, weight in zip(selected, weights, strict=True):
            by_pattern[table.pattern] = by_pattern.get(table.pattern, 0) + weight * table.weights
        tables = tuple(WordTable(*item) for item in sorted(by_pattern.items()))
        intercept = np.mean(array.intensities - sum(map(probes.counts, tables)))
        return KmerModel(tables, bases=codes.shape[1], intercept=float(intercept))
