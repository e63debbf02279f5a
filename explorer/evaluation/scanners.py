"""A model as a finder of sites: the score of a single window, and how often random DNA does as well."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from explorer.core import site_search
from explorer.core.errors import InputError
from explorer.core.monitor import checkpoint
from explorer.core.sequences import OTHER, reverse_complement_codes
from explorer.core.words import distinct_words, reverse_words, word_bases, word_numbers
from explorer.models.base import Model
from explorer.models.combined import CombinedModel
from explorer.models.kmer import KmerModel
from explorer.models.matrix import MatrixModel
from explorer.models.sites import SiteTrees

#: A site's strand, as an index into this. A model of words reads both at once.
STRANDS = ("+", "-", ".")
#: The window of a model that has neither a matrix nor words.
DEFAULT_WIDTH = 12
#: Up to this width every possible window is scored, which makes p-values exact.
MAX_TABULATED_WIDTH = 10
#: How many random windows estimate the p-values of wider models: the first that expects 20 to pass.
RANDOM_WINDOWS = (2**18, 2**21, 2**24 + 2**22)
#: A matrix is rounded so that an average position spans at most so many steps.
_STEPS_PER_POSITION = 4096
#: A base that costs this many kT is as good as forbidden.
_MAX_ENERGY = 100.0
_BATCH = 2**14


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


def _tail(chances: np.ndarray) -> np.ndarray:
    return np.minimum(np.cumsum(chances[::-1])[::-1], 1.0)


def _first_passing(tail: np.ndarray, p_value: float) -> int:
    return int(np.count_nonzero(tail > p_value))


class MatrixScanner(Scanner):
    """Scores are log-odds in bits against equal bases: `lowest + step * total`, for a whole-number total.

    Attributes
    ----------
    base_steps, pair_steps : (width, ACGT) and (width - 1, 16) or None; what each adds to a window's total.
    """

    def __init__(self, model: MatrixModel, p_value: float, background: np.ndarray) -> None:
        self.width = model.width
        bases = _bits(model.energies)
        pairs = np.zeros((0, 16)) if model.pair_energies is None else _bits(model.pair_energies)
        floors = [terms.min(axis=1, keepdims=True) for terms in (bases, pairs)]
        span = max(-sum(floor.sum() for floor in floors), 1e-6)
        self.step = 2.0 ** np.ceil(np.log2(span / (_STEPS_PER_POSITION * self.width)))
        # Rounding keeps each position's best base exact, and so the best sites closest to their true score.
        base_steps, pair_steps = (np.rint(terms / self.step).astype(np.int64) for terms in (bases, pairs))
        least = base_steps.min(axis=1).sum() + pair_steps.min(axis=1).sum()
        self.lowest = self.step * least - _log_mean_odds(bases, pairs)
        self.base_steps = base_steps - base_steps.min(axis=1, keepdims=True)
        self.pair_steps = pair_steps - pair_steps.min(axis=1, keepdims=True) if len(pairs) else None

        steps = np.repeat(self.base_steps[:, None], 4 if len(pairs) else 1, axis=1)
        if self.pair_steps is not None:
            steps[1:] += self.pair_steps.reshape(-1, 4, 4)
        self._tail = _tail(site_search.total_chances(steps, background))
        self.least_p_value = float(self._tail[np.count_nonzero(self._tail) - 1])
        self.least_total = _first_passing(self._tail, p_value)
        self.threshold = self.lowest + self.step * self.least_total
        self._offsets, self._tables = self._pair_tables()
        self._losses = site_search.coarse_losses(self._tables, self.least_total)
        terms = [model.energies] if model.pair_energies is None else [model.energies, model.pair_energies]
        #: The energy, in bits, of a total of 0, if each term's rounding is given the benefit of the doubt.
        self._zero_bits = sum(term.min(axis=1).sum() for term in terms) / np.log(2) - self.step * (
            least + self.width
        )

    def starts_below(self, stretch: Stretch, energy: float) -> np.ndarray:
        """Where every window starts that has at most that energy on either strand, and a few more."""
        total = max(int((self._zero_bits - energy / np.log(2)) / self.step), 0)
        tables = self._offsets, self._tables, site_search.coarse_losses(self._tables, total)
        return site_search.matrix_sites(stretch.codes, stretch.pairs, self.width, *tables, total)[0] >> 1

    def _pair_tables(self) -> tuple[np.ndarray, np.ndarray]:
        """Offsets, and (offsets, strands, 16) tables. Without pair terms, every second offset is enough."""
        bases = np.zeros((self.width + 1, 2, 4), np.int64)
        bases[:-1] = np.stack([self.base_steps, self.base_steps[::-1, ::-1]], axis=1)
        if self.pair_steps is None:
            offsets = np.arange(0, self.width, 2)
            tables = bases[offsets, :, :, None] + bases[offsets + 1, :, None, :]
        else:
            offsets, pairs = np.arange(self.width - 1), self.pair_steps.reshape(-1, 4, 4)
            tables = np.stack([pairs, pairs[::-1, ::-1, ::-1].swapaxes(1, 2)], axis=1)
            tables += bases[offsets, :, :, None]
            tables[-1] += bases[-2, :, None, :]
        return offsets, np.ascontiguousarray(tables.reshape(-1, 2, 16))

    def find(self, stretch: Stretch) -> Sites:
        tables = self._offsets, self._tables, self._losses
        places, totals = site_search.matrix_sites(
            stretch.codes, stretch.pairs, self.width, *tables, self.least_total
        )
        return Sites(places >> 1, places & 1, self.lowest + self.step * totals)

    def p_values(self, scores: np.ndarray) -> np.ndarray:
        return self._tail[np.rint((scores - self.lowest) / self.step).astype(np.int64)]


def _bits(energies: np.ndarray) -> np.ndarray:
    return -np.minimum(energies - energies.min(axis=1, keepdims=True), _MAX_ENERGY) / np.log(2)


def _log_mean_odds(bases: np.ndarray, pairs: np.ndarray) -> float:
    """log2 of the mean of 2**score over all windows."""
    if not len(pairs):
        return float(np.log2(np.exp2(bases).mean(axis=1)).sum())
    by_last_base = bases[0]
    for base, pair in zip(bases[1:], pairs.reshape(-1, 4, 4), strict=True):
        by_last_base = np.logaddexp2.reduce(by_last_base[:, None] + pair, axis=0) + base
    return float(np.logaddexp2.reduce(by_last_base)) - 2 * len(bases)


class WindowScanner(Scanner):
    """For any other model: a window's score is what `score` gives for the window alone."""

    def __init__(self, model: Model, p_value: float, background: np.ndarray) -> None:
        self.model, self.width = model, window_width(model)
        self.exact = self.width <= MAX_TABULATED_WIDTH
        if self.exact:
            self._word_scores = scores = _score_all_words(model, self.width)
            chances = np.ones(1)
            for _ in range(self.width):
                chances = np.outer(chances, background).ravel()
            unseen = 0.0
        else:
            scores = _score_random_windows(model, self.width, p_value, background)
            unseen = 1 / (len(scores) + 1)
            chances = np.full(len(scores), unseen)
        self._levels, level = np.unique(scores, return_inverse=True)
        self._tail = _tail(np.append(np.bincount(level, chances), unseen))
        self.least_p_value = float(unseen or self._tail[-2])
        passing = _first_passing(self._tail, p_value)
        self.threshold = float(np.nextafter(self._levels[passing - 1], np.inf)) if passing else -np.inf
        self._passing = scores >= self.threshold if self.exact else None
        modes = _binding_modes(model) if not self.exact and self.threshold > 0 else []
        self._modes = [(mode, weight, MatrixScanner(mode, 1, background)) for mode, weight in modes]

    def find(self, stretch: Stretch) -> Sites:
        codes = stretch.codes
        if len(codes) < self.width:
            return Sites(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
        if self._passing is not None:
            starts, words = site_search.word_sites(codes, self.width, self._passing)
            scores = self._word_scores[words]
        elif self._modes:
            starts = self._candidates(stretch)
            windows = sliding_window_view(codes, self.width)[starts]
            scores = _score_windows(self.model, windows)
            passing = (scores >= self.threshold) & (windows != OTHER).all(axis=1)
            starts, scores = starts[passing], scores[passing]
        else:
            scores = _window_scores(self.model, codes, self.width)
            readable = _sliding_sums(codes == OTHER, self.width) == 0
            starts = np.flatnonzero((scores >= self.threshold) & readable)
            scores = scores[starts]
        return Sites(starts, self._strands(sliding_window_view(codes, self.width)[starts]), scores)

    def _candidates(self, stretch: Stretch) -> np.ndarray:
        """A sum of affinities can pass only if one of its terms has at least an equal share of that."""
        terms = sum(2 * (self.width - mode.width + 1) for mode, _, _ in self._modes)
        found = []
        for mode, weight, scanner in self._modes:
            starts = scanner.starts_below(stretch, mode.mu - np.log(self.threshold / (terms * weight)))
            found += [starts - shift for shift in range(self.width - mode.width + 1)]
        starts = np.unique(np.concatenate(found))
        return starts[(starts >= 0) & (starts <= len(stretch.codes) - self.width)]

    def _strands(self, windows: np.ndarray) -> np.ndarray:
        """The strand on which one of the model's matrices fits best, if it has any."""
        fits = np.full((2, len(windows)), -np.inf)
        for strand, codes in enumerate((windows, reverse_complement_codes(windows))):
            for log_odds in self._log_odds:
                for start in range(self.width - len(log_odds) + 1):
                    fit = log_odds[np.arange(len(log_odds)), codes[:, start : start + len(log_odds)]]
                    fits[strand] = np.maximum(fits[strand], fit.sum(axis=1))
        return np.where(fits[0] == fits[1], STRANDS.index("."), fits.argmax(axis=0))

    @cached_property
    def _log_odds(self) -> list[np.ndarray]:
        return [motif.log_odds for motif in self.model.motifs]

    def p_values(self, scores: np.ndarray) -> np.ndarray:
        return self._tail[np.searchsorted(self._levels, scores)]


def window_width(model: Model) -> int:
    """How many bases the model sees of one site."""
    if isinstance(model, KmerModel):
        return max(len(table.pattern) for table in model.tables)
    if isinstance(model, CombinedModel):
        return max(window_width(part.model) for part in model.binding_parts)
    stated = getattr(model, "width", 0) or getattr(model, "length", 0)
    return stated or max(map(len, model.motifs), default=DEFAULT_WIDTH)


def _binding_modes(model: Model, weight: float = 1.0) -> list[tuple[MatrixModel, float]]:
    """Matrices whose weighted affinities add up to the model's score or more; empty if none do."""
    if isinstance(model, CombinedModel):
        parts = [_binding_modes(p.model, weight * p.weight * p.model.gain) for p in model.binding_parts]
        return [mode for modes in parts for mode in modes] if all(parts) else []
    if type(model) is MatrixModel and model.response not in ("best", "gomer") and weight > 0:
        return [(model, weight)]
    return []


def _score_windows(model: Model, windows: np.ndarray) -> np.ndarray:
    # A site that could slide within the window would count once for each place, in random DNA too.
    score = model.score_centred if isinstance(model, SiteTrees) else model.score_codes
    scores = np.empty(len(windows))
    for first in range(0, len(windows), _BATCH):
        checkpoint()
        scores[first : first + _BATCH] = score(np.ascontiguousarray(windows[first : first + _BATCH]))
    return scores


def _score_all_words(model: Model, width: int) -> np.ndarray:
    words, scores = distinct_words("1" * width), np.empty(4**width)
    scores[words] = scores[reverse_words(width)[words]] = _score_windows(model, word_bases(words, width))
    return scores


def _score_random_windows(model: Model, width: int, p_value: float, background: np.ndarray) -> np.ndarray:
    enough = [count for count in RANDOM_WINDOWS if count * p_value >= 20]
    if not enough:
        raise InputError(
            f"The p-values of {model!r} are estimated, and only down to 1e-6. Choose a larger one."
        )
    random, length = np.random.default_rng(0), RANDOM_WINDOWS[0]
    stretches = (random.choice(4, length + width - 1, p=background) for _ in range(enough[0] // length))
    return np.concatenate([_window_scores(model, codes.astype(np.uint8), width) for codes in stretches])


def _sliding_sums(values: np.ndarray, count: int) -> np.ndarray:
    windows = len(values) - count + 1
    totals = np.zeros(windows)
    for place in range(count):
        totals += values[place : place + windows]
    return totals


def _window_scores(model: Model, codes: np.ndarray, width: int) -> np.ndarray:
    """(windows,) scores. Where the model is a sum over words, each word is looked up once, not per window."""
    checkpoint()
    if isinstance(model, CombinedModel):
        return model.weigh(lambda part: _window_scores(part, codes, width))
    if isinstance(model, KmerModel) and model.pooling == "sum":
        strands = np.stack([codes, reverse_complement_codes(codes)])
        totals = np.zeros(len(codes) - width + 1)
        for table in model.tables:
            forward, reverse = table.weights.take(word_numbers(strands, table.pattern))
            totals += _sliding_sums(forward + reverse[::-1], width - len(table.pattern) + 1)
        return totals / 2
    return _score_windows(model, sliding_window_view(codes, width))


@lru_cache(64)
def scanner_of(model: Model, p_value: float, gc: float = 0.5) -> Scanner:
    """The scanner for sites with at most that p-value, in random DNA with that share of G and C."""
    if not 0 < p_value <= 1:
        raise InputError(f"A p-value is above 0 and at most 1, not {p_value}. Try 1e-4.")
    if not 0 < gc < 1:
        raise InputError(f"The share of G and C lies between 0 and 1, not at {gc}. For 38%, give 0.38.")
    inner = model
    while isinstance(inner, CombinedModel) and len(parts := inner.binding_parts) == 1:
        if parts[0].weight * parts[0].model.gain <= 0:
            break
        inner = parts[0].model  # A matrix beside terms that describe the array is just that matrix here.
    background = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    if isinstance(inner, MatrixModel):
        return MatrixScanner(inner, p_value, background)
    return WindowScanner(model, p_value, background)
