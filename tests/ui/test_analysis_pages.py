from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import panel as pn
import pytest

import explorer as ex
from explorer.ui.app import shared_runner
from explorer.ui.pages.analyses import VIEWS, build
from explorer.ui.state import State
from explorer.ui.views.analyses.verdict import VerdictView
from explorer.ui.views.pairing import PairingView
from explorer.ui.views.quality import AgreementView, IntensityView, SlideView, SummaryView, TopWordsView
from tests.browser import served
from tests.planted import SITE, planted_array

PLACES = dict(zip(("row", "column"), np.divmod(np.arange(8000.0), 100), strict=True))
ARRAYS = [replace(planted_array(design, SITE, "Alpha", 8000), spots=PLACES) for design in ("HK", "ME")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analyses")
    (folder / "arrays").mkdir()
    for array in ARRAYS:
        ex.write_arrays([array], folder / "arrays" / f"{array.name}.tsv")
    return folder


@pytest.fixture
def state(folder):
    return State(ex.open_dataset(folder / "arrays"), shared_runner(folder / "workspace"))


@pytest.fixture(scope="module")
def address(folder):
    with served(folder / "arrays", "--workspace", folder / "workspace") as url:
        yield url


def test_every_analysis_draws_exports_and_gives_code_that_runs(state, folder, monkeypatch, capsys):
    monkeypatch.setenv("TF_EXPLORER_WORKSPACE", str(folder / "workspace"))
    state.param.update(algorithm="PWM_align", page="Analyses")
    state.train()
    page = build(state)
    for name in VIEWS:
        page.shown = name
        state.wait()
        view = page.built[name]
        if name == "Pre-processing":
            assert view.message.text.endswith("Press Train, above.")
            assert view.button.label.startswith("Train 14 missing runs")
            view.train()
            state.wait()
            assert not view.button.visible
        assert not view.is_empty, view.message.text
        assert "simulated" in view.caption.text
        assert len(view.table())
        view.write_figure(file := BytesIO(), "svg")
        assert b"Simulated data" in file.getvalue()
        exec(view.code(), {"ex": ex, "dataset": state.dataset})
        assert capsys.readouterr().out


def test_a_cancelled_analysis_waits_for_the_button(state):
    state.go_live()
    state.wait()
    state.direction = "ME → HK"
    state.wait()
    state.runner.threads, threads = 0, state.runner.threads  # Nothing starts before Cancel.
    view = VerdictView(state)
    pn.panel(view)
    state.refresh()
    state.cancel()
    state.runner.threads = threads
    assert (view.message.text, view.button.label) == ("The analysis was stopped. Press Resume.", "Resume")
    view.train()
    state.wait()
    assert view.sentence.text.startswith("For Alpha (simulated), use ")


def test_the_data_views_export_and_follow_an_edit_of_the_pairing(state, tmp_path):
    kinds = SummaryView, AgreementView, SlideView, PairingView, IntensityView, TopWordsView
    summary, agreement, slide, pairing, *_ = views = [view(state) for view in kinds]
    for view in views:
        pn.panel(view)
    state.wait()
    assert f"Pearson {ex.kmer_agreement(*ARRAYS):.3f}" in agreement.caption.text
    assert slide.table().to_numpy().ravel() == pytest.approx(ARRAYS[0].intensities)
    for view in views:
        exec(view.code(), {"ex": ex, "dataset": state.dataset})
        view.save(tmp_path / "table.tsv")
        assert len(pd.read_csv(tmp_path / "table.tsv", sep="\t")) == len(view.table())
    for kind, signature in {"pdf": b"%PDF", "png": b"\x89PNG", "svg": b"<?xml"}.items():
        slide.save(path := tmp_path / f"slide.{kind}")
        assert path.read_bytes().startswith(signature)
    assert all(f">{text}<" in path.read_text() for text in ("Column", "Row", "Intensity", "Simulated data"))

    pairing.draft.loc[1, "tf"] = " "
    pairing.apply()
    assert "a TF in every row" in state.notice.text
    pairing.draft.loc[1, "tf"] = "<b>Beta"
    pairing.apply()
    state.wait()
    assert state.dataset.columns == ["<b>Beta", "Alpha"]
    assert summary.table().index.tolist() == ["Alpha_HK"]
    assert "has one array" in agreement.message.text


def downloaded(app, label, folder):
    with app.page.expect_download() as download:
        app.press(label)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_the_data_page(visit, address, folder, tmp_path):
    app = visit(f"{address}?page=Data")
    words = ex.kmer_table(ARRAYS[0])
    app.wait_for_text(words["e_score"].idxmax(), "TopWordsView")
    app.wait_for_text(f"Pearson {ex.kmer_agreement(*ARRAYS):.3f}", "AgreementView")
    written = ex.read_kmer_scores(downloaded(app, "All 8-mers, as UniPROBE", tmp_path))
    pd.testing.assert_series_equal(written["e_score"], words["e_score"], atol=1e-5, check_index_type=False)

    app.page.locator(".pairing-tf input").nth(1).fill("Beta")
    app.press("Apply")
    app.wait_for_text("2 simulated arrays in 2 experiments", "PairingView")
    sheet = downloaded(app, "Sample sheet", tmp_path)
    assert ex.open_dataset([folder / "arrays", sheet]).columns == ["Alpha", "Beta"]


def test_the_analyses_page(visit, address, folder, tmp_path):
    app = visit(f"{address}?page=Analyses")
    app.wait_for_text("For Alpha (simulated), use ", "VerdictView")
    app.wait_until_idle()
    names = app.layer("VerdictView", "names")["text"]
    app.wait_for_text(ex.verdicts(folder / "arrays", names, workspace=folder / "workspace")["sentence"][0])

    app.open_page("Ranking")
    app.wait_for_text("on 66 other TFs", "RankingView")
    app.wait_for_layer("RankingView", "rows", "the paper, on 66 other TFs: 0.607", "tip")

    app.open_page("DREAM5")
    app.wait_for_layer("Dream5View", "names", "BEEML-PBM")
    submission = pd.read_csv(downloaded(app, "Submission file", tmp_path), sep="\t")
    expected = ex.train("BEEML-PBM", ARRAYS[0]).predict(ARRAYS[1])
    assert submission.query("ArrayType == 'ME'")["Signal_Mean"].to_numpy() == pytest.approx(
        expected, rel=1e-4
    )
