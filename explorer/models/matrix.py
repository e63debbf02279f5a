"""One matrix of energies, with optional terms for adjacent pairs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

import numpy as np

from explorer.core.archive import storable
from explorer.core.binding import Response, Windows, affinity_tables
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.core.kmers import EIGHT_MER
from explorer.core.motif import MAX_MOTIF_WIDTH, Motif
from explorer.core.words import distinct_words, word_bases
from explorer.models.base import Model, extend_weights


@storable("array_effects")
@dataclass(frozen=True, eq=False)
class ArrayEffects:
    """What is true of the array and not of the TF. `predict` applies it and `score` does not.

    Attributes
    ----------
    bases : how many bases are read from the free end, linker included; at least all that vary.
    position_weights : (windows, strands), or None for equal weights.
    overhang : how many bases a window may hang over either end.
    overhang_energies : (width,) the energy of a position that hangs over.
    extra_mu : the protein's concentration on the array, added to the model's `mu`.
    intercept, slope : from signal to intensity.
    """

    bases: int = 40
    position_weights: np.ndarray | None = None
    overhang: int = 0
    overhang_energies: np.ndarray | None = None
    extra_mu: float = 0.0
    intercept: float = 0.0
    slope: float = 1.0


@storable("matrix")
@dataclass(frozen=True, eq=False, repr=False)
class MatrixModel(Model):
    """A window has the affinity exp(mu - energy), and `response` turns windows into a sequence's score.

    With the response "best" the score is mu minus the best window's energy, as log-odds scanners have it.
    With "gomer" and "log_partition" it is the chance that any window is bound. A sequence with no
    readable window gets the least possible score.

    Attributes
    ----------
    energies : (width, ACGT) in kT; lower binds better.
    pair_energies : (width - 1, 16) in the order AA, AC, ... TT, or None.
    """

    energies: np.ndarray
    pair_energies: np.ndarray | None = None
    mu: float = 0.0
    response: Response = "exclusive"
    effects: ArrayEffects = ArrayEffects()

    def __post_init__(self) -> None:
        width, pairs = len(self.energies), self.pair_energies
        if self.energies.shape != (width, 4) or not 0 < width <= MAX_MOTIF_WIDTH:
            raise InputError(f"Energies need 1 to {MAX_MOTIF_WIDTH} rows of 4, not {self.energies.shape}.")
        if pairs is not None and pairs.shape != (width - 1, 16):
            raise InputError(f"Pair energies need {width - 1} rows of 16, not {pairs.shape}.")
        if self.response not in get_args(Response):
            raise InputError(f"The response {self.response!r} is none of {get_args(Response)}.")

    @classmethod
    def from_motif(cls, motif: Motif) -> MatrixModel:
        """The common scorer of the 2013 study: BEEML-PBM's occupancy at mu = 0, all positions alike."""
        return cls(motif.energies)

    @property
    def width(self) -> int:
        return len(self.energies)

    @property
    def gain(self) -> float:
        weights = self.effects.position_weights
        return self.effects.slope * (1.0 if weights is None else float(weights.mean()))

    @property
    def motifs(self) -> list[Motif]:
        name = " ".join(filter(None, (self.provenance.tf, self.provenance.algorithm)))
        return [Motif.from_energies(name or "motif", self.marginal_energies)]

    @property
    def marginal_energies(self) -> np.ndarray:
        """(width, ACGT) each base's free energy over all sites that have it, pair terms included."""
        if self.pair_energies is None:
            return self.energies
        pairs = self.pair_energies.reshape(-1, 4, 4)
        before = _arriving_energies(self.energies, pairs)
        after = _arriving_energies(self.energies[::-1], pairs[::-1].transpose(0, 2, 1))[::-1]
        marginal = before + self.energies + after
        return marginal - marginal.min(axis=1, keepdims=True)

    @cached_property
    def tables(self) -> np.ndarray:
        """The look-up tables by which `score` finds a window's affinity."""
        return affinity_tables(self.energies, self.pair_energies, self.mu)

    def scaled(self, intercept: float, slope: float) -> MatrixModel:
        """The model whose predictions are `intercept + slope *` this one's."""
        old = self.effects
        effects = replace(old, intercept=intercept + slope * old.intercept, slope=slope * old.slope)
        return replace(self, effects=effects)

    def predict_design(self, design: Design) -> np.ndarray:
        effects = self.effects
        codes = design.first(max(effects.bases, design.variable_length))
        windows = Windows(codes, self.width, effects.overhang)
        mu, weights = self.mu + effects.extra_mu, effects.position_weights
        tables = affinity_tables(self.energies, self.pair_energies, mu, effects.overhang_energies)
        weights = None if weights is None else extend_weights(weights, windows.count)
        return effects.intercept + effects.slope * self._finish(
            windows.signal(tables, self.response, weights)
        )

    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        return self._finish(Windows(codes, self.width).signal(self.tables, self.response))

    def word_scores(self) -> np.ndarray:
        # A matrix may be wider than a word, so positions that hang over it count as an average base.
        average = -np.log(np.exp(-self.energies).mean(axis=1))
        words = word_bases(distinct_words(EIGHT_MER), len(EIGHT_MER))
        windows = Windows(words, self.width, max(self.width - len(EIGHT_MER), 0))
        tables = affinity_tables(self.energies, self.pair_energies, self.mu, average)
        return self._finish(windows.signal(tables, self.response))

    def _finish(self, signal: np.ndarray) -> np.ndarray:
        if self.response in ("gomer", "log_partition"):
            return -np.expm1(-signal)
        if self.response == "best":
            pairs = 0.0 if self.pair_energies is None else self.pair_energies.max(axis=1).sum()
            least = self.mu - self.energies.max(axis=1).sum() - pairs
            return np.log(signal, out=np.full(len(signal), least), where=signal > 0)
        return signal


def _arriving_energies(energies: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """(width, ACGT) the free energy of all that comes before each base, its pair with the last included."""
    arriving = np.zeros(energies.shape)
    for position, pair in enumerate(pairs):
        paths = (arriving[position] + energies[position])[:, None] + pair
        arriving[position + 1] = -np.logaddexp.reduce(-paths, axis=0)
    return arriving
