from dataclasses import replace
from functools import cache
from threading import Event

import numpy as np
import pytest

from explorer.algorithms.own.ensemble import Ensemble
from explorer.algorithms.registry import train
from explorer.core.array import PBMArray
from explorer.core.design import DREAM5_LINKER, Design
from explorer.core.errors import CancelledError
from explorer.core.monitor import cancelled_by
from explorer.core.sequences import reverse_complement
from explorer.evaluation.metrics import evaluate, pearson
from explorer.models import load_model
from tests.planted import SITE, occupancy, planted_array, random_dna

SECOND_SITE = "CCATTAGG"
NAMES = ["Energy_PWM", "Ensemble"]


def holds(motif, site):
    return site in motif.consensus or reverse_complement(site) in motif.consensus


@cache
def rich_array(design):
    """Two sites, and a probe effect: each G on the listed strand dims a probe by 5%."""
    sequences = random_dna(15_000, 35, list(design.encode()))
    binding = 1 + 30 * occupancy(sequences) + 12 * occupancy(sequences, SECOND_SITE)
    effect = 0.95 ** np.char.count(sequences, "G")
    noise = np.random.default_rng(list(design.encode())).lognormal(0, 0.1, len(sequences))
    return PBMArray(Design(sequences, design, DREAM5_LINKER), 1000 * binding * effect * noise, "Rich")


@cache
def rich_model():
    return train("Ensemble", rich_array("A"))


def test_energy_pwm_recovers_the_planted_matrix():
    model = train("Energy_PWM", planted_array())
    (motif,) = model.motifs
    assert holds(motif, SITE)
    assert model.pair_energies is None
    assert evaluate(model, planted_array("B")).pearson > 0.9
    costs = np.sort(np.sort(model.energies, axis=1)[:, 1:].mean(axis=1))
    assert costs[-len(SITE) :] == pytest.approx(2.2, abs=0.7)
    assert costs[: -len(SITE)].max() < 0.4


def test_ensemble_finds_both_sites_in_order_and_no_other():
    primary, secondary = rich_model().motifs
    assert holds(primary, SITE)
    assert holds(secondary, SECOND_SITE)


def test_ensemble_beats_one_matrix():
    single = evaluate(train("Energy_PWM", rich_array("A")), rich_array("B")).pearson
    assert evaluate(rich_model(), rich_array("B")).pearson > max(single + 0.03, 0.9)


def test_a_probe_effect_is_predicted_and_not_scored():
    test = rich_array("B")
    unbound = test.take(occupancy(test.sequences) + occupancy(test.sequences, SECOND_SITE) < 0.005)
    g_count = np.char.count(unbound.sequences, "G").astype(float)
    assert pearson(rich_model().predict(unbound), g_count) < -0.8
    poly_g, poly_a, site = rich_model().score(["G" * 60, "A" * 60, "A" * 26 + SITE + "A" * 26])
    assert abs(poly_g - poly_a) < 0.02 * site


def test_a_prediction_does_not_depend_on_the_other_probes():
    test = rich_array("B")
    together = rich_model().predict(test)
    for rows in ([7], [11, 3]):
        assert rich_model().predict(test.take(np.array(rows))) == pytest.approx(together[rows], rel=1e-12)


def test_ensemble_repeats_and_saves(tmp_path):
    test = rich_array("B").take(np.arange(500))
    train("Ensemble", replace(rich_array("A"))).save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert np.array_equal(loaded.predict(test), rich_model().predict(test))
    assert np.array_equal(loaded.score(test.sequences), rich_model().score(test.sequences))


def test_saturated_spots_do_not_flatten_the_best_sites():
    array = planted_array()
    model = train("Ensemble", array.with_intensities(np.minimum(array.intensities, 4000)))
    best, mismatched = model.score([f"CTCTCT{site}CTCTCT" for site in (SITE, "TGACTCAA")])
    assert best > 2.5 * mismatched  # The truth is 5 times; both saturate, so they were measured alike.


AWKWARD = {
    "negative": lambda array: array.with_intensities(array.intensities - 1500),
    "mostly zero": lambda array: array.with_intensities(np.maximum(array.intensities - 2000, 0)),
    "tiny units": lambda array: array.with_intensities(array.intensities * 1e-9),
    "bare probes": lambda array: replace(array, design=Design(array.sequences)),
    "unequal probes with N": lambda array: replace(
        array,
        design=Design([probe if row % 9 else f"N{probe[1:30]}" for row, probe in enumerate(array.sequences)]),
    ),
}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_small_and_awkward_arrays(name, change):
    model = train(name, change(planted_array(probes=4000)))
    assert evaluate(model, planted_array("B", probes=4000)).pearson > 0.8


@pytest.mark.parametrize("name", NAMES)
def test_probes_shorter_than_the_matrix_and_pure_noise_give_finite_predictions(name):
    array = PBMArray(Design(random_dna(120, 6, 1)), np.random.default_rng(1).normal(size=120))
    assert np.isfinite(train(name, array).predict(array)).all()


def test_a_fit_can_be_cancelled():
    stop = Event()
    stop.set()
    with cancelled_by(stop), pytest.raises(CancelledError):
        Ensemble().fit(replace(planted_array(probes=4000)))


def with_spot_bias(design, site, tf):
    """Each probe has a brightness of its own that its sequence does not explain, alike for every TF."""
    array = planted_array(design, site, tf, 4000)
    bias = np.random.default_rng([0, *design.encode()]).lognormal(0, 0.3, len(array))
    return array.with_intensities(array.intensities * bias)


def test_ensemble_bias_learns_from_other_factors_on_the_test_design():
    array, test = with_spot_bias("A", SITE, "Own"), with_spot_bias("B", SITE, "Own")
    others = [with_spot_bias("B", site, site) for site in (SECOND_SITE, "AAGTCGAT", "GGCTTACA")]
    alone, helped = train("Ensemble", array), train("Ensemble_bias", array, others)
    assert evaluate(helped, test).pearson > evaluate(alone, test).pearson + 0.02
    assert not helped.provenance.notes

    unknown = planted_array("C", probes=500)
    assert np.array_equal(helped.predict(unknown), alone.predict(unknown))
    assert np.array_equal(helped.score(unknown.sequences), alone.score(unknown.sequences))


def test_ensemble_bias_says_when_it_has_no_other_arrays():
    model = train("Ensemble_bias", rich_array("A"), [rich_array("B")])  # The same TF's, so withheld.
    assert "no arrays of other TFs" in model.provenance.notes[0]
    assert np.array_equal(model.predict(rich_array("B")), rich_model().predict(rich_array("B")))
