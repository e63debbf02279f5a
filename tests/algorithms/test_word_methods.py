"""What is particular to the methods built on words, against plain string searches and reference solvers."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Lasso
from sklearn.metrics import roc_auc_score

from explorer.algorithms.registry import train
from explorer.algorithms.team_a import six_mer_aucs, target_words
from explorer.algorithms.team_b import discriminating_words, site_motif
from explorer.algorithms.team_h import separating_words
from explorer.algorithms.team_i import lasso
from explorer.algorithms.word_alignment import aligned_words
from explorer.algorithms.word_regression import LogScale, WordColumns, conjugate_gradients, over_matches
from explorer.core.array import PBMArray
from explorer.core.design import Design
from explorer.core.motif import Motif
from explorer.core.sequences import decode, encode, reverse_complement
from explorer.core.words import spell
from explorer.evaluation.metrics import evaluate
from explorer.io import read_pbm
from explorer.models import KmerModel, WordTable
from explorer.models.di_mismatch import WordIndex, long_words
from tests.planted import planted_array, random_dna


def number(word):
    return int(word.translate(str.maketrans("ACGT", "0123")), 4)


def has(sequences, word):
    return np.array([word in sequence or reverse_complement(word) in sequence for sequence in sequences])


def array_of(sequences, intensities):
    noise = np.random.default_rng(0).normal(0, 5, len(sequences))
    return PBMArray(Design(sequences), intensities + noise)


def test_words_are_aligned_on_either_strand_and_thin_ends_trimmed():
    words = ["TGACGCAA", "GACGCAAT", reverse_complement("GACGCAAT"), "TGACGTAA", "CTGACGCA"]
    counts = aligned_words(np.array([number(word) for word in words])).sum(axis=0)
    assert Motif("", counts).consensus == "TGACGCAAT"
    assert counts[5].tolist() == [0, 4, 0, 1]
    assert counts[8].tolist() == [0.75, 0.75, 0.75, 2.75]


def test_pwm_align_e_leans_toward_the_better_words():
    plain, weighted = (train(name, planted_array()).motifs[0] for name in ("PWM_align", "PWM_align_E"))
    assert plain.consensus == weighted.consensus
    assert weighted.probabilities.max(axis=1).sum() > plain.probabilities.max(axis=1).sum()


def test_the_word_matrix_counts_by_strand_or_marks_presence():
    columns = WordColumns(
        {"11": np.array([number("AA"), number("CG")]), "1.1": np.array([number("AC")])}, ["11"]
    )
    codes = encode(["AAATTCG", "ANCGTNN"])
    assert columns.matrix(codes).toarray().tolist() == [[3, 1, 0], [0, 1, 1]]
    assert columns.matrix(codes, presence=True).toarray().tolist() == [[1, 1, 0], [0, 1, 1]]
    assert columns.tables(np.array([5.0, 6, 7]))[0].weights[number("TT")] == 5


def test_the_solvers_agree_with_least_squares_and_with_scikit_learns_lasso():
    random = np.random.default_rng(0)
    counts = random.poisson(random.uniform(0.1, 2, 12), (300, 12)).astype(float)
    target = 50 + counts[:, :4] @ [3, -2, 1, 0.5] + random.normal(size=300)
    exact = np.linalg.lstsq(np.column_stack([np.ones(300), counts]), target)[0]
    assert np.append(*conjugate_gradients(sparse.csr_array(counts), target, 50)) == pytest.approx(
        exact, abs=1e-5
    )

    reference = Lasso(alpha=0.05 * target.std(), tol=1e-10).fit(counts / counts.std(axis=0), target)
    intercept, weights = lasso(sparse.csr_array(counts), target, 0.05)
    assert weights == pytest.approx(reference.coef_ / counts.std(axis=0), abs=1e-3)
    assert intercept == pytest.approx(reference.intercept_, abs=1e-2)
    assert 0 < np.count_nonzero(weights) < 12


@pytest.mark.parametrize("name", ["Team_D", "Team_G", "Team_I"])
def test_probes_that_are_all_alike_are_predicted_at_their_mean(name):
    array = array_of(["ACGTTGCAAGGCTAGCTAGGATCGAT"] * 300, 1000)
    assert train(name, array).predict(array) == pytest.approx(1000, abs=2)


@pytest.mark.parametrize("intensities", [[100, 200, 800], [-30, 0, 90]])
def test_the_log_scale_is_undone(intensities):
    array = PBMArray(Design(["A", "C", "G"]), np.array(intensities))
    scale = LogScale.of(array)
    model = KmerModel((WordTable("1", np.append(scale.values, 0)),))
    assert scale.undone(model).predict(array) == pytest.approx(intensities)


def test_team_d_multiplies_and_keeps_the_strands_apart():
    probes = random_dna(20_000, 35, seed=0)
    first, second = (np.array([word in probe for probe in probes]) for word in ("ACGG", "TTCA"))
    model = train("Team_D", array_of(probes, 1000 * 2.0**first * 3.0**second), iterations=150)
    held_out = random_dna(2000, 35, seed=1)
    expected = [1000 * 2 ** ("ACGG" in probe) * 3 ** ("TTCA" in probe) for probe in held_out]
    assert np.median(np.abs(model.predict(Design(held_out)) / expected - 1)) < 0.02


def test_team_g_finds_a_site_with_a_gap():
    probes = random_dna(8000, 35, seed=0)
    bound = np.any([has(probes, f"TGA{first}{second}GCC") for first in "ACGT" for second in "ACGT"], axis=0)
    tables = train("Team_G", array_of(probes, 1000 + 500 * bound)).tables
    best = max(tables, key=lambda table: table.weights.max())
    assert spell(np.argsort(-best.weights, kind="stable")[:2], best.pattern).tolist() == [
        "GGC..TCA",
        "TGA..GCC",
    ]


def test_matches_with_a_mismatch_are_those_of_a_string_comparison():
    words, chosen = spell(np.arange(4**5), "11111"), np.eye(4**5)[number("GATCA")]
    near = [
        sum(sum(map(str.__ne__, word, strand, strict=True)) <= 1 for strand in ("GATCA", "TGATC"))
        for word in words
    ]
    assert over_matches(chosen, 5, mismatch=True).tolist() == near


def test_team_k_selects_the_words_that_matter_with_their_weights():
    probes = random_dna(8000, 35, seed=0)
    site = np.array([probe.count("GATTAC") + probe.count("GTAATC") for probe in probes])
    strong = np.array([probe.count("C") + probe.count("G") for probe in probes])
    model = train("Team_K", array_of(probes, 1000 + 400 * site + 10 * strong))
    tables = {table.pattern: table.weights for table in model.tables}
    assert tables["111111"][number("GATTAC")] == pytest.approx(400, rel=0.02)
    assert tables["1"][1] - tables["1"][0] == pytest.approx(10, rel=0.02)


def test_team_a_ranks_9_mers_by_mean_and_6_mers_by_auc():
    probes, values = (
        random_dna(1500, 35, seed=0),
        np.random.default_rng(0).integers(0, 50, 1500).astype(float),
    )
    aucs = six_mer_aucs(encode(probes), values)
    for word in "GATTAC", "GTAATC", "CACGTG":
        assert aucs[number(word)] == pytest.approx(roc_auc_score(has(probes, word), values))
    ranked = target_words(encode(["AAAAAAAAAC", "TTTTTTTTTC"]), np.array([9.0, 1.0]))
    assert spell(ranked, "1" * 9).tolist() == ["AAAAAAAAC", "AAAAAAAAA", "GAAAAAAAA"]


def test_team_b_finds_a_gapped_site_that_only_the_positives_have():
    def planted(sequences, word, at):
        return [sequence[:at] + word + sequence[at + len(word) :] for sequence in sequences]

    negatives, positives = (planted(random_dna(200, 35, seed), "TTTTTT", 27) for seed in (0, 1))
    positives = planted(planted(positives, "CGG", 5), "ACT", 13)
    positives = encode([*positives[:100], *map(reverse_complement, positives[100:])])
    pattern, word = discriminating_words(positives, encode(negatives))[0]
    assert spell(np.array([word]), pattern)[0] == "AGT.....CCG"
    assert np.flatnonzero(site_motif(positives, pattern, word).bits > 1).tolist() == [2, 3, 4, 10, 11, 12]


def di_mismatch_score(sequence, word, mismatches):
    total, pairs = 0, len(word) - 1
    for strand in sequence, reverse_complement(sequence):
        for start in range(len(strand) - pairs):
            window = strand[start : start + len(word)]
            same = sum(window[at : at + 2] == word[at : at + 2] for at in range(pairs))
            total += same * (pairs - same <= mismatches and "N" not in window)
    return total


@pytest.mark.parametrize(("length", "mismatches"), [(13, 5), (10, 5), (15, 5), (14, 4), (12, 1), (11, 0)])
def test_di_mismatch_features_are_those_of_a_string_comparison(length, mismatches):
    random = np.random.default_rng(length)
    variants = np.where(
        random.random((30, 20)) < 0.1, random.integers(0, 4, (30, 20)), random.integers(0, 4, 20)
    )
    sequences = decode(variants)
    words = [sequence[2 : 2 + length] for sequence in sequences]
    sequences = [*sequences[:15], *map(reverse_complement, sequences[15:]), "N" + sequences[0][1:]]
    index = WordIndex(np.array([number(word) for word in words]), length, mismatches)
    expected = np.array([[di_mismatch_score(each, word, mismatches) for word in words] for each in sequences])
    np.testing.assert_array_equal(index.features(encode(sequences)), expected)
    np.testing.assert_array_equal(
        index.weighted_sum(encode(sequences), np.arange(30)), expected @ np.arange(30)
    )


def test_team_h_ranks_words_by_the_difference_of_their_features():
    codes, labels = encode(random_dna(60, 25, seed=0)), np.repeat([1.0, -1.0], 30)
    words = separating_words(codes, labels, 10, 5)
    assert set(words) == set(long_words(codes, 10).ravel())
    assert (np.diff(np.abs(labels @ WordIndex(words, 10, 5).features(codes))) <= 0).all()


def test_team_c_learns_that_two_words_are_needed_together():
    probes, held_out = random_dna(8000, 35, seed=0), random_dna(1000, 35, seed=1)
    model = train("Team_C", array_of(probes, 1000 + 500 * (has(probes, "ACGG") & has(probes, "TTCA"))))
    first, second = has(held_out, "ACGG"), has(held_out, "TTCA")
    predictions = model.predict(Design(held_out))
    assert predictions[first & second].mean() > 1350
    assert predictions[first ^ second].mean() < 1050


def test_8mer_sum_has_the_scores_of_an_independent_program(real_data):
    scores = []
    for path in sorted((real_data / "public" / "dream5").glob("*_HK.txt")):
        pair = read_pbm(path), read_pbm(path.with_name(path.name.replace("_HK", "_ME")))
        scores += [evaluate(train("8mer_sum", one), other) for one, other in (pair, pair[::-1])]
    assert len(scores) == 40
    assert np.mean([score.pearson for score in scores]) == pytest.approx(0.592, abs=0.01)
    assert np.mean([score.auroc for score in scores]) == pytest.approx(0.937, abs=0.01)
