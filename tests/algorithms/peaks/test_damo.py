import numpy as np
import pytest

import explorer as ex
from explorer.core.peaks import PeakSet
from explorer.models.sites import NO_AFFINITY_SCALE
from tests.planted import SITE
from tests.planted_peaks import START, motif_of, planted_peaks


@pytest.mark.parametrize(
    ("name", "inputs", "output"),
    [
        ("DAMO", "train_sites", "sites_mono"),
        ("DAMO_dinuc", "train_sites", "sites_di"),
        ("DAMO", "test_full", "full_mono_small"),
    ],
)
def test_weights_equal_the_original_programs(real_data, name, inputs, output):
    folder = real_data / "reference" / "damo"
    peaks = PeakSet.of(
        *((folder / f"{side}_{inputs}.fa").read_text().split()[1::2] for side in ("pos", "neg"))
    )
    model = ex.train(name, peaks, start=ex.read_motifs(folder / "seed.pfm")[0])
    rows = [line.split()[1:] for line in (folder / f"{output}_END_PWM.txt").read_text().splitlines()]
    weights = np.array(rows[:4], float).T
    np.testing.assert_allclose(model.weights, weights, atol=1e-9)
    np.testing.assert_allclose(model.probabilities, np.exp(weights) / np.exp(weights).sum(1, keepdims=True))
    if name == "DAMO_dinuc":
        np.testing.assert_allclose(model.pair_weights, np.array(rows[4:], float).T, atol=1e-9)


@pytest.mark.parametrize("sites", ["rescan", "fixed"])
def test_it_mends_a_wrong_base_and_says_that_it_has_no_scale(sites):
    model = ex.train("DAMO", planted_peaks(), start=START, sites=sites)
    assert model.motifs[0].consensus == SITE != START.consensus
    assert NO_AFFINITY_SCALE in model.provenance.notes


def test_separated_data_and_zeros_leave_a_finite_start():
    peaks = PeakSet.of(["GATTACA", "TGTAATC"], ["CCCCCCC", "CGCGCGC"])
    model = ex.train("DAMO", peaks, start=motif_of("GATTACA", sure=1))
    np.testing.assert_allclose(np.unique(model.weights.round(9)), np.log([0.001 / 1.004, 1.001 / 1.004]))


def test_the_frequency_matrix_differs_by_the_pseudocount_alone():
    plain, frequencies = (ex.train(name, planted_peaks(), start=START) for name in ("DAMO", "DAMO_PFM"))
    np.testing.assert_allclose(frequencies.probabilities, (plain.probabilities + 0.001) / 1.004)


def test_rescaling_puts_most_peaks_within_a_hundredfold_of_the_best():
    peaks = planted_peaks()
    model, bound = ex.train("DAMO_dinuc", peaks, start=START), peaks.sequences[:200]
    rescaled = model.rescaled(peaks)
    assert np.quantile(rescaled.score(bound), [0.1, 1]) == pytest.approx([-np.log(100), 0])
    assert np.corrcoef(rescaled.score(bound), model.score(bound))[0, 1] == pytest.approx(1)
    assert not rescaled.ranks_only
    assert NO_AFFINITY_SCALE not in rescaled.provenance.notes


def test_rescaling_to_measured_energies_recovers_their_unit():
    model, sequences = ex.train("DAMO", planted_peaks(), start=START), planted_peaks(seed=1).sequences
    energies = 7 - 0.25 * model.score(sequences)
    np.testing.assert_allclose(model.rescaled_to(sequences, energies).weights, 0.25 * model.weights)
    with pytest.raises(ex.FitError, match="Lower must bind better"):
        model.rescaled_to(sequences, -energies)
