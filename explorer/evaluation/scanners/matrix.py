"""A matrix's sites, with exact p-values from its rounded terms."""

import numpy as np

from explorer.core import site_search
from explorer.evaluation.scanners.base import Scanner, Sites, Stretch, first_passing, tail_chances
from explorer.models.matrix import MatrixModel

#: A matrix is rounded so that an average position spans at most so many steps.
_STEPS_PER_POSITION = 4096
#: A base that costs this many kT is as good as forbidden.
_MAX_ENERGY = 100.0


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
        self._tail = tail_chances(site_search.total_chances(steps, background))
        self.least_p_value = float(self._tail[np.count_nonzero(self._tail) - 1])
        self.least_total = first_passing(self._tail, p_value)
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
