"""Team_C of DREAM5: a random forest on 4- to 6-mers, blended with a RankMotif++ matrix."""

import numpy as np
import param
from scipy import sparse
lazy from scipy.optimize import nnls

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.rank_motif import rank_motif
from explorer.algorithms.registry import register
from explorer.algorithms.tree_growing import grow_trees
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import LAST_BASE
from explorer.core.monitor import note
from explorer.models import CombinedModel, Model, Part
from explorer.models.word_trees import WordTreesModel, word_counts

PATTERNS = ("1111", "11111", "111111")
#: One probe in so many is kept from the forest, to find the blend.
HELD_OUT_ONE_IN = 5
#: The forest sees so many of the brightest probes, and so many of the rest, weighted to stand for them all.
BRIGHT_PROBES, OTHER_PROBES = 2000, 6000
#: Each tree draws its own probes, and each split chooses among a third of the words, as Breiman's do.
FOREST = {
    "boosting": "rf",
    "bagging_freq": 1,
    "bagging_fraction": 0.632,
    "feature_fraction_bynode": 1 / 3,
    "num_leaves": 64,
    "min_data_in_leaf": 5,
    "force_col_wise": False,
    "force_row_wise": True,
    "enable_bundle": False,
}


def random_forest(array: PBMArray, rows: np.ndarray, trees: int) -> WordTreesModel:
    """Grown on those rows, which come brightest first."""
    bright, rest = rows[:BRIGHT_PROBES], rows[BRIGHT_PROBES:]
    step = max(len(rest) // OTHER_PROBES, 1)
    rows = np.append(bright, rest[::step])
    weights = np.where(np.arange(len(rows)) < len(bright), 1.0, step)
    bases, mean = array.design.reach(LAST_BASE), float(np.average(array.intensities[rows], weights=weights))
    counts = sparse.csr_matrix(word_counts(array.design.first(bases)[rows], PATTERNS), dtype=np.float32)
    forest = grow_trees(counts, array.intensities[rows] - mean, trees, weights, **FOREST)
    return WordTreesModel(forest, PATTERNS, bases, mean)


@register
class TeamC(ArrayAlgorithm):
    about = About(
        "Team_C",
        "trees",
        "Blends a random forest on the counts of 4- to 6-mers with a RankMotif++ matrix.",
        "Weirauch et al. 2013",
        "rebuilt from a description",
        seconds=1.0,
    )
    trees = param.Integer(default=30, bounds=(1, 1000), doc="Trees in the forest.")

    def fit(self, array: PBMArray) -> CombinedModel:
        held_out = np.arange(len(array)) % HELD_OUT_ONE_IN == HELD_OUT_ONE_IN // 2
        models: list[Model] = [random_forest(array, array.brightest_first[~held_out], self.trees)]
        try:
            models.append(rank_motif(array))
        except FitError as error:
            note(f"RankMotif++ gave no matrix, so the forest stands alone. {error}")

        blending = array.take(array.brightest_first[held_out])
        predictions, target = (
            np.column_stack([model.predict(blending) for model in models]),
            blending.intensities,
        )
        weights, _ = nnls(predictions - predictions.mean(axis=0), target - target.mean())
        intercept = float(target.mean() - predictions.mean(axis=0) @ weights)
        return CombinedModel(tuple(map(Part, models, weights.tolist(), strict=True)), intercept)
