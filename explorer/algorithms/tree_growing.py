"""The one way in which trees are grown: by LightGBM, on one thread, repeatably, and open to cancelling."""

from typing import Any

import numpy as np
lazy import lightgbm

from explorer.core.monitor import checkpoint
from explorer.models.trees import Trees

_DEFAULTS = {"objective": "regression", "metric": "none", "force_col_wise": True, "seed": 0}
_FIXED = {"num_threads": 1, "deterministic": True, "use_missing": False, "verbosity": -1}


def grow_trees(
    values: Any, target: np.ndarray, rounds: int, weights: np.ndarray | None = None, **settings: Any
) -> Trees:
    """Fit up to `rounds` trees to (rows, features) finite values, dense or sparse.

    `settings` are LightGBM's, such as `objective="binary"`, `num_leaves=31` or `boosting="rf"`. The trees
    predict its raw score. Categorical features and linear leaves are not supported. In a random forest a
    tree that finds no split predicts 0, so centre the target.
    """
    settings = _DEFAULTS | settings | _FIXED
    data = lightgbm.Dataset(values, target, weight=weights, params=settings)
    booster = lightgbm.Booster(settings, data)
    for _ in range(rounds):
        checkpoint()
        if booster.update():  # No split is left.
            break
    return _as_arrays(booster.model_to_string(), booster.feature_importance("gain"))


def _as_arrays(text: str, importance: np.ndarray) -> Trees:
    """From LightGBM's text, in which each tree is a paragraph of `name=numbers` lines."""
    header, *paragraphs = text.partition("\nend of trees")[0].split("\nTree=")
    roots, children = [], []
    features: list[str] = []
    thresholds: list[str] = []
    leaves: list[str] = []
    for paragraph in paragraphs:
        tree = {name: row.split() for name, _, row in (line.partition("=") for line in paragraph.split("\n"))}
        splits_before, leaves_before = len(features), len(leaves)
        nodes = np.array([tree["left_child"], tree["right_child"]], np.int32).T
        roots.append(splits_before if len(nodes) else ~leaves_before)
        children.append(np.where(nodes < 0, nodes - leaves_before, nodes + splits_before))
        features += tree["split_feature"]
        thresholds += tree["threshold"]
        leaves += tree["leaf_value"]
    averaged_over = len(roots) if "\naverage_output" in header else 1
    return Trees(
        np.array(roots, np.int32),
        np.array(features, np.int32),
        np.array(thresholds, np.float64),
        np.concatenate(children),
        np.array(leaves, np.float64) / averaged_over,
        importance,
    )
