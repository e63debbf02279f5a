"""Awkward peak files give the command the same table as the sequences that they stand for."""

import gzip
import re

import pytest

from explorer.cli import main
from tests.genomes import fasta, two_bit
from tests.planted import random_dna

CHROMOSOME = random_dna(1, 13_000, 7)[0]
STARTS = range(100, 12_000, 400)
BOUND, UNBOUND = ([CHROMOSOME[start + shift :][:100] for start in STARTS] for shift in (0, 200))


def rows(form):
    return "".join(form.format(start, start + 100) for start in STARTS)


@pytest.fixture
def peaks(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "start.pfm").write_text("9 1 1 2\n1 8 1 1\n1 2 9 1\n1 1 1 8\n".replace("\n", " 3\n"))
    (tmp_path / "genome.2bit").write_bytes(two_bit({"chrI": "ACGT", "chrXIV": CHROMOSOME}))

    def run(files, status=0):
        for name, text in files.items():
            (tmp_path / name).write_bytes(gzip.compress(text.encode()))
        options = "--genome genome.2bit --start start.pfm --algorithms JASPAR,DAMO --folds 2"
        with pytest.raises(SystemExit) as stopped:
            main(["peaks", *files, *options.split()])
        out, errors = capsys.readouterr()
        assert stopped.value.code == status, errors
        return re.findall(r"\d\.\d{3}", out), out + errors

    return run


@pytest.mark.parametrize(
    ("files", "notice"),
    [
        ({"X.narrowPeak": rows("chrXIV\t{}\t{}\t.\t0\t.\t-1\t-1\t-1\t-1\n")}, "midpoint: 30."),
        ({"X.bed": "track name=x\r\n" + rows("14\t{}\t{}\r\n")}, "14 to chrXIV"),
        ({"X.bed": rows("chr14\t{}\t{}\n") + "chr14\t12990\t13000\n"}, "left out: 1."),
        (
            {
                "X.pos.fa": fasta({n: text.lower() for n, text in enumerate(BOUND)}, 7),
                "X.neg.fa": fasta(dict(enumerate(UNBOUND))) + ">empty\n",
            },
            "Empty sequences left out: 1.",
        ),
    ],
    ids=["summit -1", "BED3", "end", "FASTA"],
)
def test_the_same_table_with_a_notice(peaks, files, notice):
    clean, _ = peaks({"X.txt": "".join(f"{text}\t{int(text in BOUND)}\n" for text in BOUND + UNBOUND)})
    figures, printed = peaks(files)
    assert len(clean) >= 2 and figures == clean
    assert notice in printed


def test_unknown_chromosomes_show_both_spellings(peaks):
    _, printed = peaks({"X.bed": rows("NC_001146\t{}\t{}\n")}, status=1)
    assert "has NC_001146, where the genome has chrI, chrXIV" in printed
