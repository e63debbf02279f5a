"""Fitting what a probe's sequence does to its brightness, whatever binds to it."""

from typing import Any

import numpy as np

from explorer.algorithms.own.descent import Parameters
from explorer.algorithms.tree_growing import grow_trees
from explorer.core.compiled import kernel
from explorer.core.design import Design
from explorer.core.words import word_count
from explorer.models.probe_effects import ProbeEffects, ProbeWords, probe_features, word_slots
from explorer.models.trees import Trees

LINKER_BASES = 3
#: A pattern, into how many stretches the probe is cut (None for every position), and the ridge penalty.
TABLES = (("11", None, 400.0), ("1111", 1, 400.0), ("11111", 1, 800.0))
PACE = 0.005
TREES: dict[str, Any] = {
    "learning_rate": 0.12,
    "num_leaves": 16,
    "feature_fraction": 0.5,
    "max_bin": 31,
    "min_data_in_leaf": 50,
    "bin_construct_sample_cnt": 4000,
}


class ProbeTerms:
    """Word weights in the making, for log intensities whose robust standard deviation is `spread`."""

    def __init__(self, design: Design, spread: float) -> None:
        self._codes = design.first(design.variable_length + LINKER_BASES)
        self._shapes = {
            pattern: (stretches or self._codes.shape[1] - len(pattern) + 1, word_count(pattern))
            for pattern, stretches, _ in TABLES
        }
        sizes = [stretches * words for stretches, words in self._shapes.values()]
        self._starts = np.cumsum([1, *sizes])  # Slot 0 is for unreadable windows, and stays at 0.
        slots, kind = [], np.min_scalar_type(self._starts[-1])
        for (pattern, shape), start in zip(self._shapes.items(), self._starts.tolist(), strict=False):
            own = word_slots(self._codes, pattern, shape[0])
            slots.append((own.astype(kind) + start) * (own >= 0))
        self._slots = np.hstack(slots)
        self._features = probe_features(self._codes, np.zeros(len(design)))
        penalties = np.repeat([0, *(penalty for _, _, penalty in TABLES)], [1, *sizes])
        self._weights = Parameters(len(penalties), PACE * spread * (penalties > 0), penalties / spread**2)
        self._intercept = Parameters(1, 4 * PACE * spread, 0)
        self._trees: Trees | None = None

    def word_sums(self, rows: np.ndarray) -> np.ndarray:
        return _add_up(self._slots, rows, self._weights.values)

    def values(self, rows: np.ndarray) -> np.ndarray:
        return self.word_sums(rows) + self._intercept.values

    def learn(self, rows: np.ndarray, upstream: np.ndarray, rate: float) -> None:
        """Take a step, given the loss's derivative by each row's value."""
        self._weights.step(_share_out(self._slots, rows, upstream, self._starts[-1]), rate)
        self._intercept.step(upstream.sum(), rate)

    def grow(self, residuals: np.ndarray, count: int) -> np.ndarray:
        """Grow trees for what the words leave, in place of any earlier ones, and return their values."""
        self._features[:, 0] = self.word_sums(np.arange(len(residuals)))
        self._trees = grow_trees(self._features, residuals, count, **TREES)
        return self._trees.predict(self._features)

    def model(self) -> ProbeEffects:
        """Predicts the word sums and the trees, without the intercept."""
        tables = np.split(self._weights.values.astype(float), self._starts)[1:-1]
        words = [
            ProbeWords(pattern, table.reshape(shape))
            for (pattern, shape), table in zip(self._shapes.items(), tables, strict=True)
        ]
        return ProbeEffects(self._codes.shape[1], tuple(words), self._trees)


@kernel
def _add_up(slots: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    totals = np.empty(len(rows), np.float32)
    for number, row in enumerate(rows):
        even = odd = np.float32(0)  # Two sums, so that an addition need not wait for the last.
        for window in range(slots.shape[1] // 2):
            even += weights[slots[row, 2 * window]]
            odd += weights[slots[row, 2 * window + 1]]
        totals[number] = even + odd + (weights[slots[row, -1]] if slots.shape[1] % 2 else 0)
    return totals


@kernel
def _share_out(slots: np.ndarray, rows: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    totals = np.zeros(size, np.float32)
    for number, row in enumerate(rows):
        value = values[number]
        for window in range(slots.shape[1]):
            totals[slots[row, window]] += value
    return totals
