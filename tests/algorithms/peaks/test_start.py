import sys
from pathlib import Path

import pytest

import explorer as ex
from explorer.algorithms.peaks.start import DE_NOVO, as_start
from tests.planted import planted_array
from tests.planted_peaks import START


@pytest.mark.parametrize("name", ["MA0563.1", " ma0563.1"])
def test_jaspar_by_id(name):
    motif = as_start(name)
    assert (motif.name, motif.identifier, len(motif)) == ("SEP3", "MA0563.1", 11)


def test_jaspar_by_name():
    assert as_start("SEP3").identifier.startswith("MA0563.")
    assert as_start("reb1").name == "REB1"


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("atf3", "several matrices.*MA0605"),
        ("MA9999.1", "no matrix"),
        ("O'Brien", "no matrix"),
        ("", "no matrix"),
        ("motifs/a.meme", "start_matrix"),
        (Path("a"), "start_matrix"),
        ([START], "one motif"),
    ],
)
def test_a_start_that_cannot_be_used_says_why(start, message):
    with pytest.raises(ex.InputError, match=message):
        as_start(start)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyjaspar", None)
    with pytest.raises(ex.InputError, match=r"tf-explorer\[jaspar\]"):
        as_start("SEP3")
    assert as_start("De_novo") == as_start(None) == DE_NOVO


def test_a_model_gives_its_primary_motif():
    assert as_start(ex.MatrixModel.from_motif(START)).consensus == START.consensus
    with pytest.raises(ex.InputError, match="no matrix to start from"):
        as_start(ex.train("8mer_sum", planted_array()))
