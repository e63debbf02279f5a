import numpy as np
import pandas as pd
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import explorer as ex

MOTIF = ex.Motif("m", np.eye(4)[[3, 2, 0, 1, 2]])
MODEL = ex.MatrixModel.from_motif(MOTIF)
DNA = "CCTGACGNT"


@pytest.mark.parametrize(
    "given",
    [DNA, ["cctga\ncgnt\n"], {"a": DNA}, pd.Series([DNA]), Seq(DNA), [SeqRecord(Seq(DNA))], ex.Design([DNA])],
)
def test_dna_is_scored_however_it_is_held(given):
    assert MODEL.score(given).tolist() == pytest.approx([0.5], abs=0.01)


@pytest.mark.parametrize(
    "given", ["peaks.fa", f">a\n{DNA}", [DNA, np.nan], [None], pd.DataFrame({"a": [DNA]})]
)
def test_what_is_not_dna_gets_no_score(given):
    with pytest.raises(ex.InputError, match="is not DNA"):
        MODEL.score(given)


def test_a_path_may_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    MODEL.save("~/m.npz")
    assert ex.load_model("~/m.npz").score(DNA) == ex.load_model(tmp_path / "m.npz").score(DNA)
