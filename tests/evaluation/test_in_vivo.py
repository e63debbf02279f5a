from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import explorer as ex
from explorer.algorithms.registry import make_algorithm
from explorer.core.peaks import PeakSet
from explorer.core.sequences import encode, reverse_complement
from explorer.core.shape import shape_table
from explorer.evaluation.in_vivo import for_peaks
from explorer.evaluation.shape_profiles import shape_profiles
from tests.planted import SITE, occupancy, random_dna
from tests.planted_peaks import cache_made_up_shape_table, motif_of, planted_peaks

KINDS = [planted_peaks(negatives="genomic"), planted_peaks(negatives="shuffled")]
#: Each mismatch costs 2.2 kT, as in `occupancy`.
TRUTH = ex.MatrixModel(2.2 * (motif_of(SITE).probabilities < 0.5), response="occupancy")


def test_each_kind_of_negative_has_its_auroc():
    expected = [roc_auc_score(one.labels, occupancy(one.sequences)) for one in KINDS]
    areas = ex.score_on_peaks(TRUTH, KINDS)
    assert list(areas.index) == ["genomic", "shuffled", "mean"]
    assert areas.tolist() == pytest.approx([*expected, np.mean(expected)], abs=1e-4)
    with pytest.raises(ex.InputError, match="each kind"):
        ex.score_on_peaks(TRUTH, KINDS[:1] * 2)


def test_half_splits_find_a_site_but_nothing_in_noise():
    table, models = ex.half_splits(KINDS, splits=2)
    assert (table["mean"] > 0.9).all()
    assert table["mean"].nunique() == len(models) == 2
    # The peaks come twice, in another order: a leak between the two would be learned.
    bound = random_dna(200, 60, 3)
    noise = [
        replace(one, sequences=order + one.sequences[200:])
        for one, order in zip(KINDS, (bound, bound[::-1]), strict=True)
    ]
    assert ex.half_splits(noise, splits=4)[0].mean().max() < 0.56


def test_feature_reduce_has_width_8_unless_another_is_chosen():
    assert for_peaks(make_algorithm("FeatureREDUCE_PWM")).width == 8
    assert for_peaks(make_algorithm("FeatureREDUCE_PWM", width=12)).width == 12
    assert not for_peaks(make_algorithm("BEEML-PBM")).changed_options


def test_assay_correlations_equal_scipys_and_follow_the_stated_direction():
    sequences = KINDS[0].sequences[180:220]
    values = -occupancy(sequences) + np.random.default_rng(0).normal(0, 0.3, 40)
    replicates = [*sequences, *map(str.lower, sequences), SITE], [*values + 1, *values - 1, np.nan]
    scores = ex.score_on_assay(TRUTH, *replicates, higher_is_stronger=False)
    linear = stats.pearsonr(TRUTH.score(sequences), -values)
    assert scores.n == 40
    assert [scores.pearson, scores.pearson_low, scores.pearson_high] == pytest.approx(
        [linear.statistic, *linear.confidence_interval()]
    )
    assert scores.spearman == pytest.approx(stats.spearmanr(TRUTH.score(sequences), -values).statistic)
    assert 0 < scores.spearman_low < scores.spearman < scores.spearman_high < 1
    assert ex.score_on_assay(TRUTH, sequences, values, higher_is_stronger=True).pearson < 0


def test_an_assay_that_gives_no_correlation_says_why():
    with pytest.raises(ex.InputError, match="4 or more"):
        ex.score_on_assay(TRUTH, [SITE] * 3, [1, 2, 3], higher_is_stronger=True)
    with pytest.raises(ex.FitError, match="shorter than its site"):
        ex.score_on_assay(TRUTH, ["A", "C", "AC", "ACG"], [1, 2, 3, 4], higher_is_stronger=True)


def test_shape_profiles_lie_on_the_start_matrixs_strand(tmp_path, monkeypatch):
    cache_made_up_shape_table(tmp_path)
    monkeypatch.setenv("TF_EXPLORER_DATA", str(tmp_path))
    peak = "ACCTAGGCAT" + SITE + "CCATGGATCT"
    peaks = PeakSet.of([peak, reverse_complement(peak)], random_dna(3, 28, 0))
    table = shape_profiles(peaks, motif_of(SITE)).to_frame().set_index(["sites", "feature"]).sort_index()
    for name, (values,) in shape_table().profiles(encode([peak])).items():
        bound = table.loc["bound", name]
        np.testing.assert_allclose(bound["mean"], values[5:23])
        assert bound["position"].iloc[5] == (1.5 if name in ("HelT", "Roll") else 1)
    assert set(table.loc["unbound", "n"]) == {3}
