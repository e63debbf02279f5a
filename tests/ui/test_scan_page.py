from io import StringIO

import pandas as pd
import panel as pn
import pytest

import explorer as ex
from explorer.core.sequences import reverse_complement
from explorer.datasets.dataset import Dataset
from explorer.ui.app import shared_runner
from explorer.ui.scan_state import ScanState
from explorer.ui.state import State
from explorer.ui.views.scan import MutationsView, SitesView, VariantView
from tests.browser import served
from tests.genomes import fasta
from tests.planted import SITE, planted_array

ARRAYS = [planted_array(design, SITE, "Alpha", 8000) for design in ("HK", "ME")]
DNA = "C" * 40 + SITE + "C" * 100 + reverse_complement(SITE) + "C" * 40
MOTIF = ">M1 <b>x</b>\n" + "".join(f"{b} {' '.join('9' if c == b else '0' for c in SITE)}\n" for b in "ACGT")
NAME = "M1 <b>x</b>"


@pytest.fixture
def motif_file(tmp_path):
    (path := tmp_path / "motif.jaspar").write_text(MOTIF)
    return path


def test_views_follow_the_dna_the_variant_and_the_selection(tmp_path, motif_file):
    state = State(Dataset.of(ARRAYS), shared_runner(tmp_path / "workspace"))
    sites, mutations, variant = views = [view(state) for view in (SitesView, MutationsView, VariantView)]
    for view in views:
        pn.panel(view)
    scan = state.part(ScanState)
    state.wait()
    assert "simulated" in sites.caption.text
    assert set(variant.table()["model"]) == {"8mer_sum", "BEEML-PBM", "BEEML-PBM_sec"}

    scan.add_models([motif_file])
    scan.paste(fasta({"empty": "", "chr2": "G" * 200_000 + DNA}))
    state.wait()
    assert "empty is empty" in sites.message.text
    scan.variant = "2:200043:A>T"
    state.wait()
    own = sites.table().query("model == @NAME")
    assert own[["start", "strand"]].to_numpy().tolist() == [[200_040, "+"], [200_148, "-"]]
    expected = ex.variant_effect(ex.read_motifs(motif_file), DNA, "A43T")["change"][0]
    assert variant.table().set_index("model").loc[NAME, "change"] == expected
    assert mutations.table().set_index("position").loc[200_043, "T"] == expected

    scan.param.update(sequence="chr2", variant="A1T")
    scan.paste("ACGTQ")
    state.algorithm = "8mer_sum"
    state.wait()
    assert "has G at 1" in variant.message.text and "is not DNA" in state.notice.text
    assert set(mutations.table()["model"]) == {"8mer_sum"} and len(scan.genome) == 2


def test_pasting_clicking_and_a_genome_to_bed(visit, tmp_path, motif_file):
    ex.write_arrays(ARRAYS, tmp_path / "arrays.tsv")
    (genome := tmp_path / "genome.fa").write_text(fasta({"chr1": DNA * 3}))
    with served(tmp_path / "arrays.tsv", "--workspace", tmp_path / "workspace") as address:
        app = visit(address)
        app.wait_until_filled()
        app.open_page("Scan")
        uploads = app.view("ScanInputs").locator("input[type=file]")
        uploads.first.set_input_files(motif_file)
        app.wait_for_layer("sites", "names", NAME)
        app.page.get_by_label("Paste DNA or FASTA").fill(DNA.lower())
        app.press("Scan the pasted DNA")
        app.wait_for_layer("sites", "sites", f"{NAME}\n{SITE}, 149 to 156, − strand", "tip")

        app.page.mouse.click(*app.box_centre("mutations", "cells", "A43G"))
        app.wait_for_text("sequence_1:43:A>G.", "VariantView")
        change = ex.variant_effect(ex.read_motifs(motif_file), DNA, "A43G")["change"][0]
        app.wait_for_layer("variant", "changes", f"score {change:+.3g}")

        uploads.last.set_input_files(genome)
        app.wait_for_text("genome.fa: 1 sequence, 588 bases")
        app.press("Scan everything")
        app.wait_for_text("in genome.fa", "BedExport")
        with app.page.expect_download() as download:
            app.press("Download BED")
        bed = pd.read_csv(StringIO(download.value.path().read_text()), sep="\t", header=None)
        assert bed[bed[3] == "M1_<b>x</b>"][1].tolist() == [40, 148, 236, 344, 432, 540]
