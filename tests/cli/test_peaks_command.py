import pandas as pd
import pytest

import explorer as ex
from explorer.cli import main
from explorer.io import write_arrays, write_motifs
from tests.planted import SITE, occupancy, planted_array
from tests.planted_peaks import START, motif_of, planted_peaks


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder with the set Gata4, its start matrix, and an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TF_EXPLORER_DATA", "cache")
    (tmp_path / "sets").mkdir()
    sequences = planted_peaks().sequences
    for side, some in {"pos": sequences[:200], "neg": sequences[200:]}.items():
        records = (f">{number}\n{sequence}\n" for number, sequence in enumerate(some))
        (tmp_path / "sets" / f"Gata4.{side}.fa").write_text("".join(records))
    write_motifs([START], "sets/Gata4.meme")

    def command(line):
        with pytest.raises(SystemExit) as ended:
            main(["peaks", *line.split(), "--workspace", "workspace"])
        return ended.value.code, *capsys.readouterr()

    return command


def test_table_2_has_ours_beside_the_papers_and_says_how_to_get_shape(run):
    code, out, err = run("sets --folds 3 --out folds.tsv")
    assert code == 0
    folds = pd.read_csv("folds.tsv", sep="\t").set_index("algorithm")
    assert len(folds) == 7 * 3
    damo = next(line for line in out.splitlines() if line.split()[:1] == ["DAMO"])
    assert f"{folds.loc['DAMO', 'test_auprc'].mean():.3f}" in damo
    assert damo.endswith("0.832 (0.120)")
    assert "paper's testing" in out
    assert err.count("tf-explorer fetch shape") == 1


def test_the_start_comes_from_a_file_a_model_jaspar_or_the_peaks(run):
    write_motifs([motif_of("CCCCGGGGAA"), ex.Motif("GATA4", motif_of(SITE + "A").probabilities)], "two.meme")
    ex.MatrixModel.from_motif(motif_of(SITE[:7])).save("model.npz")
    widths = {}
    for start in ("two.meme", "model.npz", "MA0563.1", "de-novo"):
        assert run(f"sets --algorithms jaspar --folds 2 --start {start} --out folds.tsv")[0] == 0
        widths[start] = pd.read_csv("folds.tsv", sep="\t")["width"].mean()
    assert widths.pop("de-novo") >= len(SITE)
    assert widths == {"two.meme": 9, "model.npz": 7, "MA0563.1": 11}


def test_figure_3_says_that_the_array_is_a_relatives(run):
    write_arrays([planted_array(tf="Gata3")], "arrays.tsv")
    options = "--arrays arrays.tsv --model sets/Gata4.meme --negatives own,shuffled --out cells.tsv"
    code, out, _ = run(f"sets --algorithms BEEML-PBM,DAMO {options}")
    assert code == 0
    assert "Gata4 is scored by models of Gata3 (related TF)" in out
    assert "simulated" in out
    assert (pd.read_csv("cells.tsv", sep="\t")[["auroc_own", "auroc_shuffled"]] > 0.8).all(axis=None)


def test_an_assay_follows_the_stated_direction(run):
    sequences = planted_peaks().sequences[180:220]
    pd.DataFrame({"oligo": sequences, "ddG": -occupancy(sequences)}).to_csv("assay.csv", index=False)
    for stronger, sign in {"lower": 1, "higher": -1}.items():
        assert run(f"--assay assay.csv --stronger {stronger} --model sets/Gata4.meme --out r.tsv")[0] == 0
        row = pd.read_csv("r.tsv", sep="\t").iloc[0]
        assert (row["n"], sign * row["spearman"] > 0.8) == (40, True)


def test_an_assay_that_repeats_the_training_probes_is_not_held_out(run):
    probes = planted_array(probes=3000).to_frame()
    probes.assign(sequence=probes["sequence"] + "GTCTGTGTTCCGTTGTCCGTGCTGT").to_csv("arrays.csv", index=False)
    for design in "AB":
        planted_array(design, probes=3000).to_frame().to_csv("assay.csv", index=False)
        code, out, _ = run("--assay assay.csv --stronger higher --arrays arrays.csv --algorithms 8mer_sum")
        assert (code, "Not held out" in out) == (0, design == "A")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Give either peaks or --assay"),
        ("--assay a.csv --model sets/Gata4.meme", "--stronger"),
        ("sets --sets Nope", "Choose from: Gata4"),
        ("sets --algorithms BEEML-PBM", "trains on arrays"),
        ("sets --algorithms DAMO --folds 500", "Use fewer folds"),
        ("sets --start missing.meme", "missing.meme"),
        ("sets --negatives own,shuffled", "one kind"),
        ("sets --out no/such.tsv", "Cannot write no/such.tsv"),
    ],
)
def test_mistakes_get_a_message(run, line, message):
    code, _, err = run(line)
    assert code == 1
    assert message in err


@pytest.mark.parametrize("found", ["Gata4.neg.fa", "Gata4.meme"])
def test_the_result_never_replaces_a_file_that_was_found_beside_the_peaks(run, tmp_path, found):
    before = (tmp_path / "sets" / found).read_text()
    status, _, errors = run(f"sets/Gata4.pos.fa --out sets/{found}")
    assert (status, (tmp_path / "sets" / found).read_text()) == (1, before)
    assert "would overwrite" in errors
