"""The signal of eight matrices at once, and its gradient, for a batch of probes.

As in `explorer.core.binding`, a window's affinity is the product of factors that are looked up by 5-mer.
Here a table's row has a lane for each mode and strand, so one look-up serves them all.
"""

from functools import cache

import numpy as np

from explorer.algorithms.own.lanes import LANES, add_to, load, ones, store, zeros_in_lanes
from explorer.core.compiled import inlined, kernel
from explorer.core.sequences import OTHER

MODES = LANES // 2
LETTERS = OTHER + 1
_CHUNKS, _STRIDE, _WORD = 3, 4, 5
WIDTH = _CHUNKS * _STRIDE + 1
#: A mode's terms are its (WIDTH, LETTERS) energies, and then its (WIDTH - 1, 16) pair energies.
BASE_TERMS = WIDTH * LETTERS
TERMS = BASE_TERMS + (WIDTH - 1) * 16
#: Two more rows follow the terms: `mu`, and one that stays at 0.
_MU, _NOTHING = TERMS, TERMS + 1


class ModeSignal:
    """The weighted occupancy of every window of some probes. `gradient` refers to the last `signal`."""

    def __init__(self, codes: np.ndarray) -> None:
        self.windows = codes.shape[1] - WIDTH + 1
        words = np.zeros((len(codes), codes.shape[1] - _WORD + 1), np.uint16)
        for place in range(_WORD):
            words = words * LETTERS + codes[:, place : place + words.shape[1]]
        occurs = np.zeros(LETTERS**_WORD, bool)
        occurs[words] = True
        self._slots = (np.cumsum(occurs) - 1).astype(np.uint16)[words]
        self._word_terms = np.concatenate(_terms_of_words()[:, occurs])
        self._tables, self._by_table = zeros_in_lanes(2, len(self._word_terms))
        self._exponents = zeros_in_lanes(_NOTHING + 1)

    def signal(self, rows: np.ndarray, terms: np.ndarray, mu: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(rows, LANES) from (TERMS, MODES) energies, (MODES,) `mu` and (windows, LANES) `weights`."""
        self._exponents[:TERMS] = -np.hstack([terms, terms[_other_strand()]])
        self._exponents[_MU].reshape(2, MODES)[:] = mu
        _tabulate(self._word_terms, np.exp(self._exponents), self._tables)
        self._arguments = self._slots, rows, self._tables, weights
        return _signal(*self._arguments)

    def gradient(self, upstream: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The derivatives of `upstream @ signal.sum(axis=1)` by the terms, `mu` and the log weights."""
        self._by_table.fill(0)
        upstream = np.repeat(upstream.astype(np.float32), LANES).reshape(-1, LANES)
        by_weight = _gradient(*self._arguments, upstream, self._by_table)
        listed, other = _collect(self._word_terms, self._by_table).reshape(-1, 2, MODES).swapaxes(0, 1)
        return -(listed[:TERMS] + other[_other_strand()]), listed[_MU] + other[_MU], by_weight


@cache
def _terms_of_words() -> np.ndarray:
    """(chunks, words, terms) the terms of each 5-mer's letters, and then of its pairs of bases."""
    letters = np.indices((LETTERS,) * _WORD).reshape(_WORD, -1).T
    positions = _STRIDE * np.arange(_CHUNKS)[:, None, None] + np.arange(_WORD)
    bases = LETTERS * positions + letters
    bases[1:, :, 0] = _NOTHING  # The chunk before has counted this base.
    left, right = letters[:, :-1], letters[:, 1:]
    pairs = BASE_TERMS + 16 * positions[..., :-1] + 4 * left + right
    pairs[:, (left == OTHER) | (right == OTHER)] = _NOTHING
    mu = np.full((_CHUNKS, len(letters), 1), _NOTHING)
    mu[0] = _MU
    return np.concatenate([bases, pairs, mu], axis=-1).astype(np.uint16)


@cache
def _other_strand() -> np.ndarray:
    """(TERMS,) the term that takes each one's place in the reverse complement."""
    bases = np.arange(BASE_TERMS).reshape(WIDTH, LETTERS)[::-1, [3, 2, 1, 0, OTHER]]
    pairs = np.arange(BASE_TERMS, TERMS).reshape(WIDTH - 1, 4, 4)[::-1, ::-1, ::-1].transpose(0, 2, 1)
    return np.append(bases, pairs)


@kernel
def _tabulate(word_terms: np.ndarray, factors: np.ndarray, tables: np.ndarray) -> None:
    for word in range(len(word_terms)):
        product = ones()
        for term in range(2 * _WORD):
            product = product * load(factors, word_terms[word, term])
        store(tables, word, product)


@kernel
def _collect(word_terms: np.ndarray, by_table: np.ndarray) -> np.ndarray:
    by_term = np.zeros((_NOTHING + 1, LANES), np.float32)
    for word in range(len(word_terms)):
        share = load(by_table, word)
        for term in range(2 * _WORD):
            add_to(by_term, word_terms[word, term], share)
    return by_term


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
