"""Team_D (Annala et al. 2011), the winner of DREAM5: a linear model of the 4- to 8-mers on a probe."""

import numpy as np
import param

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.word_regression import LogScale, WordColumns, conjugate_gradients, read_codes
from explorer.core.array import PBMArray
from explorer.core.kmers import word_statistics
from explorer.models import KmerModel, Model

#: Of the longer words, only so many of the brightest get a weight.
KEPT_WORDS = {"1111111": 2000, "11111111": 1000}


def _brightest_words(array: PBMArray, pattern: str, count: int) -> np.ndarray:
    """The words with the highest median intensity. The two orientations of one are two words."""
    return np.argsort(-word_statistics(array, pattern).median, kind="stable")[:count]


@register
class TeamD(ArrayAlgorithm):
    about = About(
        "Team_D",
        "k-mer",
        "Regresses log intensity on the presence of 4- to 8-mers, by conjugate gradients.",
        "Annala et al. 2011",
        "rebuilt from a description",
        seconds=0.35,
    )
    drop_low_intensity = param.Boolean(default=True)
    detrend = param.Boolean(default=True)
    quantile_normalise = param.Boolean(default=True)
    iterations = param.Integer(
        default=40, bounds=(1, 300), doc="Conjugate gradient steps; fewer fit less noise."
    )

    def fit(self, array: PBMArray) -> Model:
        long = {pattern: _brightest_words(array, pattern, count) for pattern, count in KEPT_WORDS.items()}
        columns = WordColumns({"1111": None, "11111": None, "111111": None, **long})
        codes, scale = read_codes(array), LogScale.of(array)
        matrix = columns.matrix(codes, presence=True)
        intercept, weights = conjugate_gradients(matrix, scale.values, self.iterations)
        tables = columns.tables(weights)
        return scale.undone(KmerModel(tables, "presence", bases=codes.shape[1], intercept=intercept))
