"""One visitor's 2018 study: peak sets, protocol and selection, which its views share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import panel as pn
import param

from explorer.algorithms.peaks.base import PeakAlgorithm
from explorer.algorithms.registry import registered
from explorer.core.motif import Motif
from explorer.datasets.catalogue import cached_folder, fetch
from explorer.evaluation.cross_validation import peak_method
from explorer.evaluation.peak_tables import PAPER_TABLE_2
from explorer.ui.state import Notice, State
from explorer.ui.views.in_vivo.opening import STARTER_SETS, OpenSets, PeakRequest
from explorer.workspace.peak_study import PeakProtocol, PeakStudy, peak_methods
from explorer.workspace.runner import Batch

#: Trained unasked, so that nobody meets an empty screen.
STARTERS = ("JASPAR", "DAMO", "DAMO_dinuc", "Tuned_matrix")
#: The first of these that has been downloaded is opened unasked.
_DEFAULTS = ("encode-sites", "dream5-chip", "encode-shuffled", "ctcf", "sep3")


@dataclass(frozen=True)
class Start:
    """A start matrix that the visitor chose, and the Python that gives it. An upload makes it their own."""

    matrix: Motif | str
    code: str
    is_shared: bool = True


class PeakState(OpenSets):
    method = param.Selector(objects=[], check_on_set=True, doc="The selected row.")
    area = param.Selector(default="auprc", objects={"AUPRC": "auprc", "AUROC": "auroc"})
    methods = param.Dict(default={}, doc="The methods with their options, by label.")
    study = param.ClassSelector(class_=PeakStudy, doc="None until some sets are read.")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.protocol = PeakProtocol()
        self.starts: dict[str, Start] = {}
        self._edited: dict[str, PeakAlgorithm] = {}
        self._unasked: Batch | None = None
        self._list_methods()
        self.param.watch(self._fill_selection, ["peak_set", "method", "methods", "study"], precedence=0)

    @property
    def selected(self) -> PeakAlgorithm:
        return self.methods[self.method]

    def scores(self) -> pd.DataFrame:
        """A row per finished fold."""
        return self.state.remember(
            "peak scores", lambda: self.study.scores(self.methods.values()), self.study, self.methods
        )

    def trained(self) -> list[PeakAlgorithm]:
        """The methods that have a model of the selected set."""
        summaries = ((method, self.study.summary(self.peak_set, method)) for method in self.methods.values())
        return [method for method, summary in summaries if summary and "error" not in summary]

    def default_request(self) -> PeakRequest:
        """The app's own peaks, else downloaded ones, else simulated ones."""
        if self.given:
            return self.given[0]
        return PeakRequest((next(filter(cached_folder, _DEFAULTS), "simulated"),))

    def use(self, before: PeakRequest) -> None:
        if before.sources != self.request.sources:
            self.starts = {}
        self.set_protocol()

    def set_protocol(self, starts: Mapping[str, Start | None] | None = None, **settings: Any) -> None:
        """Change `PeakProtocol`'s settings, and some sets' starts. None is the set's own."""
        self.starts = {name: start for name, start in {**self.starts, **(starts or {})}.items() if start}
        matrices = {name: start.matrix for name, start in self.starts.items()}
        self.protocol = replace(self.protocol, starts=matrices, **settings)
        if not self.sources:
            return
        own = {name for name, start in self.starts.items() if not start.is_shared}
        shared = self.sources.keys() - own if self.request.is_shared else set()
        with param.parameterized.batch_call_watchers(self):
            self.study = PeakStudy(self.sources, self.state.runner, self.protocol, self.state.owner, shared)
            if self._unasked:
                self._unasked.cancel()
            starters = [self.methods[name] for name in STARTERS if name in self.methods]
            self._submit(starters, [self.peak_set], urgent=True)
            others = [name for name in list(self.sources)[:STARTER_SETS] if name != self.peak_set]
            self._unasked = self._submit(starters, others)

    def as_edited(self) -> PeakAlgorithm:
        """The selected algorithm with the visitor's options, before the protocol's are added."""
        name = self.selected.about.name
        return peak_method(self._edited.get(name, name))

    def set_options(self, name: str, **options: Any) -> None:
        self._edited[name] = peak_method(name, **options)
        self._list_methods()

    def select(self, method: str | None = None, peak_set: str | None = None) -> None:
        """Select a cell, as a click does: if it is empty, it trains."""
        with pn.io.hold():
            self.param.update(method=method or self.method, peak_set=peak_set or self.peak_set)
            self._fill_selection()

    def train(self, methods: Iterable[str] | None = None) -> None:
        """Start those rows on every set; by default, all rows. `State.wait` waits for it."""
        if self.study:
            batch = self._submit(self.methods[name] for name in methods or self.methods)
            if methods is None and not batch.total:
                self.state.notice = Notice("That is trained already. Change the protocol, or open more sets.")
        self.state.refresh()

    def fetch_shape(self) -> None:
        """Download the pentamer table, and try again what failed without it."""

        def retry(_: Any) -> None:
            self._fill_selection()
            failed = self.scores().query("error != ''")
            cells = zip(failed["peaks"], failed["algorithm"], strict=True)
            self.state.activity.submit(self.study.job(name, self.methods[row]) for name, row in cells)

        self.run("Fetching the shape table", lambda report: fetch("shape", report), retry)

    def _list_methods(self) -> None:
        """The paper's nine, ours, and the user's own. De_novo has no fixed site, so it is a start here."""
        known = [kind.about.name for kind in registered("peaks") if kind.about.name != "De_novo"]
        names = dict.fromkeys([*PAPER_TABLE_2.index, *known])
        methods = {one.label: one for one in peak_methods(self._edited.get(name, name) for name in names)}
        with param.parameterized.batch_call_watchers(self):
            self.param.method.objects = list(methods)
            self.param.update(methods=methods, method=self.method if self.method in methods else "DAMO")

    def _submit(
        self, methods: Iterable[PeakAlgorithm], sets: list[str] | None = None, urgent: bool = False
    ) -> Batch:
        return self.state.activity.submit(self.study.jobs(methods, sets), urgent)

    def _fill_selection(self, *_: Any) -> None:
        if self.study:
            jobs = self.study.job(self.peak_set, self.selected), self.study.shape_job(self.peak_set)
            self.state.activity.submit(jobs, urgent=True)
