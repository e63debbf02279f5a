from dataclasses import replace
from threading import Event
from time import sleep

import numpy as np
import pytest

import explorer as ex
from explorer.algorithms.supplied import Supplied
from explorer.core.monitor import checkpoint
from explorer.datasets.dataset import Dataset
from explorer.workspace.runner import Runner
from explorer.workspace.store import Result, Workspace
from explorer.workspace.study import Study
from tests.planted import SITE, planted_array


def small(design, **changes):
    return replace(planted_array(design, probes=4000), **changes)


def study_of(folder, *arrays):
    return Study(Dataset.of(arrays or [small("A"), small("B")]), Runner(Workspace(folder)))


def run_all(study, *methods):
    batch = study.runner.submit(study.jobs(methods))
    assert batch.wait(120)
    return batch.total


def test_both_directions_are_scored_and_a_restart_retrains_nothing(tmp_path):
    method = ex.make_algorithm("8mer_sum")
    assert run_all(study_of(tmp_path), method) == 2
    reopened = study_of(tmp_path)
    assert run_all(reopened, method) == 0
    scores = reopened.scores([method])
    assert scores[["train", "test"]].values.tolist() == [
        ["Planted_A", "Planted_B"],
        ["Planted_B", "Planted_A"],
    ]
    assert scores["pearson"][0] == ex.evaluate(ex.train("8mer_sum", small("A")), small("B")).pearson


def test_other_data_options_or_versions_never_show_a_stale_result(tmp_path, monkeypatch):
    method, study = ex.make_algorithm("8mer_sum_high"), study_of(tmp_path)
    run_all(study, method)
    assert len(study.scores([method])) == 2
    assert study.scores([method.with_options(min_z_score=2)]).empty
    assert (
        study_of(tmp_path, small("A", intensities=small("A").intensities + 1), small("B"))
        .scores([method])
        .empty
    )
    monkeypatch.setattr(type(method), "about", replace(method.about, version=99))
    assert study.scores([method]).empty


def test_a_failed_fit_marks_only_its_own_run(tmp_path):
    method = ex.make_algorithm("8mer_sum")
    flat = small("A", tf="Flat", intensities=np.ones(4000))
    study = study_of(tmp_path, small("A"), small("B"), flat)
    run_all(study, method)
    scores = study.scores([method])
    assert scores["pearson"].notna().tolist() == [False, True, True]
    assert "equally bright" in scores["error"][0]


def test_one_array_is_scored_on_held_out_probes_and_shared_probes_are_labelled(tmp_path):
    method = ex.make_algorithm("8mer_sum")
    same_probes = [small("A", tf="Twice"), planted_array("A", tf="Twice", probes=4000)]
    study = study_of(tmp_path, small("A"), *same_probes)
    run_all(study, method)
    scores = study.scores([method])
    assert scores["held_out"].tolist() == [True, False, False]
    assert scores["direction"][0] == "held-out probes of one array"


def test_a_supplied_motif_is_scored_for_its_own_tf_only(tmp_path):
    motif = ex.Motif("mine", np.eye(4)[["ACGT".index(base) for base in SITE]] * 8 + 1)
    row = Supplied.from_motifs("Mine", {"planted": motif})
    study = study_of(tmp_path, small("A"), small("B"), small("A", tf="Other"))
    assert run_all(study, row) == 2
    assert (study.scores([row])["pearson"] > 0.9).all()


class Endless:
    label = "endless"

    def __init__(self, key):
        self.key, self.started = key, Event()

    def compute(self):
        self.started.set()
        while True:
            checkpoint()
            sleep(0.005)


class Quick:
    label = "quick"

    def __init__(self, key, log):
        self.key, self.log = key, log

    def compute(self):
        self.log.append(self.key)
        return Result({"value": 1 / (self.key != "broken")})


def test_cancel_stops_running_and_waiting_jobs_and_stores_nothing(tmp_path):
    runner, first, log = Runner(Workspace(tmp_path), threads=1), Endless("a"), []
    batch = runner.submit([first, Quick("b", log)])
    assert first.started.wait(30)
    batch.cancel()
    assert batch.wait(30)
    assert (log, runner.workspace.summary("a", look_on_disk=True)) == ([], None)


def test_urgent_jobs_go_first_and_other_batches_take_turns(tmp_path):
    runner, blocker, log = Runner(Workspace(tmp_path), threads=1), Endless("x"), []
    blocking = runner.submit([blocker])
    assert blocker.started.wait(30)
    batches = [runner.submit([Quick(key, log) for key in keys], keys == "u") for keys in ("ab", "u", "cda")]
    blocking.cancel()
    assert all(batch.wait(30) for batch in batches)
    assert "".join(log) == "ucadb"


def test_an_unexpected_fault_is_shown_but_not_stored(tmp_path):
    runner = Runner(Workspace(tmp_path))
    assert runner.submit([Quick("broken", [])]).wait(30)
    assert "ZeroDivisionError" in runner.workspace.summary("broken")["error"]
    assert Workspace(tmp_path).summary("broken") is None


def test_a_peak_method_is_refused_for_arrays(tmp_path):
    with pytest.raises(ex.InputError, match="trains on peaks"):
        ex.benchmark(Dataset.of([small("A")]), ["DAMO"], workspace=tmp_path)
