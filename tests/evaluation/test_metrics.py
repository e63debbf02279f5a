import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

import explorer as ex
from explorer.evaluation.metrics import auprc, auroc, bright_probes, curves
from explorer.evaluation.summary import cell_scores
from tests.planted import planted_array


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 6)), max_size=40))
def test_areas_equal_scikit_learns_even_with_ties(pairs):
    labels, scores = map(np.array, zip((True, 3.0), (False, 2.0), *pairs, strict=True))
    assert auroc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))
    assert auprc(labels, scores) == pytest.approx(average_precision_score(labels, scores))
    drawn = curves(labels, scores)
    assert np.trapezoid(drawn.recall, drawn.false_positive_rate) == pytest.approx(auroc(labels, scores))


@pytest.mark.parametrize(("outliers", "bright"), [(200, 200), (10, 50), (2000, 1300)])
def test_bright_probes_are_above_4_sd_but_50_to_1300(outliers, bright):
    intensities = np.arange(60_000.0)
    intensities[-outliers:] += 1e7
    assert np.flatnonzero(bright_probes(intensities)).tolist() == list(range(60_000 - bright, 60_000))


def test_all_probes_that_tie_at_the_cut_off_are_bright():
    assert bright_probes(np.minimum(np.arange(1000.0), 900)).sum() == 100


def test_the_measurements_themselves_score_1():
    test = planted_array("B")
    scores = ex.score_predictions(test.intensities, test)
    assert (scores.pearson, scores.auroc, scores.auprc, scores.pearson_8mer) == pytest.approx((1, 1, 1, 1))


def test_flagged_and_unpredicted_probes_are_left_out():
    array = planted_array("B")
    predictions, flagged = array.intensities.copy(), np.arange(len(array)) < 100
    predictions[:100], predictions[100:130] = 1e9, np.nan
    scores = ex.score_predictions(
        predictions, ex.PBMArray(array.design, array.intensities, spots={"flagged": flagged})
    )
    assert scores.pearson == pytest.approx(1)
    assert scores.notes[0].startswith("30 of 19,900 probes have no prediction")


def test_constant_values_fail_and_give_no_nan():
    test = planted_array("B")
    with pytest.raises(ex.FitError, match="constant"):
        ex.score_predictions(np.ones(len(test)), test)
    with pytest.raises(ex.FitError, match="equally bright"):
        ex.score_predictions(test.intensities, test.with_intensities(np.ones(len(test))))


def test_final_scores_reproduce_the_papers_table_2():
    rows = [("FeatureREDUCE", 0.693, 0.949), ("Team_E", 0.696, 0.906), ("Team_B", 0.266, 0.786)]
    table = ex.ranking(pd.DataFrame(rows, columns=["algorithm", "pearson", "auroc"]))
    assert table["final_score"].to_dict() == pytest.approx(
        {"FeatureREDUCE": 0.997, "Team_E": 0.952, "Team_B": 0.509}, abs=0.001
    )


def test_edited_and_partial_rows_do_not_set_the_best():
    rows = [("a", "X", 0.5, False), ("a", "Y", 0.3, False), ("b", "X", 0.8, False), ("mine", "X", 1.0, True)]
    scores = pd.DataFrame(rows, columns=["algorithm", "tf", "pearson", "edited"])
    scores = scores.assign(auroc=0.9, auprc=0.5, pearson_8mer=0.5, auroc_8mer=0.9, model_type="PWM")
    assert ex.ranking(scores)["final_score"].to_dict() == pytest.approx({"a": 1, "b": 1.5})
    assert cell_scores(scores)["final_score"].tolist() == pytest.approx([0.8125, 1, 1, 1.125])


def test_8mer_sum_has_the_known_means_on_the_40_dream5_runs(real_data, tmp_path):
    scores = ex.benchmark(real_data / "public" / "dream5", ["8mer_sum"], workspace=tmp_path)
    assert len(scores) == 40
    assert (scores["pearson"].mean(), scores["auroc"].mean()) == pytest.approx((0.592, 0.937), abs=0.01)
