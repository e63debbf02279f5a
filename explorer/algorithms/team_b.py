"""Team_B of DREAM5: motifs that tell the brightest probes from the dimmest, as features of a regression."""

import numpy as np
import param

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.regression import regress
from explorer.core.alignment import align
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import LAST_BASE, feature_words
from explorer.core.monitor import checkpoint
from explorer.core.motif import Motif
from explorer.core.sequences import OTHER, pad, reverse_complement_codes
from explorer.core.words import drop_repeats, word_bases, word_count
from explorer.models import ArrayEffects, CombinedModel, MatrixModel, Part

SET_SIZE = 1000
#: As in eTFBS, a site is two conserved blocks, which a gap may separate.
PATTERNS = tuple(f"111{'.' * gap}111" for gap in range(9))
CANDIDATES, FLANK = 60, 2
#: A motif that is more like an earlier one than this is the same motif.
MAX_SIMILARITY = 0.9


def discriminating_words(positives: np.ndarray, negatives: np.ndarray) -> list[tuple[str, int]]:
    """Patterns and word numbers, by the z-score of how many more positives than negatives have the word."""
    z_scores = []
    for pattern in PATTERNS:
        found, against = (_probes_with(codes, pattern) for codes in (positives, negatives))
        either = found + against
        z_scores.append(
            (found - against) / np.sqrt(np.maximum(either * (1 - either / (2 * len(positives))), 1))
        )
    best = np.argsort(-np.ravel(z_scores), kind="stable")[:CANDIDATES]
    patterns, words = np.unravel_index(best[np.ravel(z_scores)[best] > 0], np.shape(z_scores))
    return [(PATTERNS[pattern], int(word)) for pattern, word in zip(patterns, words, strict=True)]


def _probes_with(codes: np.ndarray, pattern: str) -> np.ndarray:
    words, _ = feature_words(codes, pattern)
    drop_repeats(words, word_count(pattern))
    return np.bincount(words[words >= 0], minlength=word_count(pattern))


def site_motif(positives: np.ndarray, pattern: str, word: int) -> Motif:
    """The bases in and around each positive's closest match to the word, if it has at most one mismatch."""
    strands = np.stack(
        [pad(codes, FLANK, FLANK) for codes in (positives, reverse_complement_codes(positives))], 1
    )
    sites = np.lib.stride_tricks.sliding_window_view(strands, len(pattern) + 2 * FLANK, axis=2)
    fixed = [FLANK + position for position, mark in enumerate(pattern) if mark == "1"]
    mismatches = np.zeros(sites.shape[:3], np.uint8)
    for position, base in zip(fixed, word_bases(np.array(word), len(fixed)), strict=True):
        mismatches += sites[..., position] != base
    closest = mismatches == np.minimum(mismatches.min(axis=(1, 2), keepdims=True), 1)
    shares = (
        1 / closest.sum(axis=(1, 2))[np.nonzero(closest)[0]]
    )  # Equally close matches share a probe's count.
    return Motif("", 0.25 + np.tensordot(shares, np.eye(OTHER + 1, 4)[sites[closest]], 1))


@register
class TeamB(ArrayAlgorithm):
    about = About(
        "Team_B",
        "PWM",
        "Regresses intensity on motifs that tell the 1,000 brightest probes from the 1,000 dimmest.",
        "Chen et al. 2008",
        "rebuilt from a description",
        seconds=0.1,
    )
    motif_count = param.Integer(default=5, bounds=(1, 20), doc="The most motifs to use.")

    def fit(self, array: PBMArray) -> CombinedModel:
        effects, size = ArrayEffects(array.design.reach(LAST_BASE)), min(SET_SIZE, len(array) // 10)
        ranked = array.design.first(effects.bases)[array.brightest_first]
        positives, negatives = ranked[:size], ranked[-size:]
        motifs: list[Motif] = []
        for pattern, word in discriminating_words(positives, negatives):
            checkpoint()
            motif = site_motif(positives, pattern, word)
            if all(align(motif, earlier).similarity <= MAX_SIMILARITY for earlier in motifs):
                motifs.append(motif)
            if len(motifs) == self.motif_count:
                break
        if not motifs:
            raise FitError("No word is enriched on the brightest probes. The experiment may have failed.")
        matrices = [MatrixModel(motif.energies, response="best", effects=effects) for motif in motifs]
        intercept, weights = regress(array.intensities, *(matrix.predict(array) for matrix in matrices))
        return CombinedModel(tuple(map(Part, matrices, weights.tolist(), strict=True)), intercept)
