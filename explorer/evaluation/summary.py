"""A table of runs boiled down to the cells and strips of the 2013 paper's Figure 2."""

import pandas as pd

from explorer.evaluation.metrics import METRICS
from explorer.evaluation.ranking import final_scores

#: Column name and label of each figure that a cell can show.
CELL_METRICS = {"final_score": "Final score", **METRICS}


def cell_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """A row per algorithm and TF: the means of its runs, and its final score among that TF's algorithms."""
    groups = scores.dropna(subset=["pearson"]).groupby(["algorithm", "tf"], sort=False)
    cells = groups[list(METRICS)].mean().join(groups[["model_type", "edited"]].first()).reset_index()
    return cells.assign(final_score=final_scores(cells, within="tf"))


def best_by_model_type(cells: pd.DataFrame, metric: str) -> pd.DataFrame:
    """TFs by model types: the best score that any algorithm of the type reached."""
    ranked = cells[~cells["edited"].astype(bool)]
    return ranked.groupby(["tf", "model_type"])[metric].max().unstack()
