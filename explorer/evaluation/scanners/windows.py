"""The sites of any model, found by scoring each window alone."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from explorer.core import site_search
from explorer.core.errors import InputError
from explorer.core.monitor import checkpoint
from explorer.core.sequences import OTHER, reverse_complement_codes
from explorer.core.words import distinct_words, reverse_words, word_bases, word_numbers
from explorer.evaluation.scanners.base import STRANDS, Scanner, Sites, Stretch, first_passing, tail_chances
from explorer.evaluation.scanners.matrix import MatrixScanner
from explorer.models.base import Model
from explorer.models.combined import CombinedModel
from explorer.models.kmer import KmerModel
from explorer.models.matrix import MatrixModel
from explorer.models.sites import SiteTrees

#: The window of a model that has neither a matrix nor words.
DEFAULT_WIDTH = 12
#: Up to this width every possible window is scored, which makes p-values exact.
MAX_TABULATED_WIDTH = 10
#: How many random windows estimate the p-values of wider models: the first that expects 20 to pass.
RANDOM_WINDOWS = (2**18, 2**21, 2**24 + 2**22)
_BATCH = 2**14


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
        self._tail = tail_chances(np.append(np.bincount(level, chances), unseen))
        self.least_p_value = float(unseen or self._tail[-2])
        passing = first_passing(self._tail, p_value)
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
