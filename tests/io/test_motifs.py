import io

import numpy as np
import pytest
from Bio import motifs as bio_motifs
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.core.monitor import collected_notes
from explorer.io import MOTIF_FORMATS

COUNTS = np.array([[14, 2, 2, 2], [1, 16, 2, 1], [1, 1, 17, 1], [5, 5, 5, 5], [2, 1, 3, 14]])
TRUTH = COUNTS / 20
ENERGIES = np.log(TRUTH.max(axis=1, keepdims=True) / TRUTH)


def block(matrix, labels=None, separator="\t", end=""):
    starts = [""] * len(matrix) if labels is None else [f"{label}{separator}" for label in labels]
    rows = (separator.join(f"{value:.10g}" for value in row) for row in matrix)
    return "".join(f"{start}{row}{end}\n" for start, row in zip(starts, rows, strict=True))


MEME = "MEME version 4\n\nALPHABET= ACGT\n\nBackground letter frequencies\nA 0.3 C 0.2 G 0.2 T 0.3\n\n"
MEME_MOTIF = "MOTIF MA1.1 Foo\nletter-probability matrix: alength= 4 w= 5 nsites= 20 E= 0\n" + block(TRUTH)
FULL_MEME = f"""{MEME}MOTIF MA1.1 Foo\twidth =   5  sites =  20  llr = 9
---
Simplified A 7:1::
seq1 + 3 1e-05 AC ACGAT
>seq1 pos 3
ACGAT
log-odds matrix: alength= 4 w= 5 n= 9
{block(np.round(100 * np.log2(4 * TRUTH)))}---
\tMotif MA1.1 Foo probability matrix
---
letter-probability matrix: alength= 4 w= 5
{block(TRUTH)}---
"""
TRANSFAC = "AC  MA1.1\nXX\nID  Foo\nXX\nP0 A C G T\n"
#: Each form, with the name and the identifier that it gives.
FORMS = {
    "MEME that ends with its last row": (MEME + MEME_MOTIF.strip(), "Foo", "MA1.1"),
    "MEME without w or nsites": (f"{MEME}MOTIF Foo\n\nletter-probability matrix:\n{block(TRUTH)}", "Foo", ""),
    "MEME with 999.9 sites": (MEME + MEME_MOTIF.replace("= 20", "= 999.9") + "URL x\n", "Foo", "MA1.1"),
    "MEME's own output": (FULL_MEME, "Foo", "MA1.1"),
    "JASPAR": (
        ">MA1.1\tFoo\n" + block(COUNTS.T, [f"{base} [" for base in "ACGT"], " ", " ]"),
        "Foo",
        "MA1.1",
    ),
    "JASPAR without brackets": (">MA1.1 Foo\n" + block(COUNTS.T, "ACGT"), "Foo", "MA1.1"),
    "JASPAR without letters": (">MA1.1 Foo\n" + block(COUNTS.T), "Foo", "MA1.1"),
    "TRANSFAC": (
        TRANSFAC + block(COUNTS, ["01", "02", "03", "04", "05"], " ", " N") + "XX\n//\n",
        "Foo",
        "MA1.1",
    ),
    "TRANSFAC from 00": (
        TRANSFAC.replace("  ", "\t") + block(COUNTS / 3, ["00", "01", "02", "03", "04"]) + "XX\n//",
        "Foo",
        "MA1.1",
    ),
    "HOMER": (">ACGNT\tFoo(bZIP)/Homer\t6.1\t-100\t0\tT:9(5%)\n" + block(TRUTH), "Foo(bZIP)/Homer", ""),
    "CIS-BP": ("TF\tT1\nTF Name\tFoo\nMotif\tM1_2\nPos\tA\tC\tG\tT\n" + block(TRUTH, "12345"), "Foo", "M1_2"),
    "CIS-BP with no names": ("Pos\tA\tC\tG\tT\n" + block(TRUTH, "12345"), "file", ""),
    "UniPROBE": ("Protein: Foo\tSeed k-mer: ACG\n" + block(TRUTH.T, ["A:", "C:", "G:", "T:"]), "Foo", ""),
    "positions in rows": (block(COUNTS), "file", ""),
    "bases in rows": (block(TRUTH.T, separator=" "), "file", ""),
    "other order of columns": ("T G C A\n" + block(TRUTH[:, ::-1]), "file", ""),
    "other order of rows": (block(TRUTH.T[::-1], "tgca"), "file", ""),
    "log-odds in bits": (block(np.log2(4 * TRUTH)), "file", ""),
    "natural log-odds": (block(np.log(4 * TRUTH).T, "ACGT"), "file", ""),
    "BEEML energies": ("# Foo\n" + block(ENERGIES.T, "ACGT"), "file", ""),
    "DAMO weights": (block(1.5 - ENERGIES.T, ["A:", "C:", "G:", "T:"], " "), "file", ""),
    "affinities in a CSV": ("\ufeff,1,2,3,4,5\r\n" + block(np.exp(-ENERGIES.T), "ACGT", ","), "file", ""),
    "decimal commas": (block(TRUTH, separator=";").replace(".", ","), "file", ""),
    "CIS-BP with a blank row": ("Pos A C G T\n" + block(TRUTH, ["1", "2", "\n3", "4", "5"]), "file", ""),
    "blank rows": (">Foo\n" + block(TRUTH).replace("\n", "\n\n", 2), "Foo", ""),
}


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (tmp_path / "file.pfm").write_text(text, "utf-8")
        return ex.read_motifs(tmp_path / "file.pfm", **options)

    return read_text


@pytest.mark.parametrize("form", FORMS)
def test_each_layout_gives_the_same_matrix(read, tmp_path, form):
    text, name, identifier = FORMS[form]
    (motif,) = read(text)
    np.testing.assert_allclose(motif.probabilities, TRUTH, atol=1e-8)
    assert (motif.name, motif.identifier) == (name, identifier)
    assert ex.identify(tmp_path / "file.pfm") == "motifs"
    assert len(read(f"{text}\n{text.lstrip(chr(0xFEFF))}" if name != "file" else text)) == 1 + (
        name != "file"
    )


def test_sites_come_from_counts_and_never_from_fractions(read):
    forms = "JASPAR", "MEME with 999.9 sites", "CIS-BP with no names"
    assert [read(FORMS[form][0])[0].sites for form in forms] == [20, 999.9, None]


def test_an_empty_motif_is_skipped_with_a_notice(read):
    with collected_notes() as notes:
        motifs = read("TF Name\tBar\nPos\tA\tC\tG\tT\n\n" + FORMS["CIS-BP"][0])
        assert read("Pos\tA\tC\tG\tT\n") == []
    assert [motif.name for motif in motifs] == ["Foo"]
    assert notes == [f"file.pfm: the motif {name} has no rows, and was skipped." for name in ("Bar", "file")]


def test_a_square_matrix_is_turned_by_its_sums_and_asked_about_only_if_they_do_not_tell(read):
    for square in (COUNTS[:4], COUNTS[:4].T):
        np.testing.assert_allclose(read(block(square))[0].probabilities, TRUTH[:4])
    either = block(np.array([[7, 1, 1, 1], [1, 1, 7, 1], [1, 1, 1, 7], [1, 7, 1, 1]]))
    with pytest.raises(ex.InputError, match="positions or bases"):
        read(either)
    assert [read(either, rows=rows)[0].consensus for rows in ("positions", "bases")] == ["AGTC", "ATCG"]


def test_the_kind_of_values_can_be_stated(read):
    (motif,) = read(block(ENERGIES - ENERGIES.mean(axis=1, keepdims=True)), values="energies")
    np.testing.assert_allclose(motif.probabilities, TRUTH)


def test_zeros_and_uniform_columns_give_finite_numbers(read):
    (motif,) = read(">Foo\nA 9 1 0\nC 0 1 0\nG 0 1 9\nT 0 1 0\n")
    assert motif.bits.tolist() == [2, 0, 2]
    assert np.isfinite(ex.MatrixModel.from_motif(motif).score(["CCC", "AAG"])).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (block(TRUTH).replace("0.85", "x"), "line 3: 'x' is not a number"),
        (block(TRUTH).replace("\t0.85", ""), "line 3: the row has 3 numbers"),
        (MEME + MEME_MOTIF.rsplit("\n", 2)[0], "line 10: the motif has 4 rows, but w= says 5"),
        (MEME + MEME_MOTIF.replace("alength= 4", "alength= 20"), "alphabet"),
        (block(COUNTS.T[:3], "ACG"), "one row for each of A, C, G and T"),
        ("Pos A C G T\n" + block(TRUTH, "12456"), "not numbered in order"),
        (block(TRUTH) + "\n" + block(TRUTH), "line 6: a blank line"),
        (">Foo\n" + block(COUNTS * np.arange(5)[:, None]), "line 2: .* no empty position"),
        (block(np.tile(TRUTH, (30, 1))), "limit of 100 positions"),
        (">seq1\nACGTACGTACGT\n", "no matrix"),
        (block(COUNTS).replace("14", "#DIV/0!", 1), "line 1: '#DIV/0!' is not a number"),
        ("about " + block(COUNTS), "line 1: 'about' is not a number"),
        ("Pos A C G T\n" + block(TRUTH, ["1 about", *"2345"]), "line 2: 'about' is not a number"),
        ("Pos A C G\n" + block(TRUTH[:, :3], "12345"), "line 2: the first column numbers the positions"),
    ],
    ids=range(14),
)
def test_a_spoilt_matrix_is_refused_and_never_cut_short(read, text, message):
    with pytest.raises(ex.InputError, match=rf"file\.pfm.*{message}"):
        read(text)


@pytest.mark.parametrize("format", MOTIF_FORMATS)
@given(
    counts=st.lists(
        st.lists(st.integers(0, 500), min_size=4, max_size=4).filter(any), min_size=1, max_size=12
    ),
    name=st.sampled_from(["Fos/Jun", "../x", "<b>x</b>", "=1+1", "Egr2 BEEML-PBM 2", "A", "12", "energy"]),
    identifier=st.sampled_from(["", "MA1.1"]),
)
def test_motifs_survive_writing_and_reading(tmp_path_factory, format, counts, name, identifier):
    motif, path = ex.Motif(name, counts, identifier), tmp_path_factory.getbasetemp() / "round.txt"
    ex.write_motifs([motif, motif.reverse_complement()], path, format)
    first, second = ex.read_motifs(path)
    assert first.name == name
    assert not identifier or format == "homer" or first.identifier == identifier
    np.testing.assert_allclose(first.probabilities, motif.probabilities, atol=1e-7)
    np.testing.assert_allclose(second.probabilities[::-1, ::-1], motif.probabilities, atol=1e-7)


@pytest.mark.parametrize(
    ("format", "theirs"),
    [
        ("meme", "minimal"),
        ("jaspar", "jaspar"),
        ("transfac", "transfac"),
        ("homer", "pfm-four-columns"),
        ("cisbp", "pfm-four-columns"),
    ],
)
def test_biopython_reads_what_is_written(format, theirs):
    text = io.StringIO()
    ex.write_motifs([ex.Motif("Foo", COUNTS, "MA1.1", 20), ex.Motif("Bar", TRUTH[::-1])], text, format)
    found = bio_motifs.parse(io.StringIO(text.getvalue()), theirs)
    for motif, truth in zip(found, (TRUTH, TRUTH[::-1]), strict=True):
        np.testing.assert_allclose(np.array([motif.pwm[base] for base in "ACGT"]).T, truth, atol=1e-6)


def as_rows(path, first, last=None):
    """The numbers after the label of some lines."""
    lines = path.read_text("utf-8-sig").replace(",", " ").replace("|", "").splitlines()[first:last]
    return np.array([line.split()[1:] for line in lines], float).T


def test_every_real_motif_file(real_data):
    def check(path, proportions, number=0):
        expected = proportions / proportions.sum(axis=1, keepdims=True)
        np.testing.assert_allclose(ex.read_motifs(path)[number].probabilities, expected, atol=1e-9)

    jaspar = [*real_data.glob("flanks/*.jaspar"), real_data / "public/sep3/MA0563.1.pfm"]
    meme = list(real_data.glob("public/encode-sites/*.meme"))
    assert (len(jaspar), len(meme)) == (10, 12)
    for path in jaspar:
        theirs = bio_motifs.read(io.StringIO(path.read_text()), "jaspar")
        check(path, np.array([theirs.counts[base] for base in "ACGT"]).T)
        assert [(m.identifier, m.name) for m in ex.read_motifs(path)] == [(theirs.matrix_id, theirs.name)]
    for path in meme:
        check(path, np.loadtxt(path.read_text().split("nsites")[1].splitlines()[1:]))
    for name in (
        "formats/psam_Max_with_bom.csv",
        "formats/uniprobe_Plagl1_pwm_primary.txt",
        "reference/damo/seed.pfm",
    ):
        check(real_data / name, as_rows(real_data / name, 1))
    for path in real_data.glob("reference/damo/*END_PWM.txt"):
        check(path, np.exp(as_rows(path, 0, 4)))
    for path in [
        *real_data.glob("reference/egr2/beeml_energy*"),
        *real_data.glob("reference/*/*BEEML_pwm.txt"),
    ]:
        check(path, np.exp(-as_rows(path, -4)))
    for name in ("egr2/seed_and_wobble_pwm.txt", "foxa1/primary_FOXA1-REF_8mers_pwm.txt"):
        path = real_data / "reference" / name
        assert len(ex.read_motifs(path)) == 3
        for number in range(3):
            check(path, as_rows(path, 19 + 26 * number, 23 + 26 * number), number)
    path = real_data / "formats/cisbp_PWM.txt"
    assert len(ex.read_motifs(path)) == path.read_text().count("\n1\t") == 14
    check(path, as_rows(path, 7, 16).T)
