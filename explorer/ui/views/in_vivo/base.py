"""What the In vivo page's views share."""

from collections.abc import Iterable

import pandas as pd
import param

from explorer.algorithms.base import Algorithm
from explorer.ui.state import State
from explorer.ui.view import NothingToShowError
from explorer.ui.views.in_vivo.opening import OpenSets
from explorer.ui.views.in_vivo.peak_state import PeakState
from explorer.ui.views.lab.base import LabView
from explorer.workspace.peak_study import PeakStudy
from explorer.workspace.store import Summary

REBUILT = "rebuilt from a description"
MARKS = "‡ rebuilt from a description. * options changed."
#: The options that the protocol sets for every method.
PROTOCOL_OPTIONS = ("start", "sites")


def own_options(method: Algorithm) -> dict[str, object]:
    return {name: value for name, value in method.changed_options.items() if name not in PROTOCOL_OPTIONS}


def marked(label: str, method: Algorithm) -> str:
    """The label with its marks, which `MARKS` explains. An option that the label tells needs none."""
    is_changed = bool(own_options(method)) and label == method.about.name
    return label + " ‡" * (method.about.fidelity == REBUILT) + " *" * is_changed


class InVivoView(LabView):
    watches: tuple[str, ...] = ("revision",)  # type: ignore[misc]

    def follow(self, *parts: param.Parameterized) -> None:
        for part in parts:
            part.param.watch(self.redraw, list(part.param), precedence=5)

    def require(self, key: str, label: str, remedy: str = "Click the selected cell.") -> Summary:
        """A job's summary, or the reason why there is none."""
        summary = self.state.runner.workspace.summary(key)
        if summary is not None and "error" not in summary:
            return summary
        if key in self.state.activity.pending:
            raise NothingToShowError(f"Working on {label}…")
        if summary is None:
            raise NothingToShowError(f"There is no result for {label} yet. {remedy}")
        raise NothingToShowError(f"{label} failed. {summary['error']}")


class SetsView(InVivoView):
    """A view of open peak sets. Subclasses set `peaks`, and write `show` in place of `update`."""

    peaks: OpenSets
    #: Whether it shows the selected set alone.
    is_of_one_set = False

    def update(self) -> None:
        self.peaks.go_live()
        self.caption.text = ""
        if not self.peaks.sources:
            raise NothingToShowError(self.peaks.problem)
        self.show()

    def show(self) -> None:
        raise NotImplementedError

    def subject(self) -> str:
        name = self.peaks.peak_set if self.is_of_one_set else self.peaks.request.title
        return name + "_simulated" * ("simulated" in self.caption.text and name != "simulated")

    def set_label(self) -> str:
        return self.peaks.peak_set + " (simulated)" * self.peaks.source.simulated

    def sets_label(self, names: Iterable[str]) -> str:
        sources = [self.peaks.sources[name] for name in set(names)]
        simulated = "simulated " * any(source.simulated for source in sources)
        return f"{len(sources)} {simulated}peak set{'s' * (len(sources) != 1)}"


class PeakView(SetsView):
    """A view of the 2018 study."""

    peaks: PeakState

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.peaks = state.part(PeakState)
        self.follow(self.peaks)

    @property
    def study(self) -> PeakStudy:
        return self.peaks.study

    def label_of(self, name: str) -> str:
        return marked(name, self.peaks.methods[name])

    def finished_scores(self) -> pd.DataFrame:
        scores = self.peaks.scores()
        if (finished := scores[scores["error"] == ""]).empty:
            self.require_selected()
            raise NothingToShowError("Cross-validating…")
        return finished

    def require_selected(self) -> Summary:
        job = self.study.job(self.peaks.peak_set, self.peaks.selected)
        return self.require(job.key, job.label)

    def study_code(self, sets: Iterable[str], labels: Iterable[str]) -> str:
        """Python that leaves `study`, `methods` by label, and their `scores` on those sets."""
        peaks, names = self.peaks, list(dict.fromkeys(sets))
        protocol = peaks.protocol
        starts = ", ".join(f"{name!r}: {start.code}" for name, start in peaks.starts.items())
        methods = [
            f"    {label!r}: peak_method({method.about.name!r}, **{own_options(method)!r}),"
            for label in dict.fromkeys(labels)
            for method in [peaks.methods[label]]
        ]
        lines = [
            "from explorer.evaluation import peak_tables",
            "from explorer.evaluation.cross_validation import peak_method",
            "from explorer.workspace.peak_study import PeakProtocol, PeakStudy",
            "from explorer.workspace.runner import Runner",
            "from explorer.workspace.store import Workspace",
            "",
            peaks.request.code(self.state.trusted),
            f"protocol = PeakProtocol({protocol.sites!r}, {protocol.folds}, {protocol.small_training}, "
            f"starts={{{starts}}})",
            "study = PeakStudy(sets, Runner(Workspace()), protocol)",
            "methods = {",
            *(line.replace(", **{}", "") for line in methods),
            "}",
            f"names = {names!r}",
            "study.runner.submit(study.jobs(methods.values(), names)).finish()",
            "scores = study.scores(methods.values(), names)",
        ]
        return "\n".join(lines)

    def scores_code(self) -> str:
        scores = self.peaks.scores()
        return self.study_code(scores["peaks"], scores["algorithm"])
