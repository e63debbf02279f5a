"""What every trained model can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from explorer.core import archive
from explorer.core.array import PBMArray
from explorer.core.design import Design
from explorer.core.errors import InputError, StorageError
from explorer.core.kmers import EIGHT_MER
from explorer.core.motif import Motif
from explorer.core.sequences import as_dna, equal_length_batches, first_sorting_strand
from explorer.core.words import distinct_words, spell, word_bases


@archive.storable("provenance")
@dataclass(frozen=True)
class Provenance:
    """Where a model came from. `notes` say how the fit coped with awkward data."""

    algorithm: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    tf: str = ""
    trained_on: str = ""
    simulated: bool = False
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(ABC):
    """A TF's specificity. A kind of model is a `@storable` dataclass with the two abstract methods."""

    provenance: Provenance = Provenance()

    @abstractmethod
    def predict_design(self, design: Design) -> np.ndarray:
        """(probes,) intensities, with the array's own effects."""

    @abstractmethod
    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        """(sequences,) scores of equally long sequences, from both strands, without the array's effects."""

    @property
    def gain(self) -> float:
        """The predicted intensity that one unit of score adds, by which combined models weigh scores."""
        return 1.0

    @property
    def motifs(self) -> list[Motif]:
        """The model's matrices, primary first. Empty for a model of words."""
        return []

    def predict(self, probes: PBMArray | Design) -> np.ndarray:
        """An intensity per probe, from the probes' sequences alone."""
        if not isinstance(probes, PBMArray | Design):
            raise TypeError(f"predict takes an array, not a {type(probes).__name__}. For any DNA, use score.")
        return self.predict_design(probes.design if isinstance(probes, PBMArray) else probes)

    def score(self, sequences: Iterable[str] | str) -> np.ndarray:
        """A score per sequence of any DNA: both strands, none of the array's own effects.

        Higher binds better. Case and white space are ignored, and windows with N, another IUPAC letter or
        a gap are skipped. Text that is not DNA, such as a file's name, is refused.
        """
        sequences = as_dna(sequences)
        scores = np.empty(len(sequences))
        for rows, codes in equal_length_batches(sequences):
            # Reading one agreed strand makes the two strands' scores equal to the last digit.
            scores[rows] = self.score_codes(first_sorting_strand(codes))
        return scores

    def word_scores(self) -> np.ndarray:
        """A score for each distinct 8-mer, in alphabetical order."""
        return self.score_codes(word_bases(distinct_words(EIGHT_MER), len(EIGHT_MER)))

    def top_words(self, count: int = 10) -> pd.Series:
        """The best 8-mers' scores, highest first."""
        scores = self.word_scores()
        best = np.argsort(-scores, kind="stable")[:count]
        words = pd.Index(spell(distinct_words(EIGHT_MER)[best], EIGHT_MER), name="8-mer")
        return pd.Series(scores[best], words, name="score")

    def to_frame(self) -> pd.DataFrame:
        """The motifs' probabilities by motif and position or, with no motif, every 8-mer's score."""
        if motifs := self.motifs:
            return pd.concat(
                [motif.to_frame() for motif in motifs], keys=[m.name for m in motifs], names=["motif"]
            )
        return self.top_words(len(distinct_words(EIGHT_MER))).to_frame()

    def to_biopython(self) -> list[Any]:
        return [motif.to_biopython() for motif in self.motifs]

    def _repr_html_(self) -> str:
        parts = [f"<b>{escape(repr(self)[1:-1])}</b>", *(motif._repr_html_() for motif in self.motifs)]
        if not self.motifs:
            with suppress(InputError):  # A list of predictions has no words either.
                parts.append(f"Top words: <code>{' '.join(self.top_words(5).index)}</code>")
        return "".join(f"<div>{part}</div>" for part in [*parts, *map(escape, self.provenance.notes)])

    def save(self, path: str | Path) -> None:
        archive.save(self, Path(path).expanduser())

    def __repr__(self) -> str:
        origin = self.provenance
        source = f" trained on {origin.trained_on}" if origin.trained_on else ""
        return f"<{origin.algorithm or type(self).__name__}{source}{' (simulated)' * origin.simulated}>"


def load_model(path: str | Path) -> Model:
    """Open a file that `Model.save` wrote."""
    model = archive.load(Path(path).expanduser())
    if not isinstance(model, Model):
        raise StorageError(f"{path} holds no model. Give a file that was written by save or by train.")
    return model


def extend_weights(weights: np.ndarray, windows: int) -> np.ndarray:
    """Position weights for `windows` windows. On longer probes than were trained on, the last carries on."""
    return weights[np.minimum(np.arange(windows), len(weights) - 1)]
