import io
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.cli import main
from tests.genomes import fasta
from tests.io.test_pbm import PROBES, SAVED_FORMS
from tests.planted import SITE, planted_array


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder with two arrays, and gives what it printed on each stream."""
    monkeypatch.chdir(tmp_path)

    def run_command(line, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(line.split())
        printed = capsys.readouterr()
        assert stopped.value.code == status, printed.err
        return printed

    return run_command


@pytest.fixture
def arrays(run):
    for design in "AB":
        ex.write_arrays([planted_array(design)], f"{design}.tsv")
    return planted_array("A"), planted_array("B")


def table(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


def test_train_saves_what_the_library_trains_and_predict_applies_it(run, arrays, tmp_path):
    printed = run("train pwm_align_e A.tsv --motifs m.jaspar")
    assert "Trained PWM_align_E on Planted_A (simulated)" in printed.out
    (motif,) = ex.read_motifs("m.jaspar")
    assert SITE[1:-1] in f"{motif.consensus} {motif.reverse_complement().consensus}"
    assert (tmp_path / "m.jaspar").read_text().startswith(">")

    printed = run("predict Planted_A_PWM_align_E.npz B.tsv")
    expected = ex.train("PWM_align_E", arrays[0])
    np.testing.assert_allclose(table(printed.out)["prediction"], expected.predict(arrays[1]))
    assert f"Pearson {ex.evaluate(expected, arrays[1]).pearson:.3f}" in printed.err
    assert "not held out" in run("predict Planted_A_PWM_align_E.npz A.tsv -o p.tsv").err

    (tmp_path / "probes.txt").write_text("\n".join(arrays[1].sequences[:5]))
    assert table(run("predict m.jaspar probes.txt").out)["sequence"].tolist() == arrays[1].sequences[:5]
    (tmp_path / "probes.fa").write_text(fasta(dict(enumerate(arrays[1].sequences[:5])), 7).lower())
    assert run("predict m.jaspar probes.fa").out == run("predict m.jaspar probes.txt").out

    assert run("predict m.jaspar p.tsv").err.startswith("Not scored")
    assert "of the same design" in run("predict Planted_A_PWM_align_E.npz A.tsv --tf Copy").err
    assert "this is a saved model" in run("kmers Planted_A_PWM_align_E.npz", status=1).err


def test_options_reach_the_algorithm(run, arrays):
    run("train PWM_align_E A.tsv -o m.npz --option secondary=probes")
    assert ex.load_model("m.npz").provenance.options["secondary"] == "probes"


def test_kmers_writes_the_table_as_uniprobe_does(run, arrays):
    run("kmers A.tsv --out k.txt")
    expected = ex.kmer_table(arrays[0])
    np.testing.assert_allclose(ex.read_kmer_scores("k.txt"), expected, atol=0.0051)
    top = table(run("kmers A.tsv --top 2 --pattern 1111.1111").out)
    assert (
        top["8-mer"].tolist() == ex.kmer_table(arrays[0], "1111.1111")["e_score"].nlargest(2).index.tolist()
    )


def test_every_saved_form_gives_the_same_predictions(run, tmp_path):
    ex.write_motifs(motif := ex.Motif("m", np.eye(4)[[0, 1, 1, 3, 2]]), "m.meme")
    for content in SAVED_FORMS.values():
        (tmp_path / "a.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        predicted = table(run("predict m.meme a.txt").out)
        assert predicted["sequence"].tolist() == PROBES
        np.testing.assert_allclose(
            predicted["prediction"], ex.MatrixModel.from_motif(motif).predict(ex.Design(PROBES))
        )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train nothing a.txt", "No algorithm is called 'nothing'"),
        ("train 8mer_sum a.txt --option speed=9", "has no option 'speed'"),
        ("train 8mer_sum a.txt --format logo", "No motif format"),
        ("train 8mer_sum a.txt -o a.txt", "would overwrite the input"),
        ("train 8mer_sum a.txt --motifs a.txt", "would overwrite the input"),
        ("train 8mer_sum a.txt", "12 usable probes"),
        ("kmers a.txt --value cy5", "no column 'cy5'"),
        ("kmers a.txt -o a.txt", "would overwrite the input"),
        ("kmers gone.txt", "gone.txt: No such file"),
        ("predict a.txt a.txt", "a.txt: this is an array. Give the model first"),
        ("train 8mer_sum a.txt -o m.npz --motifs m.npz", "cannot both go to m.npz"),
        ("train 8mer_sum a.txt -o gone/m.npz", "Cannot write gone/m.npz"),
        ("train 8mer_sum a.txt --others . -o a.txt", "would overwrite"),
        ("kmers a.txt -o k.xlsx", "k.xlsx: workbooks are not written"),
        ("report a.txt -o a.txt", "would overwrite the input"),
        ("report . -o a.txt", "would overwrite this file's arrays"),
        ("benchmark . -o a.txt", "would overwrite this file's arrays"),
        ("peaks --assay a.txt --stronger lower --model m.npz -o a.txt", "would overwrite the input"),
        ("trian 8mer_sum a.txt", "Did you mean train?"),
    ],
)
def test_bad_input_gets_a_message_and_loses_nothing(run, tmp_path, line, message):
    (tmp_path / "a.txt").write_text(SAVED_FORMS["clean"])
    assert message in run(line, status=1).err
    assert [path.read_text() for path in tmp_path.iterdir()] == [SAVED_FORMS["clean"]]


def test_algorithms_lists_the_registry_and_describes_options(run):
    assert [
        line.split("  ")[0] for line in run("algorithms").out.splitlines()[1:]
    ] == ex.algorithms().index.tolist()
    described = run("algorithms beeml-pbm").out
    assert all(f"  {option}=" in described for option in ex.algorithms().loc["BEEML-PBM", "options"])
    assert "one of: none, probes, 8-mers" in described


def test_help_and_version(run):
    assert run("-h").out == run("help").out == run("--help").out
    assert "--motifs" in run("help train").out
    assert run("--version").out == f"tf-explorer {version('tf-explorer')}\n"
