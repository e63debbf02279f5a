"""Taking results away: figures, tables, motifs, code, the address and the report."""

import re
import runpy
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace

import pandas as pd
import pytest
from Bio import motifs

import explorer as ex
from explorer.ui.export import script
from tests.browser import served
from tests.planted import planted_array

AWKWARD = "<b>$x$ & y"
SIGNATURES = {"svg": b"<svg", "pdf": b"%PDF", "png": b"\x89PNG"}


def arrays(tf):
    return [replace(planted_array(design, probes=6000), tf=tf, simulated=False) for design in ("HK", "ME")]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("arrays") / "arrays.tsv"
    ex.write_arrays(
        [*arrays("Alpha"), *(array.with_intensities(array.intensities + 9) for array in arrays(AWKWARD))],
        path,
    )
    return path


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def explorer(table, workspace):
    explorer = ex.Explorer(table, workspace=workspace)
    explorer.state.go_live()
    explorer.state.wait()
    return explorer


@pytest.mark.parametrize("name", ["scores", "logos", "curves", "scatter", "residuals"])
def test_every_main_view_gives_figures_a_table_and_code_that_runs(explorer, name, tmp_path):
    view = explorer.view(name)
    for kind, signature in SIGNATURES.items():
        view.save(tmp_path / f"figure.{kind}")
        assert signature in (tmp_path / f"figure.{kind}").read_bytes()[:400]
    view.save(tmp_path / "table.tsv")
    assert pd.read_csv(tmp_path / "table.tsv", sep="\t").shape == view.table().shape
    (tmp_path / "again.py").write_text(script(view))
    made = runpy.run_path(str(tmp_path / "again.py"))
    if name == "scatter":
        assert made["predicted"] == pytest.approx(view.table()["predicted"].to_numpy(), rel=1e-6)


def test_a_name_stays_text_in_a_figure_and_simulated_data_are_labelled(explorer, tmp_path):
    explorer.view("scores").save(tmp_path / "scores.svg")
    assert "&lt;b&gt;$x$ &amp; y" in (tmp_path / "scores.svg").read_text()
    simulated = ex.Explorer(planted_array("HK", probes=6000), workspace=tmp_path)
    simulated.view("scores").save(tmp_path / "simulated.svg")
    assert "Simulated data" in (tmp_path / "simulated.svg").read_text()


def test_the_address_holds_the_selection_and_the_export_dialog_downloads(visit, explorer, table, workspace):
    with served(table, "--workspace", workspace) as address:
        app = visit(f"{address}?tf=Alpha&algorithm=8mer_sum&metric=nonsense")
        app.wait_for_text(re.compile("8mer_sum: Pearson .* Trained on Alpha_HK"), "ScatterView")
        app.wait_for_text("metric=nonsense, which is not here")
        app.wait_until_filled()
        app.page.get_by_role("alert").get_by_role("button", name="Close").click()
        app.click_cell("BEEML-PBM", AWKWARD)
        app.wait_for_text(f"Trained on {AWKWARD}_HK", "LogosView")
        app.page.wait_for_url(re.compile("algorithm=BEEML-PBM"))
        assert "nonsense" not in app.page.url
        app.page.get_by_role("alert").wait_for(state="hidden")

        app.view("LogosView").get_by_role("button").last.click()
        app.wait_for_text("ex.train('BEEML-PBM', train)")
        downloads = {}
        for label in ("JASPAR", "PDF"):
            with app.page.expect_download() as download:
                app.press(label)
            downloads[label] = download.value.path()
        assert downloads["PDF"].read_bytes().startswith(b"%PDF")
        with downloads["JASPAR"].open() as file:
            assert any(re.search("TGACGCAA|TTGCGTCA", str(m.consensus)) for m in motifs.parse(file, "jaspar"))


def test_the_report_is_one_file_with_methods_versions_and_results(explorer, table, workspace, tmp_path):
    command = [sys.executable, "-m", "explorer", "report", table, "--workspace", workspace]
    subprocess.run([*command, "--algorithms", "8mer_sum,PWM_align", "--out", tmp_path / "r.html"], check=True)
    html = (tmp_path / "r.html").read_text()
    mean = ex.benchmark(table, ["PWM_align"], workspace=workspace)["pearson"].mean()
    for fact in (f"{mean:.3f}", "rebuilt from a description", "drop_flagged=True", "numba ", "&lt;b&gt;$x$"):
        assert fact in html
    assert AWKWARD not in html and "<script" not in html
    sources = re.findall('(?:src|href)="([^"]*)"', html)
    assert len(sources) == 7
    assert all(b"<svg" in b64decode(source.removeprefix("data:image/svg+xml;base64,")) for source in sources)
