import re
from io import BytesIO

import pandas as pd
import panel as pn
import pytest

import explorer as ex
from explorer.datasets.peak_sets import open_with_peaks
from explorer.ui.app import shared_runner
from explorer.ui.export import script
from explorer.ui.pages import in_vivo
from explorer.ui.state import State
from explorer.ui.views.in_vivo.assay_state import AssayState
from explorer.ui.views.in_vivo.dialogs import PeakSetsForm, StartForm
from explorer.ui.views.in_vivo.opening import PeakRequest
from explorer.ui.views.in_vivo.peak_state import PeakState
from explorer.ui.views.in_vivo.transfer_state import TransferState
from tests.browser import served
from tests.genomes import GENOME, fasta
from tests.planted import SITE, planted_array, random_dna
from tests.planted_peaks import START, cache_made_up_shape_table, motif_of, planted_peaks

SETS = {"Tbx5": planted_peaks(count=60), "Zfx": planted_peaks(count=60, seed=1)}
#: The site with none to four of its first bases wrong, and an energy that rises with them.
ASSAY = pd.DataFrame(
    [
        (flank[:8] + "C" * wrong + SITE[wrong:] + flank[8:], wrong)
        for wrong in range(5)
        for flank in random_dna(4, 16, wrong)
    ],
    columns=["sequence", "energy"],
)


def write_peaks(folder, name, peaks):
    for side, label in {"pos": True, "neg": False}.items():
        sequences = peaks.take(peaks.labels == label).sequences
        (folder / f"{name}.{side}.fa").write_text(fasta({f"{side}{n}": s for n, s in enumerate(sequences)}))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("in-vivo")
    (folder / "peaks").mkdir()
    for name, peaks in SETS.items():
        write_peaks(folder / "peaks", name, peaks)
        ex.write_motifs([START], folder / "peaks" / f"{name}.meme")
    write_peaks(folder, "Mine", planted_peaks(count=40, seed=2))
    ex.write_motifs([motif_of(SITE)], folder / "found.meme")
    ex.write_arrays([planted_array("HK", SITE, "Tbx3", 6000)], folder / "arrays.tsv")
    ASSAY.to_csv(folder / "assay.csv", index=False)
    cache_made_up_shape_table(folder / "data")
    return folder


@pytest.fixture(autouse=True)
def _no_downloads_and_few_models(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TF_EXPLORER_DATA", str(folder / "data"))
    monkeypatch.setenv("TF_EXPLORER_WORKSPACE", str(folder / "workspace"))
    monkeypatch.setattr("explorer.ui.views.in_vivo.assay_state.ASSAY_ALGORITHMS", ["PWM_align"])


def new_state(folder, trusted=True):
    dataset = open_with_peaks([folder / "arrays.tsv", folder / "peaks"])
    return State(dataset, shared_runner(folder / "workspace"), trusted)


def opened(make_board, state):
    board = make_board(state)
    state.wait()
    return board.views


def check_exports(views, capsys):
    """Each view's figure is drawn, and its code runs. Gives what each program leaves."""
    made = {}
    for name, view in views.items():
        assert not view.is_empty, view.message.text
        view.write_figure(figure := BytesIO(), "svg")
        assert b"<svg" in figure.getvalue() and len(view.table())
        exec(script(view), made.setdefault(name, {}))
        assert capsys.readouterr().out
    return made


def test_the_2018_views_agree_with_the_library_and_export(folder, capsys):
    state = new_state(folder)
    views, peaks = opened(in_vivo.training_on_peaks, state), state.part(PeakState)
    source = ex.open_peak_sets(folder / "peaks")["Zfx"]
    peaks.set_protocol(folds=3)
    peaks.select("DAMO_PFM", "Zfx")
    state.wait()
    expected = ex.cross_validate("DAMO_PFM", source.load(), start=source.start, folds=3)["test_auprc"]
    table = views["table"].table().set_index("algorithm")
    assert table.loc["DAMO_PFM", "test_auprc"] == pytest.approx(expected.mean())
    assert table["width"].to_dict() == dict.fromkeys(table.index, 8) | {"Tuned_matrix": 28}

    peaks.select("DAMO")
    assert views["logos"].motifs()[0].consensus == START.consensus != views["logos"].motifs()[1].consensus
    views["logos"].scale = "rescaled"
    assert not views["logos"].model().ranks_only and views["logos"].subject() == "Zfx"
    made = check_exports(views, capsys)
    assert made["logos"]["model"].energies == pytest.approx(views["logos"].model().energies)


def test_figure_3_names_the_relative_and_scores_imported_motifs(folder, capsys):
    state = new_state(folder)
    views, peaks = opened(in_vivo.arrays_on_peaks, state), state.part(TransferState)
    peaks.models.add_files([folder / "found.meme"], ["Tbx5", "Zfx"])
    state.wait()
    assert "Tbx3 (related TF), not of Tbx5 itself" in views["kinds"].caption.text
    areas = views["scores"].table().set_index(["peaks", "algorithm"])["auroc"]
    motif = ex.read_motifs(folder / "found.meme")[0]
    assert areas["Zfx"].to_dict() == {"found.meme": ex.score_on_peaks(motif, SETS["Zfx"])["mean"]}
    assert areas["Tbx5"][["BEEML-PBM", "De_novo"]].min() > 0.8
    again = check_exports(views, capsys)["kinds"]["table"].set_index("algorithm")["auroc"]
    assert again.to_dict() == areas["Tbx5"].to_dict()

    peaks.select(peak_set="Zfx")
    assert "No array is of Zfx" in views["kinds"].caption.text
    peaks.arrays = next(label for label in peaks.param.arrays.objects if label.startswith("Tbx3"))
    state.wait()
    assert "Tbx3 (other TF)" in views["kinds"].caption.text
    assert "BEEML-PBM" in set(views["kinds"].table()["algorithm"])


def test_an_assay_waits_to_be_told_its_direction(folder, capsys):
    state = new_state(folder)
    views, assay = opened(in_vivo.other_assays, state), state.part(AssayState)
    assert "simulated" in views["points"].caption.text
    assert views["correlations"].table()["spearman"].min() > 0.6

    simulated = assay.assay
    assay.open_file(folder / "assay.csv")
    state.wait()
    assay.assay = simulated
    assay.assay = "assay.csv"  # A change of mind, before the other has been read.
    state.wait()
    assert assay.assay == "assay.csv"
    assert views["points"].message.text.startswith("Say above whether")
    found = {}
    for assay.stronger in (True, False):
        state.wait()
        found[assay.stronger] = views["correlations"].table().set_index("algorithm").loc["BEEML-PBM"]
    assert found[False]["n"] == 20 and found[False]["spearman_low"] > 0
    assert found[True]["spearman"] == pytest.approx(-found[False]["spearman"])
    check_exports(views, capsys)

    assay.open_file(folder / "found.meme")
    state.wait()
    assert state.notice.level == "error" and assay.assay == "assay.csv" and not views["points"].is_empty


def test_forms_cut_regions_start_from_an_array_and_refuse_bad_input(folder, tmp_path):
    (tmp_path / "genome.fa").write_text(fasta(GENOME))
    (tmp_path / "Tbx3.bed").write_text("".join(f"I\t{at}\t{at + 20}\n" for at in range(50, 2800, 90)))
    state = new_state(folder)
    peaks = state.part(PeakState)
    peaks.set_protocol(folds=2)
    sets, start = PeakSetsForm(peaks), StartForm(peaks)
    sets.open()
    sets.files.take([tmp_path / "Tbx3.bed", tmp_path / "genome.fa"])
    sets.width.value, sets.top.value, sets.gap.value = "wide", "20", "5"
    with pytest.raises(ex.InputError, match="Width must be a whole number, not 'wide'"):
        sets.apply()
    sets.width.value = "40"
    sets.apply()
    state.train()
    state.wait()
    cut = peaks.source.load()
    assert cut.labels.sum() == 20 and {GENOME["chrI"][40:80], GENOME["chrI"][85:125]} <= set(cut.sequences)

    start.open()
    start.kind.value = "the array model"
    start.apply()
    state.wait()
    assert peaks.study.start("Tbx3").consensus == state.model.motifs[0].consensus
    peaks.open(PeakRequest((str(tmp_path / "Tbx3.bed"),), is_shared=False))
    state.wait()
    assert "genome" in state.notice.text and peaks.source.load() is cut


def test_a_guests_uploads_leave_nothing_in_the_workspace(folder):
    state = new_state(folder, trusted=False)
    peaks, transfer, assay = (state.part(part) for part in (PeakState, TransferState, AssayState))
    stored, own = set(folder.glob("workspace/**/*")), PeakRequest((str(folder / "Mine.pos.fa"),), False)
    peaks.set_protocol(folds=2)
    peaks.open(own)
    transfer.open(own)
    assay.open_file(folder / "assay.csv")
    state.wait()
    assay.stronger = False
    assay.train()
    state.wait()
    assert all(len(table) for table in (peaks.scores(), transfer.table(), assay.table()))
    assert set(folder.glob("workspace/**/*")) == stored
    assert str(folder) not in own.code(state.trusted)
    peaks.open(PeakRequest(("simulated",)).with_options(top=10**6))
    state.wait()
    assert "50,000 at most" in state.notice.text
    state.close()
    assert peaks.study.scores(peaks.methods.values()).empty


def test_a_view_alone_opens_simulated_peaks_when_none_are_downloaded(folder):
    explorer = ex.Explorer(folder / "arrays.tsv")
    explorer.state.part(PeakState).set_protocol(folds=2)
    view = explorer.view("table2")
    pn.panel(view)
    explorer.state.wait()
    assert "3 simulated peak sets" in view.caption.text and view.subject() == "simulated"
    assert view.table()["test_auprc"].min() > 0.6


def test_clicking_through_the_three_sections(visit, folder):
    with served(folder / "arrays.tsv", folder / "peaks") as address:
        app = visit(address)
        app.wait_for_text("of 2 peak sets", "MethodPairView")
        app.wait_for_text("no affinity scale", "PeakLogosView")
        app.click_cell("DAMO_PFM", "Zfx", "peak scores")
        app.wait_for_text("DAMO_PFM on Zfx", "PeakLogosView")
        app.wait_for_text("Zfx.", "ShapeProfilesView")
        app.wait_for_layer("peak curves", "names", "DAMO_PFM")
        app.wait_for_layer("table 2", "names", "DAMO_PFM")

        app.press("Peak sets")
        files = [folder / "Mine.pos.fa", folder / "Mine.neg.fa"]
        app.view("peaks").locator("input[type=file]").set_input_files(files)
        app.wait_for_text("Mine.pos.fa, Mine.neg.fa")
        app.press("Apply")
        app.wait_for_text("40 peaks, 40 negatives")
        app.wait_for_layer("peak logos", "titles", "Start: de novo")

        app.open_page("Arrays to peaks (2013, Figure 3)")
        app.wait_for_text("Tbx5 by Tbx3 (related TF)", "ArraysOnPeaksView")
        app.wait_until_idle()  # Rows move while results come.
        app.click_cell("PWM_align", "Tbx5 †", "figure 3")
        app.wait_for_layer("negatives", "rows", "PWM_align ‡\n", "tip")

        app.open_page("Other assays")
        app.wait_for_text(re.compile("Working on|Spearman"), "AssayScatterView")
        app.view("assay-table").locator("input[type=file]").set_input_files(folder / "assay.csv")
        app.wait_for_text("Say above whether", "AssayScatterView")
        app.press("lower")
        app.wait_for_text("PWM_align from Tbx3_HK", "AssayScatterView")
        app.wait_for_text("n = 20", "AssayScatterView")
