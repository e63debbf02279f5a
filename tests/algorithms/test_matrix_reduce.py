import itertools
import re

import numpy as np
import pytest
from scipy.stats import linregress

from explorer.algorithms.matrix_reduce import SquaredError, seed_word
from explorer.algorithms.registry import train
from explorer.core.binding import Windows
from explorer.core.sequences import decode, encode, reverse_complement
from tests.algorithms.planted_effects import array_of, site_affinities, slopes
from tests.planted import SITE, random_dna


@pytest.mark.parametrize("seed", range(4))
def test_the_seed_has_the_largest_t_of_a_plain_regression(seed):
    probes, intensities = random_dna(150, 20, seed), np.random.default_rng(seed).random(150)

    def t(word):
        either = re.compile(f"(?={word}|{reverse_complement(word)})")
        line = linregress([len(either.findall(probe)) for probe in probes], intensities)
        return line.slope / line.stderr

    words = ["".join(letters) for length in (2, 3) for letters in itertools.product("ACGT", repeat=length)]
    (found,) = decode(seed_word(encode(probes), intensities, range(2, 4))[None])
    assert t(found) == pytest.approx(max(map(t, words)))


def test_the_gradient_is_that_of_the_error():
    probes = random_dna(300, 20, 0)
    affinities = np.where(np.arange(4) == encode(["TGAC"]).T, 1, 0.3)
    error = SquaredError(Windows(encode(probes), 4), site_affinities(probes, "TGAC").sum((1, 2)), affinities)
    assert 2 * error.normal_equations(error.start)[1] == pytest.approx(slopes(error, error.start), rel=1e-4)


def test_planted_energies_and_the_line_come_back():
    probes = random_dna(10_000, 35, 1)
    array = array_of(probes, site_affinities(probes, SITE).sum(axis=(1, 2)))
    model = train("MatrixREDUCE", array, shortest_seed=8)
    assert model.motifs[0].consensus in (SITE, reverse_complement(SITE))
    assert np.sort(model.energies)[:, 1:] == pytest.approx(2, abs=0.05)
    assert (model.effects.intercept, model.effects.slope) == pytest.approx((1000, 20_000), rel=0.01)
