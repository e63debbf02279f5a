import itertools

import numpy as np
import pytest

from explorer.algorithms.registry import train
from explorer.algorithms.site_mixtures import Sites, baum_welch, meme, site_chances
from explorer.algorithms.word_starts import word_energies
from explorer.core.sequences import encode, reverse_complement
from tests.planted import SITE, planted_array, random_dna


def test_forward_backward_equals_listing_every_path():
    odds, width = np.random.default_rng(0).random((1, 6, 2)) * 3, 3
    expected, total = np.zeros((6, 2)), 0
    for strands in itertools.product([None, 0, 1], repeat=6):
        sites = [(start, strand) for start, strand in enumerate(strands) if strand is not None]
        if all(second[0] - first[0] >= width for first, second in itertools.pairwise(sites)):
            weight = np.prod([odds[0][site] for site in sites])
            total += weight
            for site in sites:
                expected[site] += weight
    assert site_chances(odds, width)[0] == pytest.approx(expected / total)


def test_both_trainers_find_a_planted_base_ratio_and_the_hidden_markov_model_the_rate_of_sites():
    words = ["TGACGCAA"] * 3 + ["TGACGTAA"]
    words += [reverse_complement(word) for word in words]
    probes = [
        dna[: at % 27] + words[at % 8] + dna[at % 27 :] for at, dna in enumerate(random_dna(800, 27, 0))
    ]
    sites = Sites(encode(probes), 8)
    first = meme(sites, [word_energies(word, 8, 1.5) for word in encode(["CCCCCCCC", "TGACGCAT"])])
    second, entry = baum_welch(sites, first, np.ones(800))
    for probabilities in (first, second):
        assert probabilities[5] == pytest.approx([0, 0.75, 0, 0.25], abs=0.03)
        assert probabilities[7, 0] > 0.97
    assert entry == pytest.approx(1 / 28, rel=0.05)  # One site, beside 27 bases of background.


def test_other_factors_arrays_give_the_bias_of_test_probes_and_leave_scores_alone():
    def biased(design, site=SITE, tf="Planted"):
        array = planted_array(design, site, tf, 4000)
        bias = np.random.default_rng(ord(design)).lognormal(0, 0.5, 4000)
        return array.with_intensities(array.intensities + 2000 * bias)

    others = [biased(design, site, site) for design in "AB" for site in ("GGATTACC", "CACGTGTT", "AATTAGCG")]
    alone, helped = train("Team_E", biased("A")), train("Team_E", biased("A"), others)
    assert "no probe bias" in alone.provenance.notes[0]
    assert not helped.provenance.notes
    test = biased("B")
    without, with_bias = (
        np.corrcoef(model.predict(test), test.intensities)[0, 1] for model in (alone, helped)
    )
    assert with_bias > without + 0.1
    assert np.corrcoef(alone.score(test.sequences), helped.score(test.sequences))[0, 1] == pytest.approx(1)
