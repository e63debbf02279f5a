"""Stretches of DNA in which a site is sought, and the kernel that finds the best one in each."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.compiled import kernel
from explorer.core.motif import MAX_MOTIF_WIDTH
from explorer.core.sequences import OTHER, decode, first_sorting_strand, reverse_complement_codes

#: The most bases that a model may read on each side of a site.
MAX_FLANK = 20
#: A position with nothing but `OTHER` around it, which stands for the site of a region that has none.
NOWHERE = MAX_FLANK
_LETTERS = OTHER + 1


@dataclass(frozen=True, eq=False)
class Sites:
    """The best site of each region: its score (-inf if none is readable), first base and strand."""

    scores: np.ndarray
    positions: np.ndarray
    reverse: np.ndarray

    @property
    def found(self) -> np.ndarray:
        return self.positions != NOWHERE

    def take(self, rows: np.ndarray) -> Sites:
        return Sites(self.scores[rows], self.positions[rows], self.reverse[rows])


@dataclass(frozen=True, eq=False)
class Regions:
    """A site must lie within its region, but its flanks are read from the sequence beyond.

    A whole sequence is a region, and so is one fixed site, where only the strand is left to choose.

    Attributes
    ----------
    codes : all sequences in a row, with `MAX_FLANK` or more of `OTHER` between them.
    starts, stops : (regions,) positions in `codes`.
    """

    codes: np.ndarray
    starts: np.ndarray
    stops: np.ndarray

    @classmethod
    def of(cls, batches: Iterable[tuple[np.ndarray, np.ndarray]]) -> Regions:
        """From `equal_length_batches`. Each is kept on one agreed strand, so ties fall alike on either."""
        pieces = [np.full(MAX_MOTIF_WIDTH + 2 * MAX_FLANK, OTHER, np.uint8)]
        spans, end = [np.empty((0, 3), np.int64)], len(pieces[0])
        for rows, codes in batches:
            count, length = codes.shape
            spaced = np.full((count, length + MAX_FLANK), OTHER, np.uint8)
            spaced[:, :length] = first_sorting_strand(codes)
            starts = end + spaced.shape[1] * np.arange(count)
            spans.append(np.column_stack([rows, starts, starts + length]))
            pieces.append(spaced.ravel())
            end += spaced.size
        rows, starts, stops = np.concatenate(spans).T
        order = np.argsort(rows)
        return cls(np.concatenate(pieces), starts[order], stops[order])

    @classmethod
    def of_codes(cls, codes: np.ndarray) -> Regions:
        return cls.of([(np.arange(len(codes)), codes)])

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def lengths(self) -> np.ndarray:
        return self.stops - self.starts

    def take(self, rows: np.ndarray) -> Regions:
        return replace(self, starts=self.starts[rows], stops=self.stops[rows])

    def narrowed(self, trim: np.ndarray) -> Regions:
        """Without that many bases at each end."""
        return replace(self, starts=self.starts + trim, stops=self.stops - trim)

    def at(self, sites: Sites, width: int) -> Regions:
        """The regions that are those sites and no more."""
        return replace(self, starts=sites.positions, stops=sites.positions + width)

    def to_codes(self) -> np.ndarray:
        """(regions, longest length). Shorter ones end in `OTHER`."""
        offsets = np.arange(self.lengths.max(initial=0))
        return self.codes[np.where(offsets < self.lengths[:, None], self.starts[:, None] + offsets, 0)]

    def to_sequences(self) -> list[str]:
        return [decode(self.codes[None, a:b])[0] for a, b in zip(self.starts, self.stops, strict=True)]

    def read(self, sites: Sites, width: int, flank: int = 0) -> np.ndarray:
        """(sites, flank + width + flank) codes, each on its site's strand."""
        windows = np.lib.stride_tricks.sliding_window_view(self.codes, width + 2 * flank)
        codes = windows[sites.positions - flank]
        codes[sites.reverse] = reverse_complement_codes(codes[sites.reverse])
        return codes

    def best_sites(
        self, weights: np.ndarray, pair_weights: np.ndarray | None = None, flank: int = 0
    ) -> Sites:
        """The window with the highest sum of weights on either strand; the first of those that tie.

        Parameters
        ----------
        weights : (positions, ACGT).
        pair_weights : (positions - 1, 16) in the order AA, AC, ... TT.
        flank : this many positions at each end are no part of the site. There an unknown base adds 0.
        """
        width = len(weights)
        table = np.zeros((width, _LETTERS, _LETTERS))
        table[:, :OTHER] = weights[:, :, None]
        table[flank : width - flank, OTHER] = -np.inf
        if pair_weights is not None:
            table[:-1, :OTHER, :OTHER] += pair_weights.reshape(-1, 4, 4)
        other = [3, 2, 1, 0, OTHER]
        # Both are looked up by a base and the next as listed, which the other strand reads backward.
        forward, reverse = table.reshape(width, -1), table[:, other][:, :, other].transpose(0, 2, 1)
        reverse = np.ascontiguousarray(reverse).reshape(width, -1)
        return Sites(*_best_sites(self.codes, self.starts, self.stops, forward, reverse, flank))


@kernel
def _best_sites(
    codes: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    forward_table: np.ndarray,
    reverse_table: np.ndarray,
    flank: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Both strands are summed in the motif's order, so that equal sites have exactly equal scores."""
    count, width = len(starts), len(forward_table)
    scores, positions, strands = np.full(count, -np.inf), np.full(count, NOWHERE), np.zeros(count, np.bool_)
    pairs = np.empty((stops - starts).max() + 2 * flank + 1 if count else 0, np.uint8)
    for row in range(count):
        before, span = starts[row] - flank - 1, stops[row] - starts[row] + 2 * flank
        for place in range(span + 1):
            following = codes[min(before + place + 1, len(codes) - 1)]
            pairs[place] = _LETTERS * codes[before + place] + following
        best = -np.inf
        for offset in range(span - width + 1):
            forward = reverse = 0.0
            for position in range(width):  # Unsigned, to skip the check for wraparound.
                forward += forward_table[position, pairs[np.uint64(offset + 1 + position)]]
                reverse += reverse_table[position, pairs[np.uint64(offset + width - 1 - position)]]
            if max(forward, reverse) > best:
                best = max(forward, reverse)
                positions[row], strands[row] = starts[row] + offset, reverse > forward
        scores[row] = best
    return scores, positions, strands
