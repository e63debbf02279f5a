"""The probes of an array, with nothing that was measured on them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from explorer.core.sequences import OTHER, as_bytes, encode, pad

DREAM5_LINKER = "CCTGTGTGAAATTGTTATCCGCTCT"


class Design:
    """Probe sequences, free end first. This is all that a model is shown of a test array.

    Parameters
    ----------
    sequences : the probes as the file gives them, in upper case.
    name : such as "HK" or "v1"; empty if unknown.
    linker : the constant bases between a probe and the glass, where `sequences` lack them.
    """

    def __init__(self, sequences: Iterable[str] | np.ndarray, name: str = "", linker: str = "") -> None:
        self.letters = as_bytes(sequences)
        self.name = name
        self.linker = linker

    def __len__(self) -> int:
        return len(self.letters)

    def __repr__(self) -> str:
        return f"<Design {self.name or 'unnamed'}: {len(self):,} probes>"

    @cached_property
    def sequences(self) -> list[str]:
        return self.letters.astype(str).tolist()

    @cached_property
    def codes(self) -> np.ndarray:
        """(probes, bases), linker included."""
        return encode(np.strings.add(self.letters, self.linker.encode()))

    @cached_property
    def variable_length(self) -> int:
        """How many bases come before the linker, which is the end that all probes share."""
        varies = ((self.codes != self.codes[:1]) & (self.codes != OTHER)).any(axis=0)
        return int(np.flatnonzero(varies).max(initial=-1)) + 1

    @cached_property
    def keys(self) -> np.ndarray:
        """The probes without their linker, by which they are matched between arrays."""
        return self.letters.astype(f"S{max(self.variable_length, 1)}")

    def reach(self, bases: int) -> int:
        """How far a method that was made to read `bases` bases reads here: never less than all that vary."""
        return min(max(bases, self.variable_length), self.codes.shape[1])

    def first(self, bases: int) -> np.ndarray:
        """(probes, bases) codes from the free end, with `OTHER` past the last known base."""
        return pad(self.codes[:, :bases], 0, max(bases - self.codes.shape[1], 0))

    def take(self, rows: np.ndarray) -> Design:
        return Design(self.letters[rows], self.name, self.linker)
