"""A weighted sum of other models."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.archive import storable
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.core.motif import Motif
from explorer.models.base import Model

#: From the scale on which the parts were fitted to intensity.
LINKS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "identity": np.asarray,
    "exp": np.exp,
    "exp2": np.exp2,
}


@storable("part")
@dataclass(frozen=True, eq=False)
class Part:
    """`array_only` marks a part that describes the array and not the TF; `score` leaves it out."""

    model: Model
    weight: float = 1.0
    array_only: bool = False


@storable("combined")
@dataclass(frozen=True, eq=False, repr=False)
class CombinedModel(Model):
    """Predicts `link(intercept + the weighted predictions)`. Scores are the weighted sum, before the link."""

    parts: tuple[Part, ...]
    intercept: float = 0.0
    link: str = "identity"

    def __post_init__(self) -> None:
        if self.link not in LINKS:
            raise InputError(f"The link {self.link!r} is none of {', '.join(LINKS)}.")

    @property
    def binding_parts(self) -> list[Part]:
        return [part for part in self.parts if not part.array_only]

    @property
    def motifs(self) -> list[Motif]:
        motifs = [motif for part in self.binding_parts for motif in part.model.motifs]
        name = " ".join(filter(None, (self.provenance.tf, self.provenance.algorithm))) or "motif"
        return [
            replace(motif, name=f"{name} {number}" if len(motifs) > 1 else name)
            for number, motif in enumerate(motifs, 1)
        ]

    def predict_design(self, design: Design) -> np.ndarray:
        total = np.full(len(design), self.intercept, np.float64)
        for part in self.parts:
            total += part.weight * part.model.predict_design(design)
        return LINKS[self.link](total)

    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        return self._weigh(lambda model: model.score_codes(codes))

    def word_scores(self) -> np.ndarray:
        return self._weigh(lambda model: model.word_scores())

    def _weigh(self, scores: Callable[[Model], np.ndarray]) -> np.ndarray:
        return np.sum([part.weight * part.model.gain * scores(part.model) for part in self.binding_parts], 0)
