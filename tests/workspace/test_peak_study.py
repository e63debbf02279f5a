from dataclasses import replace

import numpy as np
import pytest

import explorer as ex
from explorer.algorithms.registry import make_algorithm
from explorer.algorithms.supplied import Supplied
from explorer.core.shape import shape_table
from explorer.datasets.catalogue import cached_folder
from explorer.datasets.dataset import Dataset
from explorer.datasets.peak_sets import PeakSource
from explorer.workspace.peak_study import PeakProtocol, PeakStudy, peak_methods
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace
from explorer.workspace.transfer_study import cell_table, figure_3, in_vivo_cells
from tests.planted import SITE, planted_array
from tests.planted_peaks import START, cache_made_up_shape_table, motif_of, planted_peaks


def source_of(tf="Planted", **options):
    kinds = {kind: planted_peaks(tf=tf, negatives=kind, **options) for kind in ("genomic", "shuffled")}
    return PeakSource(tf, tf, {kind: lambda one=one: one for kind, one in kinds.items()}, tuple(kinds), START)


def study_in(folder, source=None, **protocol):
    sources = {"Planted": source or source_of()}
    return PeakStudy(sources, Runner(Workspace(folder)), PeakProtocol(**{"folds": 3} | protocol))


def test_stored_results_equal_cross_validate_and_outlive_the_process(tmp_path):
    methods, first = peak_methods(["DAMO", "Tuned_matrix"]), study_in(tmp_path)
    first.runner.submit(first.jobs(methods)).wait()
    study = study_in(tmp_path)
    assert study.runner.submit(study.jobs(methods)).total == 0

    scores = study.scores(methods)
    widths = scores.groupby("algorithm")["width"].mean().to_dict()
    assert widths == {"DAMO": 8, "Tuned_matrix": 28, "Tuned_matrix (start's width)": 8}
    direct = ex.cross_validate("DAMO", source_of().load(), start=START, folds=3)
    assert scores["test_auprc"][:3].tolist() == direct["test_auprc"].tolist()

    sketch = study.sketch("Planted", methods[0])
    assert (sketch.start.consensus, sketch.motifs[0].consensus, sketch.ranks_only) == (
        START.consensus,
        SITE,
        True,
    )
    area = np.trapezoid(sketch.curves.recall, sketch.curves.false_positive_rate)
    assert area == pytest.approx(direct["test_auroc"].mean(), abs=0.01)
    assert study.sketch("Planted", methods[1]).offset == 10
    assert study.model("Planted", methods[0]).provenance.options["sites"] == "fixed"


def test_all_that_changes_a_result_changes_its_key(tmp_path):
    (method,) = peak_methods(["DAMO"])
    changes = [
        {},
        {"source": source_of(seed=1)},
        {"folds": 4},
        {"sites": "rescan"},
        {"small_training": True},
        {"negatives": "shuffled"},
        {"starts": {"Planted": "de novo"}},
        {"starts": {"Planted": replace(motif_of(SITE), name=START.name)}},
    ]
    keys = {study_in(tmp_path, **change).job("Planted", method).key for change in changes}
    keys.add(study_in(tmp_path).job("Planted", method.with_options(iterations=1)).key)
    assert len(keys) == len(changes) + 1


def test_shape_jobs_fail_with_advice_until_the_table_is_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_EXPLORER_DATA", str(tmp_path))
    study, methods = study_in(tmp_path / "workspace"), peak_methods(["Shape_only"], trees=5)
    jobs = [*study.jobs(methods), study.shape_job("Planted")]
    study.runner.submit(jobs).wait()
    assert "fetch shape" in study.scores(methods)["error"].item()
    cache_made_up_shape_table(tmp_path)
    study.runner.submit(jobs).wait()
    assert study.scores(methods)["error"].tolist() == [""] * 3
    assert study.shape_profiles("Planted").counts.max() == 200


def test_the_shape_table_is_found_wherever_the_catalogue_finds_it(real_data, tmp_path, monkeypatch):
    (tmp_path / "tf-explorer").mkdir()
    (tmp_path / "tf-explorer" / "data").symlink_to(real_data / "public")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("TF_EXPLORER_DATA", str(tmp_path / "empty"))
    assert cached_folder("shape") is not None
    assert shape_table().values.shape == (1024, 4, 2)


def test_figure_3_labels_a_relative_and_leaves_strangers_out(tmp_path):
    dataset = Dataset.of([planted_array(tf="Tbx3"), planted_array(tf="Sox14")])
    imported = Supplied.from_motifs("MEME-ChIP", {"Tbx5": motif_of("CCCCGGGG")})
    cells = in_vivo_cells(source_of("Tbx5"), [make_algorithm("8mer_sum"), imported], dataset)
    runner = Runner(Workspace(tmp_path))
    runner.submit(cell.job for cell in cells).wait()
    table = cell_table(cells, runner.workspace)
    assert table[["algorithm", "model_tf", "relation"]].to_numpy().tolist() == [
        ["8mer_sum", "Tbx3", "related TF"],
        ["MEME-ChIP", "", ""],
    ]
    assert table["auroc"].tolist() == pytest.approx(table[["auroc_genomic", "auroc_shuffled"]].mean(axis=1))
    assert figure_3(table)["mean"].tolist() == pytest.approx([0.95, 0.5], abs=0.08)
