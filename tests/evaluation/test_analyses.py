from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

import explorer as ex
from explorer.core.sequences import reverse_complement
from explorer.evaluation.contents import model_kind
from explorer.models import ArrayEffects, CombinedModel, Part, Provenance
from tests.planted import SITE, occupancy, planted_array

ARRAY = planted_array(probes=8000)
ENERGIES = 2.2 * np.array([[base != letter for base in "ACGT"] for letter in SITE])


def word_medians(array, values):
    words = pd.Series([[probe[at : at + 8] for at in range(28)] for probe in array.sequences]).explode()
    either = words.map({word: min(word, reverse_complement(word)) for word in words.unique()})
    return pd.Series(values[words.index]).groupby(either.to_numpy()).median()


def runs(*rows):
    table = pd.DataFrame(rows, columns=["tf", "train", "algorithm", "model_type", "pearson", "auroc"])
    own = table["algorithm"] == "Ensemble_bias"
    rest = dict.fromkeys(["auprc", "pearson_8mer", "auroc_8mer"], 0.5)
    return table.assign(
        test="T", edited=False, uses_other_arrays=own, fidelity=np.where(own, "our own", ""), **rest
    )


def test_the_published_final_scores_follow_from_the_published_criteria():
    paper = ex.published_ranking()
    ours = ex.ranking(paper.reset_index().drop(columns=["rank", "final_score"]))
    assert len(paper) == 26
    assert ours["final_score"][paper.index].to_numpy() == pytest.approx(paper["final_score"], abs=0.002)


def test_the_ranking_carries_the_papers_figures_and_its_caveats():
    scores = runs(("X", "HK", "Team_D", "k-mer", 0.4, 0.7), ("X", "HK", "Ensemble_bias", "other", 0.8, 0.9))
    table = ex.ranking_beside_paper(scores)
    assert table["note"].tolist() == ["uses other TFs' arrays; partly tuned on DREAM5", ""]
    assert table.loc["Team_D", ["final_score", "paper_rank", "paper_auroc"]].tolist() == pytest.approx(
        [0.5, 2, 0.938]
    )
    assert np.isnan(table.loc["Ensemble_bias", "paper_pearson"])


def test_gains_count_only_the_runs_that_both_models_have():
    scores = runs(
        ("X", "HK", "BEEML-PBM", "PWM", 0.6, 0.8),
        ("X", "ME", "BEEML-PBM", "PWM", 0.1, 0.6),
        ("X", "HK", "BEEML-PBM_dinuc", "dinucleotide", 0.8, 0.9),
        ("X", "HK", "PWM_align", "PWM", 0.5, 0.7),
        ("Y", "HK", "BEEML-PBM_sec", "2 PWMs", 0.9, 0.9),
    )
    (gain,) = ex.feature_gains(scores, "pearson").to_dict("records")
    assert (gain["feature"], gain["tf"], gain["runs"]) == ("dinucleotides", "X", 1)
    assert gain["gain"] == pytest.approx(0.2)
    assert ex.feature_gains(scores)["gain"].item() == pytest.approx(1 - (0.6 / 0.8 + 0.3 / 0.4) / 2)
    assert ex.best_by_class(scores, "pearson").loc["X"].dropna().to_dict() == {
        "PWM": 0.5,
        "dinucleotide": 0.8,
    }


def test_the_common_scorer_sees_the_matrix_and_nothing_else():
    true = ex.MatrixModel(ENERGIES)
    lopsided = replace(true, mu=5.0, effects=ArrayEffects(position_weights=np.eye(33, 2)))
    background = Part(ex.MatrixModel(ENERGIES[:3]), 9.0, array_only=True)
    alone = ex.matrix_alone(CombinedModel((background, Part(lopsided))), ARRAY)
    assert alone == ex.matrix_alone(true, ARRAY)
    assert alone["pearson"] == pytest.approx(
        stats.pearsonr(occupancy(ARRAY.sequences), ARRAY.intensities)[0], abs=0.03
    )
    assert alone["bits"] == pytest.approx(8 * (2 - stats.entropy(np.exp(-ENERGIES[0]), base=2)))


def test_8mers_direct_derived_and_joined():
    first, second = ex.MatrixModel(ENERGIES), ex.MatrixModel(ENERGIES[::-1])
    measured, one, other = (
        word_medians(ARRAY, v) for v in (ARRAY.intensities, first.predict(ARRAY), second.predict(ARRAY))
    )
    expected = {
        "direct": stats.pearsonr(first.score(measured.index), measured)[0],
        "derived": one.corr(measured),
    }
    assert ex.direct_and_derived_8mers(first, ARRAY) == pytest.approx(expected, abs=1e-5)

    both = CombinedModel(
        (Part(first, 2.0), Part(second, 1.0)), provenance=Provenance(options={"secondary": "8-mers"})
    )
    expected = {"without": one.corr(measured), "with": (2 * one + other).corr(measured)}
    assert ex.secondary_gain_on_8mers(both, ARRAY) == pytest.approx(expected)


def test_dream5_criteria_against_scipy():
    test = replace(ARRAY, spots={"flagged": np.arange(len(ARRAY)) % 10 == 0})
    predicted = np.ceil(10 * occupancy(test.sequences))  # So that many 8-mers tie.
    pair = predicted[test.good], test.intensities[test.good]
    medians = word_medians(test, predicted)[word_medians(test.unflagged(), pair[1]).index]
    order = [word for _, word in sorted(zip(medians, medians.index, strict=True), reverse=True)]
    positive, places = ex.kmer_table(test)["e_score"][order] > 0.45, -np.arange(len(order))
    expected = {
        "pearson": stats.pearsonr(*pair)[0],
        "pearson_log": stats.pearsonr(*np.log10(pair))[0],
        "spearman": stats.spearmanr(*pair)[0],
        "auroc_8mer": roc_auc_score(positive, places),
        "auprc_8mer": average_precision_score(positive, places),
    }
    assert ex.dream5_criteria(predicted, test) == pytest.approx(expected)
    assert ex.dream5_criteria(predicted - 2, test)["pearson_log"] > 0


def test_the_mean_rank_worked_by_hand():
    rows = [("a", 3, 3, 1, 2, 3), ("b", 2, 2, 2, 2, 1), ("c", 1, 1, 3, 1, 2)] * 2 + [
        ("partial", 9, 9, 9, 9, 9)
    ]
    columns = ["algorithm", "pearson", "pearson_log", "spearman", "auroc_8mer", "auprc_8mer"]
    ranks = ex.dream5_ranking(pd.DataFrame(rows, columns=columns))["mean_rank"]
    assert ranks.index.tolist() == ["a", "b", "c", "partial"]
    assert ranks.tolist() == pytest.approx([7.5 / 5, 10.5 / 5, 12 / 5, np.nan], nan_ok=True)


def test_contents_keep_every_sites_energy_and_find_nested_parts():
    random = np.random.default_rng(0)
    energies, pairs = random.normal(size=(3, 4)), random.normal(size=(2, 16))
    matrix = ex.MatrixModel(energies, pairs, effects=ArrayEffects(position_weights=np.ones((38, 2))))
    words = ex.KmerModel((ex.WordTable("11", np.zeros(16)),))
    model = CombinedModel((Part(words, array_only=True), Part(CombinedModel((Part(matrix),)))))
    first, second = ex.model_contents(model)
    assert (first.name, first.array_only, second.name, second.array_only) == (
        "1: matrix",
        False,
        "2: words",
        True,
    )
    assert first.position_weights.shape == (38, 2)

    def site_energies(singles, pairs):
        sites = product(range(4), repeat=3)
        return np.array(
            [
                singles[[0, 1, 2], [a, b, c]].sum() + pairs[0, 4 * a + b] + pairs[1, 4 * b + c]
                for a, b, c in sites
            ]
        )

    shown, true = (
        site_energies(first.energies.to_numpy(), first.pair_energies.to_numpy()),
        site_energies(energies, pairs),
    )
    assert shown == pytest.approx(true - true.mean())
    assert first.pair_energies.filter(regex="^A").sum(axis=1).tolist() == pytest.approx([0, 0])
    assert list(map(model_kind, (matrix, words, model))) == [
        "a matrix with dinucleotides",
        "a table of words",
        "a mixed model",
    ]


def test_quality_tells_a_good_array_from_a_saturated_and_a_failed_one():
    limit = np.sort(ARRAY.intensities)[-200]
    clipped = ARRAY.with_intensities(np.minimum(ARRAY.intensities, limit))
    good = planted_array()
    failed = good.with_intensities(np.random.default_rng(0).permutation(good.intensities))
    table = ex.array_quality(good, clipped, failed)
    assert table["saturated"].tolist() == pytest.approx([0, 200, 0], abs=10)
    assert (
        table["bound_words"].iloc[0]
        == (ex.kmer_table(good)["e_score"] > 0.45).sum()
        > table["bound_words"].iloc[2]
    )
    other = planted_array("B")
    assert ex.kmer_agreement(good, other) == pytest.approx(
        ex.kmer_table(good)["z_score"].corr(ex.kmer_table(other)["z_score"])
    )
    assert abs(ex.kmer_agreement(failed, other)) < 0.05


def test_the_image_puts_each_spot_in_its_place():
    spots = {"row": [1, 1, 2, 2], "column": [1, 3, 2, 3], "flagged": [0, 0, 0, 1]}
    array = ex.PBMArray(
        ARRAY.design.take(np.arange(4)), [5, 6, 7, 8], spots={k: np.array(v) for k, v in spots.items()}
    )
    np.testing.assert_array_equal(ex.array_image(array), [[5, np.nan, 6], [np.nan, 7, np.nan]])
    far = replace(array, spots={**array.spots, "row": np.array([0, 0, 1e12, 1])})
    assert len(ex.array_image(far)) <= 500
    with pytest.raises(ex.InputError, match="no spot coordinates"):
        ex.array_image(ARRAY)
