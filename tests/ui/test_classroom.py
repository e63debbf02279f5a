"""Guests share the teacher's data and results, and nothing of their own."""

import gc
import weakref

import numpy as np
import panel as pn
import pytest
from panel.util import edit_readonly

import explorer as ex
from explorer.algorithms.supplied import ANY_TF, Supplied
from explorer.ui import activity
from explorer.ui.frame import frame
from explorer.ui.server import serve
from explorer.ui.state import State
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace
from tests.browser import served
from tests.planted import planted_array

ROW = Supplied.from_motifs("Mine", {ANY_TF: ex.Motif("m", np.eye(4)[[3, 2, 0, 1, 2, 1]] + 0.1)})


def arrays(tf):
    return [planted_array(design, tf=tf, probes=5000) for design in ("HK", "ME")]


@pytest.fixture
def teacher(tmp_path):
    return State(ex.Dataset.of(arrays("Shared")), Runner(Workspace(tmp_path)))


def guest_of(teacher):
    return State(teacher.dataset, teacher.runner, trusted=False)


def trained(state, algorithm):
    state.algorithm = algorithm
    state.train()
    state.wait()
    return set(state.scores()["algorithm"])


def stored(state):
    return {path: path.read_bytes() for path in state.runner.workspace.folder.rglob("*") if path.is_file()}


def test_a_guest_sees_the_teachers_results_and_rows_but_cannot_change_them(teacher):
    teacher.add_rows([ROW])
    trained(teacher, "8mer_sum")
    before, guest = stored(teacher), guest_of(teacher)
    assert "8mer_sum" in set(guest.scores()["algorithm"])
    guest.add_rows([Supplied.from_motifs("Mine", {ANY_TF: ex.Motif("other", np.eye(4) + 0.1)})])
    guest.wait()
    guest.remove_row("Mine")
    guest.close()
    assert stored(teacher) == before
    assert State(teacher.dataset, teacher.runner).methods["Mine"].identity == ROW.identity


def test_a_guests_own_arrays_leave_no_result_behind_and_their_memory_is_freed(teacher):
    before, guest = stored(teacher), guest_of(teacher)
    guest.dataset = ex.Dataset.of(arrays("Secret"))
    assert trained(guest, "8mer_sum") == {"8mer_sum"}
    assert stored(teacher) == before
    key, loaded = guest.study.key(guest.run, guest.method), weakref.ref(guest.run.train.load())
    guest.close()
    del guest
    gc.collect()
    assert teacher.runner.workspace.summary(key, look_on_disk=True) is None
    assert loaded() is None


def test_a_guests_jobs_are_capped(teacher, monkeypatch):
    monkeypatch.setattr(activity, "MAX_GUEST_JOBS", 3)
    guest = guest_of(teacher)
    guest.param.update(shown_algorithms=["8mer_max", "8mer_sum", "8mer_pos"], algorithm="8mer_sum")
    guest.train("all")
    assert "3 were left out" in guest.notice.text
    guest.wait()
    assert len(guest.scores()) == 3


def test_one_visitors_work_sends_nothing_to_anothers_page(teacher):
    page, changes = frame(guest_of(teacher), "Another's"), []
    page.get_root()
    page.param.watch(changes.append, list(page.param))
    with edit_readonly(pn.state):
        pn.state.busy = True
        pn.state.busy = False
    assert changes == []


def test_listening_beyond_loopback_is_refused_without_a_password(teacher):
    with pytest.raises(ex.InputError, match="needs a --password"):
        serve(teacher.dataset, teacher.runner, address="0.0.0.0")


def test_the_password_and_private_uploads_in_the_browser(visit, tmp_path):
    ex.write_arrays(arrays("Shared"), tmp_path / "shared.tsv")
    ex.write_arrays(arrays("Secret"), tmp_path / "secret.tsv")
    options = "--workspace", tmp_path / "results", "--classroom", "--password", "helix"
    with served(tmp_path / "shared.tsv", *options) as address:

        def enter(app, password):
            app.page.get_by_label("Password").fill(password)
            app.press("Enter")

        first = visit(address)
        enter(first, "wrong")
        first.wait_for_text("That is not the password")
        enter(first, "helix")
        first.wait_until_filled()
        first.press("Add data")
        first.wait_for_text("Upload files")
        assert first.page.get_by_label("File or folder on this computer").count() == 0
        first.page.locator("input[type=file]").first.set_input_files(tmp_path / "secret.tsv")
        first.wait_for_layer("scores", "columns", "Secret")

        second = visit(address)
        enter(second, "helix")
        second.wait_until_filled()
        assert second.layer("scores", "columns")["text"] == ["Shared"]
    assert not (tmp_path / "results" / "uploads").exists()
