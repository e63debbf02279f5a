"""What each lesson's text claims is checked against what its views show."""

import socket
import sys
from pathlib import Path

import numpy as np
import pytest

import explorer as ex
from explorer.core.alignment import align
from explorer.core.sequences import reverse_complement
from explorer.datasets.overfitting import overfitting_curve, planted_scores
from explorer.ui.lessons import PLANS, Lesson
from explorer.ui.state import Brush
from tests.browser import served


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def visitor(workspace):
    return ex.Explorer(ex.simulate(["SimGap"], probes=2000), workspace=workspace).state


def opened(visitor, title):
    lesson = Lesson(visitor, PLANS[title])
    visitor.wait()
    lesson.revealed = True
    assert (visitor.tf, visitor.algorithm, visitor.brush, visitor.notice) == (
        "SimGap",
        "BEEML-PBM",
        None,
        None,
    )
    return lesson


def test_e_scores(visitor):
    lesson = opened(visitor, "1 E-scores")
    (view,), words = lesson.views, ex.kmer_table(lesson.state.run.train.load())["e_score"]
    assert {words.idxmax(), reverse_complement(words.idxmax())} == {"AGATAAGA", "TCTTATCT"}
    assert 26 <= len(view.table()) <= 38
    at_an_end, in_the_middle = (
        [
            words[min(word, reverse_complement(word))]
            for word in {f"{'AGATAAGA'[:at]}{base}{'AGATAAGA'[at + 1 :]}" for at in places for base in "ACGT"}
            - {"AGATAAGA"}
        ]
        for places in ((0, 7), (3, 4))
    )
    assert min(at_an_end) > max(in_the_middle)
    lesson.state.tf = "SimWeak"
    assert ex.kmer_table(lesson.state.run.train.load())["e_score"].max() > 0.45
    assert "SimWeak_A (simulated)" in view.caption.text


def test_logos(visitor):
    logos, lab = opened(visitor, "2 Logos").views
    best_first = logos.motifs()
    assert [motif.name.split()[1] for motif in best_first] == ["BEEML-PBM", "PWM_align", "Seed-and-Wobble"]
    assert np.all(np.diff([motif.total_bits for motif in best_first]) > 0)
    assert lab.bench.motif.bits[1] < 0.3

    def change(*edits):
        lab.bench.reset()
        for edit in edits:
            lab.bench.apply(*edit)
        return lab.trials[1].pearson - lab.trials[0].pearson

    assert change([ex.sharpen], [ex.sharpen]) < -0.1
    assert change([ex.soften], [ex.soften]) < -0.1
    assert change([ex.flatten_column, 2]) < -0.03
    lab.state.select("Seed-and-Wobble")
    assert change([ex.soften], [ex.soften]) > 0.1


def test_scores(visitor):
    faults, threshold = opened(visitor, "3 Scores").views

    def losses(fault):
        faults.fault = fault
        return -faults.table().set_index("predictions").diff().iloc[1]

    bent, alarms, missed = map(losses, ("bent scale", "false alarms", "missed sites"))
    assert bent["auroc"] == bent["auprc"] == 0
    assert bent["pearson"] > 0.4
    assert alarms["auroc"] == pytest.approx(0.01, abs=0.003)
    assert alarms["auprc"] > 0.4
    assert missed["auroc"] == pytest.approx(0.25, abs=0.02)
    assert missed["pearson"] < 0.05
    threshold.step = 65
    (found, false), (unfound, rejected) = threshold.table()[["bright", "dim"]].to_numpy()
    assert false / (false + rejected) == pytest.approx(0.02, abs=0.006)
    assert false > found
    assert (found + unfound) / (false + rejected) == pytest.approx(0.01, abs=0.004)


def test_residuals(visitor):
    lesson = opened(visitor, "4 Residuals")
    state, (residuals, brush) = lesson.state, lesson.views
    probes = residuals.table()
    upper_left = (probes["primary"] < probes["primary"].quantile(0.9)) & (
        probes["residual"] > 0.3 * probes["residual"].max()
    )
    state.brush = Brush(state.run.train.load(), np.flatnonzero(upper_left))
    first, second = ex.planted_truth("SimTwoModes").motifs
    assert align(residuals.motifs()[0], first).similarity > 0.9
    assert align(residuals.motifs()[1], second).similarity > 0.8
    assert align(brush.motifs()[0], second).similarity > 0.8

    def gain():
        report = state.study.result(state.run, state.residual_method).secondary
        return report.combined_scores.pearson - report.primary_scores.pearson

    assert gain() > 0.08
    state.tf = "SimPlain"
    visitor.wait()
    assert len(residuals.motifs()) == 2
    assert gain() < 0.03


def test_overfitting(visitor, real_data, monkeypatch):
    monkeypatch.setenv("TF_EXPLORER_DATA", str(real_data / "public"))
    (view,) = opened(visitor, "5 Overfitting").views
    for view.sample in (1, 2, 3):
        most, fewest = (view.table().query(f"peaks == {size}").set_index("model") for size in (1600, 25))
        assert len(most) == 4
        assert most["train_auroc"].idxmin() == most["test_auroc"].idxmax() == "Matrix"
        assert fewest["train_auroc"].min() > 0.97
        assert (fewest["test_auroc"] < most["test_auroc"] - 0.03).all()
        assert most["test_auroc"].max() < planted_scores()["test_auroc"] < 0.9
    overfitting_curve.cache_clear()


def test_a_student_goes_through_the_lessons_served_alone_with_nothing_downloaded(
    visit, workspace, tmp_path, monkeypatch
):
    monkeypatch.setenv("TF_EXPLORER_DATA", str(tmp_path))
    script = Path(__file__).parents[2] / "apps" / "lessons.py"
    with socket.create_server(("127.0.0.1", 0)) as free:
        where = "--address", "127.0.0.1", "--port", str(free.getsockname()[1])
    command = [sys.executable, "-m", "panel", "serve", str(script), *where]
    with served("--args", "--workspace", workspace, command=command) as address:
        app = visit(address)
        words = ex.kmer_table(ex.simulate(1).arrays[0].load())["e_score"]
        app.wait_for_text(f"E-score {words.max():.3f}, rank 1 of", "WordView")
        assert app.page.get_by_text("One probe cannot tell you").count() == 0
        app.page.get_by_text("Show the answer").click()
        app.wait_for_text("One plain matrix, AGATAAGA", "TruthView")

        app.open_page("2 Logos")
        app.wait_for_layer("logos", "names", "Seed-and-Wobble")
        app.wait_until_idle()
        app.press("Sharpen")
        app.wait_for_layer("lab scores", "changes", "-0.")
        assert app.page.get_by_role("button", name="Keep as a row").count() == 0

        app.open_page("3 Scores")
        app.wait_for_text("Choose a fault", "FaultsView")
        app.press("bent scale")
        app.wait_for_layer("fault scores", "changes", "-0.")
        assert app.layer("fault scores", "changes")["text"][1:] == ["0", "0"]

        app.open_page("4 Residuals")
        app.wait_for_layer("secondary", "titles", "Secondary")
        left, right, _, top = app.limits("residuals")
        app.drag("residuals", (0.8 * left + 0.2 * right, 0.3 * top), (left, top))
        word = app.view("BrushView").locator("td").first.inner_text()
        assert word in "GACGCAGT" or word in reverse_complement("GACGCAGT")

        app.open_page("5 Overfitting")
        app.wait_for_layer("learning Shape", "missing", "tf-explorer fetch shape")
        app.press("25")
        expected = overfitting_curve("Pairs").loc[25, "test_auroc"]
        app.wait_for_layer("learning Pairs", "scores", f"test {expected:.3f}")
