"""Edits of a motif. Each returns a new one, and counts positions from 1, as logos and tables do."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.motif import Motif, softmax
from explorer.core.sequences import BASES

FORMS = ("counts", "frequencies", "log-odds", "bits")
#: Counts are shown as if of this many sites, for a motif that was not made by counting.
ASSUMED_SITES = 100
POWER = 1.5


def _row(motif: Motif, position: int) -> int:
    if position not in range(1, len(motif) + 1):
        raise InputError(f"{motif.name} has the positions 1 to {len(motif)}, not {position!r}.")
    return int(position) - 1


def flatten_column(motif: Motif, position: int) -> Motif:
    """The motif with no preference at one position."""
    probabilities = motif.probabilities.copy()
    probabilities[_row(motif, position)] = 0.25
    return replace(motif, probabilities=probabilities)


def set_letter(motif: Motif, position: int, base: str, frequency: float) -> Motif:
    """The other three bases share the rest in their old proportions, or equally if they had nothing."""
    if base.upper() not in list(BASES) or not 0 <= frequency <= 1:
        raise InputError(f"Give one of A, C, G, T and a frequency of 0 to 1, not {base!r} and {frequency}.")
    probabilities, row = motif.probabilities.copy(), _row(motif, position)
    is_other = np.array([letter != base.upper() for letter in BASES])
    others = probabilities[row] * is_other
    shares = others / others.sum() if others.any() else is_other / 3
    probabilities[row] = np.where(is_other, (1 - frequency) * shares, frequency)
    return replace(motif, probabilities=probabilities)


def trim_motif(motif: Motif, left: int = 0, right: int = 0) -> Motif:
    """The motif without so many positions at each end."""
    if min(left, right) < 0 or left + right >= len(motif):
        raise InputError(
            f"Cannot trim {left} and {right} of {len(motif)} positions. Give 0 or more, and leave one."
        )
    return replace(motif, probabilities=motif.probabilities[left : len(motif) - right])


def extend_motif(motif: Motif, left: int = 0, right: int = 0) -> Motif:
    """The motif with so many flat positions added at each end."""
    if min(left, right) < 0:
        raise InputError(f"Extend by 0 positions or more, not by {left} and {right}.")
    padded = np.pad(motif.probabilities, ((left, right), (0, 0)), constant_values=0.25)
    return replace(motif, probabilities=padded)


def sharpen(motif: Motif, power: float = POWER) -> Motif:
    """Frequencies raised to a power and rescaled, which multiplies every mismatch's energy by it."""
    with np.errstate(divide="ignore"):
        return replace(motif, probabilities=softmax(_checked(power) * np.log(motif.probabilities)))


def soften(motif: Motif, power: float = POWER) -> Motif:
    """The reverse of `sharpen`. A frequency of 0 stays 0."""
    return sharpen(motif, 1 / _checked(power))


def _checked(power: float) -> float:
    if not 0 < power < np.inf:
        raise InputError(f"The power must be a number above 0, not {power}.")
    return power


def matrix_as(motif: Motif, form: str) -> pd.DataFrame:
    """(positions, ACGT) "counts", "frequencies", "log-odds" or "bits", the letters' heights in a logo."""
    if form not in FORMS:
        raise InputError(f"The form {form!r} is none of {', '.join(FORMS)}.")
    table = motif.to_frame()
    if form == "log-odds":
        return pd.DataFrame(motif.log_odds, table.index, table.columns)
    return (
        table * {"counts": motif.sites or ASSUMED_SITES, "frequencies": 1, "bits": motif.bits[:, None]}[form]
    )
