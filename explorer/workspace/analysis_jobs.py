"""Jobs that read stored fits, and derive what the analyses need."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from explorer.core.archive import digest, storable
from explorer.core.errors import FitError, InputError
from explorer.core.monitor import checkpoint
from explorer.datasets.dataset import Run
from explorer.evaluation.contents import model_kind
from explorer.evaluation.gains import secondary_gain_on_8mers
from explorer.evaluation.rescoring import (
    DREAM5_CRITERIA,
    direct_and_derived_8mers,
    dream5_criteria,
    matrix_alone,
)
from explorer.evaluation.uncertainty import Bootstrap, bootstrap, prediction_similarity
from explorer.evaluation.verdicts import Verdict, judge
from explorer.workspace.array_jobs import ArrayResult, Method
from explorer.workspace.store import PRIVATE, Result, Summary, Workspace
from explorer.workspace.study import Study

#: Part of every key. Raise it when an analysis changes.
ANALYSIS_VERSION = 1
TOP_WORDS = 50
#: Imported predictions that lack more of the test probes than this would shrink everybody's comparison.
MOST_MISSING = 0.05


@dataclass(frozen=True)
class Fit:
    """A stored fit that succeeded."""

    workspace: Workspace
    key: str
    run: Run
    name: str

    @property
    def result(self) -> ArrayResult:
        return self.workspace.part(self.key, "result")


def stored_fits(study: Study, methods: Iterable[Method], runs: Sequence[Run]) -> list[Fit]:
    """Run by run, so that each test array is read once."""
    place = {id(run): number for number, run in enumerate(runs)}
    columns = list(dict.fromkeys(run.column for run in runs))
    fits = [
        Fit(study.workspace, key, run, method.about.name)
        for method in methods
        for run, key in study.keys(method, columns)
        if id(run) in place and "pearson" in (study.workspace.summary(key) or {})
    ]
    return sorted(fits, key=lambda fit: place[id(fit.run)])


def _matrix(fit: Fit) -> Summary:
    motifs = fit.workspace.part(fit.key, "sketch").motifs
    return matrix_alone(motifs[0], fit.run.test.load()) if motifs else {}


def _top_words(fit: Fit) -> Summary:
    best = fit.result.model.top_words(TOP_WORDS)
    return {"words": list(best.index), "scores": best.tolist()}


#: By name: the columns that an analysis gives for one fit, and how.
ANALYSES: dict[str, tuple[Sequence[str], Callable[[Fit], Summary]]] = {
    "matrix": (("bits", "pearson", "auroc"), _matrix),
    "8-mers": (
        ("direct", "derived"),
        lambda fit: direct_and_derived_8mers(fit.result.model, fit.run.test.load()),
    ),
    "dream5": (
        tuple(DREAM5_CRITERIA),
        lambda fit: dream5_criteria(fit.result.predictions, fit.run.test.load()),
    ),
    "secondary": (
        ("without", "with"),
        lambda fit: secondary_gain_on_8mers(fit.result.model, fit.run.test.load()),
    ),
    "top-words": (("words", "scores"), _top_words),
}


@dataclass(frozen=True)
class AnalysisJob:
    fit: Fit
    analysis: str

    @property
    def key(self) -> str:
        return f"{self.fit.key}-{self.analysis}-{ANALYSIS_VERSION}"

    @property
    def label(self) -> str:
        return f"Analysing {self.fit.name} on {self.fit.run.test.name}"

    def compute(self) -> Result:
        try:
            return Result(ANALYSES[self.analysis][1](self.fit))
        except InputError as error:  # This kind of model will never suit, so that is a result too.
            raise FitError(str(error)) from error


def analysis_table(jobs: Iterable[AnalysisJob], analysis: str) -> pd.DataFrame:
    """A row per finished job to which the analysis applies. A failed one has an `error` and no figures."""
    rows: list[dict[str, Any]] = []
    for job in jobs:
        if summary := job.fit.workspace.summary(job.key):
            run = job.fit.run
            names = {"tf": run.column, "train": run.train.name, "test": run.test.name}
            rows.append({**names, "algorithm": job.fit.name, "error": "", **summary})
    return pd.DataFrame(rows, columns=["tf", "train", "test", "algorithm", *ANALYSES[analysis][0], "error"])


@storable("comparison")
@dataclass(frozen=True, eq=False)
class Comparison:
    """One TF's models side by side, as means over its runs. `similarity` is (models, models)."""

    resampled: Bootstrap
    kinds: tuple[str, ...]
    similarity: np.ndarray


@dataclass(frozen=True)
class ComparisonJob:
    """`fits` has the same models, in the same order, for each run."""

    key: str
    fits: Sequence[Sequence[Fit]]

    @property
    def run(self) -> Run:
        return self.fits[0][0].run

    @property
    def label(self) -> str:
        return f"Comparing the models of {self.run.column}"

    @property
    def comparison(self) -> Comparison:
        return self.fits[0][0].workspace.part(self.key, "comparison")

    def verdict(self, metric: str, margin: float) -> Verdict:
        stored, run = self.comparison, self.run
        return judge(stored.resampled, stored.kinds, run.column, run.test.simulated, metric, margin)

    def compute(self) -> Result:
        kinds, runs = {}, []
        for fits in self.fits:
            predictions = {}
            for fit in fits:
                checkpoint()
                result = fit.result
                predictions[fit.name], kinds[fit.name] = result.predictions, model_kind(result.model)
            runs.append((predictions, fits[0].run.test.load()))
        names = [name for name in kinds if all(np.isnan(run[name]).mean() <= MOST_MISSING for run, _ in runs)]
        if not names:
            raise FitError(f"No model predicts nearly all probes of {self.run.column}. Train one.")
        runs = [({name: run[name] for name in names}, test) for run, test in runs]
        comparison = Comparison(
            Bootstrap.mean([bootstrap(*run, seed=number) for number, run in enumerate(runs)]),
            tuple(kinds[name] for name in names),
            np.mean([prediction_similarity(*run) for run in runs], axis=0),
        )
        return Result({"models": len(names)}, {"comparison": comparison})


def comparison_jobs(fits: Iterable[Fit]) -> list[ComparisonJob]:
    """One for each column, of the models that have all the runs that any of them has."""
    columns: dict[str, dict[str, dict[str, Fit]]] = {}
    for fit in fits:
        columns.setdefault(fit.run.column, {}).setdefault(fit.run.direction, {})[fit.name] = fit
    jobs = []
    for runs in columns.values():
        if names := sorted(set.intersection(*map(set, runs.values()))):
            chosen = [[run[name] for name in names] for run in runs.values()]
            keys = [fit.key for run in chosen for fit in run]
            # What rests on a guest's own result is the guest's own too.
            start = max(keys, key=lambda key: key.startswith(PRIVATE))
            jobs.append(ComparisonJob(f"{start}-{digest((ANALYSIS_VERSION, keys, names))}", chosen))
    return jobs
