"""Decision trees as plain arrays, so that using or opening them needs no tree library."""

from dataclasses import dataclass

import numpy as np

from explorer.core.archive import storable
from explorer.core.compiled import kernel
from explorer.core.errors import InputError


@storable("trees")
@dataclass(frozen=True, eq=False, repr=False)
class Trees:
    """A sum of trees over numbered features. `explorer.algorithms.tree_growing` makes one.

    A node is a split's number, or `~leaf` (so below 0) for a leaf.

    Attributes
    ----------
    roots : (trees,) nodes.
    features, thresholds : (splits,) a value above the threshold goes right; any other, NaN too, goes left.
    children : (splits, left and right) nodes. A split comes before the splits below it.
    leaves : (leaves,) what each adds to the prediction.
    importance : (features,) the loss that each feature's splits removed in training.
    """

    roots: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray
    leaves: np.ndarray
    importance: np.ndarray

    def __post_init__(self) -> None:
        # The kernel checks no bounds, so a damaged file must be stopped here.
        splits, nodes = len(self.features), np.append(self.roots, self.children)
        if not (
            all(part.dtype.kind == "i" for part in (self.roots, self.features, self.children))
            and all(part.dtype.kind == "f" for part in (self.thresholds, self.leaves))
            and self.roots.ndim == self.leaves.ndim == 1
            and self.features.shape == self.thresholds.shape == (splits,)
            and self.children.shape == (splits, 2)
            and ((self.features >= 0) & (self.features < self.feature_count)).all()
            and ((nodes >= -len(self.leaves)) & (nodes < splits)).all()
            and ((self.children < 0) | (self.children > np.arange(splits)[:, None])).all()
        ):
            raise InputError("The trees' nodes do not fit together.")

    def __len__(self) -> int:
        return len(self.roots)

    @property
    def feature_count(self) -> int:
        return len(self.importance)

    def predict(self, values: np.ndarray) -> np.ndarray:
        """(rows,) from (rows, features) values. For a classifier these are log-odds."""
        if values.ndim != 2 or values.shape[1] != self.feature_count:
            raise InputError(f"These trees read {self.feature_count} features, not {values.shape[1:]}.")
        arrays = self.roots, self.features, self.thresholds, self.children, self.leaves
        return _descend(np.ascontiguousarray(values), *arrays)


@kernel
def _descend(
    values: np.ndarray,
    roots: np.ndarray,
    features: np.ndarray,
    thresholds: np.ndarray,
    children: np.ndarray,
    leaves: np.ndarray,
) -> np.ndarray:
    totals = np.zeros(len(values))
    block = 64  # So few rows and one tree stay in the processor's cache together.
    for first in range(0, len(values), block):
        for root in roots:
            for row in range(first, min(first + block, len(values))):
                node = root
                while node >= 0:
                    split = np.uint32(node)  # Unsigned, to skip the check for wraparound.
                    value = values[row, np.uint32(features[split])]
                    node = children[split, np.uint32(value > thresholds[split])]
                totals[row] += leaves[~node]
    return totals
