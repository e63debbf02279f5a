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
    """One term of the sum.

    Attributes
    ----------
    array_only : the part describes the array and not the TF, so `score` leaves it out.
    logarithm : the logarithm of the part's prediction, which must be positive, is what is weighed.
    """

    model: Model
    weight: float = 1.0
    array_only: bool = False
    logarithm: bool = False

    def predict_design(self, design: Design) -> np.ndarray:
        """(probes,) what the part adds to the sum."""
        values = self.model.predict_design(design)
        return self.weight * (np.log(values) if self.logarithm else values)


@storable("combined")
@dataclass(frozen=True, eq=False, repr=False)
class CombinedModel(Model):
    """Predicts `link(intercept + the weighted predictions)`. Scores are the weighted sum, before the link.

    Attributes
    ----------
    curve : (2, points) a rising curve that takes the linked sum on to intensity, or None.
    """

    parts: tuple[Part, ...]
    intercept: float = 0.0
    link: str = "identity"
    curve: np.ndarray | None = None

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
            total += part.predict_design(design)
        linked = LINKS[self.link](total)
        return linked if self.curve is None else np.interp(linked, self.curve[0], self.curve[1])

    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        return self.weigh(lambda model: model.score_codes(codes))

    def word_scores(self) -> np.ndarray:
        return self.weigh(lambda model: model.word_scores())

    def weigh(self, scores: Callable[[Model], np.ndarray]) -> np.ndarray:
        """The weighted sum of what `scores` gives for each binding part."""
        return np.sum([part.weight * part.model.gain * scores(part.model) for part in self.binding_parts], 0)
