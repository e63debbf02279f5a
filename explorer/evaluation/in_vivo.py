"""Figure 3 of Weirauch et al. 2013: how well a model tells peaks from each kind of negative."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.peaks.base import PeakAlgorithm
from explorer.core.errors import FitError, InputError
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet
from explorer.evaluation.cross_validation import fold_numbers, peak_method
from explorer.evaluation.metrics import auroc
from explorer.models import MatrixModel, Model

HALF_SPLITS = 10
FEATURE_REDUCE_WIDTH = 8


def for_peaks(method: ArrayAlgorithm) -> ArrayAlgorithm:
    """An array algorithm as the paper ran it here: FeatureREDUCE has width 8, unless another was chosen."""
    if method.about.name.startswith("FeatureREDUCE") and "width" not in method.changed_options:
        return type(method)(**method.options | {"width": FEATURE_REDUCE_WIDTH})
    return method


def _kinds(peaks: PeakSet | Sequence[PeakSet]) -> dict[str, PeakSet]:
    sets = [peaks] if isinstance(peaks, PeakSet) else peaks
    kinds = {one.negatives: one for one in sets}
    if not kinds or len(kinds) < len(sets):
        raise InputError("Give one peak set for each kind of negative, each with its own `negatives`.")
    for one in sets:
        if one.labels.all() or not one.labels.any():
            raise FitError(f"{one.name} needs both peaks and negatives to be scored.")
    return kinds


def score_on_peaks(model: Model | Motif, peaks: PeakSet | Sequence[PeakSet]) -> pd.Series:
    """The AUROC against each kind of negative, and their `mean`, with the array's own effects off.

    A bare motif is read by the paper's common scorer: BEEML-PBM's occupancy at mu = 0.
    """
    model = MatrixModel.from_motif(model) if isinstance(model, Motif) else model
    areas = {kind: auroc(one.labels, model.score(one.sequences)) for kind, one in _kinds(peaks).items()}
    return pd.Series(areas | {"mean": np.mean([*areas.values()])}, name="auroc")


def half_splits(
    peaks: PeakSet | Sequence[PeakSet],
    algorithm: str | PeakAlgorithm = "De_novo",
    splits: int = HALF_SPLITS,
    **options: Any,
) -> tuple[pd.DataFrame, list[Model]]:
    """Learn from a random half and score the other: `score_on_peaks` in a row per split, and the models.

    One model meets every kind of negative. It is trained against the shuffles if there are any, as motif
    finders are, and otherwise against the first kind.
    """
    kinds, method = _kinds(peaks), peak_method(algorithm, **options)
    sets, sizes = [*kinds.values()], [len(one) for one in kinds.values()]
    kind_of_row = np.repeat(list(kinds), sizes)
    # Joined, so that a peak is on the same side of a split whichever negatives it comes with.
    joined = PeakSet(
        [sequence for one in sets for sequence in one.sequences],
        np.concatenate([one.labels for one in sets]),
        np.concatenate([one.fold_groups for one in sets]) + np.repeat(np.cumsum(sizes) - sizes, sizes),
        sets[0].name,
        sets[0].tf,
        simulated=any(one.simulated for one in sets),
    )
    trained_against = "shuffled" if "shuffled" in kinds else sets[0].negatives
    rows, models = [], []
    for split in range(splits):
        training = fold_numbers(joined, 2, split) == 0
        models.append(method.train_on(joined, training & (kind_of_row == trained_against)))
        held_out = [one.take(~training[kind_of_row == kind]) for kind, one in kinds.items()]
        rows.append(score_on_peaks(models[-1], held_out))
    return pd.DataFrame(rows, pd.RangeIndex(1, splits + 1, name="split")), models
