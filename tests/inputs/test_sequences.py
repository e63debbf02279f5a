"""Peaks and DNA to scan give their right result through the library, the command line and upload."""

import gzip
import io
import re

import pandas as pd
import pytest

import explorer as ex
from explorer.cli import main
from explorer.core.monitor import collected_notes
from explorer.core.sequences import reverse_complement
from explorer.io.models import open_models
from explorer.ui.scan_state import ScanState
from explorer.ui.state import State
from explorer.ui.uploads import Upload
from explorer.ui.views.in_vivo.opening import OpenSets, PeakRequest
from explorer.workspace.peak_jobs import CrossValidationJob
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace
from tests.genomes import fasta, two_bit
from tests.inputs.uploading import saved, upload
from tests.planted import SITE, random_dna

ROUTES = "library", "command", "page"
MOTIF = ">M1 Fos/Jun\n" + "".join(
    f"{base} [{' '.join('9' if letter == base else '0' for letter in SITE)}]\n" for base in "ACGT"
)
CHROMOSOME = random_dna(1, 5000, 7)[0]
GENOME = {"chrI": "ACGT", "chrXIV": CHROMOSOME}
STARTS = range(100, 4500, 400)
BOUND, UNBOUND = ([CHROMOSOME[start + shift :][:100] for start in STARTS] for shift in (0, 200))


def regions(form, before="", after="", genome=None):
    rows = "".join(form.format(start, start + 100, start - 20) + "\n" for start in STARTS)
    return {"X.bed": before + rows + after, "genome": genome or fasta(GENOME)}


#: The files, and a pattern in what the user is told.
PEAKS = {
    "FASTA pair, wrapped and lower case": (
        {
            "X.pos.fa": fasta(dict(enumerate(map(str.lower, BOUND))), 7),
            "X.neg.fa": fasta(dict(enumerate(UNBOUND))),
        },
        "",
    ),
    "labels": ({"X.txt": "".join(f"{text};{int(text in BOUND)}\r\n" for text in BOUND + UNBOUND)}, ""),
    "summits": (regions("chrXIV\t{2}\t{1}\t.\t0\t.\t5\t-1\t-1\t70", genome=two_bit(GENOME)), ""),
    "summits and ranks of -1": (regions("chrXIV\t{}\t{}\t.\t0\t.\t-1\t-1\t-1\t-1"), "midpoint: 11"),
    "BED3 under a track line": (
        regions("chrXIV\t{}\t{}", "track name=x\n", genome=gzip.compress(fasta(GENOME).encode())),
        "midpoint: 11",
    ),
    "a peak at the end": (regions("chrXIV\t{}\t{}", after="chrXIV\t4990\t5000\n"), "left out: 1"),
    "14 for chrXIV": (regions("14\t{}\t{}"), "14 to chrXIV"),
    "chr14 for chrXIV": (regions("chr14\t{}\t{}"), "chr14 to chrXIV"),
    "unknown": (regions("NC_001146\t{}\t{}"), "has NC_001146, where the genome has chrI, chrXIV"),
}


@pytest.fixture
def state(tmp_path):
    return State(ex.simulate(1, 20), Runner(Workspace(tmp_path / "workspace")), trusted=False)


def command(capsys, *words):
    with pytest.raises(SystemExit):
        main(list(map(str, words)))
    return capsys.readouterr()


class OnlyOpened(OpenSets):
    def use(self, before):
        pass


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("name", PEAKS)
def test_peaks(name, route, tmp_path, state, capsys, monkeypatch):
    (files, says), opened = PEAKS[name], []

    def arguments(paths):
        genomes = {path.name: path for path in paths if path.name == "genome"}
        return [str(path) for path in paths if path.name != "genome"], genomes

    paths, options = arguments(saved(tmp_path, files))
    if route == "library":
        try:
            with collected_notes() as notes:
                opened.append(ex.read_peaks(*paths, **options))
            told = " ".join([*notes, *opened[0].notices])
        except ex.InputError as error:
            told = str(error)
    elif route == "command":
        compute = CrossValidationJob.compute
        monkeypatch.setattr(
            CrossValidationJob, "compute", lambda job: opened.append(job.peaks) or compute(job)
        )
        (start,) = saved(tmp_path, {"start.jaspar": MOTIF})
        options |= {"start": start, "algorithms": "JASPAR", "folds": 2, "workspace": tmp_path / "workspace"}
        told = "".join(command(capsys, "peaks", *paths, *(f"--{key}={it}" for key, it in options.items())))
    else:
        sets = OnlyOpened(state)

        def receive(uploads):
            sources, genome = arguments(uploads)
            sets.open(PeakRequest(tuple(sources), is_shared=False).with_options(**genome))

        told = upload(state, Upload(state, "Upload peaks", receive), "Upload", files)
        opened = [source.load() for source in sets.sources.values()]
        told += " ".join(notice for peaks in opened for notice in peaks.notices)
    assert re.search(says, told), told
    found = [(peaks.take(peaks.labels).sequences, peaks.take(~peaks.labels).sequences) for peaks in opened]
    assert found == ([] if name == "unknown" else [(BOUND, UNBOUND)])


FLANK = "ACACACACAC"
#: The DNA, and the start and the strand of each site.
SCANS = {
    "wrapped and lower case": (fasta({"a": (FLANK + SITE + FLANK).lower()}, 7), [(10, "+")]),
    "the last window": (f">a\n{FLANK}{SITE}", [(10, "+")]),
    "the reverse strand": (f">a\n{reverse_complement(SITE)}{FLANK}\n", [(0, "-")]),
    "N and IUPAC letters": (f">a\n{SITE[:4]}N{SITE[5:]}RY{SITE}{FLANK}\n", [(10, "+")]),
    "shorter than the motif": (f">a\n{SITE[:5]}\n", []),
    "both strands, with a saved model": (f">a\n{SITE}NN{reverse_complement(SITE)}", [(0, "+"), (10, "-")]),
    "2bit": (two_bit({"a": FLANK + SITE.lower() + "NN"}), [(10, "+")]),
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("name", SCANS)
def test_scanning(name, route, tmp_path, state, capsys):
    content, expected = SCANS[name]
    motif, dna = saved(tmp_path, {"motif.pfm": MOTIF, "dna.txt": content})
    if "saved model" in name:
        ex.MatrixModel.from_motif(*ex.read_motifs(motif)).save(motif)
    if route == "library":
        sites = ex.scan(open_models(motif), dna, 1e-4)
    elif route == "command":
        sites = pd.read_csv(io.StringIO(command(capsys, "scan", motif, dna).out), sep="\t")
    else:
        scan = ScanState(state)
        scan.p_value = 1e-4
        upload(state, Upload(state, "Models", scan.add_models), "Models", {motif.name: motif.read_bytes()})
        upload(state, Upload(state, "DNA", lambda paths: scan.open_file(*paths)), "DNA", {dna.name: content})
        scan.refresh()
        state.wait()
        assert scan.findings, scan.problem
        sites = scan.findings.sites
    assert list(zip(sites["start"], sites["strand"], strict=True)) == expected
