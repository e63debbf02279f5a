"""What every algorithm on peaks must do."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import explorer as ex
from explorer.algorithms.registry import registered
from explorer.core.peaks import PeakSet
from explorer.core.sequences import reverse_complement
from explorer.evaluation.cross_validation import fold_numbers, run_fold
from explorer.evaluation.metrics import auroc
from tests.planted import SITE, planted_array, random_dna
from tests.planted_peaks import START, cache_made_up_shape_table, planted_peaks


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    cache_made_up_shape_table(tmp_path / "cache")
    monkeypatch.setenv("TF_EXPLORER_DATA", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(params=registered("peaks"), ids=lambda algorithm: algorithm.about.name)
def method(request):
    known = request.param.option_names()
    return request.param(
        **{name: value for name, value in {"start": START, "trees": 20}.items() if name in known}
    )


def test_it_finds_the_planted_site_in_new_peaks(method):
    model, new = method.train(planted_peaks()), planted_peaks(seed=1)
    assert auroc(new.labels, model.score(new.sequences)) > 0.8
    assert model.provenance.simulated
    assert model.motifs
    assert len(model.top_words(3)) == 3


def test_it_scores_any_dna_alike_on_both_strands(method):
    model = method.train(planted_peaks())
    sequences = [*random_dna(20, 40, 5), SITE, SITE.lower() + "A" * 500, "ACNGT" * 9, "N" * 30, "AC", ""]
    scores = model.score(sequences)
    assert np.isfinite(scores).all()
    assert scores.tolist() == model.score(map(reverse_complement, sequences)).tolist()
    assert scores[-4:].max() == scores.min()
    assert model.predict(planted_array(probes=200)).shape == (200,)


def test_a_saved_model_scores_the_same_without_the_cache(method, tmp_path, cache_folder):
    model, sequences = method.train(planted_peaks()), planted_peaks(seed=1).sequences
    model.save(tmp_path / "model.npz")
    shutil.rmtree(cache_folder)
    assert ex.load_model(tmp_path / "model.npz").score(sequences).tolist() == model.score(sequences).tolist()
    if method.uses_shape:
        with pytest.raises(ex.InputError, match="tf-explorer fetch shape"):
            method.train(planted_peaks())


def test_the_strand_on_which_peaks_are_listed_does_not_matter(method):
    peaks = planted_peaks()
    flipped = replace(peaks, sequences=[*map(reverse_complement, peaks.sequences)])
    first, second = (method.train(one).score(peaks.sequences) for one in (peaks, flipped))
    assert first.tolist() == second.tolist()


@pytest.mark.parametrize("options", [{"sites": "fixed"}, {"sites": "fixed", "start": "de novo"}, {}], ids=str)
def test_nothing_of_a_test_fold_reaches_the_fit(method, options):
    method = method.with_options(**options) if "start" in method.options else method
    peaks = planted_peaks(count=60)
    test = fold_numbers(peaks, 3) == 0
    decoys = planted_peaks("GGGGCCAT", count=60, seed=3).sequences
    sequences = np.where(test, decoys, peaks.sequences).tolist()
    scrambled = replace(peaks, sequences=sequences, labels=peaks.labels ^ test)
    honest, other = (run_fold(method, one, ~test, test) for one in (peaks, scrambled))
    assert honest.model.score(decoys).tolist() == other.model.score(decoys).tolist()
    assert honest.metrics["train_auprc"] == other.metrics["train_auprc"]
    assert honest.metrics["test_auprc"] != other.metrics["test_auprc"]


def test_uneven_short_and_unreadable_sequences_are_no_obstacle(method):
    peaks = planted_peaks()
    sequences = [sequence[: 45 + row % 15] for row, sequence in enumerate(peaks.sequences)]
    sequences[0], sequences[1], sequences[-1] = "ACG", "N" * 50, ""
    model = method.train(replace(peaks, sequences=sequences))
    assert auroc(peaks.labels, model.score(peaks.sequences)) > 0.8


def test_wrong_data_gets_a_clear_error(method):
    with pytest.raises(ex.FitError, match="0 negatives"):
        method.train(PeakSet.of(random_dna(20, 30, 0), []))
    with pytest.raises(ex.InputError, match="trains on peaks"):
        method.train(planted_array(probes=200))
