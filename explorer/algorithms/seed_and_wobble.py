"""Seed-and-Wobble (Berger et al. 2006), as the Universal PBM Analysis Suite runs it."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import param

from explorer.algorithms.array_algorithm import MatrixAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.regression import in_intensity_units
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import ranked_probes, ranked_statistics
from explorer.core.memo import shared
from explorer.core.monitor import checkpoint, note
from explorer.core.motif import Motif, softmax
from explorer.core.sequences import BASES, OTHER, reverse_complement, reverse_complement_codes
from explorer.core.words import distinct_words, spell
from explorer.models import ArrayEffects, MatrixModel

MIN_SEED_E_SCORE = 0.25
SEEDS_KEPT = 3
FLANK = 7
#: A universal array has more than this on average: 12 in the 8x15k design, and over 30 in the others.
MIN_PROBES_PER_WORD = 10
SHARPNESS = np.log(10_000)
# The suite's list of patterns that an array covers: all up to this span, but two.
MAX_COVERED_SPAN = 16
UNCOVERED_PATTERNS = ("11.1..1.1..1.11", "11....1111....11")


@dataclass(frozen=True)
class Seed:
    """A word of 8 fixed bases, with `.` in its gaps."""

    word: str
    e_score: float


def seed_patterns() -> list[str]:
    """The 21 patterns of 8 fixed bases in a span of 8 to 10, without mirror images."""
    patterns = {
        "".join("." if position in gaps else "1" for position in range(span))
        for span in (8, 9, 10)
        for gaps in combinations(range(1, span - 1), span - 8)
    }
    return sorted({min(pattern, pattern[::-1]) for pattern in patterns})


@shared
def best_seeds(array: PBMArray) -> list[Seed]:
    """The three words with the highest E-scores over all seed patterns, best first."""
    codes, intensities = ranked_probes(array)
    is_sparse = len(codes) * (codes.shape[1] - 7) * 2 < MIN_PROBES_PER_WORD * 4**8
    if is_sparse:
        note("This array has few probes for each 8-mer, so seeds on more probes were preferred.")
    seeds = []
    for pattern in seed_patterns():
        checkpoint()
        words = distinct_words(pattern)
        statistics = ranked_statistics(codes, intensities, pattern)
        e_scores = statistics.e_score[words]
        if is_sparse:  # Some word on two or three probes would be the best by chance.
            e_scores = e_scores * (1 - 1 / np.maximum(statistics.probes[words], 1))
        passing = np.flatnonzero(e_scores > MIN_SEED_E_SCORE)
        best = passing[np.argsort(-e_scores[passing], kind="stable")[:SEEDS_KEPT]]
        for word, e_score in zip(spell(words[best], pattern).tolist(), e_scores[best].tolist(), strict=True):
            seeds.append(Seed(min(word, reverse_complement(word)), e_score))
    return sorted(seeds, key=lambda seed: (-seed.e_score, seed.word))[:SEEDS_KEPT]


class _RankedProbes:
    """Both strands of the probes, brightest first, laid end to end for quick matching."""

    def __init__(self, array: PBMArray) -> None:
        codes, _ = ranked_probes(array)
        self.length = codes.shape[1]
        self.letters = np.hstack([codes, reverse_complement_codes(codes)]).ravel()
        self.is_base = [self.letters == base for base in range(4)]

    def matches(self, template: dict[int, int]) -> np.ndarray:
        """Where position 0 of the template lies, wherever all its fixed bases match."""
        first, last = min(template), max(template)
        starts = max(len(self.letters) - (last - first), 0)
        found = np.ones(starts, bool)
        for position, base in template.items():
            found &= self.is_base[base][position - first : position - first + starts]
        return np.flatnonzero(found) - first

    def reduced_e_scores(self, matches: np.ndarray, template: dict[int, int], position: int) -> np.ndarray:
        """(ACGT,) how each base at `position` ranks among the probes that match the template."""
        first, last = min(*template, position), max(*template, position)
        inside = matches[(matches + first) // self.length == (matches + last) // self.length]
        bases = self.letters[inside + position]
        inside, bases = inside[bases != OTHER], bases[bases != OTHER]
        probes, ranks = np.unique((inside + position) // (2 * self.length), return_inverse=True)
        e_scores = np.zeros(4)
        for base in range(4):
            own = np.unique(ranks[bases == base])
            if pairs := len(own) * (len(probes) - len(own)):
                e_scores[base] = 0.5 - (own - np.arange(len(own))).sum() / pairs
        return e_scores


def _is_covered(positions: set[int]) -> bool:
    pattern = "".join("1" if at in positions else "." for at in range(min(positions), max(positions) + 1))
    return len(pattern) <= MAX_COVERED_SPAN and pattern not in UNCOVERED_PATTERNS


def wobble(array: PBMArray, seed: str) -> np.ndarray:
    """(positions, ACGT) reduced E-scores in and around the seed."""
    probes = _RankedProbes(array)
    template = {FLANK + at: BASES.index(base) for at, base in enumerate(seed) if base != "."}
    e_scores = np.zeros((len(seed) + 2 * FLANK, 4))

    def without(position: int) -> dict[int, int]:
        return {at: base for at, base in template.items() if at != position}

    for position in template:
        rest = without(position)
        e_scores[position] = probes.reduced_e_scores(probes.matches(rest), rest, position)

    bits = Motif("", softmax(SHARPNESS * e_scores)).bits
    core = without(min(template, key=lambda position: bits[position]))
    matches = probes.matches(core)
    for position in range(len(e_scores)):
        if position not in template and _is_covered({*core, position}):
            e_scores[position] = probes.reduced_e_scores(matches, core, position)

    filled = np.flatnonzero(e_scores.any(axis=1))
    if not len(filled):
        raise FitError(f"Too few probes carry variants of the seed {seed}. Use a whole universal array.")
    return e_scores[filled[0] : filled[-1] + 1]


@shared
def wobbled_motif(array: PBMArray, seed_rank: int = 1) -> Motif:
    seeds = best_seeds(array)
    if len(seeds) < seed_rank:
        raise FitError(
            f"{len(seeds)} words have an E-score above {MIN_SEED_E_SCORE}, so there is no seed. "
            "The experiment may have failed; try a k-mer method."
        )
    word = seeds[seed_rank - 1].word
    return Motif(word, softmax(SHARPNESS * wobble(array, word)))


@register
class SeedAndWobble(MatrixAlgorithm):
    about = About(
        "Seed-and-Wobble",
        "PWM",
        "Takes the word with the best E-score as a seed, and ranks its single-base variants and flanks.",
        "Berger et al. 2006",
        "checked against the original program",
        seconds=0.5,
    )
    seed_rank = param.Integer(default=1, bounds=(1, SEEDS_KEPT), doc="Which of the best three seeds to use.")

    def fit(self, array: PBMArray) -> MatrixModel:
        energies = -np.log(wobbled_motif(array, self.seed_rank).probabilities)
        width = len(energies)
        # The suite's GOMER score lets windows hang over the ends, where any base has the probability 1/4.
        effects = ArrayEffects(array.design.reach(36), None, width - 1, np.full(width, np.log(4)))
        return in_intensity_units(MatrixModel(energies, response="gomer", effects=effects), array)
