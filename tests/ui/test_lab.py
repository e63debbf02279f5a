"""The motif lab and the drill-down, against planted sites and the plain functions."""

import re
from io import BytesIO

import numpy as np
import pandas as pd
import panel as pn
import pytest
from sklearn.metrics import confusion_matrix

import explorer as ex
from explorer.core.sequences import reverse_complement
from explorer.ui.export import script
from explorer.ui.state import Brush
from tests.browser import served
from tests.planted import SITE, planted_array

E_BOX = "CCACGTGG"
TRAIN, TEST, *OTHERS = (
    planted_array(design, site, tf, 12_000)
    for tf, site in (("Alpha", SITE), ("Beta", E_BOX))
    for design in ("HK", "ME")
)
STRANDS = SITE, reverse_complement(SITE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    ex.write_arrays([TRAIN, TEST, *OTHERS], folder / "arrays.tsv")
    return folder


@pytest.fixture(scope="module")
def address(folder):
    """A classroom, so that no visitor's kept rows reach another test."""
    with served(folder / "arrays.tsv", "--workspace", folder / "workspace", "--classroom") as url:
        yield url


@pytest.fixture(scope="module")
def model():
    return ex.train("BEEML-PBM", TRAIN)


@pytest.fixture
def explorer(folder, tmp_path):
    explorer = ex.Explorer(folder / "arrays.tsv", workspace=tmp_path)
    explorer.state.select("PWM_align")
    explorer.state.train()
    explorer.state.wait()
    return explorer


def scores_of(motif):
    scores = ex.evaluate(ex.MatrixModel.from_motif(motif), TEST)
    return [f"{score:.3f}" for score in (scores.pearson, scores.auroc, scores.auprc)]


def wait_for_texts(app, figure, layer, texts):
    app.page.wait_for_function(
        "([figure, layer, texts]) => String(layerOf(figure, layer).text) === String(texts)",
        arg=[figure, layer, texts],
    )


def drag_to_the_top_right(app, figure, start):
    _, right, _, top = app.limits(figure)
    app.drag(figure, start, (right, top))


def test_editing_a_matrix_and_keeping_it(visit, address, model):
    app, (original,) = visit(f"{address}?page=Lab"), model.motifs

    def shows(motif):
        wait_for_texts(app, "lab logos", "positions", [str(n + 1) for n in range(len(motif))])
        app.wait_for_layer("lab logos", "titles", f"Edited, {motif.total_bits:.1f} bits")
        wait_for_texts(app, "lab scores", "after", scores_of(motif))
        assert app.layer("lab scores", "before")["text"] == scores_of(original)
        assert scores_of(motif)[1] in app.layer("lab curves", "areas")["text"]
        return motif

    shows(original)
    app.wait_until_idle()
    frequencies = original.probabilities.T.ravel()
    for form, numbers in {
        "counts": [f"{100 * each:.0f}" for each in frequencies],
        "log-odds": [f"{np.log2((each + 0.001) / 1.004 / 0.25):.1f}" for each in frequencies],
        "bits": [f"{each:.2f}" for each in frequencies * np.tile(original.bits, 4)],
        "frequencies": [f"{each:.2f}" for each in frequencies],
    }.items():
        app.press(form)
        wait_for_texts(app, "lab logos", "numbers", numbers)

    position = int(original.bits.argmax()) + 1
    base = original.consensus[position - 1]
    app.page.mouse.click(*app.box_centre("lab logos", "cells", f"{base} at {position}"))
    app.view("MotifLabView").get_by_role("combobox").get_by_text(str(position), exact=True).wait_for()
    app.press("Flatten")
    motif = shows(flattened := ex.flatten_column(original, position))
    assert float(app.layer("lab scores", "changes")["text"][0]) < -0.05

    slider = app.page.get_by_role("slider", name="Frequency")
    slider.press("End")
    shows(ex.set_letter(motif, position, base, 1))
    slider.press("ArrowLeft")
    shows(ex.set_letter(motif, position, base, 0.99))
    app.press("Undo")  # Both moves of the slider are one step.
    shows(flattened)

    for label, edit, arguments in (
        ("Sharpen", ex.sharpen, ()),
        ("Trim left", ex.trim_motif, (1, 0)),
        ("Trim right", ex.trim_motif, (0, 1)),
        ("Extend left", ex.extend_motif, (1, 0)),
        ("Extend right", ex.extend_motif, (0, 1)),
        ("Soften", ex.soften, ()),
    ):
        app.page.get_by_role("button", name=label).press("Enter")
        motif = shows(edit(motif, *arguments))
    app.press("Reset")
    shows(original)
    app.press("Keep as a row")
    app.wait_for_text("Nothing is edited yet")
    app.page.get_by_role("alert").get_by_role("button").click()
    app.press("Undo")
    shows(motif)

    app.press("Keep as a row")
    app.wait_for_text("made with the test scores in view, so it is not ranked")
    app.open_page("Analyses")
    app.wait_for_layer("VerdictView", "names", "BEEML-PBM")
    assert not any("#1" in name for name in app.layer("VerdictView", "names")["text"])
    app.open_page("Compare")
    app.wait_for_layer("scores", "rows", "#1 (edited)")


def test_8mers_thresholds_two_tfs_and_jaspar(visit, address, model):
    app = visit(f"{address}?page=Lab")
    app.wait_for_layer("lab logos", "titles", "Edited")

    app.open_page("8-mer")
    app.wait_for_text("rank 1 of", "WordView")
    field = app.page.get_by_placeholder("8-mer")
    field.fill("ACGTN")
    field.press("Enter")
    app.wait_for_text("'ACGTN' is not an 8-mer", "WordView")
    field.fill("tgacgcaa")
    field.press("Enter")
    app.wait_for_text(f"{SITE}, or {STRANDS[1]} on the other strand", "WordView")
    holders = [
        f"{intensity:,.0f}"
        for probe, intensity in sorted(
            zip(TRAIN.sequences, TRAIN.intensities, strict=True), key=lambda p: -p[1]
        )
        if any(site in probe[1:35] + "C" for site in STRANDS)
    ]
    wait_for_texts(app, "word probes", "intensities", holders)

    app.open_page("Threshold")
    bright = TEST.intensities > TEST.intensities.mean() + 4 * TEST.intensities.std()
    order = np.argsort(np.argsort(-model.predict(TEST)))

    def counts(called):
        (rejected, false), (missed, found) = confusion_matrix(bright, order < called)
        return [f"{count:,}" for count in (found, false, missed, rejected)]

    wait_for_texts(app, "confusion", "counts", counts(round(len(TEST) ** 0.5)))
    app.page.get_by_role("slider", name="Strict to lenient").press("Home")
    wait_for_texts(app, "confusion", "counts", counts(1))
    app.page.mouse.click(*app.point("threshold ROC", 0.99, 0.99))
    wait_for_texts(app, "confusion", "counts", counts(len(TEST)))

    app.open_page("Two TFs")
    app.wait_for_text("Blue words favour Alpha, and orange ones Beta", "TwoFactorsView")
    app.wait_for_layer("two factors", "tips", SITE, "tip")
    words = app.layer("two factors", "tips")["tip"]
    assert SITE in words[:5] and E_BOX in words[25:30]

    app.choose(app.page.locator(".MuiFormControl-root").filter(has_text=re.compile("^TF.*Alpha")), "Beta")
    app.open_page("JASPAR")
    app.wait_for_text(re.compile("on Beta_HK.*matrices in JASPAR", re.S), "NeighboursView")
    app.wait_for_layer("neighbours", "details", "MA")
    nearest = app.layer("neighbours", "details")["text"][1].split(",")[0]
    from pyjaspar import jaspardb

    assert "CACGTG" in jaspardb().fetch_motif_by_id(nearest).consensus


def test_brushing_the_scatter_and_the_residuals(visit, address, model):
    app = visit(address)
    app.wait_until_filled()
    predicted = model.predict(TEST)
    drag_to_the_top_right(app, "scatter", (0.5 * predicted.max(), 0.3 * TEST.intensities.max()))
    app.wait_for_text("probes of Alpha_ME (simulated), brightest first", "BrushView")
    app.wait_for_layer("brushed", "intensities", f"{TEST.intensities.max():,.0f}")
    app.wait_for_layer("brushed logo", "titles", "probes around")
    word = app.view("BrushView").locator("td").first.inner_text()
    assert any(word in site for site in STRANDS)
    bases, sites = app.layer("brushed", "bases"), app.layer("brushed", "sites")
    marked = "".join(
        letter
        for letter, x, y in zip(bases["text"], bases["x"], bases["y"], strict=True)
        if sites["left"][0] < x < sites["right"][0] and sites["top"][0] < y < sites["bottom"][0]
    )
    assert len(marked) == len(model.motifs[0]) and (SITE[:-1] in marked or STRANDS[1][1:] in marked)

    drag_to_the_top_right(app, "residuals", (0.5 * predicted.max(), 0))
    app.wait_for_text("probes of Alpha_HK (simulated), brightest first", "BrushView")
    app.view("BrushView").get_by_role("button").last.click()
    app.view("BrushView").wait_for(state="hidden")


def run_code(view):
    exec(script(view), made := {})
    return made


def test_every_view_exports_and_its_code_gives_its_numbers(explorer, tmp_path):
    state = explorer.state
    state.brush = Brush(state.run.test.load(), np.argsort(TEST.intensities)[-40:])
    names = "motif_lab", "word", "threshold", "faults", "two_factors", "neighbours", "brush"
    lab, word, threshold, faults, two, neighbours, brush = views = [explorer.view(name) for name in names]
    lab.bench.apply(ex.trim_motif, 1, 0)
    lab.bench.apply(ex.set_letter, 3, "A", 0.5)
    faults.fault = "false alarms"
    for view in views:
        view.save(tmp_path / "table.tsv")
        assert len(pd.read_csv(tmp_path / "table.tsv", sep="\t")) == len(view.table()) > 0
        view.write_figure(file := BytesIO(), "svg")
        assert b"Simulated data" in file.getvalue()

    assert run_code(lab)["scores"].pearson == pytest.approx(lab.trials[1].pearson)
    pd.testing.assert_frame_equal(run_code(word)["probes"], word.table())
    pd.testing.assert_frame_equal(run_code(threshold)["cells"].to_frame().reset_index(), threshold.table())
    assert run_code(faults)["scores"].auprc == pytest.approx(faults.trials[1].auprc, abs=1e-4)
    pd.testing.assert_frame_equal(run_code(two)["words"].reset_index(), two.table())
    assert [each.motif.identifier for each in run_code(neighbours)["nearest"]] == list(
        neighbours.table()["id"]
    )
    pd.testing.assert_frame_equal(run_code(brush)["sites"], brush.sites)


def test_a_kept_edit_is_scored_but_not_ranked_and_edits_outlast_a_look_elsewhere(explorer):
    state, lab = explorer.state, explorer.view("motif_lab")
    pn.panel(lab)
    lab.bench.apply(ex.soften)
    edited, pearson = lab.bench.motif, lab.trials[1].pearson
    state.select(tf="Beta")
    state.wait()
    assert lab.bench.applied == []
    state.select(tf="Alpha")
    assert lab.bench.motif is edited

    state.select(name := lab.bench.keep())
    state.wait()
    assert state.study.summary(state.run, state.method)["pearson"] == pytest.approx(pearson)
    assert name in set(state.scores()["algorithm"]) - set(ex.ranking(state.scores()).index)
    made = run_code(explorer.view("scatter"))
    assert np.corrcoef(made["predicted"], TEST.intensities)[0, 1] == pytest.approx(pearson, abs=1e-6)


def test_the_plots_of_a_page_that_is_opened_later_fit_their_card(visit, address):
    app = visit(address, width=1280, height=720)
    app.wait_until_filled()
    app.open_page("Lab")
    app.wait_for_layer("lab logos", "titles", "Edited")
    app.wait_until_fitted()
    card = app.view("MotifLabView").bounding_box()
    assert app.point("lab logos", 0, app.limits("lab logos")[2])[1] <= card["y"] + card["height"]
