import sys
from dataclasses import replace

import numpy as np
import pytest

import explorer as ex
from explorer.algorithms.peaks.start import jaspar_motif
from explorer.core.sequences import reverse_complement
from explorer.datasets.peak_simulator import motif_of_site
from explorer.evaluation.learning_curves import held_out, training_sample
from explorer.evaluation.neighbours import jaspar_core
from tests.planted import SITE, planted_array

PROBES = ["TTGATTACAGTTTA", "CCCCTGTAATCCCG", "AAAAAAAAAAAAAC", "GATTACAGCCCCCT"]
TINY = ex.PBMArray(ex.Design(PROBES), np.array([30.0, 40.0, 10.0, 20.0]))


def test_the_scorer_gives_what_evaluate_gives_at_any_width_and_with_flagged_spots():
    test = planted_array("ME", probes=4000)
    test = replace(test, spots={"flagged": np.arange(len(test)) % 7 == 0})
    scorer, motif = ex.MotifScorer(test), motif_of_site("site", SITE)
    for edited in (motif, ex.trim_motif(motif, 2), ex.extend_motif(motif, 1, 3), ex.sharpen(motif)):
        quick, full = scorer.score(edited), ex.evaluate(ex.MatrixModel.from_motif(edited), test)
        assert (quick.pearson, quick.auroc, quick.auprc) == (full.pearson, full.auroc, full.auprc)
    flat = scorer.score(ex.Motif("flat", np.ones((6, 4))))
    assert (flat.pearson, flat.auroc) == (0, 0.5)


def test_a_confusion_table_worked_by_hand():
    # The brighter half is bright: the first two probes. A prediction at the threshold is a call.
    cells = ex.confusion(np.array([5.0, 1.0, 5.0, 7.0]), TINY, 5)
    assert cells.to_frame().to_numpy().tolist() == [[1, 2], [1, 0]]
    assert (cells.recall, cells.false_positive_rate, cells.precision) == (0.5, 1, 1 / 3)
    assert ex.confusion(np.array([5.0, 1.0, np.nan, 7.0]), TINY, 5).to_frame().to_numpy().sum() == 3


def test_an_8mer_is_found_on_both_strands_where_the_e_score_reads():
    probes = ex.word_probes(TINY, " gattacag ")  # The last probe has it from base 1, which is not read.
    assert probes[["row", "rank", "start", "end"]].to_numpy().tolist() == [[1, 1, 3, 11], [0, 2, 2, 10]]
    assert probes["intensity"].median() == ex.kmer_table(TINY).loc["CTGTAATC", "median"] == 35
    flagged = replace(TINY, spots={"flagged": np.array([False, True, False, False])})
    assert ex.word_probes(flagged, "GATTACAG")[["row", "rank"]].to_numpy().tolist() == [[0, 1]]
    assert ex.word_probes(TINY, "ACGTACGT").empty
    with pytest.raises(ex.InputError, match="not an 8-mer"):
        ex.word_probes(TINY, "GATTACAN")


def test_enrichment_worked_by_hand():
    words = ex.enriched_words(TINY, np.array([0, 1]), 8).set_index("word")
    assert words.loc["CTGTAATC", ["probes", "expected", "fold"]].tolist() == [2, 1.5, 4 / 3]
    assert "AAAAAAAA" not in words.index
    assert ex.enriched_words(TINY, np.arange(4)).empty


def test_a_logo_lines_up_both_strands():
    logo = ex.probe_logo(TINY, np.array([0, 1, 2]), "GATTACAG")
    assert (logo.sites, logo.consensus[3:11]) == (2, "GATTACAG")
    assert logo.probabilities[2].tolist() == [0, 0, 0.5, 0.5]  # T, and G from the other strand.


def test_bright_probes_give_the_planted_words_and_random_ones_give_none():
    array = planted_array("HK", probes=8000)
    best = ex.enriched_words(array, array.brightest_first[:60]).iloc[0]
    assert best["word"] in SITE or best["word"] in reverse_complement(SITE)
    assert best["p_value"] < 1e-6
    assert ex.enriched_words(array, np.random.RandomState(0).choice(8000, 60))["p_value"].min() > 0.01


def test_sites_of_a_matrix_and_of_words():
    weights = np.zeros(4**8)
    weights[int("GATTACAG".translate(str.maketrans("ACGT", "0123")), 4)] = 1
    matrix = ex.MatrixModel.from_motif(motif_of_site("site", "GATTACAG"))
    for model in (matrix, ex.KmerModel((ex.WordTable("11111111", weights),))):
        sites = ex.probe_sites(model, TINY, np.arange(4))
        assert sites[["row", "start", "end"]].to_numpy().tolist() == [[0, 2, 10], [1, 3, 11], [3, 0, 8]]


def test_two_arrays_word_by_word():
    words = ex.compare_words(TINY, TINY.with_intensities(np.array([1.0, 3.0, 90.0, 4.0])), "median")
    assert words.loc["CTGTAATC"].tolist() == [35, 2, 33]
    assert words["difference"].min() == words.loc["AAAAAAAA", "difference"] == -80


def test_a_jaspar_matrix_is_its_own_nearest_from_the_other_strand():
    pytest.importorskip("pyjaspar")
    known = jaspar_motif("MA0139")
    nearest = ex.nearest_motifs(ex.extend_motif(known.reverse_complement(), 2), count=2)
    assert (nearest[0].motif.identifier, nearest[0].offset, nearest[0].flipped) == (known.identifier, 2, True)
    assert nearest[0].similarity == pytest.approx(1)
    assert nearest[1].similarity < 0.999


def test_without_the_extra_the_search_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyjaspar", None)
    with pytest.raises(ex.InputError, match=r"tf-explorer\[jaspar\]"):
        jaspar_core.__wrapped__()


def test_training_samples_are_nested_and_never_tested_on():
    peaks = ex.simulate_peaks(count=150)
    small, large = training_sample(peaks, 10), training_sample(peaks, 60)
    assert (peaks.labels[small].sum(), peaks.labels[large].sum(), large.sum()) == (10, 60, 120)
    assert large[small].all()
    assert not (large & held_out(peaks)).any()
    with pytest.raises(ex.InputError, match="1 to 100 peaks"):
        ex.learning_curve("De_novo", peaks, [101])
