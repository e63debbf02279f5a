"""What the analyses share: which runs they read, the paper's finding, and training what is missing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

import pandas as pd
import panel as pn
import panel_material_ui as pmui
import param

from explorer.algorithms.supplied import Supplied
from explorer.datasets.dataset import Run
from explorer.evaluation.summary import CELL_METRICS
from explorer.plots.chart import Chart, Size
from explorer.plots.dots import DotRow, dot_chart, least_height
from explorer.ui.controls import toggle
from explorer.ui.download import SLIM_BUTTON
from explorer.ui.sections import RestingView
from explorer.ui.state import BOTH, State
from explorer.ui.text import Text, row_label
from explorer.ui.view import NothingToShowError, View
from explorer.workspace.analyses import ranked_methods
from explorer.workspace.analysis_jobs import AnalysisJob, Fit, analysis_table, stored_fits
from explorer.workspace.array_jobs import FitJob, Method
from explorer.workspace.runner import Job

THIS_TF, ALL_TFS = "this TF", "all TFs"


class AnalysisView(RestingView):
    """Subclasses write `analyse`, and set `_table`. Fits wait for the button; derived jobs start unasked."""

    #: What the 2013 paper found, as one sentence.
    finding: ClassVar[str] = ""
    watches = (*View.watches, "metric")

    scope = param.Selector(default=ALL_TFS, objects=[THIS_TF, ALL_TFS])

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._table = pd.DataFrame()
        self.button = pmui.Button(size="small", margin=0, sx=SLIM_BUTTON, on_click=lambda _: self.train())
        self._missing: list[FitJob] = []
        self._stopped: list[Job] = []
        self.is_training = self._is_analysing = False
        self._asked: set[str] = set()

    def lay_out(self, *body: Any, controls: tuple[Any, ...] = (), scoped: bool = True) -> None:
        said = f"The paper found, on its own TFs: {self.finding}" if self.finding else self.help
        quoted = {"border-left": "3px solid var(--mui-palette-divider, #d5d9de)", "padding-left": "8px"}
        finding = Text(said, sizing_mode="stretch_width", margin=(4, 0, 10, 0), styles=quoted)
        scope = [toggle(self.param.scope)] if scoped else []
        self.arrange(finding, *body, controls=(self.button, *controls, *scope), min_height=480)

    @property
    def columns(self) -> list[str]:
        return [self.state.tf] if self.scope == THIS_TF else self.state.columns

    @property
    def runs(self) -> list[Run]:
        state = self.state
        if self.scope == THIS_TF and state.direction != BOTH:
            return [state.run]
        runs = (run for column in self.columns for run in state.dataset.runs[column])
        return [run for run in runs if state.direction in (BOTH, run.direction)]

    @property
    def methods(self) -> list[Method]:
        """Those whose results are shown."""
        return ranked_methods(self.state.rows)

    @property
    def to_train(self) -> list[Method]:
        """Those that the button trains."""
        return self.methods

    @property
    def metric_label(self) -> str:
        return CELL_METRICS[self.state.metric]

    def label(self, name: str) -> str:
        return row_label(self.state.methods[name])

    def row_labels(self, runs: pd.Series) -> dict[str, str]:
        """From each algorithm's number of runs. Those with fewer than the most say so."""
        return {
            name: self.label(name) + f" ({n} of {runs.max()})" * int(n < runs.max())
            for name, n in runs.items()
        }

    def describe(self, text: str = "") -> None:
        state, runs = self.state, self.runs
        if len(runs) == 1:
            where = f"trained on {runs[0].train.name}, tested on {runs[0].test.name}"
        else:
            tfs = state.tf if len(self.columns) == 1 else f"{len(self.columns)} experiments"
            where = f"{tfs}, {state.direction}, up to {len(runs)} runs"
        self.caption.text = (
            f"{state.dataset.name}{' (simulated data)' * state.dataset.simulated}: {where}. {text}"
        )

    def update(self) -> None:
        state, self._stopped, self._is_analysing = self.state, [], False
        runs = set(map(id, self.runs))
        jobs = [job for job in state.study.jobs(self.to_train, self.columns) if id(job.run) in runs]
        unsettled = [job for job in jobs if not state.runner.is_settled(job.key)]
        self._missing = [job for job in unsettled if job.key not in state.pending]
        self.is_training = len(self._missing) < len(unsettled)
        self.describe()
        try:
            self.analyse()
        finally:
            if self.is_training or self._is_analysing or self._stopped:
                self.caption.text = f"Not complete yet. {self.caption.text}"
            self.button.param.update(label=self._offer(), visible=bool(self._missing or self._stopped))

    def analyse(self) -> None:
        raise NotImplementedError

    def table(self) -> pd.DataFrame:
        return self._table

    def _offer(self) -> str:
        if self._stopped or not self._missing:
            return "Resume"
        seconds = sum(job.method.about.seconds for job in self._missing)
        cost = f"{seconds / 60:.0f} min" if seconds > 90 else f"{max(seconds, 1):.0f} s"
        return f"Train {len(self._missing):,} missing run{'s' * (len(self._missing) > 1)} (about {cost})"

    def train(self) -> None:
        """What the button does: resume what was cancelled, or else train what is missing."""
        self.state.activity.submit(self._stopped or self._missing)
        self.state.refresh()

    def nothing(self, needed: str) -> NothingToShowError:
        """`needed` says what to train."""
        if self._stopped:
            return NothingToShowError("The analysis was stopped. Press Resume.")
        if self.is_training or self._is_analysing:
            return NothingToShowError("Training…" if self.is_training else "Analysing…")
        remedy = "Press Train, above." if self._missing else "Choose other TFs or algorithms in the sidebar."
        return NothingToShowError(f"This needs {needed}. {remedy}")

    def scores(self) -> pd.DataFrame:
        """A row per run in scope that succeeded."""
        scores = self.state.study.scores(self.methods, self.columns)
        return scores[
            scores["direction"].isin({run.direction for run in self.runs}) & scores["pearson"].notna()
        ]

    def fits(self, methods: Iterable[Method] | None = None) -> list[Fit]:
        return stored_fits(self.state.study, self.methods if methods is None else methods, self.runs)

    def start(self, jobs: Sequence[Job]) -> None:
        """Start each job once. One that was cancelled waits for the button."""
        state = self.state
        pending = state.activity.pending
        unfinished = [job for job in jobs if state.study.workspace.summary(job.key) is None]
        idle = [job for job in unfinished if job.key not in pending]
        self._stopped = [job for job in idle if job.key in self._asked]
        self._is_analysing = len(self._stopped) < len(unfinished)
        if new := [job for job in idle if job.key not in self._asked]:
            self._asked |= {job.key for job in new}
            state.activity.submit(new, urgent=self.scope == THIS_TF)
            state.progress = state.activity.progress

    def derived(self, analysis: str, methods: Iterable[Method] | None = None) -> pd.DataFrame:
        """The analysis of each fit in scope, as far as it has come."""
        jobs = [AnalysisJob(fit, analysis) for fit in self.fits(methods)]
        self.start(jobs)
        if self._is_analysing:  # Means over unlike runs would rank the algorithms wrongly meanwhile.
            waiting = {id(job.fit.run) for job in jobs if job.fit.workspace.summary(job.key) is None}
            jobs = [job for job in jobs if id(job.fit.run) not in waiting] or jobs
        table = analysis_table(jobs, analysis)
        failed = table["error"] != ""
        if len(table) == len(jobs) and len(table) and failed.all():
            raise NothingToShowError(table["error"].iloc[0])
        return table[~failed].drop(columns="error").infer_objects()

    def call(
        self, function: str, *first: str, methods: Iterable[Method] | None = None, **options: Any
    ) -> str:
        """Python that calls a function of the package on the data set, for the trained methods in scope."""
        methods = self.methods if methods is None else methods
        names = [
            _method_code(each) for each in methods if not isinstance(each, Supplied) and self.fits([each])
        ]
        options = {"tfs": None if self.columns == self.state.dataset.columns else self.columns} | options
        arguments = ["dataset", *map(repr, first), f"[{', '.join(names)}]"]
        return f"ex.{function}({', '.join([*arguments, *(f'{k}={v!r}' for k, v in options.items())])})"


def _method_code(method: Method) -> str:
    name, options = method.about.name, method.changed_options
    return f"ex.make_algorithm({name!r}, **{options!r})" if options else repr(name)


def side_by_side(*parts: Any, shares: Sequence[int] = (1, 1)) -> pn.Column:
    columns = " ".join(f"minmax(0, {share}fr)" for share in shares)
    styles = {
        "display": "grid",
        "grid-template-columns": columns,
        "grid-template-rows": "1fr",
        "column-gap": "14px",
    }
    return pn.Column(*parts, styles=styles, sizing_mode="stretch_both", margin=0)


class DotsView(AnalysisView):
    """Rows of dots, and a table beside them. A click on an algorithm's or a TF's row selects it."""

    def make_parts(self, shares: Sequence[int] = (1, 1)) -> pn.Column:
        self._canvas = self.canvas(type(self).__name__, self._draw, on_click=self.pick)
        self._listing = self.listing()
        return side_by_side(self._canvas, self._listing, shares=shares)

    def show(
        self,
        rows: Sequence[DotRow],
        series: Mapping[str, str],
        axis: str,
        listed: pd.DataFrame | None = None,
        **marks: Any,
    ) -> None:
        """`marks` are further arguments of `dot_chart`."""
        self._drawn = {
            "rows": rows,
            "series": series,
            "label": axis,
            "selected": self.state.algorithm,
        } | marks
        self._canvas.box.min_height = least_height(len(rows))
        if listed is not None:
            self._listing.show(listed)

    def pick(self, name: str) -> None:
        if name in self.state.methods:
            self.state.select(name)

    def _draw(self, size: Size) -> Chart:
        return dot_chart(size=size, **self._drawn)


def algorithm_means(table: pd.DataFrame, columns: list[str], order: str) -> pd.DataFrame:
    """Means by algorithm. Those with fewer `runs` than the most come last."""
    groups = table.groupby("algorithm")
    means = groups[columns].mean().assign(runs=groups.size())
    return means.sort_values(["runs", order], ascending=False, kind="stable")
