"""Words as numbers.

A pattern such as "11.1111.11" has `1` for a fixed base and `.` for any base. A word of k fixed bases is
numbered 0 to 4**k - 1 in alphabetical order; -1 stands for a window with a letter other than A, C, G, T.
"""

import re
from functools import cache

import numpy as np

from explorer.core.compiled import kernel
from explorer.core.errors import InputError
from explorer.core.sequences import OTHER

MAX_FIXED_BASES = 12
MAX_SPAN = 30


def word_count(pattern: str) -> int:
    """How many words the pattern has."""
    fixed = pattern.count("1") if isinstance(pattern, str) else 0
    if (
        not fixed
        or not re.fullmatch(r"1([1.]*1)?", pattern)
        or fixed > MAX_FIXED_BASES
        or len(pattern) > MAX_SPAN
    ):
        raise InputError(
            f"{pattern!r} is not a pattern. Write 1 for a fixed base and . for a gap, as in '1111..1111', "
            f"with at most {MAX_FIXED_BASES} fixed bases in a span of {MAX_SPAN}."
        )
    return 4**fixed


def word_numbers(codes: np.ndarray, pattern: str) -> np.ndarray:
    """(sequences, windows) `int32`: the word at each start, on the listed strand."""
    word_count(pattern)
    runs = [(2 * len(run[0]), 2 * (len(pattern) - run.end())) for run in re.finditer("1+", pattern)]
    fixed_bits = int(pattern.replace(".", "0"), 2)
    numbers = np.empty((len(codes), max(codes.shape[1] - len(pattern) + 1, 0)), np.int32)
    _number_windows(np.ascontiguousarray(codes), np.array(runs), fixed_bits, len(pattern), numbers)
    return numbers


@kernel
def _number_windows(codes: np.ndarray, runs: np.ndarray, fixed_bits: int, span: int, out: np.ndarray) -> None:
    for row in range(codes.shape[0]):
        window = unknown = np.int64(0)
        for end in range(codes.shape[1]):
            code = np.int64(codes[row, end])
            window = (window << 2) | (code & 3)
            unknown = (unknown << 1) | (code // OTHER)
            if end >= span - 1:
                word = np.int64(0)
                for run in range(runs.shape[0]):
                    bits = runs[run, 0]
                    word = (word << bits) | ((window >> runs[run, 1]) & ((1 << bits) - 1))
                out[row, end - span + 1] = -1 if unknown & fixed_bits else word


def word_bases(numbers: np.ndarray, k: int) -> np.ndarray:
    """(words, k) codes of the fixed bases."""
    return ((np.asarray(numbers)[..., None] >> (2 * np.arange(k - 1, -1, -1))) & 3).astype(np.uint8)


@cache
def reverse_words(k: int) -> np.ndarray:
    """(4**k,) the number of each word's reverse complement, which belongs to the mirrored pattern."""
    return np.arange(4**k, dtype=np.int32)[::-1].reshape((4,) * k).transpose().ravel()


def spell(numbers: np.ndarray, pattern: str) -> np.ndarray:
    """Words as text, with `.` in the gaps."""
    letters = np.full((len(numbers), len(pattern)), ord("."), np.uint8)
    fixed = [position for position, mark in enumerate(pattern) if mark == "1"]
    letters[:, fixed] = np.frombuffer(b"ACGT", np.uint8)[word_bases(numbers, len(fixed))]
    return letters.view(f"S{len(pattern)}")[:, 0].astype(str)


def distinct_words(pattern: str) -> np.ndarray:
    """The pattern's word numbers, with each reverse-complement pair once."""
    numbers = np.arange(word_count(pattern))
    return numbers[numbers <= reverse_words(pattern.count("1"))] if pattern == pattern[::-1] else numbers


@kernel
def drop_repeats(words: np.ndarray, count: int) -> None:
    """Replace with -1, in place, each word that occurred earlier in its row."""
    last_row = np.full(count, -1, np.int32)
    for row in range(words.shape[0]):
        for window in range(words.shape[1]):
            word = words[row, window]
            if word >= 0:
                if last_row[word] == row:
                    words[row, window] = -1
                last_row[word] = row
