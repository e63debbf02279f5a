import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import lsq_linear
from scipy.stats import trim_mean

from explorer.algorithms.feature_reduce import fit_background
from explorer.algorithms.feature_reduce_fit import huber_weights, non_negative_slopes
from explorer.algorithms.registry import train
from explorer.algorithms.robust_words import fit_words, trimmed_mean
from explorer.core.sequences import encode, reverse_complement
from tests.algorithms.planted_effects import PAIR_SITES, array_of, pair_array, site_affinities
from tests.planted import SITE, planted_array, random_dna


@given(st.lists(st.integers(-4, 4) | st.floats(-1e6, 1e6), min_size=1, max_size=60), st.integers(0, 80))
def test_the_trimmed_mean_is_scipys(values, zeros):
    expected = trim_mean(values + [0] * zeros, 0.15)
    assert trimmed_mean(np.array(values, float), zeros) == pytest.approx(expected, abs=1e-6)


def test_one_sweep_worked_by_hand():
    # Weights start at 6 / 2 = 3, and each list gets ceil(0.5 * 1) = 1 zero.
    # A: 8 / 2 fits AA and 4 - 3 fits AC, so (4 + 1 + 0) / 3. C: 4 - 5/3 fits AC, so (7/3 + 0) / 2.
    weights = fit_words(encode(["AA", "AC"]), np.array([8.0, 4.0]), 1, 0.5, steps=(1.0,))
    assert weights == pytest.approx([5 / 3, 7 / 6, 0, 0])


@pytest.mark.parametrize("length", [4, 7])
def test_a_few_long_steps_end_where_the_originals_hundred_short_ones_do(length):
    array = planted_array(probes=3000)
    arguments = array.design.first(35), array.intensities - array.intensities.mean(), length, 1.3
    slow = fit_words(*arguments, steps=(0.1,) * 100)
    assert np.linalg.norm(fit_words(*arguments) - slow) < 0.05 * np.linalg.norm(slow)


def test_the_background_finds_a_stranded_word_among_outliers_and_keeps_few_long_words():
    array = planted_array()
    residuals = 100.0 * np.array(["GGGA" in probe for probe in array.sequences])
    residuals += np.random.default_rng(0).normal(0, 10, len(array))
    residuals[::100] = 1e6
    tables = fit_background(array, residuals).tables
    assert tables[0].weights.argmax() == int("2220", 4)
    assert abs(tables[0].weights[int("3111", 4)]) < 0.1 * tables[0].weights.max()
    assert [np.count_nonzero(table.weights) for table in tables[3:]] == [819, 1311]


def test_non_negative_slopes_solve_the_tall_problem():
    random = np.random.default_rng(1)
    regressors = random.random((200, 4)) * [1, 100, 0.01, 1]
    target = regressors @ [2, 0.03, 50, -1] + random.normal(0, 0.1, 200)
    expected = lsq_linear(np.c_[regressors, np.ones(200)], target, ([0, 0, 0, 0, -np.inf], np.inf), "bvls")
    assert non_negative_slopes(regressors, target - target.mean()) == pytest.approx(expected.x[:4], rel=1e-5)


def test_huber_weights_fall_past_the_limit():
    assert huber_weights(np.array([0.5, -1, -10])) == pytest.approx([1, 1, 1.345 * 1.4826 / 10])


def test_planted_affinities_and_weights_for_position_and_strand_come_back():
    probes = random_dna(20_000, 35, 3)
    by_window = np.linspace(1, 0.3, 28)[:, None] * [1, 0.5]
    array = array_of(probes, (site_affinities(probes, SITE) * by_window).sum(axis=(1, 2)))
    model = train("FeatureREDUCE_PWM", array, width=8)
    assert model.motifs[0].consensus == SITE
    assert np.sort(model.energies)[:, 1:] == pytest.approx(2, abs=0.1)
    assert model.effects.position_weights[7:35] == pytest.approx(by_window, abs=0.1)


def test_only_the_dinucleotide_form_learns_that_two_bases_go_together():
    plain = train("FeatureREDUCE_PWM", pair_array(), width=8).score(PAIR_SITES)
    paired = train("FeatureREDUCE_dinuc", pair_array(), width=8).score(PAIR_SITES)
    assert plain[:2].min() < 1.1 * plain[2:].max()
    assert paired[:2].min() > 2 * paired[2:].max()


def test_the_background_predicts_the_array_but_scores_no_other_dna():
    planted = planted_array(probes=8000)
    sticky = np.array(["GGGG" in probe for probe in planted.sequences])
    array = planted.with_intensities(planted.intensities + 500 * sticky)
    whole, binding = train("FeatureREDUCE", array), train("FeatureREDUCE_dinuc", array)
    added = whole.predict(array) - binding.predict(array)
    assert added[sticky].mean() - added[~sticky].mean() > 250
    assert whole.score(array.sequences[:50]) == pytest.approx(
        binding.gain * binding.score(array.sequences[:50])
    )


def test_a_palindromic_seed_does_not_displace_a_site_that_is_one_base_from_it():
    consensus = train("FeatureREDUCE_PWM", planted_array(site="TTACGCAA"), width=8).motifs[0].consensus
    assert "TTACGCAA" in (consensus, reverse_complement(consensus))
