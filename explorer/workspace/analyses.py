"""Analyses of a whole data set. Like `benchmark`, each trains what is missing and reuses what is stored."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.preprocessing import PREPROCESSING_STEPS
from explorer.core.errors import InputError
from explorer.datasets.dataset import Dataset
from explorer.evaluation.gains import RUN, mean_gains, run_scores
from explorer.evaluation.verdicts import MARGIN
from explorer.workspace.analysis_jobs import (
    ANALYSES,
    AnalysisJob,
    ComparisonJob,
    Fit,
    analysis_table,
    comparison_jobs,
    stored_fits,
)
from explorer.workspace.array_jobs import Method
from explorer.workspace.runner import Job, Runner
from explorer.workspace.store import Workspace
from explorer.workspace.study import Study, array_methods
lazy from explorer.datasets.opening import open_dataset

Algorithms = Iterable[str | Method] | None
#: An algorithm with one pre-processing step switched the other way, by the step's name.
Variants = dict[str, list[ArrayAlgorithm]]


def _finish(study: Study, jobs: Iterable[Job]) -> None:
    batch = study.runner.submit(jobs)
    try:
        batch.wait()
    finally:
        batch.cancel()


def _trained(
    data: Any, methods: Sequence[Method], tfs: Iterable[str] | None, workspace: str | Path | None
) -> tuple[Study, list[str]]:
    dataset = data if isinstance(data, Dataset) else open_dataset(data)
    study = Study(dataset, Runner(Workspace(workspace)))
    columns = dataset.columns if tfs is None else dataset.select_columns(tfs)
    _finish(study, study.jobs(methods, columns))
    return study, columns


def _fits(study: Study, methods: Iterable[Method], columns: Iterable[str]) -> list[Fit]:
    return stored_fits(study, methods, [run for column in columns for run in study.dataset.runs[column]])


def ranked_methods(methods: Iterable[Method]) -> list[Method]:
    """Edited matrices were made with the test scores in view, so they take no part."""
    return [method for method in methods if not getattr(method, "edited", False)]


def analyse(
    data: Any,
    analysis: str,
    algorithms: Algorithms = None,
    tfs: Iterable[str] | None = None,
    workspace: str | Path | None = None,
) -> pd.DataFrame:
    """A row per run, with the figures of "matrix" (see `matrix_alone`), "8-mers"
    (`direct_and_derived_8mers`), "dream5" (`dream5_criteria`) or "secondary" (`secondary_gain_on_8mers`).
    """
    if analysis not in ANALYSES:
        raise InputError(f"The analysis {analysis!r} is none of {', '.join(ANALYSES)}.")
    methods = array_methods(algorithms)
    study, columns = _trained(data, methods, tfs, workspace)
    jobs = [AnalysisJob(fit, analysis) for fit in _fits(study, methods, columns)]
    _finish(study, jobs)
    return analysis_table(jobs, analysis)


def verdicts(
    data: Any,
    algorithms: Algorithms = None,
    tfs: Iterable[str] | None = None,
    workspace: str | Path | None = None,
    metric: str = "final_score",
    margin: float = MARGIN,
) -> pd.DataFrame:
    """A row per TF: the `verdict` over all its runs."""
    methods = ranked_methods(array_methods(algorithms))
    study, columns = _trained(data, methods, tfs, workspace)
    jobs = comparison_jobs(_fits(study, methods, columns))
    _finish(study, jobs)
    return verdict_table(
        [job for job in jobs if "models" in (study.workspace.summary(job.key) or {})], metric, margin
    )


def verdict_table(jobs: Iterable[ComparisonJob], metric: str, margin: float) -> pd.DataFrame:
    """From jobs that have succeeded."""
    rows = []
    for job in jobs:
        found = job.verdict(metric, margin)
        chosen = found.table.loc[found.choice, ["kind", "difference", "low", "high"]]
        rows.append((job.run.column, found.choice, *chosen, found.best, len(found.table), found.sentence))
    columns = ["tf", "choice", "kind", "difference", "low", "high", "best", "models", "sentence"]
    return pd.DataFrame(rows, columns=columns)


def step_variants(methods: Iterable[Method]) -> Variants:
    trainable = [method for method in methods if isinstance(method, ArrayAlgorithm)]
    return {step: [_switched(method, step) for method in trainable] for step in PREPROCESSING_STEPS}


def _switched(method: ArrayAlgorithm, step: str) -> Any:
    on = PREPROCESSING_STEPS[step].value
    off = False if on is True else next(value for value in method.param[step].objects if value != on)
    return method.with_options(**{step: off if step in method.preprocessing_steps else on})


def step_gains(study: Study, scores: pd.DataFrame, variants: Variants, metric: str) -> pd.DataFrame:
    """Pairs the `scores` of algorithms as they are set with those of their stored variants."""
    columns, tables = list(scores["tf"].unique()), [scores.assign(step="", switched_on=False)]
    for step, methods in variants.items():
        table = study.scores(methods, columns)
        on = [method.about.name for method in methods if step in method.preprocessing_steps]
        if len(table):
            tables.append(table.assign(step=step, switched_on=table["algorithm"].isin(on)))
    runs = run_scores(pd.concat(tables), metric)
    as_set = runs[runs["step"] == ""][[*RUN, "algorithm", "score"]].rename(columns={"score": "as_set"})
    paired = runs[runs["step"] != ""].merge(as_set, on=[*RUN, "algorithm"])
    paired["with"] = paired["score"].where(paired["switched_on"], paired["as_set"])
    paired["without"] = paired["as_set"].where(paired["switched_on"], paired["score"])
    return mean_gains(paired, ["algorithm", "step"])


def preprocessing_effects(
    data: Any,
    algorithms: Algorithms = None,
    tfs: Iterable[str] | None = None,
    workspace: str | Path | None = None,
    metric: str = "pearson",
) -> pd.DataFrame:
    """A row per algorithm and step: the mean score `without` and `with` it, all other options staying."""
    methods = array_methods(algorithms)
    variants = step_variants(methods)
    everything = [*methods, *(variant for group in variants.values() for variant in group)]
    study, columns = _trained(data, everything, tfs, workspace)
    return step_gains(study, study.scores(methods, columns), variants, metric)
