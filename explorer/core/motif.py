"""A motif: the probability of each base at each position."""

from dataclasses import dataclass, replace
from html import escape

import numpy as np
import pandas as pd
lazy from Bio import motifs as bio_motifs

from explorer.core.archive import storable
from explorer.core.errors import InputError
from explorer.core.letter_shapes import logo_svg
from explorer.core.sequences import BASES

#: The one pseudocount rule: before a logarithm, this is added to every probability and columns are rescaled.
PSEUDO_PROBABILITY = 0.001
MAX_MOTIF_WIDTH = 100


def softmax(weights: np.ndarray) -> np.ndarray:
    """Probabilities proportional to exp(weights), along the last axis."""
    odds = np.exp(weights - weights.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


@storable("motif")
@dataclass(frozen=True, eq=False, repr=False)
class Motif:
    """A named matrix.

    Attributes
    ----------
    probabilities : (positions, ACGT). Counts may be given; each position is scaled to sum to 1.
    identifier : a database's accession, such as "MA0563.1".
    sites : how many sites were counted, where that is known.
    """

    name: str
    probabilities: np.ndarray
    identifier: str = ""
    sites: float | None = None

    def __post_init__(self) -> None:
        values = np.array(self.probabilities, np.float64, order="C")
        if values.ndim != 2 or values.shape[1] != 4 or not 0 < len(values) <= MAX_MOTIF_WIDTH:
            raise InputError(
                f"Motif {self.name!r} has shape {values.shape}. "
                f"It needs 1 to {MAX_MOTIF_WIDTH} positions by the 4 bases."
            )
        totals = values.sum(axis=1, keepdims=True)
        if not np.isfinite(totals).all() or (values < 0).any() or (totals == 0).any():
            raise InputError(f"Motif {self.name!r} needs finite values of 0 or more, and no empty position.")
        is_scaled = np.allclose(totals, 1, rtol=0, atol=1e-12)  # Scaling twice would move the last digit.
        object.__setattr__(self, "probabilities", values if is_scaled else values / totals)

    @classmethod
    def from_energies(cls, name: str, energies: np.ndarray) -> Motif:
        """From (positions, ACGT) energies in kT, where lower binds better."""
        return cls(name, softmax(-np.asarray(energies, np.float64)))

    def __len__(self) -> int:
        return len(self.probabilities)

    def __repr__(self) -> str:
        return f"<Motif {self.name}: {self.consensus}, {self.total_bits:.1f} bits>"

    def _repr_html_(self) -> str:
        logo = logo_svg(self.probabilities * self.bits[:, None])
        return f"<div>{escape(self.name)}, {self.total_bits:.1f} bits<br>{logo}</div>"

    @property
    def consensus(self) -> str:
        return "".join(BASES[base] for base in self.probabilities.argmax(axis=1))

    @property
    def log_odds(self) -> np.ndarray:
        """(positions, ACGT) in bits against equal bases, after the pseudocount."""
        return np.log2(4 * (self.probabilities + PSEUDO_PROBABILITY) / (1 + 4 * PSEUDO_PROBABILITY))

    @property
    def energies(self) -> np.ndarray:
        """(positions, ACGT) in kT above each position's best base, after the pseudocount."""
        return np.log(2) * (self.log_odds.max(axis=1, keepdims=True) - self.log_odds)

    @property
    def bits(self) -> np.ndarray:
        """(positions,) information content, 0 to 2."""
        logarithms = np.log2(np.where(self.probabilities > 0, self.probabilities, 1))
        return np.maximum(2 + (self.probabilities * logarithms).sum(axis=1), 0)

    @property
    def total_bits(self) -> float:
        return float(self.bits.sum())

    def reverse_complement(self) -> Motif:
        return replace(self, probabilities=self.probabilities[::-1, ::-1])

    def to_frame(self) -> pd.DataFrame:
        positions = pd.RangeIndex(1, len(self) + 1, name="position")
        return pd.DataFrame(self.probabilities, positions, list(BASES))

    def to_biopython(self) -> bio_motifs.Motif:
        counts = self.probabilities * (self.sites or 1)
        motif = bio_motifs.Motif(counts=dict(zip(BASES, counts.T.tolist(), strict=True)))
        motif.name = self.name
        return motif
