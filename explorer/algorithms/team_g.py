"""Team_G of DREAM5: a linear model of how often each contiguous or gapped 6-mer occurs on a probe."""

import param

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.word_regression import WordColumns, conjugate_gradients, read_codes
from explorer.core.array import PBMArray
from explorer.core.words import distinct_words
from explorer.models import KmerModel


@register
class TeamG(ArrayAlgorithm):
    about = About(
        "Team_G",
        "k-mer",
        "Regresses intensity on the counts of contiguous and gapped 6-mers.",
        "Weirauch et al. 2013",
        "rebuilt from a description",
        seconds=0.2,
    )
    quantile_normalise = param.Boolean(default=True)
    max_gap = param.Integer(default=2, bounds=(0, 10), doc="The widest gap in the middle of a 6-mer.")
    iterations = param.Integer(default=10, bounds=(1, 300), doc="Solver steps; fewer fit less noise.")

    def fit(self, array: PBMArray) -> KmerModel:
        patterns = [f"111{'.' * gap}111" for gap in range(self.max_gap + 1)]
        columns = WordColumns(
            {pattern: distinct_words(pattern) for pattern in patterns}, both_strands=patterns
        )
        codes = read_codes(array)
        intercept, weights = conjugate_gradients(columns.matrix(codes), array.intensities, self.iterations)
        return KmerModel(columns.tables(weights), bases=codes.shape[1], intercept=intercept)
