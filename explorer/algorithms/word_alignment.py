"""PWM_align and PWM_align_E (Weirauch et al. 2013): line up the bound 8-mers, and count their bases."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.array_algorithm import MatrixAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.regression import in_intensity_units
from explorer.core.alignment import align
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import BOUND_E_SCORE, EIGHT_MER, word_statistics
from explorer.core.memo import shared
from explorer.core.monitor import checkpoint, note
from explorer.core.motif import Motif
from explorer.core.words import word_bases
from explorer.models import MatrixModel

MIN_WORDS = 10
#: End columns that a smaller share of the words reach are trimmed.
MIN_COVERAGE = 0.25
_WORD = len(EIGHT_MER)


def aligned_words(words: np.ndarray) -> np.ndarray:
    """(words, columns, ACGT) bases. Each word is added where it best fits those before it.

    A word counts as any base in a column that it does not reach, so thin columns say little.
    """
    letters = np.eye(4)[word_bases(words, _WORD)]
    # The profile is the first word and a word's length to each side. Beyond it is room to hang over.
    placed, profile = np.full((len(words), 5 * _WORD, 4), 0.25), slice(_WORD, 4 * _WORD)
    placed[0, 2 * _WORD : 3 * _WORD] = letters[0]
    counts = placed[0].copy()
    for row, word in zip(placed[1:], letters[1:], strict=True):
        checkpoint()
        found = align(Motif("", word), Motif("", counts[profile]))
        start = profile.start + found.offset
        row[start : start + _WORD] = found.motif.probabilities
        counts += row
    coverage = (placed.max(axis=2) == 1).mean(axis=0)
    kept = np.flatnonzero(coverage >= min(MIN_COVERAGE, coverage.max()))
    return placed[:, kept[0] : kept[-1] + 1]


@shared
def _bound_words_aligned(array: PBMArray) -> tuple[np.ndarray, np.ndarray]:
    statistics = word_statistics(array)
    words = statistics.bound()
    if len(words) < MIN_WORDS:
        note(
            f"8-mers with an E-score above {BOUND_E_SCORE}: {len(words)}. The best {MIN_WORDS} were aligned."
        )
        words = statistics.best(MIN_WORDS)
        words = words[statistics.e_score[words] > 0]
    if not len(words):
        raise FitError("No 8-mer is enriched on bright probes. Use a whole universal array.")
    return aligned_words(words), statistics.e_score[words]


def _counted(array: PBMArray, weigh_by_e_score: bool) -> MatrixModel:
    placed, e_scores = _bound_words_aligned(array)
    counts = np.average(placed, axis=0, weights=e_scores if weigh_by_e_score else None)
    return in_intensity_units(MatrixModel.from_motif(Motif("", counts)), array)


@register
class PWMAlign(MatrixAlgorithm):
    about = About(
        "PWM_align",
        "PWM",
        "Aligns the 8-mers with an E-score above 0.45, and counts their bases.",
        "Weirauch et al. 2013",
        "rebuilt from a description",
        seconds=0.05,
    )

    def fit(self, array: PBMArray) -> MatrixModel:
        return _counted(array, weigh_by_e_score=False)


@register
class PWMAlignE(MatrixAlgorithm):
    about = replace(
        PWMAlign.about, name="PWM_align_E", summary="PWM_align, with each 8-mer weighted by its E-score."
    )

    def fit(self, array: PBMArray) -> MatrixModel:
        return _counted(array, weigh_by_e_score=True)
