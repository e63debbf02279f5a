import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.core.sequences import encode, reverse_complement_codes
from explorer.core.shape import shape_table

EXTREMES = {"HelT": (30.94, 38.05), "ProT": (-16.51, -0.03), "MGW": (2.85, 6.20), "Roll": (-8.57, 8.64)}


@pytest.fixture
def table(real_data, monkeypatch):
    monkeypatch.setenv("TF_EXPLORER_DATA", str(real_data / "public"))
    return shape_table()


def records(path):
    return ["".join(record.split("\n")[1:]) for record in path.read_text().split(">")[1:]]


@pytest.mark.parametrize(("feature", "rounding"), [("MGW", 0), ("ProT", 0), ("Roll", 0.005), ("HelT", 0.005)])
def test_values_equal_those_of_dnashape(real_data, table, feature, rounding):
    folder = real_data / "reference" / "shape"
    sequences, lines = records(folder / "binding_sites.fa"), records(folder / f"binding_sites.fa.{feature}")
    assert len(sequences) == 16
    for sequence, line in zip(sequences, lines, strict=True):
        expected = np.array(line.replace("NA", "nan").split(","), float)
        np.testing.assert_allclose(
            table.profiles(encode([sequence]))[feature][0], expected, 0, rounding + 1e-9
        )


def test_the_other_strand_has_the_reversed_profile(table):
    codes = encode(["CAAAGTAGGNAGTTTGCATGACAA"])
    other = table.profiles(reverse_complement_codes(codes))
    for name, values in table.profiles(codes).items():
        np.testing.assert_allclose(other[name], values[:, ::-1])


def test_site_features_are_scaled_profiles_and_their_products(table):
    codes = encode(["GCATTACGTAAGCC"])
    first, second = table.site_features(codes).reshape(2, 4, 8)
    for index, (name, (values,)) in enumerate(table.profiles(codes).items()):
        least, most = EXTREMES[name]
        scaled = (values - least) / (most - least)
        neighbours = scaled[2:10] if name in ("HelT", "Roll") else scaled[4:12]
        np.testing.assert_allclose(first[index], scaled[3:11], atol=1e-5)
        np.testing.assert_allclose(second[index], scaled[3:11] * neighbours, atol=1e-5)


def test_a_missing_or_damaged_table_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_EXPLORER_DATA", str(tmp_path))
    with pytest.raises(InputError, match="tf-explorer fetch shape"):
        shape_table()
    (tmp_path / "shape").mkdir()
    (tmp_path / "shape" / "QueryTable.dat").write_text("AAAAA" + " 1" * 90)
    with pytest.raises(InputError, match=r"damaged.*tf-explorer fetch shape"):
        shape_table()
