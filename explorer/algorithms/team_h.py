"""Team_H of DREAM5 (Agius et al. 2010): support vector regression on di-mismatch features."""

from dataclasses import replace

import numpy as np
import param
lazy from sklearn.svm import SVR

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.regression import regress
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import LAST_BASE
from explorer.core.monitor import checkpoint
from explorer.core.words import word_bases
from explorer.models.di_mismatch import (
    LONGEST,
    MAX_MISMATCHES,
    SHORTEST,
    DiMismatchModel,
    WordIndex,
    long_words,
)

#: So many of the brightest probes are learned from, and as many of the dimmest.
BRIGHT_PROBES = 500
KEPT_WORDS = 4000
#: So many probes, evenly spread over the ranks, map the scores to intensities.
SCALING_PROBES = 4000


def separating_words(codes: np.ndarray, labels: np.ndarray, length: int, mismatches: int) -> np.ndarray:
    """The probes' own words whose features differ most between the labels 1 and -1."""
    windows = long_words(codes, length)
    words, occurrence = np.unique(windows[windows >= 0], return_inverse=True)
    if not len(words):
        raise FitError(f"No probe has {length} bases in a row. Lower word_length, or check the sequences.")
    # Matching is mutual, so a word's total over the probes is its own score against their labelled windows.
    balance = np.bincount(occurrence, labels[np.nonzero(windows >= 0)[0]])
    differences = WordIndex(words, length, mismatches).weighted_sum(word_bases(words, length), balance)
    return words[np.argsort(-np.abs(differences), kind="stable")[:KEPT_WORDS]]


@register
class TeamH(ArrayAlgorithm):
    about = About(
        "Team_H",
        "k-mer",
        "Support vector regression on long words, matched inexactly by their dinucleotides.",
        "Agius et al. 2010",
        "rebuilt from a description",
        seconds=0.3,
    )
    word_length = param.Integer(default=13, bounds=(SHORTEST, LONGEST), doc="Bases in a word.")
    mismatches = param.Integer(
        default=5, bounds=(0, MAX_MISMATCHES), doc="How many of a word's dinucleotides may differ in a match."
    )
    cost = param.Number(default=0.2, bounds=(0.001, 100), doc="The SVR's C; a lower one fits less noise.")

    def fit(self, array: PBMArray) -> DiMismatchModel:
        count, bases = min(BRIGHT_PROBES, len(array) // 10), array.design.reach(LAST_BASE)
        rows = np.append(array.brightest_first[:count], array.brightest_first[-count:])
        codes, intensities = array.design.first(bases)[rows], array.intensities[rows]
        words = separating_words(codes, np.repeat([1.0, -1.0], count), self.word_length, self.mismatches)

        features = WordIndex(words, self.word_length, self.mismatches).features(codes)
        products = features @ features.T
        # In units of the typical probe's features and of the intensities' spread, one cost suits all arrays.
        size, spread = products.diagonal().mean(), intensities.std()
        checkpoint()
        machine = SVR(kernel="precomputed", C=self.cost).fit(products / size, intensities / spread)
        weights = machine.dual_coef_[0] @ features[machine.support_]
        model = DiMismatchModel(words, weights, self.word_length, self.mismatches, bases)

        # The machine saw only the extremes, so its own line would put a typical probe halfway between them.
        sample = array.take(array.brightest_first[:: -(-len(array) // SCALING_PROBES)])
        scores = model.predict(sample)
        slope = abs(float(regress(sample.intensities, scores)[1][0])) or spread / size
        intercept = float(sample.intensities.mean() - slope * scores.mean())
        return replace(model, weights=slope * weights, intercept=intercept)
