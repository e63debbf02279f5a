import pytest

from explorer.core.chromosomes import match_chromosomes
from explorer.core.errors import InputError

YEAST, HUMAN = ["chrI", "chrX", "chrXIV", "chrM"], ["chr1", "chr10", "chrX", "chrM"]


@pytest.mark.parametrize(
    ("wanted", "known", "expected"),
    [
        (["1", "X", "MT"], HUMAN, ["chr1", "chrX", "chrM"]),
        (["chr14", "chr10", "chr01"], YEAST, ["chrXIV", "chrX", "chrI"]),
        (["X", "Mito"], YEAST, ["chrX", "chrM"]),
        (["chrI", "chrX"], ["1", "10"], ["1", "10"]),
        (["Chr1", "chr10"], ["1", "X"], ["1"]),
        (["chr1", "chrX"], ["1", "10"], ["1"]),
        (["chr1"], ["1", "chr1"], ["chr1"]),
    ],
)
def test_names_match_where_they_can_mean_one_thing(wanted, known, expected):
    assert [known[number] for number in match_chromosomes(wanted, known, "x").values()] == expected


@pytest.mark.parametrize(
    ("wanted", "known", "message"),
    [
        (["NC_001133.9"], YEAST, "has NC_001133.9, where the genome has chrI, chrX"),
        (["Chr1"], ["1", "chr1"], "'Chr1' could be the genome's '1' or 'chr1'"),
    ],
)
def test_otherwise_both_spellings_are_shown(wanted, known, message):
    with pytest.raises(InputError, match=message):
        match_chromosomes(wanted, known, "x")
