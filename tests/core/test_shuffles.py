from collections import Counter
from itertools import pairwise, permutations

from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from explorer.core.shuffles import dinucleotide_shuffles


def pairs(sequence):
    return Counter(pairwise(sequence))


@given(st.lists(st.text("ACGTN", max_size=60), max_size=6))
def test_a_shuffle_keeps_its_pairs_and_its_first_base(sequences):
    for sequence, shuffle in zip(sequences, dinucleotide_shuffles(sequences), strict=True):
        assert (pairs(shuffle), shuffle[:1]) == (pairs(sequence), sequence[:1])


def test_every_possible_shuffle_is_equally_likely():
    sequence = "AACAGCCGAT"
    candidates = ("A" + "".join(middle) + "T" for middle in set(permutations(sequence[1:-1])))
    possible = {text for text in candidates if pairs(text) == pairs(sequence)}
    drawn = Counter(dinucleotide_shuffles([sequence] * 20_000))
    assert set(drawn) == possible
    assert chisquare(list(drawn.values())).pvalue > 0.01
