"""The signal of eight matrices at once, and its gradient, for a batch of probes.

As in `explorer.core.binding`, a window's affinity is the product of factors that are looked up by 5-mer.
Here a table's row has a lane for each mode and strand, so one look-up serves them all.
"""

from functools import cache

import numpy as np
from scipy import sparse

from explorer.algorithms.own.lanes import LANES, add_to, load, ones, zeros_in_lanes
from explorer.core.compiled import inlined, kernel
from explorer.core.sequences import OTHER

MODES = LANES // 2
LETTERS = OTHER + 1
_CHUNKS, _STRIDE, _WORD = 3, 4, 5
WIDTH = _CHUNKS * _STRIDE + 1
#: A mode's terms are its (WIDTH, LETTERS) energies, and then its (WIDTH - 1, 16) pair energies.
BASE_TERMS = WIDTH * LETTERS
TERMS = BASE_TERMS + (WIDTH - 1) * 16


class ModeSignal:
    """The weighted occupancy of every window of some probes. `gradient` refers to the last `signal`."""

    def __init__(self, codes: np.ndarray) -> None:
        self.windows = codes.shape[1] - WIDTH + 1
        words = np.zeros((len(codes), codes.shape[1] - _WORD + 1), np.uint16)
        for place in range(_WORD):
            words = words * LETTERS + codes[:, place : place + words.shape[1]]
        occurs = np.bincount(words.ravel(), minlength=LETTERS**_WORD) > 0
        self._slots = (np.cumsum(occurs) - 1).astype(np.uint16)[words]
        self._word_terms = _terms_of_words()[occurs]
        self._tables, self._by_table = zeros_in_lanes(2, _CHUNKS, len(self._word_terms))

    def signal(self, rows: np.ndarray, terms: np.ndarray, mu: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(rows, LANES) from (TERMS, MODES) energies, (MODES,) `mu` and (windows, LANES) `weights`."""
        exponents = -(_chunk_map() @ terms).reshape(_CHUNKS, -1, LANES)
        exponents[0, :LETTERS] += np.tile(mu, 2)  # Every word has one first letter.
        np.exp(self._word_terms @ exponents, out=self._tables)
        self._arguments = self._slots, rows, self._tables.reshape(-1, LANES), weights
        return _signal(*self._arguments)

    def gradient(self, upstream: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The derivatives of `upstream @ signal.sum(axis=1)` by the terms, `mu` and the log weights."""
        self._by_table.fill(0)
        upstream = np.repeat(upstream.astype(np.float32), LANES).reshape(-1, LANES)
        by_weight = _gradient(*self._arguments, upstream, self._by_table.reshape(-1, LANES))
        by_exponent = self._word_terms.T @ self._by_table
        by_mu = by_exponent[0, :LETTERS].reshape(-1, MODES).sum(axis=0)
        return -(_chunk_map(transposed=True) @ by_exponent.reshape(-1, MODES)), by_mu, by_weight


@cache
def _terms_of_words() -> np.ndarray:
    """(words, a chunk's terms) marks each 5-mer's letters, and then its pairs of bases."""
    letters = np.indices((LETTERS,) * _WORD).reshape(_WORD, -1).T[..., None] == np.arange(LETTERS)
    pairs = letters[:, :-1, :OTHER, None] & letters[:, 1:, None, :OTHER]
    return np.hstack([letters.reshape(len(letters), -1), pairs.reshape(len(letters), -1)]).astype(np.float32)


@cache
def _chunk_map(transposed: bool = False) -> sparse.csr_array:
    """Rows are (chunk, the chunk's term, strand); columns are a mode's terms."""
    bases = np.arange(BASE_TERMS).reshape(WIDTH, LETTERS)
    pairs = np.arange(BASE_TERMS, TERMS).reshape(WIDTH - 1, 4, 4)
    bases = np.stack([bases, bases[::-1, [3, 2, 1, 0, OTHER]]], axis=-1)
    pairs = np.stack([pairs, pairs[::-1, ::-1, ::-1].transpose(0, 2, 1)], axis=-1)
    columns = []
    for start in range(0, WIDTH - 1, _STRIDE):
        own = bases[start : start + _WORD].copy()
        if start:
            own[0] = -1  # The chunk before has counted this base.
        columns += [own.ravel(), pairs[start : start + _STRIDE].ravel()]
    marks = (np.concatenate(columns)[:, None] == np.arange(TERMS)).astype(np.float32)
    return sparse.csr_array(marks.T if transposed else marks)


@inlined
def _table_row(slots: np.ndarray, tables: np.ndarray, row: int, start: int, chunk: int) -> int:
    return chunk * (len(tables) // _CHUNKS) + slots[row, np.uint64(start + _STRIDE * chunk)]


@inlined
def _affinity(slots: np.ndarray, tables: np.ndarray, row: int, start: int) -> np.ndarray:
    affinity = ones()
    for chunk in range(_CHUNKS):
        affinity = affinity * load(tables, _table_row(slots, tables, row, start, chunk))
    return affinity


@kernel
def _signal(slots: np.ndarray, rows: np.ndarray, tables: np.ndarray, weights: np.ndarray) -> np.ndarray:
    signal = np.zeros((len(rows), LANES), np.float32)
    for number, row in enumerate(rows):
        total = load(signal, number)
        for start in range(len(weights)):
            affinity = _affinity(slots, tables, row, start)
            total = total + load(weights, start) * affinity / (ones() + affinity)
        add_to(signal, number, total)
    return signal


@kernel
def _gradient(
    slots: np.ndarray,
    rows: np.ndarray,
    tables: np.ndarray,
    weights: np.ndarray,
    upstream: np.ndarray,
    by_table: np.ndarray,
) -> np.ndarray:
    by_weight = np.zeros_like(weights)
    for number, row in enumerate(rows):
        pull = load(upstream, number)
        for start in range(len(weights)):
            affinity = _affinity(slots, tables, row, start)
            free = ones() / (ones() + affinity)
            share = pull * load(weights, start) * affinity * free
            add_to(by_weight, start, share)
            for chunk in range(_CHUNKS):
                add_to(by_table, _table_row(slots, tables, row, start, chunk), share * free)
    return by_weight
