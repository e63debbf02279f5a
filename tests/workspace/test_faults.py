"""Full disks, damaged files, newer versions and changed inputs: a clear message, and nothing else lost."""

import errno
import json
import os
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import explorer as ex
from explorer.core import archive
from explorer.core.errors import StorageError
from explorer.core.folders import cache_folder
from explorer.datasets.dataset import forget_loaded_arrays
from explorer.ui.state import State
from explorer.workspace import store
from explorer.workspace.array_jobs import FitJob
from explorer.workspace.runner import Runner
from explorer.workspace.store import Result, Workspace
from explorer.workspace.study import Study
from tests.workspace.small_benchmarks import arrays, command, contents, dataset

METHOD = "PWM_align"
OPTIONS = "arrays.tsv", "--algorithms", METHOD, "--workspace", "work"
WORK = Path("work")


@pytest.fixture(autouse=True)
def _in_a_folder_with_arrays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    ex.write_arrays(arrays(), "arrays.tsv")


@pytest.fixture
def trained(monkeypatch):
    """The keys of the jobs that have been started."""
    keys, compute = [], FitJob.compute
    monkeypatch.setattr(FitJob, "compute", lambda job: keys.append(job.key) or compute(job))
    return keys


def opened():
    study = Study(ex.open_dataset("arrays.tsv"), Runner(Workspace(WORK)))
    return study, study.jobs([ex.make_algorithm(METHOD)])


def failures(study, jobs):
    return [job.key for job in jobs if "error" in study.workspace.summary(job.key)]


def test_a_full_disk_stops_the_batch_with_one_message(capsys, monkeypatch, trained):
    study, _ = opened()
    writes = count()

    def fsync(descriptor):
        if next(writes) >= 4:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fsync)
        full.setattr(os, "cpu_count", lambda: 1)
        printed = command(capsys, *OPTIONS, status=1)
        assert printed.err.count("No space left on device. Free some space") == 1
        assert (len(trained), len(contents(WORK))) == (2, 1)
        with pytest.raises(StorageError, match="Training has stopped"):
            ex.benchmark(study.dataset, [METHOD], workspace=WORK)
    assert not list(WORK.rglob("*.partial"))
    trained.clear()
    command(capsys, *OPTIONS)
    assert (len(trained), len(contents(WORK))) == (3, 4)


def test_the_page_tells_of_a_full_disk(monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    state = State(dataset(), Runner(Workspace(WORK)))
    state.algorithm = METHOD
    monkeypatch.setattr(os, "fsync", fsync)
    state.train()
    state.wait()
    state.refresh()
    assert "No space left on device. Free some space" in state.notice.text


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    # In a summary this makes one digit another, which is still good JSON.
    content[content.index(b"0.") + 2 if path.suffix == ".json" else 100] ^= 1
    path.write_bytes(content)


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-20]),
    "one bit": flip_a_byte,
    "a list": lambda path: path.write_text("[]"),
}


@pytest.mark.parametrize("suffix", ["json", "sketch.npz"])
def test_the_command_trains_a_damaged_result_again_and_no_other(capsys, trained, suffix):
    command(capsys, *OPTIONS)
    whole = contents(WORK)
    for damage in [*DAMAGE.values(), Path.unlink]:
        key = min(whole)
        trained.clear()
        damage(WORK / "results" / f"{key}.{suffix}")
        printed = command(capsys, *OPTIONS)
        assert (trained, contents(WORK)) == ([key], whole)
        assert "Damaged results" in printed.err or (suffix, damage) == ("json", Path.unlink)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_summary_marks_one_cell_and_training_repairs_it(capsys, damage):
    command(capsys, *OPTIONS)
    whole, (study, jobs) = contents(WORK), opened()
    DAMAGE[damage](WORK / "results" / f"{jobs[0].key}.json")
    assert failures(study, jobs) == [jobs[0].key]
    assert "damaged. Train it again" in study.workspace.summary(jobs[0].key)["error"]
    study.runner.submit(jobs).finish()
    assert (failures(study, jobs), contents(WORK)) == ([], whole)


@pytest.mark.parametrize("repaired_by", ["the app", "the command"])
def test_a_part_that_rots_unseen_marks_one_cell_when_it_is_read(capsys, repaired_by):
    command(capsys, *OPTIONS)
    whole, (study, jobs) = contents(WORK), opened()
    key, workspace = jobs[0].key, study.workspace
    workspace.part(key, "sketch")
    path = WORK / "results" / f"{key}.result.npz"
    flip_a_byte(path)
    os.utime(path, (0, 0))
    with pytest.raises(StorageError, match="damaged"):
        workspace.part(key, "result")
    assert failures(study, jobs) == [key]
    if repaired_by == "the app":
        study.runner.submit(jobs).finish()
    else:
        command(capsys, *OPTIONS)
        workspace.poll()
    assert (failures(study, jobs), contents(WORK)) == ([], whole)
    assert workspace.part(key, "result").model.motifs


def test_a_part_that_was_in_memory_gives_way_to_the_one_stored_after_it():
    workspace = Workspace(WORK)
    for value in "old", "new":
        workspace.put("key", Result({}, {"part": value}))
        assert workspace.part("key", "part") == value


def test_any_damage_to_a_model_file_is_noticed_or_harmless():
    model = ex.MatrixModel(np.arange(8.0).reshape(2, 4))
    content, path = archive.to_bytes(model), Path("model.npz")
    for place in range(len(content)):
        path.write_bytes(content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :])
        try:
            assert archive.digest(ex.load_model(path)) == archive.digest(model)
        except StorageError as error:
            assert "model.npz" in str(error)


def test_polling_reads_the_folder_only_after_a_change(monkeypatch):
    monkeypatch.setattr(store, "monotonic", lambda: now)
    now, app, other = 100.0, Workspace(WORK), Workspace(WORK)
    scans, rescan = [], app.rescan
    monkeypatch.setattr(app, "rescan", lambda: scans.append(now) or rescan())
    for _ in range(600):
        now += 0.1
        app.poll()
    assert max(scans) < 103
    assert app.revision == 0

    os.utime(WORK / "results", (0, 0))
    other.put("key", Result({"value": 1}))
    now += 1
    app.poll()
    assert (app.revision, app.summary("key")) == (1, {"value": 1})

    shutil.rmtree(WORK / "results")
    now += 1
    app.poll()
    assert (app.revision, app.summary("key")) == (2, None)
    app.put("key", Result({"value": 2}))
    assert Workspace(WORK).summary("key") == {"value": 2}


def test_only_partial_files_that_were_abandoned_are_cleared():
    Workspace(WORK).put("old", Result({}))
    for name in ".abandoned.partial", ".in-use.partial":
        (WORK / "results" / name).touch()
    for name in ".abandoned.partial", "old.json":
        os.utime(WORK / "results" / name, (0, 0))
    Workspace(WORK)
    assert {path.name for path in (WORK / "results").iterdir()} == {".in-use.partial", "old.json"}


def test_a_workspace_from_a_newer_version_is_refused_and_left_alone(capsys):
    WORK.mkdir()
    (WORK / "workspace.json").write_text(json.dumps({"format": store.WORKSPACE_FORMAT + 1}))
    assert "from a newer TF Explorer. Upgrade" in command(capsys, *OPTIONS, status=1).err
    assert [path.name for path in WORK.iterdir()] == ["workspace.json"]


@dataclass
class Later:
    novelty: int = 1


@pytest.mark.parametrize("kind", ["format", "matrix", "a_later_kind"])
def test_a_model_with_a_newer_format_field_or_kind_asks_for_an_upgrade(monkeypatch, kind):
    with monkeypatch.context() as later:
        later.setattr(archive, "FORMAT_VERSION", archive.FORMAT_VERSION + (kind == "format"))
        later.setitem(archive._KIND_OF_CLASS, Later, kind)
        archive.save(Later(), "model.npz")
    with pytest.raises(StorageError, match="Upgrade"):
        ex.load_model("model.npz")


def test_an_input_that_changes_on_disk_never_gives_a_result_for_the_wrong_data():
    study, jobs = opened()
    study.runner.submit(jobs[:2]).finish()
    before = contents(WORK)
    changed = [*arrays()[:3], arrays()[3].with_intensities(arrays()[3].intensities[::-1])]
    ex.write_arrays(changed, "arrays.tsv")
    shutil.rmtree(cache_folder() / "arrays")
    forget_loaded_arrays()
    study.runner.submit(jobs).finish()
    assert failures(study, jobs) == [job.key for job in jobs[2:]]
    assert "has changed since it was opened. Open it again" in study.workspace.summary(jobs[2].key)["error"]
    assert contents(WORK) == before

    study, new_jobs = opened()
    assert [new.key == old.key for new, old in zip(new_jobs, jobs, strict=True)] == [True, True, False, False]


@pytest.mark.parametrize("out", ["missing/scores.tsv", ".", "arrays.tsv/scores.tsv", "arrays.tsv"])
def test_an_output_that_cannot_be_written_is_refused_before_training(capsys, trained, out):
    printed = command(capsys, *OPTIONS, "--out", out, status=1)
    assert "Cannot write" in printed.err or "would overwrite the input" in printed.err
    assert not trained


def test_an_output_that_is_a_link_stays_one(capsys):
    Path("link.tsv").symlink_to("scores.tsv")
    command(capsys, *OPTIONS, "--out", "link.tsv")
    assert Path("link.tsv").is_symlink()
    assert len(Path("scores.tsv").read_text().splitlines()) == 5


def test_an_algorithm_that_calls_exit_costs_only_its_own_cells():
    class Quitter(ex.ArrayAlgorithm):
        about = ex.About("Quitter")

        def fit(self, array):
            raise SystemExit(3)

    scores = ex.benchmark(dataset(), [Quitter(), METHOD], workspace=WORK)
    assert scores["error"].tolist() == ["SystemExit: 3"] * 4 + [""] * 4
