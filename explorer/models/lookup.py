"""A value for each of a list of probes: imported predictions, or the bias seen on other arrays."""

from dataclasses import dataclass

import numpy as np

from explorer.core.archive import storable
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.models.base import Model


@storable("lookup")
@dataclass(frozen=True, eq=False, repr=False)
class LookupModel(Model):
    """Predicts the listed value of a probe, matched by sequence, and `missing` for any other probe.

    Attributes
    ----------
    probes : (probes,) sorted byte strings, with or without their linker.
    """

    probes: np.ndarray
    values: np.ndarray
    missing: float = float("nan")

    @classmethod
    def of(cls, probes: np.ndarray, values: np.ndarray, missing: float = float("nan")) -> LookupModel:
        """From byte strings in any order. A repeated probe gets the mean of its values."""
        distinct, groups, counts = np.unique(probes, return_inverse=True, return_counts=True)
        return cls(distinct, np.bincount(groups, values) / counts, missing)

    def predict_design(self, design: Design) -> np.ndarray:
        if not len(self.probes):
            return np.full(len(design), self.missing)
        # Either side may carry linker bases that the other lacks, so compare the part that both have.
        shared = f"S{min(self.probes.itemsize, design.letters.itemsize)}"
        known, wanted = self.probes.astype(shared), design.letters.astype(shared)
        rows = np.searchsorted(known, wanted).clip(max=len(known) - 1)
        return np.where(known[rows] == wanted, self.values[rows], self.missing)

    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        raise InputError("A list of predictions cannot score other DNA. Choose a trained model or a motif.")
