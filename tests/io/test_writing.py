import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.core.errors import StorageError
from explorer.io import safe_file_name


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    frame = pd.DataFrame(
        {
            "=name": ["=1+1", "@x", "-a", " +b", "a\tb\n=c"],
            "strand": list("+-+-+"),
            "x": [-1.5, 2, np.nan, 0, 1],
        }
    )
    text = io.StringIO()
    ex.write_table(frame.astype({"=name": "category"}).set_index("=name"), text)
    assert text.getvalue().splitlines() == [
        "'=name\tstrand\tx",
        "'=1+1\t+\t-1.5",
        "'@x\t-\t2.0",
        "'-a\t+\t",
        "' +b\t-\t0.0",
        "a b =c\t+\t1.0",
    ]


def test_a_table_goes_to_a_path_a_gzip_file_or_an_open_binary_file(tmp_path):
    frame, buffer = pd.DataFrame({"tf": ["Gröl"], "x": [1]}, index=[7]), io.BytesIO()
    for destination in (tmp_path / "a.tsv", str(tmp_path / "a.tsv.gz"), buffer):
        ex.write_table(frame, destination)
    assert buffer.getvalue() == (tmp_path / "a.tsv").read_bytes() == "tf\tx\nGröl\t1\n".encode()
    assert pd.read_csv(tmp_path / "a.tsv.gz", sep="\t").to_dict("list") == frame.to_dict("list")
    with pytest.raises(StorageError, match="Cannot write"):
        ex.write_table(frame, tmp_path / "nowhere" / "a.tsv")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.meme").write_text("old")
    with pytest.raises(AttributeError):
        ex.write_motifs([ex.Motif("a", np.ones((3, 4))), None], tmp_path / "a.meme")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_awkward_names_become_plain_file_names():
    names = ["Fos/Jun", "../x", "<b>x</b>", "=1+1", "..", "-rf", "NUL.txt", "Max_3863.1_v1.txt"]
    expected = ["Fos_Jun", "x", "b_x_b", "1+1", "unnamed", "rf", "_NUL.txt", "Max_3863.1_v1.txt"]
    assert list(map(safe_file_name, names)) == expected


@given(st.text(max_size=400))
def test_any_text_gives_one_short_part_of_a_path(text):
    name = safe_file_name(text)
    assert 0 < len(name.encode()) < 128
    assert not set(name) & set('/\\:*?"<>|\0 ') and name[0] not in ".-"


def test_real_kmer_tables_are_read_and_written_back_to_the_byte(real_data):
    paths = list(real_data.glob("reference/*/*_11*.txt"))
    assert len(paths) == 4
    for path in paths:
        scores, text = ex.read_kmer_scores(path), io.StringIO()
        assert (ex.identify(path), list(scores)) == ("k-mer scores", ["e_score", "median", "z_score"])
        ex.write_kmer_scores(scores, text)
        assert text.getvalue() == path.read_text()


def test_cisbp_e_scores_have_a_column_per_experiment(real_data):
    path = real_data / "formats/cisbp_EScore.txt"
    scores, expected = ex.read_kmer_scores(path), pd.read_csv(path, sep="\t", index_col=0)
    pd.testing.assert_frame_equal(scores, expected, check_names=False)


def test_an_8mer_table_without_a_header(tmp_path):
    (tmp_path / "a.txt").write_text(
        "AAAA.AAAC\tGTTT.TTTT\t-0.1\t900.5\tNA\nAAAA.AAAG\tCTTT.TTTT\t0.4\t7\t2\n"
    )
    scores = ex.read_kmer_scores(tmp_path / "a.txt")
    assert scores.loc["AAAA.AAAG"].to_dict() == {"e_score": 0.4, "median": 7, "z_score": 2}
    assert np.isnan(scores.loc["AAAA.AAAC", "z_score"])


def test_the_ending_chooses_commas_and_the_format_of_motifs(tmp_path):
    ex.write_table(pd.DataFrame({"name": ["a,b", "=1"], "value": [1, 2]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == 'name,value\n"a,b",1\n\'=1,2\n'
    ex.write_motifs(ex.Motif("a", np.ones((3, 4))), tmp_path / "a.jaspar.gz")
    assert gzip.decompress((tmp_path / "a.jaspar.gz").read_bytes()).startswith(b">a\nA [")
