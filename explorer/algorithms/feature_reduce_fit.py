"""FeatureREDUCE's affinity model, fitted one position at a time by linear regression."""

from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.optimize import nnls

from explorer.core.array import PBMArray
from explorer.core.binding import Windows, affinity_tables
from explorer.core.kmers import MAD_TO_SD
from explorer.core.monitor import checkpoint
from explorer.core.sequences import pad
from explorer.models import ArrayEffects, MatrixModel
from explorer.models.base import extend_weights

#: No base or pair has a lower relative affinity, so that every energy is finite.
LEAST_AFFINITY = 1e-3
HUBER_SDS = 1.345
#: Two guards for terms on which the data say little: windows that lie mostly in the linker take the others'
#: weight, and the correction for a pair that is rarely bound stays within about this of 1.
POSITION_POOLING, PAIR_SD = 0.01, 0.3


@dataclass(frozen=True, eq=False)
class Affinities:
    """A site's affinity is the product of its `bases` and its `pairs`.

    Attributes
    ----------
    bases : (width, ACGT), with 1 for the best base.
    position_weights : (windows, strands), from the window that has one base on the probe's free end.
    pairs : (width - 1, 16), or None.
    """

    bases: np.ndarray
    position_weights: np.ndarray
    pairs: np.ndarray | None = None

    def model(self, array: PBMArray) -> MatrixModel:
        energies, pair_energies, overhang = self._energies()
        reach = len(self.bases) - 1
        effects = ArrayEffects(array.design.variable_length + reach, self.position_weights, reach, overhang)
        return MatrixModel(energies, pair_energies, response="affinity", effects=effects)

    def tables(self) -> np.ndarray:
        energies, pair_energies, overhang = self._energies()
        return affinity_tables(energies, pair_energies, 0.0, overhang)

    def widened(self, left: int, right: int) -> Affinities:
        """With neutral positions added on those sides, and all windows alike."""
        bases = np.pad(self.bases, ((left, right), (0, 0)), constant_values=1)
        return Affinities(bases, np.ones((1, 2)))

    def _energies(self) -> tuple[np.ndarray, np.ndarray | None, np.ndarray]:
        """Of the bases, of the pairs, and of a position that hangs over, which counts as an average base."""
        pair_energies = None if self.pairs is None else -np.log(self.pairs)
        return -np.log(self.bases), pair_energies, -np.log(self.bases.mean(axis=1))


class ColumnFitter:
    """The regressions for one array and one width. Each returns the improved `Affinities`."""

    def __init__(self, array: PBMArray, width: int) -> None:
        # Every window with a base that varies: those wholly in the linker are the same on all probes.
        codes = pad(array.design.first(array.design.variable_length + width - 1), width - 1, 0)
        self.windows = Windows(codes, width)
        self.target = (array.intensities - array.intensities.mean()) / array.intensities.std()

    def signal(self, fit: Affinities) -> np.ndarray:
        return self.windows.signal(fit.tables(), "affinity", self._weights(fit))

    def explained(self, fit: Affinities) -> float:
        """The correlation of the signal with the intensities."""
        signal = self.signal(fit)
        return float(signal @ self.target / len(signal) / (signal.std() or 1.0))

    def refit_bases(self, fit: Affinities) -> Affinities:
        """Regress on each position's four bases in turn, with that position's own factor left out."""
        for position in range(self.windows.width):
            checkpoint()
            sums = self.windows.by_letter(fit.tables(), self._weights(fit), position)
            column = fit.bases[position]
            shares = np.vstack([np.diag(1 / column), np.full(4, 0.25 / column.mean())])
            slopes = non_negative_slopes(sums @ shares, self.target)
            if slopes.any():
                bases = fit.bases.copy()
                bases[position] = np.maximum(slopes / slopes.max(), LEAST_AFFINITY)
                fit = replace(fit, bases=bases)
        return fit

    def refit_position_weights(self, fit: Affinities) -> Affinities:
        """Regress on each window's affinity, then smooth those that do not hang over the free end."""
        checkpoint()
        affinities = self.windows.affinities(fit.tables()).reshape(len(self.target), -1)
        weights = non_negative_slopes(affinities, self.target, POSITION_POOLING).reshape(-1, 2)
        inside = weights[self.windows.width - 1 :]
        if not inside.any():
            return fit
        edged = np.pad(inside, ((1, 1), (0, 0)), mode="edge")
        inside[:] = (edged[:-2] + edged[1:-1] + edged[2:]) / 3
        return replace(fit, position_weights=weights / inside.max())

    def fit_pairs(self, fit: Affinities, rounds: int) -> Affinities:
        """Regress on each adjacent pair's 16 values in turn, with Huber's weights for the probes."""
        signal = self.signal(fit)
        slope = float(non_negative_slopes(signal[:, None], self.target)[0])
        intercept = -slope * signal.mean()
        pairs = np.ones((self.windows.width - 1, 16))
        for position in list(range(len(pairs))) * rounds:
            checkpoint()
            sums = self.windows.by_letter(replace(fit, pairs=pairs).tables(), self._weights(fit), position, 2)
            residuals = self.target - intercept - sums @ np.full(17, slope)
            # The column of windows that lack the pair makes way for the intercept's.
            sums[:, -1] = 1
            units = np.append(slope / pairs[position], 1)
            root = np.sqrt(huber_weights(residuals))
            sums *= root[:, None]
            residuals *= root
            gram = sums.T @ sums * np.outer(units, units)
            prior = np.append(np.full(16, np.mean(residuals**2) / PAIR_SD**2), 0)
            pull = residuals @ sums * units - prior * np.append(pairs[position] - 1, 0)
            change = np.linalg.lstsq(gram + np.diag(prior), pull)[0]
            pairs[position] = np.maximum(pairs[position] + change[:16], LEAST_AFFINITY)
            intercept += change[16]
        return replace(fit, pairs=pairs)

    def _weights(self, fit: Affinities) -> np.ndarray:
        return extend_weights(fit.position_weights, self.windows.count)


def huber_weights(residuals: np.ndarray) -> np.ndarray:
    """(probes,) 1 for a small residual, and falling as 1 / size for a large one."""
    sizes = np.abs(residuals)
    limit = HUBER_SDS * MAD_TO_SD * np.median(sizes) or 1.0
    return limit / np.maximum(sizes, limit)


def non_negative_slopes(
    regressors: np.ndarray, centred_target: np.ndarray, pooling: float = 0.0
) -> np.ndarray:
    """Least squares with a free intercept and no slope below 0.

    `pooling` draws the slopes toward their mean, with that share of an average regressor's evidence.
    """
    probes, count = regressors.shape
    sums = np.ones(probes) @ regressors
    gram = regressors.T @ regressors
    scales = np.sqrt(gram.diagonal() + pooling * gram.diagonal().mean()) + 1e-100
    gram -= np.outer(sums, sums) / probes
    gram += pooling * gram.diagonal().mean() * (np.eye(count) - 1 / count)
    # The small square problem has the solution of the tall one. The ridge settles constant regressors.
    root = np.linalg.cholesky(gram / np.outer(scales, scales) + 1e-9 * np.eye(count))
    return (
        nnls(root.T, np.linalg.solve(root, centred_target @ regressors / scales), maxiter=50 * count)[0]
        / scales
    )
