"""Lining one motif up with another."""

from dataclasses import dataclass

import numpy as np

from explorer.core.motif import Motif


@dataclass(frozen=True)
class Alignment:
    """`motif` is on the reference's strand and starts `offset` positions after it.

    `similarity` is the cosine of the two matrices' departures from equal bases: 1 for the same motif.
    """

    motif: Motif
    offset: int
    flipped: bool
    similarity: float


def align(motif: Motif, reference: Motif) -> Alignment:
    """The strand and ungapped offset at which `motif` is most like `reference`."""
    fixed, moving = reference.probabilities - 0.25, motif.probabilities - 0.25
    overlaps = np.array(
        [
            sum(np.correlate(fixed[:, base], strand[:, base], "full") for base in range(4))
            for strand in (moving, moving[::-1, ::-1])
        ]
    )
    flipped, shift = np.unravel_index(overlaps.round(12).argmax(), overlaps.shape)
    size = np.linalg.norm(fixed) * np.linalg.norm(moving)
    return Alignment(
        motif.reverse_complement() if flipped else motif,
        int(shift) - len(motif) + 1,
        bool(flipped),
        float(overlaps.max() / size) if size else 0.0,
    )
