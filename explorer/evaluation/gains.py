"""What a richer model, or a pre-processing step, gains. These read the tables that `benchmark` gives."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.array import PBMArray
from explorer.core.errors import InputError
from explorer.core.kmers import dream5_medians
from explorer.evaluation.metrics import measured_8mers, pearson
from explorer.evaluation.ranking import final_scores
from explorer.evaluation.summary import CELL_METRICS, best_by_model_type, cell_scores
from explorer.models import CombinedModel, Model

RUN = ["tf", "train", "test"]


class Extension(NamedTuple):
    feature: str
    plain: str
    richer: str


EXTENSIONS = (
    Extension("dinucleotides", "BEEML-PBM", "BEEML-PBM_dinuc"),
    Extension("dinucleotides", "FeatureREDUCE_PWM", "FeatureREDUCE_dinuc"),
    Extension("secondary motif", "BEEML-PBM", "BEEML-PBM_sec"),
    Extension("secondary motif", "FeatureREDUCE_PWM", "FeatureREDUCE_sec"),
)


def run_scores(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The runs that succeeded, with the metric as `score`. A final score is among that run's rows."""
    _require_metric(metric)
    runs = scores.dropna(subset=["pearson"]).reset_index(drop=True)
    if metric != "final_score":
        return runs.assign(score=runs[metric])
    return runs.assign(score=final_scores(runs.assign(run=runs.groupby(RUN).ngroup()), within="run"))


def _require_metric(metric: str) -> None:
    if metric not in CELL_METRICS:
        raise InputError(f"The metric {metric!r} is none of {', '.join(CELL_METRICS)}.")


def best_by_class(scores: pd.DataFrame, metric: str = "final_score") -> pd.DataFrame:
    """TFs by model classes: the best score that any algorithm of the class reached (the paper's Figure 2)."""
    _require_metric(metric)
    return best_by_model_type(cell_scores(scores), metric)


def feature_gains(scores: pd.DataFrame, metric: str = "final_score") -> pd.DataFrame:
    """A row per TF and extension of a plain matrix: the score `without` it, `with` it, and the `gain`.

    Only runs on which both were trained count.
    """
    runs = run_scores(scores, metric)
    plain = runs.merge(pd.DataFrame(EXTENSIONS), left_on="algorithm", right_on="plain")
    richer = runs[[*RUN, "algorithm", "score"]].rename(columns={"algorithm": "richer", "score": "with"})
    paired = plain.rename(columns={"score": "without"}).merge(richer, on=[*RUN, "richer"])
    return mean_gains(paired, ["feature", "algorithm", "tf"])


def mean_gains(paired: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """From runs with scores `without` and `with` something, their means, `gain` and number of `runs`."""
    groups = paired.groupby(by)
    means = groups[["without", "with"]].mean().astype(float)
    return means.assign(gain=means["with"] - means["without"], runs=groups.size()).reset_index()


def secondary_gain_on_8mers(model: Model, test: PBMArray) -> dict[str, float]:
    """The paper's second scheme, for a model trained with `secondary="8-mers"`.

    Each motif's predictions become 8-mer medians, and the model's weights join those. The result is their
    Pearson with the measured medians, `without` and `with` the secondary motif.
    """
    if not isinstance(model, CombinedModel) or model.provenance.options.get("secondary") != "8-mers":
        raise InputError("This needs a matrix algorithm that was trained with secondary='8-mers'.")
    test = test.unflagged()
    words, measured, _ = measured_8mers(test)
    medians = np.array([dream5_medians(test.design, part.model.predict(test))[words] for part in model.parts])
    joined = np.array([part.weight for part in model.parts]) @ medians
    return {"without": pearson(medians[0], measured), "with": pearson(joined, measured)}
