"""A data set's results: which jobs make them, and the tables that they fill."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.algorithms.registry import make_algorithm, registered
from explorer.algorithms.supplied import Supplied
from explorer.core.archive import digest
from explorer.core.errors import InputError
from explorer.datasets.dataset import Dataset, Run
from explorer.evaluation.metrics import METRICS
from explorer.workspace.array_jobs import SCORING_VERSION, ArrayResult, FitJob, Method, QualityJob, Sketch
from explorer.workspace.runner import Runner
from explorer.workspace.store import Summary, Workspace
lazy from explorer.datasets.opening import open_dataset
lazy from explorer.workspace.cluster import open_runner

#: Jobs run cheapest first among this many columns at a time, whose arrays and shared work stay in memory.
COLUMNS_AT_A_TIME = 20
SCORE_COLUMNS = ["tf", "train", "test", "algorithm", *METRICS, "fit_seconds"]
_ABOUT_COLUMNS = ["model_type", "fidelity", "uses_other_arrays", "edited"]


class Study:
    """Finds and makes the results of one data set in one workspace.

    A guest's results for supplied models, and for data that are not `shared`, have keys that start with
    `owner`, so that they stay private.
    """

    def __init__(self, dataset: Dataset, runner: Runner, owner: str = "", shared: bool = True) -> None:
        self._owner, self._shared = owner, shared
        self.dataset, self.runner, self.workspace = dataset, runner, runner.workspace
        self._run_keys: dict[tuple[str, str, bool], str] = {}
        self._column_keys: dict[tuple[str, str, bool], dict[str, list[tuple[Run, str]]]] = {}
        self._digests: dict[str, tuple[Method, tuple[Any, ...], str]] = {}
        self._tables: dict[str, tuple[Any, pd.DataFrame]] = {}

    def _run_key(self, run: Run, with_others: bool) -> str:
        name = run.column, run.direction, with_others
        if name not in self._run_keys:
            others = sorted(ref.digest for ref in self.dataset.others(run.column)) if with_others else []
            content = SCORING_VERSION, run.tf.casefold(), run.train.digest, run.test.digest, others
            self._run_keys[name] = self._owner * (not self._shared) + digest(content)
        return self._run_keys[name]

    def key(self, run: Run, method: Method) -> str:
        """Stands for the data's content, the options and the algorithm's version."""
        return self._key(run, *self._method_key(method))

    def _method_key(self, method: Method) -> tuple[str, str, bool]:
        prefix = self._owner if self._shared and isinstance(method, Supplied) else ""
        name, identity = method.about.name, method.identity
        if name not in self._digests or self._digests[name][:2] != (method, identity):
            self._digests[name] = method, identity, digest(identity)
        return prefix, self._digests[name][2], method.uses_other_arrays

    def _key(self, run: Run, prefix: str, suffix: str, with_others: bool) -> str:
        return f"{prefix}{self._run_key(run, with_others)}-{suffix}"

    def keys(self, method: Method, columns: Iterable[str] | None = None) -> list[tuple[Run, str]]:
        """The method's runs in those columns, each with its key."""
        known, keys = self._column_keys.setdefault(method_key := self._method_key(method), {}), []
        for column in self.dataset.columns if columns is None else columns:
            if column not in known:
                known[column] = [(run, self._key(run, *method_key)) for run in self.dataset.runs[column]]
            keys += known[column]
        return [pair for pair in keys if method.covers_run(pair[0])] if isinstance(method, Supplied) else keys

    def jobs(self, methods: Iterable[Method], columns: Sequence[str] | None = None) -> list[FitJob]:
        """Every run of those methods in those columns, in the order in which to run them."""
        columns = self.dataset.columns if columns is None else columns
        methods = sorted(methods, key=lambda method: method.about.seconds)
        return [
            FitJob(key, run, method, self.dataset.others(run.column) if method.uses_other_arrays else ())
            for first in range(0, len(columns), COLUMNS_AT_A_TIME)
            for method in methods
            for run, key in self.keys(method, columns[first : first + COLUMNS_AT_A_TIME])
        ]

    def quality_jobs(self) -> list[QualityJob]:
        runs = (run for runs in self.dataset.runs.values() for run in runs)
        return [QualityJob(f"{self._run_key(run, False)}-quality", run) for run in runs]

    def summary(self, run: Run, method: Method) -> Summary | None:
        return self.workspace.summary(self.key(run, method))

    def result(self, run: Run, method: Method) -> ArrayResult:
        return self.workspace.part(self.key(run, method), "result")

    def sketch(self, run: Run, method: Method) -> Sketch:
        return self.workspace.part(self.key(run, method), "sketch")

    def scores(self, methods: Iterable[Method], columns: Sequence[str] | None = None) -> pd.DataFrame:
        """A row per finished run. A failed one has an `error` and no scores."""
        tables = [table for method in methods if len(table := self._scores_of(method, columns))]
        return pd.concat(tables or [_score_table([])], ignore_index=True)

    def _scores_of(self, method: Method, columns: Sequence[str] | None) -> pd.DataFrame:
        """Kept until one of its results changes: with 1,000 TFs, building all takes a second."""
        about, keys = method.about, self.keys(method, columns)
        facts = about.model_type, about.fidelity, method.uses_other_arrays, getattr(method, "edited", False)
        summaries = [self.workspace.summary(key) for _, key in keys]
        inputs = facts, keys, summaries
        if about.name not in self._tables or self._tables[about.name][0] != inputs:
            common = {"algorithm": about.name, **dict(zip(_ABOUT_COLUMNS, facts, strict=True)), "error": ""}
            rows = [
                {**common, **_about_run(run), **summary, "notes": " ".join(summary.get("notes", ()))}
                for (run, _), summary in zip(keys, summaries, strict=True)
                if summary is not None
            ]
            self._tables[about.name] = inputs, _score_table(rows)
        return self._tables[about.name][1]

    def quality(self) -> pd.DataFrame:
        """A row per measured run: its arrays' `agreement`, and the training array's `bound_words`."""
        rows = [
            {"tf": job.run.column, "direction": job.run.direction, **summary}
            for job in self.quality_jobs()
            if (summary := self.workspace.summary(job.key)) is not None
        ]
        table = pd.DataFrame(rows, columns=["tf", "direction", "agreement", "bound_words"])
        return table.astype({"agreement": float, "bound_words": float})


def _about_run(run: Run) -> dict[str, Any]:
    names = {"tf": run.column, "train": run.train.name, "test": run.test.name}
    return names | {"direction": run.direction, "simulated": run.train.simulated}


def _score_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    columns = [*SCORE_COLUMNS, "direction", "held_out", "simulated", *_ABOUT_COLUMNS, "notes", "error"]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys([*METRICS, "fit_seconds"], float))


def array_methods(names: Iterable[str | Method] | None = None) -> list[Method]:
    """The named algorithms at their defaults; all that train on arrays if none is named."""
    chosen = [known.about.name for known in registered("array")] if names is None else names
    methods = [make_algorithm(name) if isinstance(name, str) else name for name in chosen]
    if wrong := [method.about.name for method in methods if method.data != "array"]:
        raise InputError(
            f"{wrong[0]} trains on peaks, not on arrays. Use the peaks command or cross_validate."
        )
    return list({method.about.name: method for method in methods}.values())


def benchmark(
    data: Any,
    algorithms: Iterable[str | Method] | None = None,
    tfs: Iterable[str] | None = None,
    workspace: str | Path | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Train and score algorithms on a data set, reusing stored results. The table has a row per run.

    `data` is what `open_dataset` takes, or its result. `scheduler` is the address of a Dask scheduler,
    whose workers then do the training.
    """
    dataset = data if isinstance(data, Dataset) else open_dataset(data)
    methods, columns = array_methods(algorithms), None if tfs is None else dataset.select_columns(tfs)
    with open_runner(Workspace(workspace), scheduler) as runner:
        study = Study(dataset, runner)
        jobs = study.jobs(methods, columns)
        runner.workspace.verify(job.key for job in jobs)
        runner.submit(jobs).finish()
    return study.scores(methods, columns)
