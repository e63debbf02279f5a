from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import explorer as ex
from explorer.evaluation.contents import COMPLEXITY
from explorer.evaluation.metrics import bright_probes
from explorer.evaluation.uncertainty import Bootstrap, alike_together
from explorer.evaluation.verdicts import judge
from explorer.models import CombinedModel, Part
from tests.planted import SITE, occupancy, planted_array, random_dna

DESIGN = ex.Design(random_dna(3000, 35, 1))
SECOND_SITE = "CCGGATTA"


def noisy_copies(seed, *noises):
    """Predictions whose true Pearson with the array is 1 / sqrt(1 + noise ** 2)."""
    random = np.random.default_rng(seed)
    truth = random.normal(size=len(DESIGN))
    return ex.PBMArray(DESIGN, truth), *(truth + noise * random.normal(size=len(truth)) for noise in noises)


def matrix(site, cost=2.2):
    return ex.MatrixModel(cost * np.array([[base != letter for base in "ACGT"] for letter in site]))


def test_intervals_cover_the_true_difference_95_times_in_100():
    truth = 1 / np.sqrt(1 + 0.8**2) - 1 / np.sqrt(1 + 1.0**2)
    covered = 0
    for seed in range(100):
        test, first, second = noisy_copies(seed, 0.8, 1.0)
        table = ex.bootstrap({"a": first, "b": second}, test, resamples=300, seed=seed).against("b")
        covered += table.loc["a", "low"] <= truth <= table.loc["a", "high"]
    assert 89 <= covered <= 99


@pytest.mark.parametrize("metric", ["pearson", "auroc"])
def test_intervals_match_a_plain_bootstrap_of_probes(metric):
    test, first, second = noisy_copies(0, 1.0, 1.5)
    second = second.round()  # Ties count one half.
    target = test.intensities if metric == "pearson" else bright_probes(test.intensities)

    def score(values, target):
        if metric == "pearson":
            return stats.pearsonr(values, target).statistic
        return (stats.rankdata(values)[target].mean() - (target.sum() + 1) / 2) / (~target).sum()

    def gap(first, second, target):
        return score(first, target) - score(second, target)

    draws = np.random.default_rng(1).integers(len(test), size=(600, len(test)))
    low, high = np.quantile([gap(first[rows], second[rows], target[rows]) for rows in draws], [0.025, 0.975])
    found = ex.paired_difference(first, second, test, metric)
    assert found.difference == pytest.approx(gap(first, second, target))
    assert found[1:] == pytest.approx((low, high), abs=0.12 * (high - low))


def test_resamples_are_paired_seeded_and_blind_to_row_order_and_flagged_spots():
    test, first, second = noisy_copies(0, 1.0, 1.5)
    assert ex.paired_difference(first, 3 * first + 7, test) == pytest.approx((0, 0, 0), abs=1e-12)
    flagged = np.arange(len(test)) < 500
    test = replace(test, spots={"flagged": flagged})
    found = ex.paired_difference(first, second, test, "auroc")
    order, spoiled = np.random.default_rng(0).permutation(len(test)), np.where(flagged, 99, first)
    assert ex.paired_difference(spoiled[order], second[order], test.take(order), "auroc") == pytest.approx(
        found
    )
    assert ex.paired_difference(first, second, test, "auroc", seed=1) != found
    bright = bright_probes(test.intensities[500:])
    assert found.difference == pytest.approx(
        roc_auc_score(bright, first[500:]) - roc_auc_score(bright, second[500:])
    )
    with pytest.raises(ex.InputError, match="3,000 probes"):
        ex.paired_difference(first[1:], second, test)


def test_similarity_is_the_correlation_of_predictions_and_like_models_stand_together():
    test, one, other = noisy_copies(0, 2.0, 2.0)
    predictions = {"a": one, "b": other, "a2": one + 0.1 * other, "b2": other + 0.1 * one}
    similarity = ex.prediction_similarity(predictions, test)
    assert similarity.to_numpy() == pytest.approx(np.corrcoef(list(predictions.values())))
    assert "".join(name[0] for name in alike_together(similarity).index) in ("aabb", "bbaa")


def test_a_second_motif_is_chosen_only_where_one_was_planted():
    plain = planted_array(probes=8000)
    pair = {
        weight: CombinedModel((Part(matrix(SITE)), Part(matrix(SECOND_SITE), weight))) for weight in (0.05, 1)
    }
    models = {"one": matrix(SITE), "wrong": matrix("AAAACCCC"), "faint": pair[0.05], "two": pair[1]}
    second = 30_000 * occupancy(plain.sequences, SECOND_SITE)

    faint = ex.verdict(models, plain.with_intensities(plain.intensities + 0.05 * second), "pearson")
    assert (faint.choice, faint.best) == ("one", "faint")
    assert faint.sentence.startswith(
        "For Planted (simulated), use one (one matrix): of 4 models it is the simplest"
    )
    strong = ex.verdict(models, plain.with_intensities(plain.intensities + second))
    assert strong.choice == "two"
    assert strong.table["clearly_worse"].to_dict() == {
        "two": False,
        "faint": True,
        "one": True,
        "wrong": True,
    }
    assert "the nearest being one at" in strong.sentence


@pytest.mark.parametrize(
    ("spread", "margin", "choice"), [(0, 0.01, "rich"), (0, 0.05, "plain"), (0.03, 0.01, "plain")]
)
def test_a_gap_is_clear_only_if_its_whole_interval_is_beyond_the_margin(spread, margin, choice):
    scores = np.column_stack([0.67 + np.append(0, np.linspace(-spread, spread, 99)), np.full(100, 0.7)])
    resampled = Bootstrap(("plain", "rich"), scores, scores)
    assert judge(resampled, (COMPLEXITY[0], COMPLEXITY[3]), "X", False, "pearson", margin).choice == choice
