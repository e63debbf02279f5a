"""A block of numbers as a motif: which way it lies, and what its values are."""

from typing import Literal

import numpy as np

from explorer.core.motif import softmax

Values = Literal["counts", "probabilities", "affinities", "energies", "log_odds", "weights"]
Rows = Literal["positions", "bases"]

#: Natural logarithms of the bases in which log-odds are written. MEME has hundredths of bits.
_LOG_UNITS = (np.log(2), 1.0, np.log(10), np.log(2) / 100, np.log(2) / 10)
#: No program writes energies above this many kT, so a larger number is a count.
_MAX_ENERGY = 50


def has_alike_totals(matrix: np.ndarray, tolerance: float = 0.03) -> bool:
    totals = matrix.sum(axis=1)
    return bool(totals.min() > 0 and np.ptp(totals) <= tolerance * totals.max())


def _log_unit(matrix: np.ndarray) -> float | None:
    """The unit in which each position's values are the log-odds, or the logarithms, of probabilities."""
    misfit = {
        unit: min(
            np.abs(np.logaddexp.reduce(matrix * unit, axis=1) - total).max() for total in (0, np.log(4))
        )
        for unit in _LOG_UNITS
    }
    # Tiny units bring any matrix near equal bases, so they must fit closely and the values must be large.
    fits = [unit for unit, error in misfit.items() if error < 0.05 * min(np.abs(matrix * unit).max(), 1) ** 2]
    return min(fits, key=misfit.__getitem__, default=None)


def _has_positions_in_rows(matrix: np.ndarray) -> bool:
    if (matrix < 0).any():
        return _log_unit(matrix) is not None
    return has_alike_totals(matrix) or bool((matrix.max(axis=1) == 1).all())


def rows_of_square(matrix: np.ndarray) -> Rows | None:
    """What the rows of an unlabelled 4 x 4 matrix are; None if it reads as two different motifs."""
    positions, bases = _has_positions_in_rows(matrix), _has_positions_in_rows(matrix.T)
    if positions != bases:
        return "positions" if positions else "bases"
    return "positions" if np.array_equal(matrix, matrix.T) else None


def values_of(matrix: np.ndarray, may_be_energies: bool) -> Values:
    """What a (positions, ACGT) matrix holds, from its numbers."""
    if (matrix < 0).any():
        return "weights" if _log_unit(matrix) is None else "log_odds"
    if np.allclose(matrix.sum(axis=1), 1, atol=0.03):
        return "probabilities"
    if (matrix.max(axis=1) == 1).all():
        return "affinities"
    is_whole = np.array_equal(matrix, matrix.round())
    has_zeros = (matrix.min(axis=1) == 0).all() and matrix.max() < _MAX_ENERGY
    are_energies = may_be_energies and has_zeros and not is_whole and not has_alike_totals(matrix)
    return "energies" if are_energies else "counts"


def proportions(matrix: np.ndarray, values: Values) -> np.ndarray:
    """(positions, ACGT) in proportion to the probabilities."""
    if values == "log_odds":
        return softmax(matrix * (_log_unit(matrix) or np.log(2)))
    if values in ("weights", "energies"):
        return softmax(matrix if values == "weights" else -matrix)
    return matrix
