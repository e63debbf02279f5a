"""Arrays from which a matrix method can learn nothing get an error, not a model."""

import numpy as np
import pytest

from explorer.algorithms.registry import train
from explorer.core.array import PBMArray
from explorer.core.design import Design
from explorer.core.errors import FitError
from explorer.core.motif import Motif
from explorer.core.sequences import encode
from tests.planted import SITE, planted_array

METHODS = ["BEEML-PBM", "FeatureREDUCE", "MatrixREDUCE", "RankMotif++", "Team_E", "Team_F", "Team_J"]


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize(
    "probe", [lambda dna: dna[:5], lambda dna: "ACGTTGCATGCATGACGATC"], ids=["short", "alike"]
)
def test_probes_that_hold_no_site_are_refused(name, probe):
    planted = planted_array(probes=1000)
    with pytest.raises(FitError):
        train(name, PBMArray(Design(map(probe, planted.sequences)), planted.intensities))


def test_beeml_refuses_a_motif_of_dim_probes():
    planted = planted_array(probes=4000)
    start = Motif("site", 1 + 9 * np.eye(4)[encode([SITE])[0]])
    with pytest.raises(FitError, match="dim probes"):
        train("BEEML-PBM", planted.with_intensities(-planted.intensities), start=start)
