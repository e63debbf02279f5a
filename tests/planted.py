"""Small simulated arrays with a planted matrix, made without any of the product's scoring code."""

from functools import cache

import numpy as np

from explorer.core.array import PBMArray
from explorer.core.design import DREAM5_LINKER, Design

SITE = "TGACGCAA"


def random_dna(count, length, seed):
    letters = np.random.default_rng(seed).choice(list(b"ACGT"), (count, length)).astype(np.uint8)
    return letters.view(f"S{length}")[:, 0].astype(str).tolist()


def occupancy(sequences, site=SITE):
    """Each mismatch to `site` costs 2.2 kT, on either strand."""
    letters = np.array(sequences, "S").view(np.uint8).reshape(len(sequences), -1)
    windows = np.lib.stride_tricks.sliding_window_view(letters, len(site), axis=1)
    strands = site, site.translate(str.maketrans("ACGT", "TGCA"))[::-1]
    mismatches = [(windows != np.frombuffer(strand.encode(), np.uint8)).sum(axis=2) for strand in strands]
    return (1 / (1 + np.exp(2.2 * np.array(mismatches)))).sum(axis=(0, 2))


@cache
def planted_array(design="A", site=SITE, tf="Planted", probes=20_000):
    """Arrays with the same `design` have the same probes."""
    sequences = random_dna(probes, 35, list(design.encode()))
    noise = np.random.default_rng(list(f"{design}{tf}".encode())).lognormal(0, 0.1, probes)
    intensities = (1000 + 30_000 * occupancy(sequences, site)) * noise
    return PBMArray(Design(sequences, design, DREAM5_LINKER), intensities, tf, simulated=True)
