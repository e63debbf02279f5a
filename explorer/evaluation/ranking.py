"""The final score of Weirauch et al. 2013, and the ranking that follows from it."""

import pandas as pd

from explorer.evaluation.metrics import METRICS


def final_scores(scores: pd.DataFrame, within: str | None = None) -> pd.Series:
    """The mean of Pearson and of AUROC - 0.5, each as a share of the best row's, or of its group's best.

    Rows marked `edited` are measured against the others, and never set the best.
    """
    criteria = pd.DataFrame({"pearson": scores["pearson"], "auroc": scores["auroc"] - 0.5})
    ranked = criteria.mask(scores["edited"].astype(bool), axis=0) if "edited" in scores else criteria
    best = ranked.max() if within is None else ranked.groupby(scores[within]).transform("max")
    return (criteria / best.where(best > 0)).fillna(0).mean(axis=1)


def ranking(scores: pd.DataFrame) -> pd.DataFrame:
    """Table 2 of the paper, from a table with a row per run: means by algorithm, best final score first.

    `runs` counts the runs behind each mean. Algorithms with fewer than the most are not comparable with
    the rest, and come after them. Failed runs and edited matrices are left out.
    """
    scores = scores.dropna(subset=["pearson"])
    if "edited" in scores:
        scores = scores[~scores["edited"].astype(bool)]
    groups = scores.groupby("algorithm")
    table = groups[[name for name in (*METRICS, "fit_seconds") if name in scores]].mean()
    table["runs"] = groups.size()
    # A partial row may have met only easy TFs, so like an edited one it does not set the best.
    table.insert(0, "final_score", final_scores(table.assign(edited=table["runs"] < table["runs"].max())))
    for name in ("model_type", "fidelity", "uses_other_arrays"):
        if name in scores:
            table[name] = groups[name].first()
    table = table.sort_values(["runs", "final_score"], ascending=False, kind="stable")
    table.insert(0, "rank", range(1, len(table) + 1))
    return table
