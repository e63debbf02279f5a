import gzip

import pytest
from sklearn.metrics import roc_auc_score

import explorer as ex
from explorer.datasets.peak_sets import open_with_peaks
from tests.genomes import GENOME, fasta
from tests.planted import planted_array


def test_a_folder_pairs_peaks_with_their_negatives_genome_and_motif(tmp_path):
    files = {
        "Max.pos.fa": ">a\nACGTAC\n",
        "Max.neg.fa": ">b\nGGGTTT\n",
        "MA1.jaspar": ">MA1 MAX\nA [9 0]\nC [0 9]\nG [0 0]\nT [0 0]\n",
        "Reb1.bed": "chrI\t100\t200\n",
        "yeast.fa": fasta(GENOME),
        "README": "Peaks from the lab.\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    sets = ex.open_peak_sets(tmp_path)
    assert list(sets) == ["Max", "Reb1"]
    assert (sets["Max"].load().sequences, sets["Max"].start.consensus) == (["ACGTAC", "GGGTTT"], "AC")
    assert (sets["Reb1"].load().sequences[0], sets["Reb1"].start) == (GENOME["chrI"][100:200], None)
    assert ex.open_peak_sets(tmp_path / "Max.pos.fa")["Max"].load().sequences == ["ACGTAC", "GGGTTT"]
    assert ex.open_peak_sets(tmp_path, "shuffled")["Reb1"].load().negatives == "shuffled"
    with pytest.raises(ex.InputError, match="Max has no negatives 'genomic'"):
        ex.open_peak_sets(tmp_path, "genomic")
    with pytest.raises(ex.InputError, match="need their genome"):
        ex.open_peak_sets(tmp_path / "Reb1.bed")
    with pytest.raises(ex.InputError, match="none of dream5-chip"):
        ex.open_peak_sets("no-such-set")


def test_simulated_sets_are_labelled_and_hold_their_motif():
    for source in ex.open_peak_sets("simulated", top=300).values():
        for kind in source.negatives:
            peaks = source.load(kind)
            assert peaks.simulated and source.simulated and len(peaks) == 600
            assert (
                roc_auc_score(peaks.labels, ex.MatrixModel.from_motif(source.start).score(peaks.sequences))
                > 0.65
            )


def plain_sequences(path):
    """Independent of our readers."""
    text = (
        (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode().upper()
    )
    if text.startswith(">"):
        return ["".join(record.splitlines()[1:]) for record in text.split(">")[1:]]
    return [line.split()[-2:] for line in text.splitlines() if line[-1] in "01"]


@pytest.mark.parametrize(
    ("folder", "sets", "starts"), [("flanks", 9, 9), ("public/ctcf", 1, 0), ("public/sep3", 2, 2)]
)
def test_real_fasta_pairs(real_data, folder, sets, starts):
    found = ex.open_peak_sets(real_data / folder)
    assert (len(found), sum(source.start is not None for source in found.values())) == (sets, starts)
    for name, source in found.items():
        bound, unbound = (
            plain_sequences(real_data / folder / f"{name}.{side}.fa") for side in ("pos", "neg")
        )
        assert (source.load().sequences, source.load().labels.sum()) == (bound + unbound, len(bound))


@pytest.mark.parametrize(
    ("name", "files"), [("encode-sites", 12), ("encode-shuffled", 5), ("dream5-chip", 30)]
)
def test_real_tables_by_catalogue_name(real_data, monkeypatch, name, files):
    monkeypatch.setenv("TF_EXPLORER_DATA", str(real_data / "public"))
    endings = {
        "own": ".[ts]*",
        "shuffled": "_dinuc.seq",
        "promoters": "_genomic.seq",
        "genomic": "_full_genomic.seq",
    }
    given = [(source, kind) for source in ex.open_peak_sets(name).values() for kind in source.given]
    assert len(given) == files
    for source, kind in given:
        peaks, (file,) = source.load(kind), (real_data / "public" / name).glob(source.name + endings[kind])
        assert peaks.to_frame()[["sequence", "label"]].astype(str).to_numpy().tolist() == plain_sequences(
            file
        )
        assert source.credit and (source.start is not None) == (name == "encode-sites")
        if name == "encode-shuffled" or kind == "shuffled":
            assert peaks.negatives == "shuffled"
            assert set(peaks.groups[peaks.labels]) == set(peaks.groups[~peaks.labels])


def test_yeast_regions_give_the_published_flanks(real_data):
    yeast, flanks = (ex.open_peak_sets(real_data / folder) for folder in ("yeast", "flanks"))
    for name in flanks.keys() - {"ATF3"}:
        assert yeast[name].load().sequences == flanks[name].load().sequences
    assert yeast["Reb1_arabic_chromosomes"].load().sequences == flanks["Reb1"].load().sequences
    assert (len(yeast), yeast["Gal4"].load("gc-matched").labels.sum()) == (11, 15)
    exo = ex.open_peak_sets(real_data / "yeast", whole=True)["Reb1_Rhee2011"].load("genomic")
    assert exo.lengths.tolist() == [30] * 2 * 975
    assert ex.open_peak_sets(real_data / "public/pho4")["Pho4"].load().labels.sum() == 74


@pytest.mark.parametrize("rows", ["1\t100\t200\n2\t50\t90\n", "X\t100\t200\tpeak\t7\t+\n", "2L\t5\t9\t30\n"])
def test_regions_are_known_without_chr(tmp_path, rows):
    (tmp_path / "peaks.txt").write_text(rows)
    assert ex.identify(tmp_path / "peaks.txt") == "peaks"


def test_sources_of_peaks_are_told_from_those_of_arrays(tmp_path):
    for name in ("peaks", "both"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "x.bed").write_text("1\t100\t200\n")
    ex.write_arrays([planted_array("HK", probes=2000)], tmp_path / "both" / "array.tsv")
    dataset = open_with_peaks([tmp_path / "peaks", tmp_path / "both", "CTCF"])
    assert len(dataset.arrays) == 1 and dataset.peak_sources == (str(tmp_path / "peaks"), "ctcf")


def test_a_simulated_array_factor_has_peaks_with_its_site():
    source = ex.open_peak_sets("SimPlain")["SimPlain"]
    peaks = source.load()
    has_site = [("GATAAG" in one or "CTTATC" in one) for one in peaks.sequences]
    assert source.simulated and roc_auc_score(peaks.labels, has_site) > 0.6
