"""BEEML-PBM against the original program's run on Egr2_HK."""

import numpy as np
import pytest

import explorer as ex
from explorer.algorithms.beeml import Objective, start_energies
from explorer.algorithms.beeml_weights import position_weights, probe_weights
from explorer.models import ArrayEffects

ORIGINAL_MU, ORIGINAL_OBJECTIVE = 2.6120032769046, 18952.6664163562


@pytest.fixture(scope="module")
def folder(real_data):
    return real_data / "reference" / "egr2"


@pytest.fixture(scope="module")
def array(folder):
    return ex.read_pbm(folder / "Egr2_HK.sorted.txt")


def energies_in(path):
    return np.loadtxt(path, usecols=range(1, 11)).T


def test_weights_and_start_equal_the_originals(folder, array):
    np.testing.assert_allclose(
        position_weights(array), np.loadtxt(folder / "beeml_position_weights.txt")[:33]
    )
    np.testing.assert_array_equal(probe_weights(array), np.loadtxt(folder / "beeml_probe_weights.txt"))
    start = start_energies(ex.train("Seed-and-Wobble", array).motifs[0], 10)
    np.testing.assert_allclose(start, energies_in(folder / "beeml_energy_start.txt"), atol=1e-12)


def test_the_originals_energies_give_its_predictions(folder, array):
    effects = ArrayEffects(40, position_weights(array)[:31, None].repeat(2, 1))
    model = ex.MatrixModel(energies_in(folder / "beeml_energy_full.txt"), effects=effects)
    np.testing.assert_allclose(
        model.predict(array), np.loadtxt(folder / "beeml_prediction_mu0.txt"), rtol=1e-6
    )


def test_the_objective_is_no_worse_than_the_originals(folder, array):
    start = energies_in(folder / "beeml_energy_start.txt")
    objective = Objective(array, start, penalty=0.01)

    def value(energies, mu):
        """Before the final shift, each position's start base was at 0."""
        anchors = energies[np.arange(10), start.argmin(axis=1)]
        return objective(objective.point(energies - anchors[:, None], mu - anchors.sum()))

    assert value(energies_in(folder / "beeml_energy_full.txt"), ORIGINAL_MU) == pytest.approx(
        ORIGINAL_OBJECTIVE
    )
    model = ex.train("BEEML-PBM", array, fitted_mu=True)
    assert value(model.energies, model.mu + model.effects.extra_mu) <= ORIGINAL_OBJECTIVE


def test_it_scores_on_the_other_design_as_the_original_does(real_data, array):
    scores = ex.evaluate(ex.train("beeml-pbm", array), ex.read_pbm(real_data / "public/dream5/Egr2_ME.txt"))
    assert (scores.pearson, scores.auroc) == pytest.approx((0.640, 0.968), abs=0.002)
