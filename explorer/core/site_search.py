"""The kernels that find a matrix's sites in long DNA, and give the chance of each score.

A matrix is a list of tables of whole numbers, each indexed by the pair of bases at one offset of the window.
A table of 16 bytes fits a vector register, so one instruction looks up 16 windows. That coarse pass, which
never loses a site, leaves few windows to be scored exactly.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from explorer.core.compiled import kernel
from explorer.core.sequences import OTHER

_LANES = 16
_VECTORS = 4
_BLOCK = _LANES * _VECTORS
#: What a window may lose against the best one in the coarse pass. A byte saturates just above it.
_COARSE_BUDGET = 254


@kernel
def codes_of_letters(letters: np.ndarray) -> np.ndarray:
    """Codes from ASCII, by arithmetic: it is vectorised, where a look-up is not."""
    codes = np.empty(len(letters), np.uint8)
    for place in range(len(letters)):
        letter = letters[place] & 0xDF
        is_base = (letter == 65) | (letter == 67) | (letter == 71) | (letter == 84)
        codes[place] = ((letter >> 1) ^ (letter >> 2)) & 3 if is_base else OTHER
    return codes


@kernel
def adjacent_pairs(codes: np.ndarray) -> np.ndarray:
    """0 to 15 for each base and the next, with spare places at the end for the last block to read."""
    pairs = np.zeros(len(codes) + _BLOCK, np.uint8)
    for place in range(len(codes) - 1):
        pairs[place] = 4 * (codes[place] & 3) + (codes[place + 1] & 3)
    if len(codes):
        pairs[len(codes) - 1] = 4 * (codes[-1] & 3)
    return pairs


@intrinsic
def _within_budget(_: Any, pairs: Any, start: Any, offsets: Any, losses: Any) -> Any:
    """For each strand, a bit for each of the 64 windows from `start` whose summed losses do not saturate.

    Numba has no vector types, so this is written in LLVM's portable language. On x86 and ARM the
    lane-by-lane look-up becomes one shuffle.
    """
    byte, word = ir.IntType(8), ir.IntType(64)
    vector = ir.VectorType(byte, _LANES)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def array(number: int) -> Any:
            return context.make_array(signature.args[number])(context, builder, arguments[number])

        def load(data: Any, place: Any) -> Any:
            return builder.load(builder.bitcast(builder.gep(data, [place]), vector.as_pointer()), align=1)

        def look_up(table: Any, indexes: Any) -> Any:
            found = ir.Constant(vector, ir.Undefined)
            for lane in map(word, range(_LANES)):
                value = builder.extract_element(table, builder.extract_element(indexes, lane))
                found = builder.insert_element(found, value, lane)
            return found

        pairs, offsets, losses = array(0), array(2), array(3)
        add_type = ir.FunctionType(vector, [vector, vector])
        add = cgutils.get_or_insert_function(builder.module, add_type, "llvm.uadd.sat.v16i8")
        zeros, saturated, low_bits = (ir.Constant(vector, [value] * _LANES) for value in (0, 255, 15))
        totals = [[cgutils.alloca_once_value(builder, zeros) for _ in range(_VECTORS)] for _ in range(2)]
        with cgutils.for_range(builder, offsets.nitems) as loop:
            first = builder.add(arguments[1], builder.load(builder.gep(offsets.data, [loop.index])))
            row = builder.mul(loop.index, word(2 * _LANES))
            tables = [load(losses.data, builder.add(row, word(strand * _LANES))) for strand in range(2)]
            for part in range(_VECTORS):
                indexes = builder.and_(load(pairs.data, builder.add(first, word(part * _LANES))), low_bits)
                for table, strand_totals in zip(tables, totals, strict=True):
                    total = strand_totals[part]
                    builder.store(builder.call(add, [builder.load(total), look_up(table, indexes)]), total)
        masks = [word(0), word(0)]
        for strand in range(2):
            for part, total in enumerate(totals[strand]):
                passing = builder.icmp_unsigned("!=", builder.load(total), saturated)
                bits = builder.zext(builder.bitcast(passing, ir.IntType(_LANES)), word)
                masks[strand] = builder.or_(masks[strand], builder.shl(bits, word(part * _LANES)))
        return context.make_tuple(builder, signature.return_type, masks)

    return types.UniTuple(types.uint64, 2)(pairs, types.int64, offsets, losses), generate


def coarse_losses(tables: np.ndarray, threshold: int) -> np.ndarray:
    """Each entry's loss against its table's best, rounded down to the scale of the coarse budget."""
    best = tables.max(axis=2, keepdims=True)
    budgets = np.maximum(best.sum(axis=0) - threshold, 1)
    return np.minimum((best - tables) * _COARSE_BUDGET // budgets, 255).astype(np.uint8)


@kernel
def matrix_sites(
    codes: np.ndarray,
    pairs: np.ndarray,
    width: int,
    offsets: np.ndarray,
    tables: np.ndarray,
    losses: np.ndarray,
    threshold: int,
) -> tuple[np.ndarray, np.ndarray]:
    """(2 x start + strand, total) of each window that reaches the threshold, in order.

    `tables` and their coarse `losses` are (offsets, strands, 16).
    """
    windows = max(len(codes) - width + 1, 0)
    places, totals = np.empty(2 * windows, np.int32), np.empty(2 * windows, np.int32)
    count = 0
    for block in range(0, windows, _BLOCK):
        masks = _within_budget(pairs, block, offsets, losses)
        left = masks[0] | masks[1]
        while left:
            lane = trailing_zeros(left)
            left &= left - np.uint64(1)
            start = block + np.int64(lane)
            if start >= windows or codes[start] == OTHER:
                continue
            for strand in range(2):
                if (masks[strand] >> lane) & np.uint64(1):
                    total = 0
                    for table in range(len(offsets)):
                        total += tables[table, strand, pairs[np.uint64(start + offsets[table])]]
                    if total >= threshold and codes[start : start + width].max() < OTHER:
                        places[count], totals[count] = 2 * start + strand, total
                        count += 1
    return places[:count].copy(), totals[:count].copy()


@kernel
def total_chances(steps: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The chance of each total, from 0 up, in random DNA.

    `steps` is (positions, previous bases, ACGT), none below 0. Without pair terms it has one previous base.
    """
    states, size = steps.shape[1], 1
    for position in range(len(steps)):
        size += steps[position].max()
    chances, following = np.zeros((states, size)), np.zeros((states, size))
    chances[0, 0], reached = 1.0, 1
    for position in range(len(steps)):
        following[:, : reached + steps[position].max()] = 0.0
        for previous in range(states):
            for base in range(4):
                source, target = (
                    chances[previous],
                    following[base % states, steps[position, previous, base] :],
                )
                chance = background[base]
                for total in range(reached):
                    target[total] += chance * source[total]
        reached += steps[position].max()
        chances, following = following, chances
    return chances.sum(axis=0)


@kernel
def word_sites(codes: np.ndarray, width: int, passing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(start, word number) of each window whose word is marked in `passing`."""
    starts, words = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    word, count, mask = np.uint64(0), 0, np.uint64(4**width - 1)
    for end in range(len(codes)):
        word = (word << np.uint64(2)) | np.uint64(codes[end] & 3)
        start = end - width + 1
        if passing[word & mask] and start >= 0 and codes[start : end + 1].max() < OTHER:
            starts[count], words[count] = start, word & mask
            count += 1
    return starts[:count].copy(), words[:count].copy()
