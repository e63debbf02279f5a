import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

import explorer as ex
from explorer.core.kmers import dream5_medians
from explorer.core.sequences import encode, reverse_complement
from explorer.core.words import reverse_words, spell, word_numbers
from tests.planted import planted_array, random_dna


@pytest.mark.parametrize(
    ("array", "table", "pattern"),
    [
        ("egr2/Egr2_HK.sorted.txt", "egr2/seed_and_wobble_11111111.txt", "11111111"),
        ("egr2/Egr2_HK.sorted.txt", "egr2/seed_and_wobble_1111.1111.txt", "1111.1111"),
        ("egr2/Egr2_HK.sorted.txt", "egr2/seed_and_wobble_11.111111.txt", "11.111111"),
        ("../public/dream5/Egr2_HK.txt", "egr2/seed_and_wobble_11111111.txt", "11111111"),
        ("foxa1/FOXA1-REF_combinatorial.txt", "foxa1/primary_FOXA1-REF_8mers_11111111.txt", "11111111"),
    ],
)
def test_tables_equal_the_suites_to_its_printed_precision(real_data, array, table, pattern):
    ours = ex.kmer_table(ex.read_pbm(real_data / "reference" / array), pattern)
    theirs = pd.read_csv(real_data / "reference" / table, sep="\t", index_col=0)
    assert ours.index.tolist() == theirs.index.tolist()
    for name, printed, step in [
        ("e_score", "E-score", 1e-5),
        ("median", "Median", 1e-2),
        ("z_score", "Z-score", 1e-4),
    ]:
        np.testing.assert_allclose(ours[name], theirs[printed], rtol=0, atol=0.501 * step)


def test_e_score_is_the_auc_of_the_two_brighter_halves():
    array = planted_array(probes=3000)
    table = ex.kmer_table(array, "11.11")
    for word in ("TG.CG", "AA.AA", "AC.GT"):
        either = f"{word}|{reverse_complement(word)}"
        has = pd.Series(array.sequences).add("C").str[1:].str.contains(either).to_numpy()
        halves = [
            np.sort(group)[::-1][: len(group) // 2]
            for group in (array.intensities[has], array.intensities[~has])
        ]
        auc = mannwhitneyu(*halves).statistic / (len(halves[0]) * len(halves[1]))
        row = table.loc[min(word, reverse_complement(word))]
        assert (row.e_score, row["median"]) == pytest.approx((auc - 0.5, np.median(array.intensities[has])))


def test_ties_do_not_make_the_table_depend_on_row_order():
    array = planted_array(probes=3000)
    saturated = array.with_intensities(np.minimum(array.intensities, 1100))
    shuffled = saturated.take(np.random.default_rng(0).permutation(len(array)))
    pd.testing.assert_frame_equal(ex.kmer_table(saturated, "11111"), ex.kmer_table(shuffled, "11111"))


def test_normalised_data_get_finite_z_scores():
    array = planted_array(probes=3000)
    table = ex.kmer_table(array.with_intensities(array.intensities - np.median(array.intensities)), "11111")
    assert np.isfinite(table.z_score).all()
    assert table.z_score.idxmax() == table["median"].idxmax()


def test_the_dream5_scorer_counts_every_occurrence():
    design = ex.Design(["AAAAAAAAAC", "CTTTTTTTTG", *random_dna(3, 10, 0)])
    assert dream5_medians(design, np.array([10.0, 1, 0, 0, 0]))[0] == 10  # The median of 10, 10 and 1.


@given(st.text("ACGTN", max_size=40), st.sampled_from(["1", "111", "11..1", "1.1.11"]))
def test_word_numbers_spell_the_windows(sequence, pattern):
    numbers = word_numbers(encode([sequence]), pattern)[0]
    for start in range(len(sequence) - len(pattern) + 1):
        word = "".join(
            base if mark == "1" else "." for base, mark in zip(sequence[start:], pattern, strict=False)
        )
        if "N" in word:
            assert numbers[start] == -1
        else:
            assert spell(numbers[[start]], pattern)[0] == word
            mirrored = reverse_words(pattern.count("1"))[numbers[[start]]]
            assert spell(mirrored, pattern[::-1])[0] == reverse_complement(word)


@pytest.mark.parametrize("pattern", ["", ".11", "11x1", "1" * 13])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(ex.InputError, match="not a pattern"):
        ex.kmer_table(planted_array(probes=3000), pattern)
