"""The real files that no test of a reader, or of a catalogue's peak sets, reads."""

import gzip

from Bio import SeqIO

import explorer as ex
from explorer.io.fasta import read_fasta, read_genome
from explorer.io.probes import read_probes
from explorer.io.regions import read_regions


def test_fasta_files(real_data):
    paths = [
        path
        for pattern in ("formats", "public/pho4", "reference/*")
        for path in real_data.glob(f"{pattern}/*.fa")
    ]
    assert len(paths) == 9
    for path in paths:
        with path.open() as file:
            theirs = [str(record.seq) for record in SeqIO.parse(file, "fasta")]
        assert (ex.identify(path), read_fasta(path)[1]) == ("peaks", theirs)


def test_regions(real_data):
    paths = [*real_data.glob("*/*.narrowPeak"), *real_data.glob("*/*.bed")]
    assert len(paths) == 12
    for path in paths:
        rows, regions = [line.split("\t") for line in path.read_text().splitlines()], read_regions(path)
        assert ex.identify(path) == "peaks"
        assert regions[["chrom", "start", "end"]].astype(str).to_numpy().tolist() == [r[:3] for r in rows]
        if path.suffix == ".narrowPeak":
            assert regions["summit"].tolist() == [int(row[9]) for row in rows]
            assert regions["signalValue"].round(6).tolist() == [round(float(row[6]), 6) for row in rows]


def test_the_genome(real_data):
    with gzip.open(path := real_data / "yeast/sacCer3.fa.gz", "rt") as file:
        lengths = {record.id: len(record) for record in SeqIO.parse(file, "fasta")}
    genome = read_genome(path)
    assert dict(zip(genome.labels, genome.lengths, strict=True)) == lengths


def test_designs_without_values(real_data):
    agilent, dream5 = (
        real_data / "formats/design_8x15k_v1.txt",
        real_data / "public/designs/dream5_probes.tsv.gz",
    )
    for path, text in (agilent, agilent.read_text()), (dream5, gzip.decompress(dream5.read_bytes()).decode()):
        cells = [line.split("\t")[-1] for line in text.splitlines()[1:]]
        assert read_probes(path).sequences == [cell for cell in cells if cell != "_"]
