"""Simulated peaks, whose true motif is known."""

import numpy as np

from explorer.core.errors import InputError
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet, check_size
from explorer.core.sequences import BASES, decode, reverse_complement_codes

#: Invented factors. A capital is a base that the factor insists on, a small letter one that it prefers.
SIMULATED_SITES = {"SimA": "gTGACGCAat", "SimB": "aCCGTnnAGGt", "SimC": "taATTGgc"}
CREDIT = "Simulated by TF Explorer. These are not measurements."


def motif_of_site(name: str, site: str, strong: float = 0.91, weak: float = 0.55) -> Motif:
    """A motif in which a capital has the probability `strong`, a small letter `weak`, and n a quarter."""
    rows = []
    for letter in site:
        chance = 0.25 if letter == "n" else strong if letter.isupper() else weak
        rows.append([chance if base == letter.upper() else (1 - chance) / 3 for base in BASES])
    return Motif(name, np.array(rows))


def simulate_peaks(
    motif: Motif | None = None,
    count: int = 1000,
    width: int = 100,
    with_site: float = 0.8,
    gc: float = 0.42,
    seed: int = 0,
) -> PeakSet:
    """`count` peaks and as many flanks. Each pair has a GC content of its own, near `gc`.

    A share `with_site` of the peaks holds a site drawn from the motif, near the middle, on either strand.
    The rest stand for peaks where the factor is bound through another protein.
    """
    motif = motif_of_site("SimA", SIMULATED_SITES["SimA"]) if motif is None else motif
    if count < 1 or width < len(motif) or not 0 <= with_site <= 1 or not 0 < gc < 1:
        raise InputError(
            f"Simulating needs 1 peak or more, a width of {len(motif)} or more, and shares from 0 to 1."
        )
    check_size(2 * count, width)
    random = np.random.default_rng(seed)
    local_gc = np.tile(random.beta(60 * gc, 60 * (1 - gc), count), 2)[:, None]
    is_strong = random.random((2 * count, width), np.float32) < local_gc
    codes = random.integers(2, size=is_strong.shape, dtype=np.uint8)
    codes = np.where(is_strong, codes + 1, codes * 3)

    rows = np.flatnonzero(random.random(count) < with_site)
    sites = np.column_stack([random.choice(4, len(rows), p=chances) for chances in motif.probabilities])
    sites = np.where(random.random((len(rows), 1)) < 0.5, sites, reverse_complement_codes(sites))
    room = width - len(motif)
    starts = np.rint(random.normal(room / 2, room / 6, len(rows))).clip(0, room).astype(int)
    codes[rows[:, None], starts[:, None] + np.arange(len(motif))] = sites
    numbers = np.arange(2 * count)
    return PeakSet(decode(codes), numbers < count, numbers % count, motif.name, motif.name, "flanks", True)
