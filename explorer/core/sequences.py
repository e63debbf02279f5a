"""DNA as text and as codes.

Codes are `uint8` arrays of shape (sequences, bases): A, C, G, T are 0 to 3, and anything else is `OTHER`.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from explorer.core.errors import InputError

BASES = "ACGT"
OTHER = 4
DNA_LETTERS = "ACGTNRYKMSWBDHV"

_LETTERS = np.frombuffer(b"ACGTN", np.uint8)
_CODE_OF_BYTE = np.full(256, OTHER, np.uint8)
_CODE_OF_BYTE[list(b"ACGTacgt")] = [0, 1, 2, 3] * 2
_SEQUENCE_BYTES = f"{DNA_LETTERS}UX{DNA_LETTERS.lower()}ux-.*".encode()
_COMPLEMENT_CODE = np.array([3, 2, 1, 0, OTHER], np.uint8)
_COMPLEMENT_LETTER = str.maketrans("ACGTRYKMBDHVacgtrykmbdhv", "TGCAYRMKVHDBtgcayrmkvhdb")


def reverse_complement(sequence: str) -> str:
    return sequence.translate(_COMPLEMENT_LETTER)[::-1]


def reverse_complement_codes(codes: np.ndarray) -> np.ndarray:
    """The other strand of each row."""
    return _COMPLEMENT_CODE[codes[..., ::-1]]


def as_dna(given: Any) -> list[str]:
    """Text without white space, from one sequence or many, Biopython's too, or from an array or peak set."""
    given = getattr(given, "sequences", given)
    if hasattr(given, "columns"):
        raise InputError("A whole table is not DNA. Give its column of sequences.")
    if hasattr(given, "upper") or not isinstance(given, Iterable):  # One sequence, and not its letters.
        given = [given]
    items = list(given.values() if isinstance(given, Mapping) else given)
    if all(isinstance(item, str) for item in items) and _is_dna("".join(items)):
        return items
    return list(map(_checked_dna, items))


def _is_dna(text: str) -> bool:
    return not text.encode("ascii", "replace").translate(None, _SEQUENCE_BYTES)


def _checked_dna(item: Any) -> str:
    item = getattr(item, "seq", item)
    text = "".join((item.decode(errors="replace") if isinstance(item, bytes) else str(item)).split())
    if isinstance(item, float) or not _is_dna(text):  # A missing cell spells "nan".
        raise InputError(f"{item!r:.70} is not DNA. Give the sequences themselves, in A, C, G, T and N.")
    return text


def as_bytes(sequences: Iterable[str] | np.ndarray) -> np.ndarray:
    """Sequences as one fixed-width byte string array, which takes a byte per base."""
    try:
        return np.ascontiguousarray(sequences if isinstance(sequences, np.ndarray) else [*sequences], "S")
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object[:70]!r} is not DNA. Use the letters A, C, G and T.") from None


def encode(sequences: Iterable[str] | np.ndarray) -> np.ndarray:
    """Codes of shape (sequences, longest length). Shorter sequences end in `OTHER`."""
    text = as_bytes(sequences)
    return _CODE_OF_BYTE[text.view(np.uint8).reshape(len(text), text.itemsize)]


def decode(codes: np.ndarray) -> list[str]:
    """The rows of `codes` as text, with N for `OTHER`."""
    return [row.tobytes().decode() for row in _LETTERS[codes]]


def pad(codes: np.ndarray, before: int, after: int) -> np.ndarray:
    """`codes` with columns of `OTHER` on each side."""
    return np.pad(codes, ((0, 0), (before, after)), constant_values=OTHER)


def equal_length_batches(sequences: Iterable[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """(rows, codes) for each length that occurs, so that one long sequence does not pad all others."""
    texts = np.fromiter(sequences, object)
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    order = np.argsort(lengths, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        if len(rows):
            yield rows, encode(texts[rows])


def first_sorting_strand(codes: np.ndarray) -> np.ndarray:
    """Each row or its reverse complement, whichever sorts first."""
    other = reverse_complement_codes(codes)
    difference = (codes != other).argmax(axis=1)[:, None]
    flip = np.take_along_axis(other, difference, 1) < np.take_along_axis(codes, difference, 1)
    return np.where(flip, other, codes)
