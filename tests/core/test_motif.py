import numpy as np
import pytest

from explorer import InputError, Motif
from explorer.core.alignment import align


def spelled(word):
    return Motif(word, np.eye(4)[["ACGT".index(base) for base in word]])


def test_information_of_invariant_even_and_uniform_columns():
    motif = Motif("m", [[8, 0, 0, 0], [1, 1, 0, 0], [2, 2, 2, 2]])
    assert motif.bits.tolist() == [2, 1, 0]
    assert np.isfinite(motif.log_odds).all()
    assert motif.energies[0] == pytest.approx([0, *[np.log(1.001 / 0.001)] * 3])


@pytest.mark.parametrize("values", [[[1, 1, 1]], [[0, 0, 0, 0]], [[1, -1, 1, 1]], [[np.nan, 1, 1, 1]], []])
def test_what_is_no_matrix_is_refused(values):
    with pytest.raises(InputError, match="Motif 'm'"):
        Motif("m", values)


def test_alignment_finds_the_strand_and_the_offset():
    placed = align(spelled("CGTCAT"), spelled("GGATGACGCA"))
    assert (placed.motif.consensus, placed.offset, placed.flipped) == ("ATGACG", 2, True)
    assert align(spelled("GATTACA"), spelled("GATTACA")).similarity == pytest.approx(1)
    assert align(Motif("flat", np.ones((5, 4))), spelled("ACG")).similarity == 0
