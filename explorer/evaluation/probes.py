"""A closer look at some probes of an array: their words, their sites and their logo."""

import re

import numpy as np
import pandas as pd
from scipy.special import bdtrc, rel_entr

from explorer.core.array import PBMArray
from explorer.core.binding import Windows, affinity_tables
from explorer.core.errors import InputError
from explorer.core.kmers import EIGHT_MER, SKIPPED_BASES, feature_words, kmer_table, ranked_probes
from explorer.core.memo import shared
from explorer.core.motif import Motif
from explorer.core.sequences import OTHER, encode, pad, reverse_complement, reverse_complement_codes
from explorer.core.words import distinct_words, drop_repeats, reverse_words, spell, word_count, word_numbers
from explorer.models import ArrayEffects, Model

#: A site is a window that outscores all but this share of windows in random DNA.
SITE_CHANCE = 0.001
LOGO_FLANK = 3
_RANDOM_DNA = 1000, 100


def read_bases(array: PBMArray) -> np.ndarray:
    """(probes, bases) codes of what a matrix reads: all that varies, and the linker's first few."""
    return array.design.codes[:, : array.design.reach(ArrayEffects().bases)]


def _varying(array: PBMArray) -> np.ndarray:
    return array.design.codes[:, : array.design.variable_length]


def _probes_per_word(codes: np.ndarray, pattern: str) -> np.ndarray:
    words, _ = feature_words(codes, pattern)
    drop_repeats(words, word_count(pattern))
    return np.bincount(words[words >= 0], minlength=word_count(pattern))


@shared
def _on_whole_array(array: PBMArray, pattern: str) -> np.ndarray:
    return _probes_per_word(_varying(array), pattern)


def enriched_words(array: PBMArray, rows: np.ndarray, length: int = 6) -> pd.DataFrame:
    """The words that are commoner in those rows than on the whole array, most surprising first.

    Both strands count, and a probe counts once. The columns are `word`, `probes` (of `rows`, that have it),
    `expected`, `fold`, and `p_value`: binomial, times the number of words tried.
    """
    pattern, codes = "1" * length, _varying(array)[rows]
    words = distinct_words(pattern)
    found, total = _probes_per_word(codes, pattern)[words], len(codes)
    chance = _on_whole_array(array, pattern)[words] / len(array)
    expected = total * chance
    # The likelihood ratio still orders words whose p-values have all reached 0.
    surprise = rel_entr(found, expected) + rel_entr(total - found, total - expected)
    best = np.flatnonzero(found > expected + 1e-9)
    best = best[np.argsort(-surprise[best], kind="stable")]
    return pd.DataFrame(
        {
            "word": spell(words[best], pattern),
            "probes": found[best],
            "expected": expected[best],
            "fold": found[best] / expected[best],
            "p_value": np.minimum(bdtrc(found[best] - 1, total, chance[best]) * len(words), 1),
        }
    )


def probe_logo(array: PBMArray, rows: np.ndarray, word: str) -> Motif:
    """The letters around each probe's closest match to `word`, if that has at most one mismatch.

    No model is asked, so it can show a site that a model lacks. `sites` is the number of probes used.
    """
    codes, seed = _varying(array)[rows], encode([word])[0]
    strands = pad(np.vstack([codes, reverse_complement_codes(codes)]), LOGO_FLANK, LOGO_FLANK)
    starts = codes.shape[1] - len(seed) + 1
    if starts < 1 or not len(codes):
        raise InputError(f"None of these probes is long enough to hold {word}.")
    matches = np.zeros((len(strands), starts), np.uint8)
    for place, base in enumerate(seed, LOGO_FLANK):
        matches += strands[:, place : place + starts] == base
    matches = np.hstack(np.split(matches, 2))
    kept = np.flatnonzero(matches.max(axis=1) >= len(seed) - 1)
    if not len(kept):
        raise InputError(f"None of these probes has {word}, even with a mismatch.")
    strand, start = np.divmod(matches[kept].argmax(axis=1), starts)
    sites = strands[
        (kept + strand * len(codes))[:, None], start[:, None] + np.arange(len(seed) + 2 * LOGO_FLANK)
    ]
    # A position past a probe's end counts a quarter for each base.
    counts = np.vstack([np.eye(OTHER), np.full(OTHER, 0.25)])[sites].sum(axis=0)
    return Motif(f"around {word}", counts, sites=float(len(kept)))


def _window_scores(model: Model, codes: list[np.ndarray]) -> list[tuple[int, list[np.ndarray]]]:
    """For each motif, or else for 8-mers: the width, and each batch's (rows, windows, strands)."""
    if motifs := model.motifs:
        return [
            (
                len(motif),
                [Windows(batch, len(motif)).affinities(affinity_tables(motif.energies)) for batch in codes],
            )
            for motif in motifs
        ]
    words, scores = distinct_words(EIGHT_MER), np.full(word_count(EIGHT_MER) + 1, -np.inf)
    scores[words] = scores[reverse_words(len(EIGHT_MER))[words]] = model.word_scores()
    return [(len(EIGHT_MER), [scores[word_numbers(batch, EIGHT_MER)][..., None] for batch in codes])]


def probe_sites(model: Model, array: PBMArray, rows: np.ndarray) -> pd.DataFrame:
    """Each probe's best site for each of the model's motifs, or its best 8-mer if the model has none.

    A site must be among the best 0.1% of windows in random DNA. The columns are `row`, `motif` (from 0),
    and `start` and `end` as a slice of the probe.
    """
    rows, found = np.arange(len(array))[rows], []
    random = np.random.RandomState(0).randint(OTHER, size=_RANDOM_DNA).astype(np.uint8)
    for number, (width, (own, chance)) in enumerate(_window_scores(model, [read_bases(array)[rows], random])):
        scores = own.max(axis=2)
        least = np.quantile(chance, 1 - SITE_CHANCE, method="higher")
        is_site = scores.max(axis=1, initial=-np.inf) >= max(least, np.nextafter(np.median(chance), np.inf))
        starts = scores[is_site].argmax(axis=1) if is_site.any() else np.zeros(0, int)
        found.append(
            pd.DataFrame({"row": rows[is_site], "motif": number, "start": starts, "end": starts + width})
        )
    return pd.concat(found, ignore_index=True)


@shared
def _ranked_8mers(array: PBMArray) -> np.ndarray:
    return word_numbers(ranked_probes(array)[0], EIGHT_MER)


def word_probes(array: PBMArray, word: str) -> pd.DataFrame:
    """The probes from which an 8-mer's E-score comes, brightest first.

    The columns are `row`, `rank` (1 is the brightest unflagged probe), `sequence`, `intensity`, and `start`
    and `end` of the word's first occurrence on either strand, as a slice of the probe.
    """
    word = word.strip().upper()
    if not re.fullmatch("[ACGT]{8}", word):
        raise InputError(f"{word[:40]!r} is not an 8-mer. Type eight of the letters A, C, G and T.")
    good = array.unflagged()
    strands = word_numbers(encode([word, reverse_complement(word)]), EIGHT_MER)[:, 0]
    is_word = (_ranked_8mers(good) == strands[0]) | (_ranked_8mers(good) == strands[1])
    ranks = np.flatnonzero(is_word.any(axis=1))
    starts = is_word[ranks].argmax(axis=1) + SKIPPED_BASES if len(ranks) else ranks
    rows = np.flatnonzero(array.good)[good.brightest_first[ranks]]
    probes = {"sequence": array.design.letters[rows].astype(str), "intensity": array.intensities[rows]}
    return pd.DataFrame(
        {"row": rows, "rank": ranks + 1, **probes, "start": starts, "end": starts + len(word)}
    )


def compare_words(first: PBMArray, second: PBMArray, measure: str = "e_score") -> pd.DataFrame:
    """The 8-mers on both arrays: their `measure` on the `first`, on the `second`, and the `difference`."""
    if measure not in ("e_score", "z_score", "median"):
        raise InputError(f"The measure {measure!r} is none of e_score, z_score, median.")
    table = pd.DataFrame(
        {"first": kmer_table(first)[measure], "second": kmer_table(second)[measure]}
    ).dropna()
    return table.assign(difference=table["first"] - table["second"])
