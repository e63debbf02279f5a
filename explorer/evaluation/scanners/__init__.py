"""A model as a finder of sites: the score of a single window, and how often random DNA does as well."""

from functools import lru_cache

import numpy as np

from explorer.core.errors import InputError
from explorer.evaluation.scanners.base import STRANDS, Scanner, Stretch
from explorer.evaluation.scanners.matrix import MatrixScanner
from explorer.evaluation.scanners.windows import WindowScanner, window_width
from explorer.models.base import Model
from explorer.models.combined import CombinedModel
from explorer.models.matrix import MatrixModel

__all__ = ["STRANDS", "Scanner", "Stretch", "scanner_of", "window_width"]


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
