"""Stretches of a genome's places."""

from dataclasses import dataclass

import numpy as np


def overlap_groups(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """A number for each stretch, shared by those that a chain of overlaps links, and rising with place."""
    order = np.argsort(starts, kind="stable")
    groups = np.zeros(len(starts), np.int64)
    groups[order[1:]] = np.cumsum(starts[order[1:]] >= np.maximum.accumulate(ends[order[:-1]]))
    return groups


@dataclass(frozen=True, eq=False)
class Intervals:
    """Sorted stretches that do not overlap. Each holds its start and not its end."""

    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def union(cls, starts: np.ndarray, ends: np.ndarray) -> Intervals:
        groups = overlap_groups(starts, ends)
        count = groups.max(initial=-1) + 1
        first, last = np.full(count, np.iinfo(np.int64).max), np.zeros(count, np.int64)
        np.minimum.at(first, groups, starts)
        np.maximum.at(last, groups, ends)
        return cls(first, last)

    def overlap(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """True for each stretch that shares a place with these."""
        return np.searchsorted(self.ends, starts, side="right") < np.searchsorted(self.starts, ends)

    def sample(self, lengths: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A random start for each length, and whether its stretch fits inside one interval."""
        covered = np.cumsum(self.ends - self.starts)
        drawn = random.integers(max(covered[-1], 1), size=len(lengths))
        interval = np.searchsorted(covered, drawn, side="right").clip(max=len(covered) - 1)
        room = covered[interval] - drawn
        return self.ends[interval] - room, lengths <= room
