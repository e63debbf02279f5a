"""Each case gives its right result through the library, the command line and upload."""

import re

import numpy as np
import pandas as pd
import panel as pn
import panel_material_ui as pmui
import pytest

import explorer as ex
from explorer.cli import main
from explorer.core.monitor import collected_notes
from explorer.ui.data_source import DataSource
from explorer.ui.state import State
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace
from tests.inputs.array_cases import CASES, GUESSED, PAIR, TWO_CHANNELS, correlation, stacked, table
from tests.inputs.uploading import saved, upload, widget

FIRST = ex.simulate(1, 20)


class Visitor:
    def __init__(self, folder, trusted=False):
        self.state = State(FIRST, Runner(Workspace(folder)), trusted)
        self.source = DataSource(self.state)
        widget(self.source, pmui.Button, "Add data").clicks += 1
        (self.form,) = pn.panel(self.source).select(pmui.Dialog)[0].objects

    def upload(self, files, value=None, are_predictions=False):
        widget(self.form, pmui.TextInput, "Column of values").value = value or ""
        widget(self.form, pmui.Checkbox, "The values are").value = are_predictions
        return upload(self.state, self.form, "Upload files", files)

    def scores(self, algorithms=()):
        state = self.state
        rows = [row for row in state.rows if row.about.name in algorithms or hasattr(row, "models")]
        state.runner.submit(state.study.jobs(rows)).finish()
        return state.study.scores(rows)


def with_remarks(scores, *told):
    return scores, "\n".join([*told, *scores["notes"], *scores["error"]])


@pytest.fixture
def library(tmp_path):
    def run(case):
        try:
            with collected_notes() as notes:
                dataset = ex.open_dataset(saved(tmp_path, case.arrays), value=case.value)
                rows = [
                    row for path in saved(tmp_path, case.imports) for row in ex.read_supplied(path, dataset)
                ]
        except ex.InputError as error:
            return None, str(error)
        return with_remarks(ex.benchmark(dataset, [*case.algorithms, *rows]), *dataset.notices, *notes)

    return run


@pytest.fixture
def command(tmp_path, capsys, caplog):
    def run(case):
        out = tmp_path / "scores.tsv"
        words = [*saved(tmp_path, case.arrays), "--algorithms", ",".join(case.algorithms), "--out", out]
        words += [f"--import={path}" for path in saved(tmp_path, case.imports)]
        with pytest.raises(SystemExit) as stopped:
            main(["benchmark", *map(str, words), *[f"--value={case.value}"] * bool(case.value)])
        told = "".join(capsys.readouterr()) + caplog.text
        assert stopped.value.code == (not out.exists())
        if "failed on" in told:
            return pd.DataFrame({"test": [case.test], "pearson": [np.nan]}), told
        if not out.exists():
            return None, told
        assert not re.search(r"(^|\t)=", out.read_text(), re.M), "A spreadsheet would run it."
        scores = pd.read_csv(out, sep="\t")
        return scores.assign(test=scores["test"].str.removeprefix("'")), told

    return run


@pytest.fixture
def page(tmp_path):
    def run(case):
        visitor = Visitor(tmp_path / "workspace")
        told = visitor.upload(case.arrays | case.imports, case.value)
        if visitor.state.notice.level == "error":
            assert visitor.state.dataset is FIRST and "tf-explorer-upload" not in told
            return None, told
        return with_remarks(visitor.scores(case.algorithms), told)

    return run


@pytest.mark.parametrize("route", ["library", "command", "page"])
@pytest.mark.parametrize("name", CASES)
def test_the_right_result(request, name, route):
    scores, told = request.getfixturevalue(route)(case := CASES[name])
    assert [pattern for pattern in case.says if not re.search(pattern, told)] == [], told
    assert (scores is None) == (not case.scores), told
    found = [] if scores is None else scores.loc[scores["test"] == case.test, "pearson"].tolist()
    if case.scores == [None]:
        assert len(found) == 1 and np.isfinite(found[0]), told
    else:
        assert sorted(found) == pytest.approx(sorted(case.scores), abs=1e-5, nan_ok=True), told


def test_predictions_are_never_opened_as_an_array(tmp_path):
    files = {"cnn.txt": table(GUESSED, "sequence prediction"), "Egr2_predicted.txt": table(GUESSED)}
    for path in saved(tmp_path, files):
        with pytest.raises(ex.InputError, match="says that it holds predictions, so import it"):
            ex.open_dataset(path)
    saved(tmp_path, PAIR)
    assert len(ex.open_dataset(tmp_path).arrays) == 2


def test_bare_predictions_are_refused_until_the_box_is_ticked(tmp_path):
    visitor, files = Visitor(tmp_path), {"Egr2_ME_cnn.txt": table(GUESSED)}
    visitor.upload(PAIR)
    assert "may be predictions" in visitor.upload(files)
    visitor.upload(files, are_predictions=True)
    assert visitor.scores()["pearson"].tolist() == pytest.approx([correlation()])
    assert len(visitor.state.dataset.arrays) == 2


def test_files_that_come_one_by_one_join_even_if_they_are_public(tmp_path, real_data):
    visitor = Visitor(tmp_path)
    for path in real_data.glob("public/dream5/Egr2_*"):
        visitor.upload({path.name: path.read_bytes()})
    assert [run.direction for run in visitor.state.dataset.runs["Egr2"]] == ["HK → ME", "ME → HK"]


def test_uploads_are_kept_with_their_named_column_and_no_name_leaves_the_folder(tmp_path):
    visitor = Visitor(tmp_path / "workspace", trusted=True)
    visitor.upload(TWO_CHANNELS, "cy5")
    visitor.upload({"../../x.txt": stacked("Sp1")["table.txt"]})
    kept = ex.open_dataset(tmp_path / "workspace" / "uploads")
    assert kept.columns == ["Egr2", "Sp1"]
    assert sorted(ref.digest for ref in kept.arrays) == sorted(r.digest for r in visitor.state.dataset.arrays)


def test_two_uploads_whose_names_become_one_are_both_opened(tmp_path):
    visitor = Visitor(tmp_path)
    visitor.upload({"a?.txt": stacked("Fos")["table.txt"], "a*.txt": stacked("Jun")["table.txt"]})
    assert visitor.state.dataset.columns == ["Fos", "Jun"]


def test_an_upload_does_not_destroy_an_earlier_one_of_its_name(tmp_path):
    texts = list(PAIR.values())
    for text in texts:
        Visitor(tmp_path, trusted=True).upload({"Alpha_HK.txt": text})
    (older,) = tmp_path.glob("replaced-uploads/*/Alpha_HK.txt")
    assert [older.read_text(), (tmp_path / "uploads" / "Alpha_HK.txt").read_text()] == texts
