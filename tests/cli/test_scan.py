import gzip
from io import StringIO

import pandas as pd
import pytest

import explorer as ex
from explorer.cli import main
from tests.genomes import fasta, two_bit

JASPAR = """>MA1.1 Fos/Jun
A [0 0 9 0 0 0 9 9]
C [0 0 0 9 0 9 0 0]
G [0 9 0 0 9 0 0 0]
T [9 0 0 0 0 0 0 0]
>MA2.1 =1+1
A [0 0 0 0 0 0 0]
C [0 0 0 0 0 0 0]
G [9 9 9 9 9 9 9]
T [0 0 0 0 0 0 0]
"""
GENOME = {"chr1": "ACACtgacgcaaNRYACTTGCGTCA", "chr2": "TGAC"}


@pytest.fixture
def scan(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "motifs.txt").write_text(JASPAR)
    (tmp_path / "genome.fa.gz").write_bytes(gzip.compress(fasta(GENOME, 5).replace("\n", "\r\n").encode()))
    (tmp_path / "genome.2bit").write_bytes(two_bit(GENOME | {"chr1": GENOME["chr1"].replace("RY", "NN")}))
    ex.MatrixModel.from_motif(ex.read_motifs("motifs.txt")[0]).save("saved.npz")

    def scan(command, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(["scan", *command.split()])
        out, errors = capsys.readouterr()
        assert stopped.value.code == status, errors
        return pd.read_csv(StringIO(out), sep="\t") if out else errors

    return scan


@pytest.mark.parametrize("model", ["motifs.txt", "saved.npz"])
@pytest.mark.parametrize("sequences", ["genome.fa.gz", "genome.2bit", GENOME["chr1"]])
def test_sites_on_both_strands(scan, model, sequences):
    sites = scan(f"{model} {sequences}")
    assert sites[["start", "end", "strand"]].to_numpy().tolist() == [[4, 12, "+"], [17, 25, "-"]]


def test_bed_of_the_chosen_motif(scan, tmp_path):
    assert "2 sites" in scan("motifs.txt saved.npz genome.2bit --only fos/jun --out sites.bed.gz")
    first = gzip.decompress((tmp_path / "sites.bed.gz").read_bytes()).decode().split("\t")[:6]
    assert first == ["chr1", "4", "12", "MA1.1_Fos/Jun", "482", "+"]


def test_variants_typed_and_from_a_vcf_agree_with_the_map(scan, tmp_path):
    (tmp_path / "v.vcf").write_text("##fileformat=VCFv4.2\n#CHROM\tPOS\n1\t7\trs1\tA\tC,<DEL>,T\t.\t.\n")
    effects = scan("saved.npz genome.2bit --variant chr1:A7G --variants v.vcf")
    row = scan("saved.npz genome.2bit --mutations").iloc[6]
    assert effects["variant"].tolist() == ["chr1:7:A>G", "1:7:A>C", "1:7:A>T"]
    assert effects["change"].tolist() == row[["G", "C", "T"]].tolist() == pytest.approx([-0.5] * 3, abs=0.01)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("motifs.txt missing.fa", "missing.fa: No such file"),
        ("motifs.txt ACGTQ", "'Q' in 'ACGTQ' is not DNA"),
        ("genome.fa.gz ACGT", "no matrix was found"),
        ("motifs.txt ACGT --only Max", "No model is called 'Max'"),
        ("motifs.txt genome.2bit --out genome.2bit", "would overwrite the input"),
        ("motifs.txt ACGT --mutations --variant A1T", "Choose one"),
    ],
)
def test_errors_are_plain(scan, command, message):
    assert message in scan(command, status=1)
