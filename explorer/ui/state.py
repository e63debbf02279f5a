"""One visitor's data, selection and running work. Every view reads this, and nothing else links them."""

import asyncio
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir
from time import perf_counter, sleep
from typing import Any
from uuid import uuid4
from weakref import WeakSet

import numpy as np
import pandas as pd
import panel as pn
import param

from explorer.algorithms.array_algorithm import MatrixAlgorithm
from explorer.algorithms.registry import make_algorithm, registered
from explorer.algorithms.supplied import Supplied
from explorer.core.array import PBMArray
from explorer.core.errors import InputError
from explorer.datasets.dataset import Dataset, Run, forget_loaded_arrays
from explorer.evaluation.summary import CELL_METRICS
from explorer.models import Model
from explorer.ui.activity import Activity, Progress
from explorer.workspace.array_jobs import Method
from explorer.workspace.rows import delete_row, load_rows, save_row
from explorer.workspace.runner import Batch, Runner
from explorer.workspace.store import PRIVATE
from explorer.workspace.study import Study

BOTH = "both directions"
#: Trained unasked on the first TF, so that nobody meets an empty screen.
STARTERS = ("8mer_sum", "BEEML-PBM", "BEEML-PBM_sec")
SCOPES = ("cell", "row", "column", "all")
POLL_MILLISECONDS = 100
UPLOAD_PREFIX = "tf-explorer-upload-"
#: Redrawing for new results takes at most this share of the time, so that clicks get the rest.
_REDRAW_SHARE = 0.15
_polling: WeakSet[State] = WeakSet()


@dataclass(frozen=True, eq=False)
class Brush:
    """Probes that the visitor dragged over, as row numbers of `array`."""

    array: PBMArray
    rows: np.ndarray


@dataclass(frozen=True, eq=False)
class Notice:
    """`level` is "info", "success", "warning" or "error"."""

    text: str
    level: str = "info"

    def __post_init__(self) -> None:
        # An uploaded file goes by its own name, not by where the server keeps it.
        folder = re.escape(str(Path(gettempdir()) / UPLOAD_PREFIX))
        object.__setattr__(self, "text", re.sub(rf"{folder}\w+[/\\]\w+[/\\]", "", self.text))


class State(param.Parameterized):
    """Read or set any parameter from Python, and every view follows."""

    dataset = param.ClassSelector(class_=Dataset, doc="The open arrays.")
    tf = param.Selector(objects=[], check_on_set=True, label="TF", doc="The selected column of the heatmap.")
    algorithm = param.Selector(objects=[], check_on_set=True, doc="The selected row of the heatmap.")
    direction = param.Selector(objects=[BOTH], doc="Which design trains, and which one tests.")
    metric = param.Selector(
        default="pearson",
        objects={label: name for name, label in CELL_METRICS.items()},
        doc="What the heatmap and the logos are scored by.",
    )
    shown_tfs = param.ListSelector(default=[], objects=[], doc="The columns in view; all, if none is named.")
    shown_algorithms = param.ListSelector(
        default=[], objects=[], doc="The rows in view; all, if none is named."
    )
    methods = param.Dict(
        default={}, doc="Every row by name: algorithms with their options, and supplied models."
    )
    brush = param.ClassSelector(class_=Brush, doc="The probes last dragged over.")
    page = param.String(default="Compare", doc="The page in view.")
    dark = param.Boolean(default=False, doc="Whether the theme is dark.")

    revision = param.Integer(default=0, doc="Rises when results come, or jobs start or end.")
    progress = param.ClassSelector(class_=Progress, doc="What is running, or None.")
    notice = param.ClassSelector(class_=Notice, doc="The message at the top of the page, or None.")

    #: When the next visitor with no work of their own may redraw. One new result makes them all want to.
    _next_onlooker = 0.0

    def __init__(self, dataset: Dataset, runner: Runner, trusted: bool = True) -> None:
        """A `trusted` visitor sits at this machine: they may name paths, and what they add is kept.

        Any other is a guest, who shares `dataset` and its results, and leaves nothing of their own behind.
        """
        super().__init__(page="In vivo" if dataset.peak_sources else "Compare")
        self.peak_sources = dataset.peak_sources
        self.runner, self.trusted, self.activity = runner, trusted, Activity(runner, capped=not trusted)
        #: Starts the keys of results that only this visitor may have; empty if the visitor is trusted.
        self.owner = "" if trusted else f"{PRIVATE}{uuid4().hex}-"
        self.uploaded_bytes = 0
        self._shared_arrays = {ref.digest for ref in dataset.arrays}
        self._has_private_arrays = False
        self.study = Study(dataset, runner)
        #: The keys of this visitor's jobs that wait or run.
        self.pending: frozenset[str] = frozenset()
        self._seen, self._polled, self._pause = -1, 0.0, 0.0
        self._remembered: dict[str, tuple[Any, Any]] = {}
        self._parts: dict[Any, Any] = {}
        self._residual_batch: Batch | None = None
        self._poller: Any = None
        self._is_live = False
        self.param.watch(self._list_algorithms, "methods", precedence=0)
        self.param.watch(self._list_tfs, "dataset", precedence=0)
        self.param.watch(self._fill_selection, ["tf", "algorithm", "direction"], precedence=1)
        self.methods = self._with_registered({}) | load_rows(runner.workspace)
        self.dataset = dataset

    # What is selected

    @property
    def method(self) -> Method:
        return self.methods[self.algorithm]

    @property
    def rows(self) -> list[Method]:
        """The methods in view. Supplied models for other TFs than this data set's are left out."""
        names = {*self.shown_algorithms, self.algorithm} if self.shown_algorithms else self.methods
        return [method for name, method in self.methods.items() if name in names and self._applies(method)]

    @property
    def columns(self) -> list[str]:
        names = {*self.shown_tfs, self.tf}
        return [column for column in self.dataset.columns if not self.shown_tfs or column in names]

    @property
    def run(self) -> Run:
        """The run that the single-run views show: the selected TF's in the chosen direction, or its first."""
        runs, method = self.dataset.runs[self.tf], self.method
        usable = (run for run in runs if not isinstance(method, Supplied) or method.covers_run(run))
        return next((run for run in runs if run.direction == self.direction), next(usable, runs[0]))

    @property
    def model(self) -> Model:
        """The selected algorithm's model of the selected run."""
        summary = self.study.summary(self.run, self.method)
        if summary is None or "error" in summary:
            reason = summary["error"] if summary else "Call train() and wait() first."
            raise InputError(f"{self.algorithm} has no model of {self.run.train.name}. {reason}")
        return self.study.result(self.run, self.method).model

    @property
    def residual_method(self) -> Method:
        """The selected algorithm with a secondary motif, if it yields a matrix; else BEEML-PBM_sec."""
        method = self.method
        if not isinstance(method, MatrixAlgorithm):
            return self.methods["BEEML-PBM_sec"]
        if method.secondary != "none":
            return method
        options = method.changed_options
        published = self.methods.get(f"{self.algorithm.removesuffix('_PWM')}_sec")
        is_same = published is not None and published.changed_options == options
        return published if is_same else method.with_options(secondary="probes")

    def is_shared(self, dataset: Dataset) -> bool:
        """Whether every visitor has these arrays."""
        return all(ref.digest in self._shared_arrays for ref in dataset.arrays)

    def scores(self) -> pd.DataFrame:
        """A row per finished run of the rows and columns in view, in the chosen direction."""

        def table() -> pd.DataFrame:
            scores = self.study.scores(self.rows, self.columns)
            return scores if self.direction == BOTH else scores[scores["direction"] == self.direction]

        return self.remember("scores", table)

    def remember(self, name: str, compute: Callable[[], Any], *inputs: Any) -> Any:
        """`compute()`, kept until the results, the rows or columns in view, or the `inputs` change."""
        key = (self.study, self.revision, self.rows, self.columns, self.direction, *inputs)
        if name not in self._remembered or self._remembered[name][0] != key:
            self._remembered[name] = key, compute()
        return self._remembered[name][1]

    def part[Part](self, kind: Callable[[State], Part]) -> Part:
        """This visitor's one instance of a page's own state, which its views share."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return self._parts[kind]

    def select(self, algorithm: str | None = None, tf: str | None = None) -> None:
        """Select a cell, as a click does: if it is empty, it trains."""
        before = self.algorithm, self.tf
        with pn.io.hold():
            self.param.update(algorithm=algorithm or self.algorithm, tf=tf or self.tf)
            if before == (self.algorithm, self.tf):
                self._fill_selection()

    # Changing the rows

    def set_options(self, algorithm: str, **options: Any) -> None:
        """Change a row's options. Its cells then show the results for those, once trained."""
        self.methods = self.methods | {algorithm: self.methods[algorithm].with_options(**options)}

    def add_rows(self, rows: Iterable[Supplied]) -> None:
        """Show imported or edited models, and score them. A row of the same name is replaced."""
        added = {row.about.name: row for row in rows}
        if taken := [name for name in added if not isinstance(self.methods.get(name, added[name]), Supplied)]:
            raise InputError(f"{taken[0]} is the name of an algorithm. Rename the file, or its column.")
        for row in added.values() if self.trusted else ():
            save_row(self.runner.workspace, row)
        self.methods = self.methods | added
        if self.shown_algorithms:
            self.shown_algorithms = list(dict.fromkeys([*self.shown_algorithms, *added]))
        self.activity.submit(self.study.jobs(added.values()))
        self.refresh()

    def remove_row(self, name: str) -> None:
        if not isinstance(self.methods.get(name), Supplied):
            raise InputError(f"{name} is not an imported or edited row, so it cannot be removed.")
        if self.trusted:
            delete_row(self.runner.workspace, name)
        self.methods = {other: method for other, method in self.methods.items() if other != name}

    # Training

    def train(self, scope: str = "cell") -> None:
        """Start the selected "cell", "row" or "column", or "all" in view. `wait` waits for it."""
        if scope not in SCOPES:
            raise InputError(f"The scope {scope!r} is none of {', '.join(SCOPES)}.")
        methods = [self.method] if scope in ("cell", "row") else self.rows
        columns = [self.tf] if scope in ("cell", "column") else self.columns
        if not self.activity.submit(self._jobs(methods, columns), urgent=scope == "cell").total:
            self.notice = Notice("That is trained already. Change an option, or choose more.")
        self.refresh()

    def cancel(self) -> None:
        self.activity.cancel()
        self.refresh()

    def wait(self) -> None:
        """Block until nothing runs. For scripts and notebooks; the page never waits."""
        self.refresh()
        while self.progress:
            sleep(POLL_MILLISECONDS / 2000)
            self.refresh()

    def go_live(self) -> None:
        """Called when a view is shown: train what the first screen needs, and follow the running jobs."""
        if not self._is_live:
            self._is_live = True
            self._train_starters()
        if self._poller is None and _has_event_loop():
            self._poller = pn.state.add_periodic_callback(self._poll, POLL_MILLISECONDS, start=False)
            _polling.add(self)
            pn.state.onload(self._poller.start)  # A change made while the page still loads can be lost.

    def close(self) -> None:
        """The visitor has left: stop their work, and free what was theirs alone."""
        self.activity.cancel()
        _polling.discard(self)
        if self._poller is not None:
            self._poller.stop()
        if self.owner:
            self.runner.workspace.forget_private(self.owner)
        if self._has_private_arrays:
            forget_loaded_arrays()

    def refresh(self) -> None:
        """Take in whatever has finished, in this process or another, and any algorithm registered since."""
        self.runner.workspace.poll()
        if errors := self.activity.collect():
            self.notice = Notice("\n".join(errors), "error")
        if (methods := self._with_registered(self.methods)) != self.methods:
            self.methods = methods
        self.progress, pending = self.activity.progress, self.activity.pending
        if (self.study.workspace.revision, pending) != (self._seen, self.pending):
            self._seen, self.pending = self.study.workspace.revision, pending
            self.revision += 1

    def _poll(self) -> None:
        started = perf_counter()
        # Those who only watch others' results come in divide one share between them, and take turns.
        is_onlooker = not (self.progress or self.activity.progress)
        due = self._polled + self._pause
        if is_onlooker:
            due = max(self._polled + self._pause * len(_polling), State._next_onlooker)
        if started >= due:
            with pn.io.hold():
                self.refresh()
            self._polled, self._pause = started, min((perf_counter() - started) / _REDRAW_SHARE, 2.0)
            if is_onlooker:
                State._next_onlooker = started + self._pause

    def _jobs(self, methods: Iterable[Method], columns: list[str]) -> list[Any]:
        jobs = self.study.jobs(methods, columns)
        return [job for job in jobs if self.direction in (BOTH, job.run.direction) or job.run is self.run]

    def _train_starters(self) -> None:
        jobs = self._jobs([self.methods[name] for name in STARTERS], [self.tf])
        self.activity.submit(sorted(jobs, key=lambda job: job.run is not self.run), urgent=True)
        supplied = [method for method in self.rows if isinstance(method, Supplied)]
        self.activity.submit([*self.study.jobs(supplied), *self.study.quality_jobs()])
        self.refresh()

    def _fill_selection(self, *_: Any) -> None:
        self.brush = None
        if self._is_live:
            if self._residual_batch:
                self._residual_batch.cancel()
            jobs = self.study.jobs([self.residual_method], [self.tf])
            self._residual_batch = self.activity.submit(
                [job for job in jobs if job.run is self.run], urgent=True
            )
            self.activity.submit(self._jobs([self.method], [self.tf]), urgent=True)
            self.pending, self.progress = self.activity.pending, self.activity.progress
            self._seen = -1 if self.pending else self._seen

    # Keeping the choices in step with the data

    def _applies(self, method: Method) -> bool:
        return not isinstance(method, Supplied) or any(method.covers(ref.tf) for ref in self.dataset.arrays)

    @staticmethod
    def _with_registered(methods: dict[str, Method]) -> dict[str, Method]:
        new = [known for known in registered("array") if type(methods.get(known.about.name)) is not known]
        return methods | {known.about.name: make_algorithm(known.about.name) for known in new}

    def _list_algorithms(self, *_: Any) -> None:
        names = list(self.methods)
        if names != list(self.param.algorithm.objects):
            self.param.algorithm.objects = self.param.shown_algorithms.objects = names
            self.param.update(
                algorithm=self.algorithm if self.algorithm in names else STARTERS[1],
                shown_algorithms=[name for name in self.shown_algorithms if name in names],
            )

    def _list_tfs(self, *_: Any) -> None:
        shared = self.is_shared(self.dataset)
        self._has_private_arrays |= not shared
        self.study, columns = Study(self.dataset, self.runner, self.owner, shared), self.dataset.columns
        directions = sorted({run.direction for runs in self.dataset.runs.values() for run in runs})
        with param.parameterized.batch_call_watchers(self):
            tf = self.tf if self.tf in columns else columns[0]
            self.param.tf.objects = self.param.shown_tfs.objects = columns
            self.param.direction.objects = [BOTH, *directions]
            self.param.update(tf=tf, direction=BOTH, shown_tfs=[], brush=None)
        if self._is_live:
            self._train_starters()


def _has_event_loop() -> bool:
    """A server and a notebook have one. A script has none, and calls `State.wait`."""
    if pn.state.curdoc and pn.state.curdoc.session_context:  # Bokeh may build the page on another thread.
        return True
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
