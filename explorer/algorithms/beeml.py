"""BEEML-PBM (Zhao and Stormo 2011), and its dinucleotide form (Zhao et al. 2012)."""

from dataclasses import replace

import numpy as np
import param
from scipy.linalg import block_diag

from explorer.algorithms.array_algorithm import MatrixAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.beeml_weights import BEEML_BASES, position_weights, probe_weights
from explorer.algorithms.registry import register
from explorer.algorithms.regression import in_intensity_units, levenberg_marquardt
from explorer.algorithms.seed_and_wobble import wobbled_motif
from explorer.core.array import PBMArray
from explorer.core.binding import Windows, affinity_tables
from explorer.core.errors import FitError
from explorer.core.memo import shared
from explorer.core.motif import Motif
from explorer.models import ArrayEffects, MatrixModel
from explorer.models.base import extend_weights

START_MU = 2.0
#: Far below saturation mu only scales the signal, and the fit would let it drift until that underflows.
LEAST_MU = -40.0
# BEEML's three numbers for each of A, C, G, T. Their products give a pair nine terms, with no redundancy.
_BASE_CONTRASTS = np.array([[1, -1, -1], [-1, 1, -1], [-1, -1, 1], [1, 1, 1]])
_PAIR_CONTRASTS = np.kron(_BASE_CONTRASTS, _BASE_CONTRASTS)


def start_energies(motif: Motif, width: int) -> np.ndarray:
    """(width, ACGT) energies of the motif's most informative stretch, with each best base at 0."""
    missing = max(width - len(motif), 0)
    sides = (missing // 2, missing - missing // 2)
    best = np.convolve(np.pad(motif.bits, sides), np.ones(width), "valid").argmax()
    energies = -np.log(motif.probabilities) if motif.probabilities.all() else motif.energies
    energies = np.pad(energies, (sides, (0, 0)))[best : best + width]
    return energies - energies.min(axis=1, keepdims=True)


class Objective:
    """BEEML-PBM's weighted and penalised sum of squares.

    A point is the free energies, then nine terms for each adjacent pair if `pair_penalty` is given, then mu.
    The entry of each position that is lowest in `start` stays at 0.
    """

    def __init__(
        self, array: PBMArray, start: np.ndarray, penalty: float, pair_penalty: float | None = None
    ) -> None:
        self.width, self.pairs = len(start), pair_penalty is not None
        self.windows = Windows(
            array.design.first(max(array.design.reach(BEEML_BASES), self.width)), self.width
        )
        self.position_weights = extend_weights(position_weights(array), self.windows.count)[:, None].repeat(
            2, 1
        )
        self.target = (array.intensities - array.intensities.mean()) / array.intensities.std(ddof=1)
        self.weighted = np.flatnonzero(probe_weights(array))
        self.root_weights = np.sqrt(probe_weights(array)[self.weighted])

        self.free = (np.arange(4) != start.argmin(axis=1, keepdims=True)).ravel()
        pair_blocks = [_PAIR_CONTRASTS] * (self.width - 1) * self.pairs
        self.expand = block_diag(np.eye(start.size)[:, self.free], *pair_blocks)
        self.ridge = np.repeat([penalty, pair_penalty or 0, 0], [3 * self.width, 9 * len(pair_blocks), 1])
        self._last: tuple[bytes, np.ndarray, np.ndarray] = b"", np.empty(0), np.empty(0)

    def point(self, energies: np.ndarray, mu: float) -> np.ndarray:
        """The point of a plain matrix."""
        pair_terms = np.zeros(len(self.ridge) - 3 * self.width - 1)
        return np.concatenate([energies.ravel()[self.free], pair_terms, [mu]])

    def unpack(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray | None, float]:
        """The energies, pair energies and mu at a point."""
        energies, pairs = np.split(self.expand @ point[:-1], [4 * self.width])
        return (
            energies.reshape(-1, 4),
            pairs.reshape(-1, 16) if self.pairs else None,
            max(float(point[-1]), LEAST_MU),
        )

    def __call__(self, point: np.ndarray) -> float:
        return float(np.sum(self._residuals(self._signal(point)[1]) ** 2) + self.ridge @ point**2)

    def rises(self, point: np.ndarray) -> bool:
        """Whether more signal means a brighter probe. The objective is as content with the opposite."""
        return bool(self._signal(point)[1] @ self.target > 0)

    def normal_equations(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        tables, signal = self._signal(point)
        by_term = self.windows.jacobian(tables, "exclusive", self.position_weights, self.pairs)
        # Raising mu is lowering every energy of one position.
        to_point = np.column_stack([self.expand, -1.0 * (np.arange(len(self.expand)) < 4)])
        power = signal @ signal
        slope = signal @ self.target / power
        # The line is refitted at every point, so its own movement is part of the derivative.
        slope_change = (self.target - 2 * slope * signal) @ by_term / power
        rows = by_term[self.weighted]
        rows -= by_term.mean(axis=0)
        rows += np.outer(signal[self.weighted], slope_change / slope)
        rows *= -slope * self.root_weights[:, None]
        curvature = to_point.T @ (rows.T @ rows) @ to_point + np.diag(self.ridge)
        return curvature, self._residuals(signal) @ rows @ to_point + self.ridge * point

    def _signal(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tables and the centred signal. The solver asks twice about each point that it accepts."""
        if self._last[0] != point.tobytes():
            tables = affinity_tables(*self.unpack(point))
            signal = self.windows.signal(tables, "exclusive", self.position_weights)
            self._last = point.tobytes(), tables, signal - signal.mean()
        return self._last[1:]

    def _residuals(self, signal: np.ndarray) -> np.ndarray:
        """The line is unweighted; the weights apply only to its residuals."""
        slope = signal @ self.target / (signal @ signal)
        return self.root_weights * (self.target - slope * signal)[self.weighted]


@shared
def _fit_matrix(
    array: PBMArray, start: Motif | None, width: int, penalty: float, iterations: int
) -> tuple[np.ndarray, np.ndarray, float]:
    """The start energies, and the fitted energies and mu."""
    if array.design.codes.shape[1] < width:
        raise FitError(f"The probes have fewer than {width} bases. Lower the width.")
    energies = start_energies(start or wobbled_motif(array, 1), width)
    objective = Objective(array, energies, penalty)
    first = objective.point(energies, START_MU)
    fitted, _, mu = objective.unpack(
        levenberg_marquardt(objective, objective.normal_equations, first, iterations)
    )
    return energies, fitted, mu


@register
class Beeml(MatrixAlgorithm):
    about = About(
        "BEEML-PBM",
        "PWM",
        "Fits binding energies and a chemical potential by least squares, with a weight for each position.",
        "Zhao and Stormo 2011",
        "checked against the original program",
        seconds=0.8,
    )
    width = param.Integer(default=10, bounds=(4, 20), doc="The number of positions in the matrix.")
    penalty = param.Number(default=0.01, bounds=(0, 1000), doc="The ridge factor on the energies.")
    iterations = param.Integer(default=15, bounds=(1, 500), doc="The most Levenberg-Marquardt steps.")
    fitted_mu = param.Boolean(
        default=False, doc="Predict at the fitted chemical potential. The original program predicts at 0."
    )
    start = param.ClassSelector(class_=Motif, doc="The start matrix; by default Seed-and-Wobble's.")

    def fit(self, array: PBMArray) -> MatrixModel:
        objective, point = self._minimise(array)
        if not objective.rises(point):
            raise FitError(
                f"From its seed, {self.about.name} found only a motif of dim probes. "
                "Give a start matrix, or try FeatureREDUCE_PWM, which seeds in another way."
            )
        energies, pair_energies, mu = objective.unpack(point)
        shift = _least_energy(energies, pair_energies)
        lowest = energies.min(axis=1, keepdims=True)
        effects = ArrayEffects(
            array.design.reach(BEEML_BASES),
            objective.position_weights,
            extra_mu=mu - shift if self.fitted_mu else 0.0,
        )
        # At mu = 0 the best site is half occupied, so pair terms must not move its energy from 0.
        model = MatrixModel(energies - lowest, pair_energies, shift - float(lowest.sum()), effects=effects)
        return in_intensity_units(model, array)

    def _minimise(self, array: PBMArray) -> tuple[Objective, np.ndarray]:
        start, energies, mu = _fit_matrix(array, self.start, self.width, self.penalty, self.iterations)
        objective = Objective(array, start, self.penalty)
        return objective, objective.point(energies, mu)


@register
class BeemlSecondary(Beeml):
    about = replace(
        Beeml.about,
        name="BEEML-PBM_sec",
        model_type="2 PWMs",
        summary="BEEML-PBM, then BEEML-PBM again on the residuals; the two are weighed by regression.",
        source="Weirauch et al. 2013",
        fidelity="rebuilt from a description",
        seconds=1.5,
    )
    secondary = param.Selector(default="probes", objects=["probes", "8-mers"])


@register
class BeemlDinucleotide(Beeml):
    about = About(
        "BEEML-PBM_dinuc",
        "dinucleotide",
        "BEEML-PBM, refitted with an energy for each pair of adjacent bases.",
        "Zhao et al. 2012",
        "rebuilt from a description",
        seconds=1.5,
        version=2,
    )
    pair_penalty = param.Number(
        default=3000.0, bounds=(0, 100_000), doc="The ridge factor on the pair terms."
    )

    def _minimise(self, array: PBMArray) -> tuple[Objective, np.ndarray]:
        start, energies, mu = _fit_matrix(array, self.start, self.width, self.penalty, self.iterations)
        objective = Objective(array, start, self.penalty, self.pair_penalty)
        first = objective.point(energies, mu)
        return objective, levenberg_marquardt(
            objective, objective.normal_equations, first, self.iterations, 1e-5
        )


def _least_energy(energies: np.ndarray, pair_energies: np.ndarray | None) -> float:
    """The energy of the best site."""
    pairs = np.zeros((len(energies) - 1, 16)) if pair_energies is None else pair_energies
    ending_in = energies[0]
    for position_energies, position_pairs in zip(energies[1:], pairs, strict=True):
        ending_in = (ending_in[:, None] + position_pairs.reshape(4, 4)).min(axis=0) + position_energies
    return float(ending_in.min())
