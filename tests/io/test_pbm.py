import bz2
import gzip
import io
from compression import zstd

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import explorer as ex
from explorer.core.design import DREAM5_LINKER
from explorer.io.names import labels_in_name
from tests.planted import random_dna

PROBES = random_dna(12, 35, 1)
SIGNALS = [1000.5 + 250.25 * n for n in (3, 0, 7, 1, 11, 2, 9, 4, 10, 5, 8, 6)]
ROWS = list(zip(PROBES, SIGNALS, strict=True))
CLEAN = "sequence\tsignal\n" + "".join(f"{probe}\t{signal}\n" for probe, signal in ROWS)
BARE = CLEAN.split("\n", 1)[1]
FRAME = pd.DataFrame(ROWS, columns=["sequence", "signal"])


def workbook():
    buffer = io.BytesIO()
    FRAME.to_excel(buffer, startrow=2)
    return buffer.getvalue()


def workbook_after_notes():
    """Written row by row, so that no sheet states its size."""
    book, buffer = Workbook(write_only=True), io.BytesIO()
    book.create_sheet("Notes").append(["Scanned in March"])
    sheet = book.create_sheet("Data")
    for row in [("sequence", "signal"), *ROWS]:
        sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


SAVED_FORMS = {
    "clean": CLEAN,
    "no header": BARE,
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "Zstandard": zstd.compress(CLEAN.encode()),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + BARE,
    "Unicode text": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "Latin-1 title": ("Mesuré à 20 °C\n" + CLEAN).encode("latin-1"),
    "commas": CLEAN.replace("\t", ","),
    "commas and spaces": CLEAN.replace("\t", ", "),
    "semicolons": CLEAN.replace("\t", ";"),
    "spaces": BARE.replace("\t", "   "),
    "decimal commas": CLEAN.replace(".", ","),
    "decimal commas and semicolons": BARE.replace(".", ",").replace("\t", ";"),
    "decimal commas and spaces": BARE.replace(".", ",").replace("\t", " "),
    "decimal commas in quotes": FRAME.to_csv(index=False, decimal=","),
    "thousands": "".join(f"{probe}\t{signal:,}\n" for probe, signal in ROWS),
    "quotes": FRAME.to_csv(index=False, quoting=1),
    "title": "Egr2 array, scanned 2024\n\n" + CLEAN,
    "title and no header": "My array\n" + BARE,
    "comments": "# one\n# two words\n" + CLEAN.replace(PROBES[5], f"# pause\n{PROBES[5]}"),
    "commented header": "#" + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\t\n\n"),
    "no last line end": CLEAN.strip(),
    "trailing separators": CLEAN.replace("\n", "\t\t\t\n"),
    "lower case": CLEAN.lower(),
    "upper case": CLEAN.upper(),
    "column order": FRAME[["signal", "sequence"]].to_csv(index=False),
    "other names": CLEAN.replace("sequence\tsignal", "35-mer\tAlexa"),
    "index": FRAME.to_csv(),
    "index and no header": FRAME.to_csv(header=False),
    "pandas' numbered header": pd.DataFrame(ROWS).to_csv(),
    "R's row names": '"dna" "y"\n' + "".join(f'"{n}" "{p}" {s}\n' for n, (p, s) in enumerate(ROWS, 1)),
    "joined files": CLEAN.replace(PROBES[5], f"sequence\tsignal\n{PROBES[5]}"),
    "workbook": workbook(),
    "workbook with notes first": workbook_after_notes(),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="Egr2_HK.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_as_people_save_it_gives_the_clean_result(saved, form):
    path = saved(SAVED_FORMS[form])
    array = ex.read_pbm(path)
    assert (array.sequences, array.intensities.tolist()) == (PROBES, SIGNALS)
    assert (array.name, array.design.linker, array.spots, array.notices) == ("Egr2_HK", DREAM5_LINKER, {}, ())
    assert ex.identify(path) == "arrays"


def test_a_third_column_is_the_background(saved):
    array = ex.read_pbm(saved("".join(f"{probe}\t{signal}\t{signal / 2}\n" for probe, signal in ROWS)))
    assert array.intensities.tolist() == SIGNALS
    assert (2 * array.spots["background"]).tolist() == SIGNALS


@pytest.mark.parametrize("has_header", [True, False])
def test_the_dream5_table_gives_each_array_its_median_signal(saved, has_header):
    header = (
        "TF_Id ArrayType Sequence Signal_Mean Background_Mean Signal_Median Background_Median Signal_Std "
    )
    lines = [header + "Background_Std Flag"] * has_header + [
        f"{tf} {design} {probe}{DREAM5_LINKER} 1 2 {signal + shift} 4 5 6 {int(probe == PROBES[2])}"
        for probe, signal in ROWS
        for tf, design, shift in (("TF_1", "HK", 0), ("TF_1", "ME", 1), ("NA", "HK", 2))
    ]
    path = saved("\n".join(lines).replace(" ", "\t"), "table.txt")
    arrays = ex.read_arrays(path)
    assert [array.name for array in arrays] == ["TF_1_HK", "TF_1_ME", "NA_HK"]
    for shift, array in enumerate(arrays):
        assert (array.intensities - shift).tolist() == SIGNALS
        assert np.flatnonzero(~array.good).tolist() == [2]
        assert [array.spots[name][0] for name in ("signal_mean", "background_mean", "background")] == [
            1,
            2,
            4,
        ]
        assert (array.design.linker, len(array.sequences[0]), array.design.variable_length) == ("", 60, 35)
    assert ex.read_pbm(path, tf="tf_1", design="ME").digest == arrays[1].digest
    with pytest.raises(ex.InputError, match="holds 3 arrays"):
        ex.read_pbm(path)


def test_stacked_arrays_are_never_taken_for_one(saved):
    rows = [f"{gene}\t{probe}\t1.5\n" for gene in ("Fos", "Jun") for probe in random_dna(200, 35, 3)]
    for header in ("", "gene\tsequence\tsignal\n"):
        with pytest.raises(ex.InputError, match=r"each name in (gene|column 1), so these are several arrays"):
            ex.read_arrays(saved(header + "".join(rows)))
    by_design = "".join(rows).replace("Fos", "HK").replace("Jun", "ME")
    assert [array.name for array in ex.read_arrays(saved(by_design))] == ["Egr2_HK", "Egr2_ME"]


def test_an_empty_column_of_medians_gives_way_to_the_means(saved):
    table = FRAME.rename(columns={"signal": "Signal_Mean"}).assign(Signal_Median="NA")
    assert ex.read_pbm(saved(table.to_csv(index=False))).intensities.tolist() == SIGNALS


def test_the_geo_layout_loses_its_controls_and_keeps_its_linker(saved):
    header = "#id_spot row col control id_probe pbm_sequence linker_sequence mean_signal_intensity "
    lines = [header + "mean_background_intensity flag", "1 1 1 TRUE Corner DarkCorner #N/A 9 9 0"] + [
        f"{n} 2 {n} FALSE p{n} {probe} CCTGTA {signal} 7 {int(n == 4)}"
        for n, (probe, signal) in enumerate(ROWS, 2)
    ]
    array = ex.read_pbm(saved("\n".join(lines).replace(" ", "\t"), "GSM1292961_pTH9197_ME_8mer_6500.raw.txt"))
    assert (array.name, array.sequences, array.design.linker) == ("pTH9197_ME", PROBES, "CCTGTA")
    assert (array.intensities.tolist(), array.spots["column"].tolist()) == (SIGNALS, list(range(2, 14)))
    assert array.notices == (
        "Control spots, left out: 1.",
        "Flagged spots, marked and left out of scoring: 1.",
    )


def test_what_is_left_out_is_counted_and_shifts_no_row(saved):
    extra = f"{PROBES[0]}\tNA\n{PROBES[1]}\t\n{PROBES[2]}\tInf\n\t5\nACGTACGT\t6\n{PROBES[3]}\t-7\n"
    array = ex.read_pbm(saved(extra + BARE))
    assert (array.sequences, array.intensities.tolist()) == ([PROBES[3], *PROBES], [-7, *SIGNALS])
    assert [notice.rsplit(" ", 1)[1] for notice in array.notices] == ["1.", "3.", "1.", "1."]


def test_bare_probes_of_an_unknown_design_get_no_linker_unless_it_is_given(saved):
    path = saved(CLEAN, "mine.txt")
    array = ex.read_pbm(path)
    assert (array.tf, array.design.linker) == ("mine", "")
    assert "no linker" in array.notices[0]
    assert ex.read_pbm(path, linker="acgt").design.linker == "ACGT"
    named = ex.read_pbm(path, tf="Sp1", design="me")
    assert (named.name, named.design.linker, named.notices) == ("Sp1_ME", DREAM5_LINKER, ())


def test_columns_can_be_named_and_must_be_where_there_is_doubt(saved):
    path = saved(FRAME.rename(columns={"signal": "cy3"}).assign(cy5=FRAME["signal"] * 2).to_csv(index=False))
    with pytest.raises(ex.InputError, match=r"cy3, cy5.*value="):
        ex.read_pbm(path)
    assert ex.read_pbm(path, value="CY3").intensities.tolist() == SIGNALS
    assert (ex.read_pbm(path, sequence=1, value=3).intensities / 2).tolist() == SIGNALS
    with pytest.raises(ex.InputError, match="Choose from: sequence, cy3, cy5"):
        ex.read_pbm(path, value="cy7")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace(str(SIGNALS[4]), "high"), "line 6: 'high' is not a number"),
        (CLEAN.replace(PROBES[4], "ACGTXACGT"), "line 6: 'ACGTXACGT' is not DNA"),
        (BARE.replace(PROBES[0], "oops"), "line 1: 'oops' is not DNA"),
        (CLEAN.replace(PROBES[0], "oops"), "line 2: 'oops' is not DNA"),
        (CLEAN.replace(str(SIGNALS[4]), "1\t2"), "line 6: the row has more than the 2 cells"),
        (BARE.replace(str(SIGNALS[4]), "1\t2\t3\t4"), "line 5: the row has more than the 2 cells"),
        (CLEAN.replace(PROBES[4], f'"{PROBES[4]}'), "line 6: a quote is not closed"),
        (CLEAN.replace(str(SIGNALS[4]), "3753,25"), "line 6: '3753,25' has another decimal mark"),
        ("".join(f"{probe}\t1,234\n" for probe in PROBES), "line 1: in '1,234' the comma may mark"),
        (BARE.replace("\t", " 5 ").replace(f"5 {SIGNALS[4]}", "9"), "line 5: the row has fewer than 3"),
        ("", "no rows"),
        ("sequence\tsignal\n", "no column holds DNA|no rows"),
        ("\n".join(PROBES), "no column holds values"),
        (gzip.compress(CLEAN.encode())[:-20], "damaged or cut off"),
        (workbook()[:-30], "damaged or cut off"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not text"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) and "\t" not in value else "",
)
def test_bad_input_names_the_file_the_line_and_the_cause(saved, content, message):
    with pytest.raises(ex.InputError, match=rf"Egr2_HK\.txt.*({message})"):
        ex.read_pbm(saved(content))


def test_line_numbers_hold_far_into_a_file(saved):
    with pytest.raises(ex.InputError, match="line 7205: 'x'"):
        ex.read_pbm(saved("# title\n\n" + CLEAN.split("\n")[0] + "\n" + BARE * 600 + f"\n{PROBES[0]}\tx\n"))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(ex.InputError, match=r"gone\.txt: No such file"):
        ex.read_pbm(tmp_path / "gone.txt")
    with pytest.raises(ex.InputError, match="is a folder"):
        ex.read_pbm(tmp_path)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("Egr2_HK.txt.gz", ("Egr2", "HK", "")),
        ("egr2-me.CSV", ("egr2", "ME", "")),
        ("Max_3863.1_v1_deBruijn.txt", ("Max", "v1", "3863.1")),
        ("GSM1292961_pTH9197_ME_8mer_6500.raw", ("pTH9197", "ME", "")),
        ("Nkx2-9_HK_rep2.tsv", ("Nkx2-9", "HK", "rep2")),
        ("TF_12_ME.txt", ("TF_12", "ME", "")),
        ("my_Mef2c.txt", ("my_Mef2c", "", "")),
        ("Nkx2.5.txt", ("Nkx2.5", "", "")),
    ],
)
def test_labels_come_from_the_file_name(name, labels):
    assert labels_in_name(name) == labels


@given(
    values=st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=20),
    tf=st.sampled_from(["Fos/Jun", "../x", "<b>x</b>", "=1+1", "NA", "007", 'a "b", c', "Gata"]),
    simulated=st.booleans(),
)
def test_arrays_survive_writing_and_reading(tmp_path_factory, values, tf, simulated):
    design = ex.Design(random_dna(len(values), 30, 2), "A", "GGCC")
    array = ex.PBMArray(design, np.array(values), tf, "r1", simulated=simulated)
    path = tmp_path_factory.mktemp("round") / "table.tsv.gz"
    ex.write_arrays([array], path)
    back = ex.read_pbm(path)
    assert (back.name, back.sequences, back.simulated) == (array.name, array.sequences, simulated)
    assert back.design.linker == "GGCC"
    np.testing.assert_allclose(back.intensities, values, rtol=1e-12, atol=1e-15)


def test_every_real_array_is_read_as_plain_python_reads_it(real_data):
    patterns = (
        "public/dream5/*",
        "public/uniprobe/*",
        "public/pho4/*.txt",
        "reference/*/*sorted*",
        "*/*/*combinat*",
    )
    paths = [path for pattern in patterns for path in real_data.glob(pattern)]
    assert len(paths) == 49
    for path in paths:
        cells, is_dream5 = path.read_text().split(), path.parent.name == "dream5"
        probes, signals = (cells[::3], cells[1::3]) if is_dream5 else (cells[1::2], cells[::2])
        array = ex.read_pbm(path)
        assert array.sequences == probes
        assert array.intensities.tolist() == list(map(float, signals))
        assert (array.design.linker, array.notices) == (DREAM5_LINKER * is_dream5, ())


@pytest.mark.parametrize("design", ["HK", "ME"])
def test_a_dream5_design_is_known_by_a_part_of_its_probes(real_data, saved, design):
    lines = (real_data / f"public/dream5/Junb_{design}.txt").read_text().splitlines()
    array = ex.read_pbm(saved("\n".join(lines[::5]), "scan 3.txt"))
    assert (array.tf, array.design.name, array.design.linker) == ("scan 3", design, DREAM5_LINKER)


def test_real_tables_with_headers(real_data):
    array = ex.read_pbm(real_data / "formats/featurereduce_input.txt")
    assert (array.tf, len(array), array.intensities[0]) == ("gcn4.v11", 2000, 437117.583407781)
    table = pd.read_csv(path := real_data / "public/mitomi/Max_Pho4_ddG.csv")
    values = ex.read_values(path, value="Pho4_ddG_mean")
    assert values["sequence"].tolist() == table["Sequence"].tolist()
    np.testing.assert_allclose(values["value"], table["Pho4_ddG_mean"])
    genomic = ex.read_pbm(real_data / "public/pho4/Pho4_gcPBM.xlsx")
    assert (len(genomic), genomic.intensities[:3].tolist()) == (30190, [3602, 3380, 4738])


def test_values_may_have_any_lengths_and_gaps_are_counted(saved):
    values = ex.read_values(saved("oligo;ddG\nacgtac;-0,5\nACGTACGTTT;NA\nCACGTGAC;1,25\n"))
    assert values.to_dict("list") == {"sequence": ["ACGTAC", "CACGTGAC"], "value": [-0.5, 1.25]}
    assert values.attrs["notices"] == ("Rows with no sequence or no value, left out: 1.",)
