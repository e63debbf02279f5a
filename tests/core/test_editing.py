import numpy as np
import pytest

import explorer as ex

MOTIF = ex.Motif("hand", [[0.5, 0.25, 0.125, 0.125], [0, 0, 1, 0], [0.1, 0.1, 0.4, 0.4]])


def test_flattening_changes_one_column_of_a_copy():
    flat = ex.flatten_column(MOTIF, 2)
    assert flat.probabilities.tolist() == [[0.5, 0.25, 0.125, 0.125], [0.25] * 4, [0.1, 0.1, 0.4, 0.4]]
    assert MOTIF.bits[1] == 2


def test_the_other_letters_keep_their_proportions_or_share_equally():
    assert ex.set_letter(MOTIF, 1, "a", 0.2).probabilities[0] == pytest.approx([0.2, 0.4, 0.2, 0.2])
    assert ex.set_letter(MOTIF, 2, "G", 0.4).probabilities[1] == pytest.approx([0.2, 0.2, 0.4, 0.2])


def test_trimming_and_extending_act_on_the_named_end():
    assert ex.trim_motif(MOTIF, left=1).consensus == "GG"
    assert ex.trim_motif(MOTIF, right=2).consensus == "A"
    assert ex.extend_motif(MOTIF, 2, 1).bits == pytest.approx([0, 0, *MOTIF.bits, 0])


def test_sharpening_squares_the_frequencies_and_softening_undoes_it():
    sharp = ex.sharpen(MOTIF, 2)
    assert sharp.probabilities[0] == pytest.approx(np.array([16, 4, 1, 1]) / 22)
    assert ex.soften(sharp, 2).probabilities == pytest.approx(MOTIF.probabilities)
    assert ex.sharpen(MOTIF, 5000).probabilities[0].tolist() == [1, 0, 0, 0]


def test_the_four_forms_of_one_column():
    first = {form: ex.matrix_as(MOTIF, form).loc[1].tolist() for form in ("counts", "log-odds", "bits")}
    assert first["counts"] == [50, 25, 12.5, 12.5]
    assert first["log-odds"] == pytest.approx([1, 0, -1, -1], abs=0.01)
    assert first["bits"] == pytest.approx([0.125, 0.0625, 0.03125, 0.03125])  # The column has 0.25 bits.
    assert ex.matrix_as(ex.Motif("counted", [[4, 2, 1, 1]], sites=8), "counts").loc[1].tolist() == [
        4,
        2,
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("edit", "arguments"),
    [
        (ex.flatten_column, [0]),
        (ex.flatten_column, [4]),
        (ex.set_letter, [1, "AC", 0.5]),
        (ex.set_letter, [1, "A", float("nan")]),
        (ex.trim_motif, [2, 1]),
        (ex.extend_motif, [-1]),
        (ex.extend_motif, [98]),
        (ex.soften, [0]),
        (ex.matrix_as, ["pwm"]),
    ],
)
def test_an_impossible_edit_is_refused(edit, arguments):
    with pytest.raises(ex.InputError):
        edit(MOTIF, *arguments)
