"""Sequences that a TF binds in the cell, beside sequences that it does not."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
lazy from scipy.sparse.csgraph import connected_components

from explorer.core.archive import digest
from explorer.core.errors import InputError
from explorer.core.memo import Memo
from explorer.core.sequences import encode, reverse_complement

MAX_PEAK_LENGTH = 100_000
#: Peaks and negatives together.
MAX_SEQUENCES = 4_000_000
#: Sequences times the longest one's length, which is the size of `PeakSet.codes`.
MAX_BASES = 2_000_000_000


def check_size(sequences: int, longest: int) -> None:
    """Refuse a peak set that is past the limits, before it is built."""
    if longest > MAX_PEAK_LENGTH:
        raise InputError(
            f"A sequence of {longest:,} bases is past the limit of {MAX_PEAK_LENGTH:,} for a peak. "
            "Cut the peaks to a width. If this is a genome, give it as the genome."
        )
    if sequences > MAX_SEQUENCES or sequences * longest > MAX_BASES:
        raise InputError(
            f"{sequences:,} sequences of up to {longest:,} bases are past the limit of {MAX_SEQUENCES:,} "
            f"sequences and {MAX_BASES:,} bases. Take the top peaks, or a smaller width."
        )


def joined_groups(*groupings: np.ndarray) -> np.ndarray:
    """Group numbers in which rows are together if any chain of the given (rows,) groupings links them."""
    rows = np.arange(len(groupings[0]))
    leaders = []
    for grouping in groupings:
        numbers = pd.factorize(grouping)[0]
        leaders.append(np.unique(numbers, return_index=True)[1][numbers])
    links = np.tile(rows, len(leaders)), np.concatenate(leaders)
    graph = sparse.csr_array((np.ones(len(links[0]), bool), links), (len(rows), len(rows)))
    return connected_components(graph, directed=False)[1].astype(np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class PeakSet:
    """Labelled sequences, in file order and in upper case. Their lengths may differ.

    Attributes
    ----------
    labels : (sequences,) true for a peak, false for a negative.
    groups : (sequences,) numbers, shared by a peak and its own flank or shuffle. By default each sequence
        stands alone. To make folds, use `fold_groups`.
    negatives : the kind of negatives, such as "flanks" or "shuffled".
    notices : what was left out or assumed on reading, a sentence each.
    """

    sequences: list[str]
    labels: np.ndarray
    groups: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    name: str = "peaks"
    tf: str = ""
    negatives: str = "own"
    simulated: bool = False
    notices: tuple[str, ...] = ()
    memo: Memo = field(default_factory=Memo, init=False)

    def __post_init__(self) -> None:
        count = len(self.sequences)
        check_size(count, max(map(len, self.sequences), default=0))
        labels = np.asarray(self.labels)
        groups = np.asarray(self.groups if len(self.groups) else np.arange(count), np.int64)
        for name, values in {"labels": labels, "groups": groups}.items():
            if values.shape != (count,):
                raise InputError(f"{count} sequences need one value each in {name}: {values.shape}.")
        if not np.isin(labels, (0, 1)).all():
            raise InputError("Labels must be 1 or true for a peak, and 0 or false for a negative.")
        object.__setattr__(self, "sequences", [sequence.upper() for sequence in self.sequences])
        object.__setattr__(self, "labels", labels.astype(bool))
        object.__setattr__(self, "groups", groups)

    @classmethod
    def of(cls, bound: Iterable[str], unbound: Iterable[str], name: str = "peaks") -> PeakSet:
        """Peaks, then negatives. Where they are equally many, each peak is grouped with its negative."""
        bound, unbound = list(bound), list(unbound)
        rows = np.arange(len(bound) + len(unbound))
        groups = rows % max(len(bound), 1) if len(bound) == len(unbound) else rows
        return cls(bound + unbound, rows < len(bound), groups, name)

    def __len__(self) -> int:
        return len(self.sequences)

    def __repr__(self) -> str:
        bound = int(self.labels.sum())
        counts = f"{bound:,} peaks, {len(self) - bound:,} negatives ({self.negatives})"
        return f"<PeakSet {self.name}: {counts}{', simulated' * self.simulated}>"

    @cached_property
    def codes(self) -> np.ndarray:
        """(sequences, longest length). Shorter sequences end in `OTHER`."""
        return encode(self.sequences)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.fromiter(map(len, self.sequences), np.int64, len(self))

    @cached_property
    def digest(self) -> str:
        """Identifies the content, whatever the set and the TF are called."""
        return digest((self.codes, self.lengths, self.labels, self.groups))

    @cached_property
    def fold_groups(self) -> np.ndarray:
        """(sequences,) `groups`, joined where sequences are identical on either strand. For folds."""
        either_strand = (min(sequence, reverse_complement(sequence)) for sequence in self.sequences)
        return joined_groups(self.groups, np.fromiter(either_strand, object, len(self)))

    def take(self, rows: np.ndarray) -> PeakSet:
        """The set of those rows, given as numbers or as a mask."""
        rows = np.arange(len(self))[rows]
        sequences = [self.sequences[row] for row in rows.tolist()]
        return replace(self, sequences=sequences, labels=self.labels[rows], groups=self.groups[rows])

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"sequence": self.sequences, "label": self.labels * 1, "group": self.groups})
