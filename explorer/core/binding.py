"""The kernel of every matrix and energy model: the signal of sequences, and its derivatives.

A window's affinity is exp(mu - energy). Nothing is added up per window: it is cut into chunks of four
bases, and each chunk's factor is looked up by its 5-mer, whose last base carries the pair term into the
next chunk. One sparse matrix maps the energies to those tables, and gradients back.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

import numpy as np
from scipy import sparse

from explorer.core.compiled import inlined, kernel
from explorer.core.sequences import OTHER, pad

#: What a window adds to its sequence's signal, from its affinity x on each strand.
#: affinity: x. occupancy: x / (1 + x). exclusive: the same, but the two strands compete for the site.
#: log_partition: ln(1 + x). gomer: -ln(1 - x), for x below 1. best: only the largest x counts.
Response = Literal["affinity", "occupancy", "exclusive", "log_partition", "gomer", "best"]
_AFFINITY, _OCCUPANCY, _EXCLUSIVE, _LOG_PARTITION, _GOMER, _BEST = range(6)

_CHUNK = 4
_LETTERS = OTHER + 1
_ALL_WORDS = np.indices((_LETTERS,) * (_CHUNK + 1)).reshape(_CHUNK + 1, -1).T
# Words of plain bases come first, so that the part of a table in use fits the processor's nearest cache.
_WORD_ORDER = np.argsort((_ALL_WORDS == OTHER).any(axis=1), kind="stable")
_WORDS, _SLOT_OF_WORD = _ALL_WORDS[_WORD_ORDER], np.argsort(_WORD_ORDER).astype(np.uint16)


@dataclass(frozen=True, eq=False)
class Gradient:
    """Derivatives by each argument of `Windows.signal`, in its shape."""

    energies: np.ndarray
    pair_energies: np.ndarray
    mu: float
    weights: np.ndarray


@cache
def _table_map(width: int) -> sparse.csr_array:
    """Rows are (chunk, word, strand); columns are the (width, 5) base and the (width - 1, 16) pair terms."""
    chunks, slots = -(-width // _CHUNK), np.arange(len(_WORDS))
    rows, columns = [], []
    for position in range(width):
        chunk, place = divmod(position, _CHUNK)
        base, following = _WORDS[:, place], _WORDS[:, place + 1]
        row, mirror = 2 * (chunk * len(_WORDS) + slots), width - 1 - position
        rows += [row, row + 1]
        columns += [_LETTERS * position + base, _LETTERS * mirror + np.where(base == OTHER, OTHER, 3 - base)]
        if mirror:
            known, pairs = (base != OTHER) & (following != OTHER), _LETTERS * width
            rows += [row[known], row[known] + 1]
            columns += [
                (pairs + 16 * position + 4 * base + following)[known],
                (pairs + 16 * (mirror - 1) + 4 * (3 - following) + 3 - base)[known],
            ]
    entries = np.concatenate(rows), np.concatenate(columns)
    shape = (2 * chunks * len(_WORDS), _LETTERS * width + 16 * (width - 1))
    return sparse.csr_array((np.ones(len(entries[0])), entries), shape)


@cache
def _first_letters(span: int) -> np.ndarray:
    """(words, strands) the number of each word's first `span` bases, or 4**span if one is unknown."""
    bases, places = _WORDS[:, :span], 4 ** np.arange(span)
    numbers = np.column_stack([bases @ places[::-1], (3 - bases) @ places])
    return np.where((bases == OTHER).any(axis=1, keepdims=True), 4**span, numbers).astype(np.uint16)


def affinity_tables(
    energies: np.ndarray,
    pair_energies: np.ndarray | None = None,
    mu: float = 0.0,
    overhang_energies: np.ndarray | None = None,
) -> np.ndarray:
    """(chunks, words, strands) factors of a window's affinity.

    Parameters
    ----------
    energies : (width, ACGT) in kT; lower binds better.
    pair_energies : (width - 1, 16) for adjacent bases, in the order AA, AC, ... TT.
    overhang_energies : (width,) for a position past the end or on another letter. By default such a
        window has no affinity.
    """
    width = len(energies)
    overhang = np.full(width, np.inf) if overhang_energies is None else overhang_energies
    pairs = np.zeros((width - 1, 16)) if pair_energies is None else pair_energies
    terms = np.concatenate([np.column_stack([energies, overhang]).ravel(), pairs.ravel()])
    exponents = -(_table_map(width) @ terms).reshape(-1, len(_WORDS), 2)
    exponents[0] += mu
    return np.exp(exponents)


class Windows:
    """Every window of `width` bases in some sequences, ready to be scored again and again.

    With `overhang`, the first window starts that many bases before a sequence, and the last ends as many
    after it. Below, `tables` come from `affinity_tables`, and `weights` are (windows, strands).
    """

    def __init__(self, codes: np.ndarray, width: int, overhang: int = 0) -> None:
        self.width = width
        self.count = max(codes.shape[1] + 2 * overhang - width + 1, 0)
        self._codes = pad(codes, overhang, overhang + _CHUNK)
        self._slots = _look_up_slots(self._codes, _SLOT_OF_WORD)

    def __len__(self) -> int:
        return len(self._codes)

    def affinities(self, tables: np.ndarray) -> np.ndarray:
        """(sequences, windows, strands)."""
        return _affinities(self._slots, self._checked(tables), self.count)

    def signal(self, tables: np.ndarray, response: Response, weights: np.ndarray | None = None) -> np.ndarray:
        """(sequences,) the weighted sum of each window's response."""
        return _signal(self._slots, *self._arguments(tables, response, weights))

    def gradient(
        self, tables: np.ndarray, response: Response, weights: np.ndarray | None, upstream: np.ndarray
    ) -> Gradient:
        """The derivatives of `upstream @ signal`, where `upstream` is a loss's derivative by the signal."""
        upstream = np.ascontiguousarray(np.broadcast_to(upstream, len(self)), np.float64).copy()
        by_table, by_weight = _gradient(self._slots, *self._arguments(tables, response, weights), upstream)
        by_base, by_pair = np.split(-(by_table.ravel() @ _table_map(self.width)), [_LETTERS * self.width])
        by_base = by_base.reshape(-1, _LETTERS)[:, :OTHER]
        return Gradient(by_base, by_pair.reshape(-1, 16), float(by_table[0].sum()), by_weight)

    def jacobian(
        self, tables: np.ndarray, response: Response, weights: np.ndarray | None = None, pairs: bool = False
    ) -> np.ndarray:
        """(sequences, terms): each signal's derivative by the flattened energies, then the pair energies."""
        arguments = self._arguments(tables, response, weights)
        return _jacobian(self._slots, *arguments, self._codes, self.width, pairs)

    def by_letter(self, tables: np.ndarray, weights: np.ndarray, position: int, span: int = 1) -> np.ndarray:
        """(sequences, 4**span + 1) weighted affinity, split by the site's `span` bases from `position` on.

        The last column has the windows in which one of those hangs over or is another letter.
        """
        if not (0 < span <= _CHUNK and 0 <= position <= self.width - span):
            raise ValueError(f"{span} bases from position {position} do not lie in a width of {self.width}.")
        tables, _, weights = self._arguments(tables, "affinity", weights)
        mirror = self.width - span - position
        chunks = tuple(range(len(tables)))  # A tuple's length is compiled in, which unrolls the inner loop.
        letters = _first_letters(span)
        return _by_letter(self._slots, tables, chunks, weights, position, mirror, letters, 4**span + 1)

    def _checked(self, tables: np.ndarray) -> np.ndarray:
        if tables.shape != (-(-self.width // _CHUNK), len(_WORDS), 2):
            raise ValueError(f"Tables of shape {tables.shape} are not those of width {self.width}.")
        return tables

    def _arguments(
        self, tables: np.ndarray, response: Response, weights: np.ndarray | None
    ) -> tuple[np.ndarray, int, np.ndarray]:
        full = np.empty((self.count, 2))
        full[:] = 1.0 if weights is None else weights
        return self._checked(tables), get_args(Response).index(response), full


@kernel
def _look_up_slots(codes: np.ndarray, slot_of_word: np.ndarray) -> np.ndarray:
    slots = np.empty((codes.shape[0], codes.shape[1] - _CHUNK), np.uint16)
    for row in range(slots.shape[0]):
        for start in range(slots.shape[1]):
            word = 0
            for place in range(_CHUNK + 1):
                word = word * _LETTERS + codes[row, start + place]
            slots[row, start] = slot_of_word[word]
    return slots


@inlined
def _affinity(
    slots: np.ndarray, tables: np.ndarray, chunks: int, row: int, start: int
) -> tuple[float, float]:
    forward = reverse = 1.0
    for chunk in range(chunks):
        slot = slots[row, np.uint64(start + _CHUNK * chunk)]  # Unsigned, to skip the check for wraparound.
        forward *= tables[chunk, slot, 0]
        reverse *= tables[chunk, slot, 1]
    return forward, reverse


@inlined
def _respond(
    forward: float, reverse: float, response: int, forward_weight: float, reverse_weight: float
) -> tuple[float, float, float, float]:
    """Each strand's response, then the weighted sum's derivative by each strand's log affinity."""
    if response in (_OCCUPANCY, _EXCLUSIVE):
        inverse = 1 / ((1 + forward) * (1 + reverse))
        forward_free, reverse_free = inverse * (1 + reverse), inverse * (1 + forward)
        forward, reverse = forward * forward_free, reverse * reverse_free
        forward_slope = forward_weight * forward * forward_free
        if response == _EXCLUSIVE:
            reverse *= forward_free
            forward_slope -= reverse_weight * reverse * forward
        return forward, reverse, forward_slope, reverse_weight * reverse * reverse_free
    if response in (_LOG_PARTITION, _GOMER):
        sign = 1.0 if response == _LOG_PARTITION else -1.0
        return (
            sign * np.log1p(sign * forward),
            sign * np.log1p(sign * reverse),
            forward_weight * forward / (1 + sign * forward),
            reverse_weight * reverse / (1 + sign * reverse),
        )
    return forward, reverse, forward_weight * forward, reverse_weight * reverse


@kernel
def _affinities(slots: np.ndarray, tables: np.ndarray, count: int) -> np.ndarray:
    out = np.empty((slots.shape[0], count, 2))
    for row in range(slots.shape[0]):
        for start in range(count):
            out[row, start, 0], out[row, start, 1] = _affinity(slots, tables, len(tables), row, start)
    return out


@kernel
def _signal(slots: np.ndarray, tables: np.ndarray, response: int, weights: np.ndarray) -> np.ndarray:
    signal = np.empty(slots.shape[0])
    for row in range(slots.shape[0]):
        total = 0.0
        for start in range(weights.shape[0]):
            forward, reverse = _affinity(slots, tables, len(tables), row, start)
            forward, reverse, _, _ = _respond(forward, reverse, response, 1.0, 1.0)
            forward, reverse = forward * weights[start, 0], reverse * weights[start, 1]
            total = max(total, forward, reverse) if response == _BEST else total + (forward + reverse)
        signal[row] = total
    return signal


@kernel
def _gradient(
    slots: np.ndarray, tables: np.ndarray, response: int, weights: np.ndarray, upstream: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    by_table, by_weight = np.zeros(tables.shape), np.zeros(weights.shape)
    for row in range(slots.shape[0]):
        pull = upstream[row]
        for start in range(weights.shape[0]):
            forward, reverse = _affinity(slots, tables, len(tables), row, start)
            forward, reverse, forward_slope, reverse_slope = _respond(
                forward, reverse, response, pull * weights[start, 0], pull * weights[start, 1]
            )
            by_weight[start, 0] += pull * forward
            by_weight[start, 1] += pull * reverse
            for chunk in range(tables.shape[0]):
                slot = slots[row, np.uint64(start + _CHUNK * chunk)]
                by_table[chunk, slot, 0] += forward_slope
                by_table[chunk, slot, 1] += reverse_slope
    return by_table, by_weight


@kernel
def _by_letter(
    slots: np.ndarray,
    tables: np.ndarray,
    chunks: tuple[int, ...],
    weights: np.ndarray,
    position: int,
    mirror: int,
    letters: np.ndarray,
    columns: int,
) -> np.ndarray:
    sums = np.zeros((slots.shape[0], columns))
    for row in range(slots.shape[0]):
        for start in range(weights.shape[0]):
            forward, reverse = _affinity(slots, tables, len(chunks), row, start)
            sums[row, letters[slots[row, np.uint64(start + position)], 0]] += weights[start, 0] * forward
            sums[row, letters[slots[row, np.uint64(start + mirror)], 1]] += weights[start, 1] * reverse
    return sums


@kernel
def _jacobian(
    slots: np.ndarray,
    tables: np.ndarray,
    response: int,
    weights: np.ndarray,
    codes: np.ndarray,
    width: int,
    pairs: bool,
) -> np.ndarray:
    jacobian = np.zeros((slots.shape[0], 4 * width + (16 * (width - 1) if pairs else 0)))
    # Slopes by position, strand and the letters there as listed; the strands are joined once per sequence.
    slopes = np.empty((width, _LETTERS * _LETTERS if pairs else _LETTERS, 2))
    letters = np.empty(codes.shape[1] - 1, np.uint8)
    for row in range(slots.shape[0]):
        slopes.fill(0.0)
        for place in range(len(letters)):
            letters[place] = codes[row, place] + (_LETTERS * codes[row, place + 1] if pairs else 0)
        for start in range(weights.shape[0]):
            forward, reverse = _affinity(slots, tables, len(tables), row, start)
            _, _, forward, reverse = _respond(
                forward, reverse, response, weights[start, 0], weights[start, 1]
            )
            for position in range(width):
                letter = letters[np.uint64(start + position)]
                slopes[position, letter, 0] -= forward
                slopes[position, letter, 1] -= reverse
        for position in range(width):
            mirror = width - 1 - position
            for following in range(_LETTERS if pairs else 1):
                for base in range(OTHER):
                    forward = slopes[position, base + _LETTERS * following, 0]
                    reverse = slopes[position, base + _LETTERS * following, 1]
                    jacobian[row, 4 * position + base] += forward
                    jacobian[row, 4 * mirror + 3 - base] += reverse
                    if pairs and mirror and following != OTHER:
                        jacobian[row, 4 * width + 16 * position + 4 * base + following] += forward
                        jacobian[row, 4 * width + 16 * mirror - 1 - 4 * following - base] += reverse
    return jacobian
