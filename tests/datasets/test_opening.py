import shutil

import numpy as np
import pytest

import explorer as ex
from explorer.core.folders import cache_folder
from explorer.datasets import array_cache
from tests.planted import random_dna


def write_array(path, level=1, design=0):
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        "".join(f"{probe}\t{level}{n:02}\n" for n, probe in enumerate(random_dna(30, 35, design)))
    )
    return path


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("TF_EXPLORER_DATA", str(tmp_path / "data"))
    for level, name in enumerate(["Egr2_HK", "Egr2_ME", "Foo_HK"], 1):
        write_array(tmp_path / "mine" / f"{name}.txt", level, int(name.endswith("ME")))
    return tmp_path / "mine"


def first_values(dataset):
    """Read past the arrays that are kept in memory."""
    return [ref.read().intensities[0] for ref in dataset.arrays]


def test_a_folder_is_paired_and_other_files_are_skipped_with_a_notice(folder):
    (folder / "README").write_text("Arrays from March.\n")
    (folder / "plot.png").write_bytes(b"\x89PNG\0\0")
    (folder / "a.jaspar").write_text(">a\nA 1 2\nC 1 2\nG 1 2\nT 1 2\n")
    (folder / ".DS_Store").write_bytes(b"\0")
    dataset = ex.open_dataset(folder)
    assert {column: [run.direction for run in runs] for column, runs in dataset.runs.items()} == {
        "Egr2": ["HK → ME", "ME → HK"],
        "Foo": ["held-out probes of one array"],
    }
    assert [notice.split()[0] for notice in dataset.notices] == ["README", "a.jaspar", "plot.png", "Taken"]
    assert (dataset.name, dataset.families, dataset.credit) == ("mine", {"Egr2": "C2H2 ZF"}, "")


def test_a_broken_array_is_an_error_and_what_was_open_stays(folder):
    dataset = ex.open_dataset(folder / "Foo_HK.txt")
    (folder / "Egr2_ME.txt").write_text((folder / "Egr2_ME.txt").read_text().replace("\t207", "\tseven"))
    with pytest.raises(ex.InputError, match=r"Egr2_ME\.txt, line 8: 'seven' is not a number\. Correct"):
        ex.open_dataset([dataset, folder])
    assert first_values(dataset) == [300]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("nowhere", "The sets are: dream5"),
        ("gone.txt", "No such file"),
        ("uniprobe", "tf-explorer fetch uniprobe"),
    ],
)
def test_what_cannot_be_opened_says_what_to_do(folder, source, message):
    with pytest.raises(ex.InputError, match=message):
        ex.open_dataset(source)


def test_added_arrays_join_once_and_simulated_ones_stay_labelled(folder):
    dataset = ex.open_dataset([ex.open_dataset([ex.open_dataset(), folder]), folder / "Foo_HK.txt"])
    assert dataset.simulated and len(dataset.arrays) == 19
    assert [ref.simulated for ref in dataset.arrays] == [True] * 16 + [False] * 3
    ex.write_arrays([ref.load() for ref in ex.simulate(1, 50).arrays], folder / "table.tsv")
    for _ in ("parsed", "remembered"):
        written = ex.open_dataset(folder / "table.tsv")
        assert written.simulated and written.arrays[0].read().simulated


def test_a_sample_sheet_overrides_names_wherever_it_is_given(folder):
    sheet = folder / "notes.txt"
    sheet.write_text("My samples\nFile;TF;Design;Replicate\nFoo_HK.txt;Fos/Jun;v1;\nEgr2_ME;Fos/Jun;v2;\n")
    expected = [
        ["Egr2_HK.txt", "Egr2", "HK", ""],
        ["Egr2_ME.txt", "Fos/Jun", "v2", ""],
        ["Foo_HK.txt", "Fos/Jun", "v1", ""],
    ]
    arrays = sorted(folder.glob("*_*"))
    for dataset in (
        ex.open_dataset(folder),
        ex.open_dataset([sheet, *arrays]),
        ex.open_dataset(arrays, sheet),
    ):
        assert dataset.pairing().to_numpy().tolist() == expected
    sheet.write_text("file,tf\nFoo_HK.txt,Bar\n")
    assert ex.open_dataset(sheet).columns == ["Bar"]
    sheet.write_text("file,tf\nFoo_HK.txt,Bar\nFo.txt,Bar\n")
    with pytest.raises(ex.InputError, match=r"line 3: no array comes from 'Fo\.txt'"):
        ex.open_dataset(folder)


def test_a_sheet_reaches_nothing_outside_its_folder(folder, tmp_path):
    (tmp_path / "upload").mkdir()
    for listed in (folder / "Foo_HK.txt", "../mine/Foo_HK.txt"):
        (sheet := tmp_path / "upload/sheet.csv").write_text(f"file,tf\n{listed},Bar\n")
        with pytest.raises(ex.InputError, match="no array comes from"):
            ex.open_dataset(sheet)


def test_an_edited_pairing_comes_back_from_its_file(folder, tmp_path):
    sources = [folder, write_array(tmp_path / "more/Foo_HK.txt", 4)]
    pairing = (
        ex.open_dataset(sources)
        .pairing()
        .assign(tf=["=1+1", "=1+1", "NA", "NA"], replicate=["", "", "01", "2"])
    )
    assert pairing["file"].tolist()[2:] == ["mine/Foo_HK.txt", "more/Foo_HK.txt"]
    ex.write_table(pairing, tmp_path / "sheet.tsv")
    assert ex.open_dataset(sources, tmp_path / "sheet.tsv").pairing().equals(pairing)


def test_a_design_is_the_same_however_it_is_typed_in_the_pairing(folder):
    dataset = ex.open_dataset(folder)
    edited = dataset.with_pairing(dataset.pairing().assign(design=["HK.", " me", "hk"]))
    assert edited.pairing().equals(dataset.pairing())


def test_two_dream5_ids_of_one_gene_are_replicates_and_never_other_tfs(folder):
    rows = [
        f"{tf}\t{design}\t{probe}\t{number}{n}\n"
        for number, tf in enumerate(["TF_8", "TF_9", "TF_1"])
        for design in ("HK", "ME")
        for n, probe in enumerate(random_dna(5, 35, int(design == "ME")))
    ]
    (folder / "table.txt").write_text("TF_Id\tArrayType\tSequence\tSignal_Mean\n" + "".join(rows))
    dataset = ex.open_dataset(folder / "table.txt")
    assert dataset.columns == ["Ar", "Mzf1 TF_8", "Mzf1 TF_9"]
    assert {ref.tf for ref in dataset.others("Mzf1 TF_8")} == {"Ar"}
    assert (dataset.family("Ar"), dataset.select_columns(["tf_1"])) == ("Nuclear receptor", ["Ar"])


def test_a_file_is_parsed_once_and_again_when_it_changes(folder, monkeypatch):
    before = ex.open_dataset(folder)
    with monkeypatch.context() as patch:
        patch.setattr(array_cache, "each_array", None)
        assert first_values(ex.open_dataset(folder)) == [100, 200, 300]
    write_array(folder / "Foo_HK.txt", 9)
    assert first_values(ex.open_dataset(folder)) == [100, 200, 900]
    assert first_values(before) == [100, 200, 300]
    shutil.rmtree(cache_folder())
    with pytest.raises(ex.InputError, match="changed since it was opened"):
        first_values(before)


@pytest.mark.parametrize("damage", ["emptied", "edited", "swapped", "unwritable", "trimmed"])
def test_a_damaged_cache_costs_only_time(folder, monkeypatch, damage):
    if damage == "trimmed":
        monkeypatch.setattr(array_cache, "MAX_CACHE_BYTES", 3000)
    opened = ex.open_dataset(folder)
    stored = sorted((cache_folder() / "arrays").iterdir())
    if damage == "trimmed":
        assert 0 < sum(path.stat().st_size for path in stored) <= 3000
    elif damage == "unwritable":
        shutil.rmtree(cache_folder())
        cache_folder().write_text("no folder can be made here")
    else:
        other = next(path for path in stored if path.suffix == ".npz").read_bytes()
        for path in stored:
            edited = path.read_bytes().replace(b"Egr2", b"Egr3").replace(b"ACG", b"TTT")
            path.write_bytes({"emptied": b"", "edited": edited, "swapped": other}[damage])
    for dataset in (opened, ex.open_dataset(folder)):
        assert (dataset.columns, first_values(dataset)) == (["Egr2", "Foo"], [100, 200, 300])
        assert dataset.arrays[0].read().sequences == random_dna(30, 35, 0)


def test_row_order_changes_no_score(folder, tmp_path):
    arrays = [ref.load() for ref in ex.simulate(["SimSaturated"], 3000).arrays]
    scores = []
    for seed in (0, 1):
        rows = np.random.default_rng(seed).permutation(3000)
        ex.write_arrays([array.take(rows) for array in arrays], folder / "table.tsv")
        table = ex.benchmark(folder / "table.tsv", ["8mer_sum"], workspace=tmp_path / "workspace")
        scores.append(table[["pearson", "auroc", "auprc", "auroc_8mer"]].to_numpy())
    np.testing.assert_allclose(*scores, rtol=1e-10, equal_nan=False)


def test_real_files_keep_their_credit_and_the_data_folder_is_not_written(real_data, folder, monkeypatch):
    monkeypatch.setenv("TF_EXPLORER_DATA", str(real_data / "public"))
    before = set(real_data.glob("public/**/*"))
    dataset = ex.open_dataset()
    assert (len(dataset.columns), dataset.simulated, dataset.family("Sox14")) == (20, False, "Sox")
    assert ex.open_dataset("uniprobe").columns == ["Esrra", "Gata3", "Max"]
    assert set(real_data.glob("public/**/*")) == before
    shutil.copy(real_data / "public/dream5/Sp1_ME.txt", folder / "copy.txt")
    assert dataset.credit == ex.open_dataset(folder).credit == "Weirauch et al. 2013, GEO GSE42864"
