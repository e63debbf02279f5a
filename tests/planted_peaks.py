"""Small simulated peak sets with a planted site, and a made-up shape table."""

from functools import cache
from itertools import product

import numpy as np

from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet
from explorer.core.sequences import reverse_complement
from tests.planted import SITE, random_dna


def motif_of(word, sure=0.85):
    return Motif(word, [[sure if base == letter else (1 - sure) / 3 for base in "ACGT"] for letter in word])


#: `SITE` with a wrong last base, so that there is something to learn.
START = motif_of(SITE[:-1] + "C")


@cache
def planted_peaks(site=SITE, count=200, length=60, seed=0, tf="Planted", negatives="own"):
    """Each peak has `site` near its middle, on either strand, with 5% of its bases redrawn. N is any base."""
    random, bound = np.random.default_rng(seed), []
    for sequence in random_dna(count, length, [seed, 1]):
        at = (length - len(site)) // 2 + random.integers(-5, 6)
        letters = list(sequence)
        for offset, letter in enumerate(site):
            if letter != "N" and random.random() > 0.05:
                letters[at + offset] = letter
        bound.append("".join(letters) if random.random() < 0.5 else reverse_complement("".join(letters)))
    sequences = bound + random_dna(count, length, [seed, *negatives.encode()])
    rows = np.arange(2 * count)
    return PeakSet(sequences, rows < count, rows % count, tf, tf, negatives, simulated=True)


def cache_made_up_shape_table(folder):
    """Random values in the layout of the real table."""
    pentamers = ("".join(letters) for letters in product("ACGT", repeat=5))
    random = np.random.default_rng(0)
    lines = [
        " ".join([pentamer, *map(str, random.random(30).round(2))])
        for pentamer in pentamers
        if pentamer < reverse_complement(pentamer)
    ]
    (folder / "shape").mkdir(parents=True)
    (folder / "shape" / "QueryTable.dat").write_text("\n".join(lines))
