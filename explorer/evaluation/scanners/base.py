"""What every finder of sites is given, and what it returns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.core import site_search

#: A site's strand, as an index into this. A model of words reads both at once.
STRANDS = ("+", "-", ".")


class Sites(NamedTuple):
    """(sites,) arrays, by rising start."""

    starts: np.ndarray
    strands: np.ndarray
    scores: np.ndarray


@dataclass(frozen=True, eq=False)
class Stretch:
    """DNA as (bases,) codes, with what several scanners need of it."""

    codes: np.ndarray

    @cached_property
    def pairs(self) -> np.ndarray:
        return site_search.adjacent_pairs(self.codes)


class Scanner(ABC):
    """Finds the windows of `width` bases that score at least `threshold`, which a p-value sets.

    Attributes
    ----------
    least_p_value : that of the best possible site, or the least that can be told.
    exact : whether p-values are calculated, not estimated from random windows.
    """

    width: int
    threshold: float
    least_p_value: float
    exact = True

    @abstractmethod
    def find(self, stretch: Stretch) -> Sites: ...

    @abstractmethod
    def p_values(self, scores: np.ndarray) -> np.ndarray:
        """The chance that a window of random DNA scores at least as high."""


def tail_chances(chances: np.ndarray) -> np.ndarray:
    return np.minimum(np.cumsum(chances[::-1])[::-1], 1.0)


def first_passing(tail: np.ndarray, p_value: float) -> int:
    return int(np.count_nonzero(tail > p_value))
