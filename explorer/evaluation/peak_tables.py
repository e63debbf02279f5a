"""Table 2 and the data of Figures 1 and 2 of Ruan and Stormo 2018.

Each takes `scores`: a row per peak set, method and fold, with the columns `peaks`, `algorithm`, `width`,
`fit_seconds` and those of `FOLD_METRICS`.
"""

from typing import Literal

import pandas as pd

from explorer.evaluation.cross_validation import FOLD_METRICS

Area = Literal["auprc", "auroc"]

#: The paper's own Table 2, in its order: mean AUPRC and standard deviation over 396 ENCODE sets.
PAPER_TABLE_2 = pd.DataFrame.from_dict(
    {
        "JASPAR": (0.812, 0.132, 0.812, 0.132),
        "DAMO": (0.834, 0.119, 0.832, 0.120),
        "DAMO_PFM": (0.825, 0.120, 0.824, 0.122),
        "DAMO_dinuc": (0.844, 0.114, 0.839, 0.119),
        "DNAshapedTFBS_4bit": (0.854, 0.105, 0.842, 0.115),
        "DNAshapedTFBS_4bit+shape": (0.875, 0.090, 0.845, 0.113),
        "Shape_only": (0.871, 0.089, 0.840, 0.112),
        "JASPAR+shape": (0.878, 0.089, 0.846, 0.112),
        "DAMO+shape": (0.879, 0.090, 0.846, 0.113),
    },
    orient="index",
    columns=["paper_train_auprc", "paper_train_auprc_sd", "paper_test_auprc", "paper_test_auprc_sd"],
)


def set_means(scores: pd.DataFrame) -> pd.DataFrame:
    """A row per (algorithm, peaks): the means over folds, and each metric's standard deviation as `*_sd`."""
    groups = scores.dropna(subset=FOLD_METRICS).groupby(["algorithm", "peaks"], sort=False)
    return (
        groups[[*FOLD_METRICS, "width", "fit_seconds"]]
        .mean()
        .join(groups[FOLD_METRICS].std().add_suffix("_sd"))
    )


def table_2(scores: pd.DataFrame) -> pd.DataFrame:
    """A row per algorithm: means over the peak sets, with the paper's own figures as `paper_*`.

    As in the paper, `*_sd` is the spread between sets; where there is one set, it is that between folds.
    `sets` counts the sets behind each row, and only rows with the most get a `rank`, by test AUPRC.
    """
    means = set_means(scores)
    groups = means.groupby("algorithm", sort=False)
    table = groups.mean().assign(sets=groups.size())
    if table["sets"].max() > 1:
        table[[f"{name}_sd" for name in FOLD_METRICS]] = groups[FOLD_METRICS].std()
    comparable = table["test_auprc"].where(table["sets"] == table["sets"].max())
    table.insert(0, "rank", comparable.rank(ascending=False, method="min").astype("Int64"))
    return table.join(PAPER_TABLE_2)


def by_set(scores: pd.DataFrame, metric: str = "test_auprc") -> pd.DataFrame:
    """Algorithms by peak sets: the heatmap."""
    means = set_means(scores)[metric]
    order = means.index.unique("algorithm"), means.index.unique("peaks")
    return means.unstack().reindex(index=order[0], columns=order[1])


def train_test_gaps(scores: pd.DataFrame, area: Area = "auprc") -> pd.DataFrame:
    """Figure 1. Algorithms by peak sets: the training score minus the test score."""
    return by_set(scores, f"train_{area}") - by_set(scores, f"test_{area}")


def method_against_method(
    scores: pd.DataFrame, first: str, second: str, area: Area = "auprc"
) -> pd.DataFrame:
    """Figure 2. A row per set that both have: test scores `first` and `second`, by rising `difference`."""
    table = by_set(scores, f"test_{area}").reindex([first, second]).T.set_axis(["first", "second"], axis=1)
    return table.assign(difference=table["first"] - table["second"]).dropna().sort_values("difference")
