import itertools

import numpy as np
import pytest

from explorer.algorithms.registry import train
from explorer.core.binding import Windows, affinity_tables
from explorer.core.sequences import encode
from explorer.models import MatrixModel
from tests.algorithms.planted_effects import PAIR_SITES, pair_array


def test_the_logo_counts_every_site_by_its_affinity():
    random = np.random.default_rng(0)
    energies, pairs = random.normal(size=(4, 4)), random.normal(size=(3, 16))
    counts = np.zeros((4, 4))
    for site in map(np.array, itertools.product(range(4), repeat=4)):
        energy = energies[range(4), site].sum() + pairs[range(3), 4 * site[:-1] + site[1:]].sum()
        counts[range(4), site] += np.exp(-energy)
    assert MatrixModel(energies, pairs).motifs[0].probabilities == pytest.approx(counts / counts[0].sum())


def test_affinity_is_split_by_the_letters_of_the_site_on_either_strand():
    # Every window has the affinity 1. The sites are AAC and ACN, and on the other strand GTT and NGT.
    tables = affinity_tables(np.zeros((3, 4)), overhang_energies=np.zeros(3))
    windows, weights = Windows(encode(["AACN"]), 3), np.array([[1.0, 10], [100, 1000]])
    assert windows.by_letter(tables, weights, 0).tolist() == [[101, 0, 10, 0, 1000]]
    by_pair = windows.by_letter(tables, weights, 1, 2)[0]
    assert {at: by_pair[at] for at in np.flatnonzero(by_pair)} == {1: 1, 11: 1000, 15: 10, 16: 100}


def test_beeml_dinuc_learns_that_two_bases_go_together():
    flanked = [f"CC{site}CC" for site in PAIR_SITES]
    plain, paired = (train(name, pair_array()).score(flanked) for name in ("BEEML-PBM", "BEEML-PBM_dinuc"))
    assert plain[:2].min() < 1.1 * plain[2:].max()
    assert paired[:2].min() > 1.5 * paired[2:].max()
