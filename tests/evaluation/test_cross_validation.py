from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import explorer as ex
from explorer.algorithms.peaks.base import fixed_sites
from explorer.core.peaks import PeakSet
from explorer.core.sequences import reverse_complement
from explorer.evaluation.cross_validation import fold_numbers, peak_method, run_folds
from explorer.evaluation.peak_tables import by_set, method_against_method, table_2, train_test_gaps
from tests.planted import SITE, random_dna
from tests.planted_peaks import START, motif_of, planted_peaks


def test_twins_and_a_peak_with_its_own_negative_stay_in_one_fold():
    bound, unbound = random_dna(60, 30, 0), random_dna(60, 30, 1)
    bound[10:30] = bound[:10] + [reverse_complement(sequence) for sequence in unbound[50:]]
    numbers = fold_numbers(PeakSet.of(bound, unbound), 5)
    assert numbers[:60].tolist() == numbers[60:].tolist()
    assert numbers[10:30].tolist() == [*numbers[:10], *numbers[110:]]
    assert np.bincount(numbers).tolist() == [24] * 5


def test_every_fold_gets_its_share_of_a_rare_label():
    peaks = PeakSet.of(random_dna(10, 30, 0), random_dna(500, 30, 1))
    numbers = fold_numbers(peaks)
    assert sorted(numbers[:10]) == list(range(10))
    assert np.bincount(numbers).tolist() == [51] * 10


def test_too_few_peaks_or_folds_are_refused():
    with pytest.raises(ex.FitError, match="has 6"):
        ex.cross_validate("DAMO", planted_peaks(count=6), start=START)
    with pytest.raises(ex.InputError, match="2 or more"):
        ex.cross_validate("DAMO", planted_peaks(), start=START, folds=1)
    with pytest.raises(ex.InputError, match="trains on arrays"):
        ex.cross_validate("8mer_sum", planted_peaks())


def test_a_fixed_site_keeps_its_margin_where_the_sequence_has_one():
    weaker, pad = "TGACGCTT", "C" * 12
    peaks = PeakSet.of([SITE + pad + weaker + pad], [SITE])
    sites = fixed_sites(peaks, motif_of(SITE)).regions.to_sequences()
    assert [max(site, reverse_complement(site)) for site in sites] == [weaker, reverse_complement(SITE)]


def test_by_default_the_test_scores_are_those_of_the_fixed_sites():
    peaks = planted_peaks()
    table = ex.cross_validate("DAMO", peaks, start=START, folds=4)
    sites = PeakSet(fixed_sites(peaks, START).regions.to_sequences(), peaks.labels)
    for fold, area in enumerate(table["test_auprc"]):
        test = fold_numbers(peaks, 4) == fold
        scores = ex.train("DAMO", sites.take(~test), start=START).score(sites.take(test).sequences)
        assert area == pytest.approx(average_precision_score(peaks.labels[test], scores))
    assert not table.equals(ex.cross_validate("DAMO", peaks, start=START, folds=4, sites="rescan"))


def test_small_training_learns_from_one_other_fold():
    peaks, method = planted_peaks(), peak_method("DAMO", start=START)
    first, *_ = run_folds(method, peaks, 10, small_training=True)
    alone = method.train(peaks.take(fold_numbers(peaks) == 1))
    assert first.test.tolist() == (fold_numbers(peaks) == 0).tolist()
    np.testing.assert_allclose(first.model.weights, alone.weights)


def test_a_de_novo_start_finds_nothing_in_noise():
    noise = replace(planted_peaks(), sequences=random_dna(400, 60, 9))
    means = ex.cross_validate("JASPAR", noise, folds=4, sites="rescan").mean()
    assert means["test_auroc"] < 0.57 < means["train_auroc"]


def test_the_tables_of_a_case_worked_on_paper():
    rows = [
        ("DAMO", "X", 0.9, 0.8),
        ("DAMO", "X", 0.9, 0.6),
        ("DAMO", "B", 0.9, 0.9),
        ("JASPAR", "X", 0.6, 0.6),
        ("JASPAR", "B", 0.9, 0.95),
        ("Partial", "B", 1.0, 1.0),
    ]
    scores = pd.DataFrame(rows, columns=["algorithm", "peaks", "train_auprc", "test_auprc"])
    scores = scores.assign(train_auroc=0.5, test_auroc=0.5, width=8, fit_seconds=0.0)
    table = table_2(scores)
    assert table["rank"].tolist() == [1, 2, pd.NA]
    damo = table.loc["DAMO", ["test_auprc", "test_auprc_sd", "paper_test_auprc"]]
    assert damo.tolist() == pytest.approx([0.8, 0.02**0.5, 0.832])
    assert table_2(scores[:2])["test_auprc_sd"].tolist() == pytest.approx([0.02**0.5])
    assert list(by_set(scores)) == ["X", "B"]
    assert train_test_gaps(scores).loc["DAMO"].tolist() == pytest.approx([0.2, 0])
    differences = method_against_method(scores, "DAMO", "JASPAR")["difference"]
    assert [*differences.items()] == [("B", pytest.approx(-0.05)), ("X", pytest.approx(0.1))]
