"""Clicks the real page, and checks what the other views then show."""

import re
import socket
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest

import explorer as ex
from tests.browser import served
from tests.planted import SITE, planted_array

OTHER_SITE = "CCTTAGAC"
MARKUP = "<b>x&y"


def write_array(folder, array, name=None):
    path = folder / f"{name or array.name}.txt"
    path.write_text(
        "".join(
            f"{probe}\t{value}\n" for probe, value in zip(array.sequences, array.intensities, strict=True)
        )
    )
    return path


def arrays_of(tf, site):
    return [planted_array(design, site, tf, 8000) for design in ("HK", "ME")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arrays")
    flat = [replace(array, intensities=np.ones(8000)) for array in arrays_of("Flat", SITE)]
    for array in (*arrays_of("Alpha", SITE), *arrays_of("Beta", OTHER_SITE), *flat):
        write_array(folder, array)
    return folder


@pytest.fixture(scope="module")
def address(folder, tmp_path_factory):
    with served(folder, "--workspace", tmp_path_factory.mktemp("results")) as address:
        yield address


def library_scores(folder, algorithm, train, test, **options):
    model = ex.train(algorithm, ex.read_pbm(folder / f"{train}.txt"), **options)
    return ex.evaluate(model, ex.read_pbm(folder / f"{test}.txt"))


def test_the_first_screen_fills_unasked_and_one_click_moves_all_views(visit, address, folder):
    app = visit(address)
    app.wait_until_filled()
    assert {"8mer_sum", "BEEML-PBM", "BEEML-PBM_sec"} <= set(app.layer("logos", "names")["text"])
    assert app.page.evaluate("document.documentElement.scrollHeight") <= 900
    assert (
        app.view("ResidualsView").bounding_box()["y"] + app.view("ResidualsView").bounding_box()["height"]
        <= 900
    )

    app.click_cell("PWM_align_E", "Beta")
    expected = library_scores(folder, "PWM_align_E", "Beta_HK", "Beta_ME")
    app.wait_for_text(f"PWM_align_E: Pearson {expected.pearson:.3f}. Trained on Beta_HK", "ScatterView")
    app.wait_for_text(f"Pearson {expected.pearson:.3f} →", "ResidualsView")
    app.wait_for_layer("curves", "areas", f"{expected.auroc:.3f}")
    app.page.locator("#chart-tip").get_by_text(re.compile("^PWM_align_E on Beta.Pearson 0", re.S)).wait_for()
    assert any(re.search("CTTAGA|TCTAAG", tip) for tip in app.layer("logos", "rows")["tip"])

    app.press("PR")
    app.wait_for_layer("curves", "areas", f"{expected.auprc:.3f}")
    reverse = library_scores(folder, "PWM_align_E", "Beta_ME", "Beta_HK")
    app.wait_for_layer(
        "scores", "cells", f"Beta\nPearson {(expected.pearson + reverse.pearson) / 2:.3f}", "tip"
    )
    app.page.get_by_text("both directions").click()
    app.pick("ME → HK")
    app.wait_for_text(f"Pearson {reverse.pearson:.3f}. Trained on Beta_ME", "ScatterView")

    app.click_cell("8mer_max", "Flat")
    app.wait_for_text("equally bright", "ScatterView")
    app.wait_for_layer("scores", "cells", "8mer_max on Flat\nFailed", "tip")

    app.open_page("Scan")
    app.view("ScoresView").wait_for(state="hidden")

    other = visit(address)
    other.wait_for_text("Trained on Alpha_HK", "LogosView")


def test_options_and_cancel(visit, address, folder):
    app = visit(address)
    app.wait_until_filled()
    app.press("Options")
    app.page.get_by_label("Width").fill("six")
    app.press("Apply and train")
    app.wait_for_text("Width must be a whole number")
    app.page.get_by_label("Width").fill("6")
    app.press("Apply and train")
    narrow = library_scores(folder, "BEEML-PBM", "Alpha_HK", "Alpha_ME", width=6)
    app.wait_for_text(f"BEEML-PBM: Pearson {narrow.pearson:.3f}", "ScatterView")
    app.wait_for_layer("scores", "rows", "BEEML-PBM *")

    app.press("all")
    app.press("Train")
    app.wait_for_layer("scores", "cells", "Training", "tip")
    app.click_cell("8mer_sum", "Alpha")
    app.wait_for_text("8mer_sum: Pearson", "ScatterView")
    app.press("Cancel")
    app.wait_until_idle()
    app.wait_for_layer("scores", "cells", "Not trained", "tip")


def test_uploads_add_columns_and_rows_and_a_bad_one_loses_nothing(visit, address, tmp_path):
    app = visit(address)
    app.wait_until_filled()

    def upload(*paths):
        app.press("Add data")
        app.page.get_by_role("dialog").wait_for()
        app.page.locator("input[type=file]").first.set_input_files(paths)

    upload(*(write_array(tmp_path, array) for array in arrays_of("Gamma", SITE)))
    app.wait_for_layer("scores", "columns", "Gamma")

    motif = tmp_path / "mine.jaspar"
    rows = (f"{base} [{' '.join('17' if letter == base else '2' for letter in SITE)}]" for base in "ACGT")
    motif.write_text("\n".join([f">M1 {MARKUP}", *rows]))
    upload(motif)
    app.wait_for_layer("logos", "names", "(imported)")

    broken = write_array(tmp_path, arrays_of("Delta", SITE)[0])
    lines = broken.read_text().splitlines()
    broken.write_text("\n".join([*lines[:6], lines[6].split()[0] + "\tbright", *lines[7:]]))
    upload(broken)
    app.wait_for_text(re.compile(r"^Delta_HK\.txt, line 7"))
    assert {"Alpha", "Beta", "Gamma"} <= set(app.layer("scores", "columns")["text"])


def test_it_listens_on_loopback_only(address):
    port = urlsplit(address).port
    listening = {
        c.laddr.ip for c in psutil.net_connections() if c.status == "LISTEN" and c.laddr.port == port
    }
    assert listening == {"127.0.0.1"}


def test_panel_serve_gives_the_same_app_but_takes_no_paths(visit, folder, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    script = Path(__file__).parents[2] / "apps" / "dashboard.py"
    command = [
        sys.executable,
        "-m",
        "panel",
        "serve",
        str(script),
        "--address",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with served("--args", folder, "--workspace", tmp_path, command=command) as address:
        app = visit(address.replace("127.0.0.1", "localhost"))
        app.wait_until_filled()
        app.press("Add data")
        app.wait_for_text("Upload files")
        assert app.page.get_by_label("File or folder on this computer").count() == 0
