import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.regions import Regions
from explorer.core.sequences import decode, equal_length_batches, reverse_complement
from tests.planted_peaks import motif_of


def regions_of(*sequences):
    return Regions.of(equal_length_batches(sequences))


def best_by_hand(sequence, weights, pairs, flank):
    best = -np.inf
    for strand in sequence, reverse_complement(sequence):
        padded = "N" * flank + strand + "N" * flank
        for start in range(len(padded) - len(weights) + 1):
            bases = ["ACGT".find(letter) for letter in padded[start : start + len(weights)]]
            if -1 not in bases[flank : len(bases) - flank]:
                score = sum(row[base] for row, base in zip(weights, bases, strict=True) if base >= 0)
                steps = zip(pairs, bases, bases[1:], strict=False)
                best = max(best, score + sum(row[4 * a + b] for row, a, b in steps if min(a, b) >= 0))
    return best


@given(
    st.lists(st.text("ACGTACGTN", max_size=25), max_size=6), st.integers(1, 6), st.sampled_from([0, 2, 20])
)
def test_best_sites_equal_a_plain_search(sequences, core, flank):
    random, width = np.random.default_rng(core), core + 2 * flank
    weights, pairs = random.normal(size=(width, 4)), random.normal(size=(width - 1, 16))
    found = regions_of(*sequences).best_sites(weights, pairs, flank)
    expected = [best_by_hand(sequence, weights, pairs, flank) for sequence in sequences]
    np.testing.assert_allclose(found.scores, expected)
    assert found.found.tolist() == np.isfinite(expected).tolist()


def test_a_site_is_read_on_its_own_strand_and_never_into_the_next_sequence():
    regions = regions_of("CCGATTACAT", "ATGTAATCGG", "GATTACA", "GATNACA")
    sites = regions.best_sites(motif_of("GATTACA").log_odds)
    assert decode(regions.read(sites, 7, flank=2)) == ["CCGATTACATN", "CCGATTACATN", "NNGATTACANN", "N" * 11]
    assert sites.scores[0] == sites.scores[1] == sites.scores[2]
