"""Team_I of DREAM5: a lasso on the brightest and dimmest 8-mers, and on triplets for non-specific binding."""

import numpy as np
import param
from scipy import sparse

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.word_regression import WordColumns, read_codes
from explorer.core.array import PBMArray
from explorer.core.compiled import kernel
from explorer.core.kmers import EIGHT_MER, word_statistics
from explorer.core.monitor import checkpoint
from explorer.core.words import distinct_words
from explorer.models import KmerModel

TOP_WORDS, BOTTOM_WORDS = 1000, 250
TRIPLET = "111"
MAX_SWEEPS, TOLERANCE = 1000, 1e-5


def extreme_words(array: PBMArray) -> np.ndarray:
    """The distinct 8-mers with the highest and the lowest median intensities."""
    statistics, words = word_statistics(array), distinct_words(EIGHT_MER)
    words = words[statistics.probes[words] > 0]
    ranked = words[np.argsort(-statistics.median[words], kind="stable")]
    return np.union1d(ranked[:TOP_WORDS], ranked[-BOTTOM_WORDS:])


def lasso(matrix: sparse.csr_array, target: np.ndarray, penalty: float) -> tuple[float, np.ndarray]:
    """The intercept and weights. `penalty` is on the scale where the target and each column have an SD of 1.

    Triplet counts are nearly collinear and need many sweeps, which cost little on the correlations.
    """
    means = matrix.mean(axis=0)
    covariances = (matrix.T @ matrix).toarray() / len(target) - np.outer(means, means)
    scales = np.sqrt(covariances.diagonal().clip(1e-9))
    correlations = np.ascontiguousarray(covariances / np.outer(scales, scales))
    pulls = (target - target.mean()) @ matrix / (len(target) * target.std() * scales)
    weights = np.zeros(len(pulls))
    for _ in range(MAX_SWEEPS):
        checkpoint()
        if _sweep(correlations, pulls, weights, penalty) < TOLERANCE:
            break
    weights *= target.std() / scales
    return float(target.mean() - means @ weights), weights


@kernel
def _sweep(correlations: np.ndarray, pulls: np.ndarray, weights: np.ndarray, penalty: float) -> float:
    """One round of coordinate descent, in place. `pulls` are the columns' covariances with the residual."""
    largest = 0.0
    for column in range(len(weights)):
        free = weights[column] + pulls[column]
        step = np.sign(free) * max(abs(free) - penalty, 0.0) - weights[column]
        if step:
            weights[column] += step
            for other in range(len(weights)):
                pulls[other] -= step * correlations[column, other]
            largest = max(largest, abs(step))
    return largest


@register
class TeamI(ArrayAlgorithm):
    about = About(
        "Team_I",
        "k-mer",
        "A lasso on the top 1,000 and bottom 250 8-mers, and on triplet counts for non-specific binding.",
        "Weirauch et al. 2013",
        "rebuilt from a description",
        seconds=0.15,
    )
    penalty = param.Number(
        default=0.005, bounds=(0.0001, 0.1), doc="The lasso's; a higher one keeps fewer words."
    )

    def fit(self, array: PBMArray) -> KmerModel:
        columns = WordColumns({EIGHT_MER: extreme_words(array), TRIPLET: None}, both_strands=[EIGHT_MER])
        codes = read_codes(array)
        intercept, weights = lasso(columns.matrix(codes), array.intensities, self.penalty)
        return KmerModel(columns.tables(weights), bases=codes.shape[1], intercept=intercept)
