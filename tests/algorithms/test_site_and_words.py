"""Team_F and Team_J, and the index that they share."""

import numpy as np
import pytest

from explorer.algorithms.registry import train
from explorer.algorithms.regression import rising_curve
from explorer.algorithms.site_and_words import Effort, Form, SiteAndWords
from explorer.algorithms.team_f import label_loss, soft_labels
from explorer.algorithms.team_j import information_loss
from explorer.core.sequences import reverse_complement
from tests.algorithms.planted_effects import PAIR_SITES, array_of, pair_array, site_affinities, slopes
from tests.planted import SITE, planted_array, random_dna

ROWS, EVEN = np.arange(100), np.full(100, 0.01)


@pytest.mark.parametrize(
    ("form", "loss"),
    [
        (Form(5, 2, 0.01, 0.02, 0.03, positional=True), label_loss(np.linspace(0, 1, 100), ROWS, EVEN)),
        (Form(5, 2, 0.01, 0.02, 0.03, non_specific=True), information_loss(ROWS % 3, ROWS, EVEN)),
    ],
)
def test_the_gradient_is_that_of_the_loss(form, loss):
    index = SiteAndWords(planted_array(probes=1000), ROWS, form)
    point = np.random.default_rng(0).normal(0, 0.5, len(index.units))
    expected = slopes(lambda at: index.penalised(loss, at)[0], point)
    assert index.penalised(loss, point)[1] == pytest.approx(expected, abs=1e-6)


def test_soft_labels_worked_by_hand():
    # 50 of 1,000 count as bound. Rank 50 has even odds, and rank 500 the odds 1 to 19.
    labels = soft_labels(np.arange(1000.0)[::-1])
    assert labels[[49, 499, 999]] == pytest.approx([0.5, 0.05, 0])


def test_information_is_one_bit_for_two_bins_told_apart_and_none_for_two_mixed():
    loss = information_loss(ROWS % 2, ROWS, EVEN)
    assert -loss(7.0 * (ROWS % 2))[0] == pytest.approx(np.log(2))
    assert loss(1.0 * (ROWS // 2))[0] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("effort", [Effort(100, 300, 1), Effort(100, 5000, 1), Effort(5000, 10, 1)])
def test_a_sample_stands_for_the_whole_array(effort):
    array = planted_array(probes=1000)
    rows, weights = effort.sample(array)
    assert len(set(rows)) == len(rows)
    assert weights @ array.intensities[rows] == pytest.approx(array.intensities.mean(), rel=0.002)


def test_the_curve_follows_a_known_response_and_rises_even_where_the_data_fall():
    values, array = np.linspace(0, 4, 1000), planted_array(probes=1000)
    curve = rising_curve(values, array.with_intensities(np.exp(values)))
    assert np.interp([1, 2, 3.5], *curve) == pytest.approx(np.exp([1, 2, 3.5]), rel=0.03)
    assert (np.diff(rising_curve(values, array.with_intensities(np.cos(3 * values)))) > 0).all()


@pytest.mark.parametrize("name", ["Team_F", "Team_J"])
def test_two_bases_that_go_together_are_learned(name):
    flanks = random_dna(50, 20, 0)
    model = train(name, pair_array())
    scores = [model.score(dna[:10] + site + dna[10:] for dna in flanks).mean() for site in PAIR_SITES]
    assert min(scores[:2]) > max(scores[2:])


def test_team_f_learns_where_on_the_probe_sites_count():
    probes = random_dna(10_000, 35, 3)
    array = array_of(probes, site_affinities(probes, SITE).sum(axis=2) @ np.geomspace(1, 0.1, 28))
    weights = train("Team_F", array, width=8).parts[0].model.effects.position_weights[:, 0]
    assert weights[0] > 1.5 * weights[14] > 1.5**2 * weights[27]


def test_team_j_needs_only_the_order_of_the_intensities():
    array = planted_array(probes=5000)
    plain, logged = train("Team_J", array), train("Team_J", array.with_intensities(np.log(array.intensities)))
    assert SITE[1:7] in plain.motifs[0].consensus + reverse_complement(plain.motifs[0].consensus)
    assert logged.motifs[0].probabilities == pytest.approx(plain.motifs[0].probabilities)
