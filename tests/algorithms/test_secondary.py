import numpy as np
import pytest

import explorer as ex
from explorer.core.sequences import reverse_complement
from tests.planted import SITE, occupancy, planted_array

SECOND_SITE = "CCTTAGAC"


def with_two_modes(design):
    array = planted_array(design)
    return array.with_intensities(array.intensities + 15_000 * occupancy(array.sequences, SECOND_SITE))


def holds(motif, site):
    return any(site[1:-1] in strand for strand in (motif.consensus, reverse_complement(motif.consensus)))


@pytest.mark.parametrize(("name", "weighting"), [("BEEML-PBM", "probes"), ("MatrixREDUCE", "8-mers")])
def test_any_matrix_algorithm_finds_a_planted_second_mode(name, weighting):
    train, test = with_two_modes("A"), with_two_modes("B")
    model = ex.train(name, train, secondary=weighting)
    primary, secondary = model.motifs
    assert holds(primary, SITE) and holds(secondary, SECOND_SITE)
    report = ex.secondary_report(model, train, test)
    assert report.primary_scores.pearson == pytest.approx(ex.evaluate(ex.train(name, train), test).pearson)
    assert report.combined_scores.pearson > report.primary_scores.pearson + 0.03


def test_the_weights_are_those_of_least_squares():
    train = with_two_modes("A")
    model = ex.train("BEEML-PBM_sec", train)
    residuals = train.intensities - model.predict(train)
    assert residuals.mean() == pytest.approx(0, abs=1e-6)
    for part in model.parts:
        assert np.corrcoef(residuals, part.model.predict(train))[0, 1] == pytest.approx(0, abs=1e-9)
