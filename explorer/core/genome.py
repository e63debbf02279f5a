"""Named sequences of any size, read a stretch at a time."""

import weakref
from collections.abc import Iterable
from functools import cached_property
from tempfile import SpooledTemporaryFile, gettempdir
from threading import Lock

import numpy as np

from explorer.core.errors import InputError, StorageError
from explorer.core.monitor import checkpoint

#: A name and ASCII letters. A piece named None carries on the sequence before it.
Piece = tuple[str | None, bytes]

MAX_GENOME_BASES = 40_000_000_000
MAX_GENOME_SEQUENCES = 5_000_000
_BASES_IN_MEMORY = 2**24


def distinct_names(names: Iterable[str], numbered: str) -> list[str]:
    """Each name, or on its later uses `numbered.format(name, number)`."""
    uses: dict[str, int] = {}
    for name in names:
        distinct = name
        while distinct in uses:
            uses[name] += 1
            distinct = numbered.format(name, uses[name])
        uses[distinct] = 1
    return list(uses)


class Genome:
    """A genome, or any other named sequences. A large one lies in a temporary file that goes with it.

    The sequences stand end to end with an N after each, so that no site spans two, and many short ones are
    read as quickly as one long one. A *place* counts from the start of them all.

    Attributes
    ----------
    starts, lengths : (sequences,) each one's first place, and its bases.
    """

    def __init__(
        self, pieces: Iterable[Piece], name: str = "sequences", max_bases: int = MAX_GENOME_BASES
    ) -> None:
        self.name, self._max_bases = name, max_bases
        self.names: list[str] = []
        self._lock = Lock()
        self._file = SpooledTemporaryFile(_BASES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.places = 0
        starts: list[int] = []
        for sequence, letters in pieces:
            checkpoint()
            if sequence is not None:
                self._append(b"N" if starts else b"")
                self.names.append(sequence)
                starts.append(self.places)
            self._append(letters)
        self._append(b"N")
        self.starts = np.array(starts, np.int64)
        self.lengths = np.diff(self.starts, append=self.places) - 1

    def _append(self, letters: bytes) -> None:
        if self.places > self._max_bases or len(self.names) > MAX_GENOME_SEQUENCES:
            raise InputError(
                f"{self.name} is past the limit of {self._max_bases:,} bases in {MAX_GENOME_SEQUENCES:,} "
                "sequences. Split it into parts."
            )
        try:
            self.places += self._file.write(letters)
        except OSError as error:
            raise StorageError(
                f"Cannot unpack {self.name} in {gettempdir()}: {error.strerror}. "
                "Free a byte for each base, or set TMPDIR to another folder."
            ) from error

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Genome {self.name}: {len(self):,} sequences, {self.lengths.sum():,} bases>"

    @cached_property
    def labels(self) -> np.ndarray:
        """(sequences,) the names, with a number after any that was used before."""
        return np.array(distinct_names(self.names, "{}_{}"), object)

    def read(self, place: int, count: int) -> bytes:
        """Letters from a place on, in the case that they were given in."""
        with self._lock:
            self._file.seek(place)
            return self._file.read(count)

    def windows(self, places: np.ndarray, lengths: np.ndarray) -> list[str]:
        """The letters of each stretch."""
        stretches = zip(places.tolist(), lengths.tolist(), strict=True)
        return [self.read(place, length).decode() for place, length in stretches]

    def fetch(self, sequence: int, start: int = 0, end: int | None = None) -> str:
        """A stretch of the sequence with that number, counted from 0 and cut off at the sequence's ends."""
        length = int(self.lengths[sequence])
        start, end = min(max(start, 0), length), length if end is None else min(end, length)
        return self.read(int(self.starts[sequence]) + start, max(end - start, 0)).decode()

    def sequence_at(self, places: np.ndarray) -> np.ndarray:
        """The number of the sequence that holds each place."""
        return np.searchsorted(self.starts, places, side="right") - 1
