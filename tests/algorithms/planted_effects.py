"""Simulated arrays whose signal is a plain sum of affinities, made without the product's scoring code."""

from functools import cache

import numpy as np

from explorer.core.array import PBMArray
from explorer.core.design import DREAM5_LINKER, Design
from tests.planted import random_dna

#: The first two are bound. The others mix their middle bases, and no plain matrix can put both lower.
PAIR_SITES = ["TGACGCAA", "TGATACAA", "TGACACAA", "TGATGCAA"]


def site_affinities(probes, site, mismatch=2.0):
    """(probes, windows, strands), where each mismatch to `site` costs that many kT."""
    letters = np.array([list(probe) for probe in probes])
    windows = np.lib.stride_tricks.sliding_window_view(letters, len(site), axis=1)
    strands = site, site.translate(str.maketrans("ACGT", "TGCA"))[::-1]
    return np.exp(-mismatch * np.stack([(windows != list(strand)).sum(axis=2) for strand in strands], 2))


def array_of(probes, signal):
    noise = np.random.default_rng(0).normal(0, 30, len(probes))
    return PBMArray(Design(probes, "A", DREAM5_LINKER), 1000 + 20_000 * signal + noise, simulated=True)


@cache
def pair_array():
    probes = random_dna(20_000, 35, 4)
    return array_of(probes, sum(site_affinities(probes, site).sum(axis=(1, 2)) for site in PAIR_SITES[:2]))


def slopes(function, point, step=1e-6):
    """Central differences."""
    moves = step * np.eye(len(point))
    return np.array([function(point + move) - function(point - move) for move in moves]) / (2 * step)
