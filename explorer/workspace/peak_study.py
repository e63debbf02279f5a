"""The results of the 2018 study on some peak sets: which jobs make them, and the tables that they fill."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from explorer.algorithms.peaks.base import PeakAlgorithm, StartedAlgorithm
from explorer.algorithms.peaks.start import DE_NOVO
from explorer.core.archive import digest
from explorer.core.motif import Motif
from explorer.datasets.peak_sets import PeakSource
from explorer.evaluation.cross_validation import FOLD_METRICS, FOLDS, peak_method
from explorer.evaluation.peak_tables import PAPER_TABLE_2
from explorer.evaluation.shape_profiles import ShapeProfiles
from explorer.models import Model
from explorer.workspace.peak_jobs import PEAK_SCORING_VERSION, CrossValidationJob, PeakSketch, ShapeJob
from explorer.workspace.runner import Runner
from explorer.workspace.store import Summary

_NUMBERS = [*FOLD_METRICS, "width", "fit_seconds"]
PEAK_SCORE_COLUMNS = ["peaks", "negatives", "start", "algorithm", "fold", *_NUMBERS, "fidelity", "simulated"]


@dataclass(frozen=True)
class PeakProtocol:
    """What is the same for every method.

    Attributes
    ----------
    starts : by set, a motif or `DE_NOVO`. A set that is not named has its own motif, or else `DE_NOVO`.
    negatives : the kind to use; by default each set's first.
    """

    sites: str = "fixed"
    folds: int = FOLDS
    small_training: bool = False
    negatives: str | None = None
    starts: Mapping[str, Motif | str] = field(default_factory=dict)


def peak_methods(names: Iterable[str | PeakAlgorithm] | None = None, **options: Any) -> list[PeakAlgorithm]:
    """By default the paper's nine and Tuned_matrix, which always comes with itself at the start's width."""
    methods: dict[str, PeakAlgorithm] = {}
    for name in [*PAPER_TABLE_2.index, "Tuned_matrix"] if names is None else names:
        method = peak_method(name, **options)
        methods[method.label] = method
        if method.options.get("flank"):
            narrow = peak_method(method, flank=0)
            methods.setdefault(narrow.label, narrow)
    return list(methods.values())


class PeakStudy:
    """Finds and makes the results of some peak sets under one protocol. Making one costs nothing.

    A set is read when its first key is asked for. `sets` are names; by default, all. A guest's results on
    sets that are not `shared` have keys that start with `owner`, so that they stay private.
    """

    def __init__(
        self,
        sources: Mapping[str, PeakSource],
        runner: Runner,
        protocol: PeakProtocol | None = None,
        owner: str = "",
        shared: Collection[str] = (),
    ) -> None:
        self._owners = {name: owner * (name not in shared) for name in sources}
        self.sources, self.runner, self.workspace = sources, runner, runner.workspace
        self.protocol = protocol or PeakProtocol()
        self._jobs: dict[tuple[str, str], CrossValidationJob] = {}

    def start(self, name: str) -> Motif | str:
        return self.protocol.starts.get(name) or self.sources[name].start or DE_NOVO

    def job(self, name: str, method: PeakAlgorithm) -> CrossValidationJob:
        """Its key stands for the set's content, the protocol, the options and the algorithm's version."""
        cell, protocol = (name, digest(method.identity)), self.protocol
        if cell not in self._jobs:
            peaks = self.sources[name].load(protocol.negatives)
            if isinstance(method, StartedAlgorithm):
                method = peak_method(method, start=self.start(name), sites=protocol.sites)
            content = PEAK_SCORING_VERSION, peaks.digest, protocol.folds, protocol.small_training
            key = f"{self._owners[name]}{digest(content)}-{digest(method.identity)}"
            self._jobs[cell] = CrossValidationJob(key, peaks, method, protocol.folds, protocol.small_training)
        return self._jobs[cell]

    def jobs(
        self, methods: Iterable[PeakAlgorithm], sets: Iterable[str] | None = None
    ) -> list[CrossValidationJob]:
        """Cheapest first."""
        names = list(self.sources if sets is None else sets)
        jobs = [self.job(name, method) for method in methods for name in names]
        return sorted(jobs, key=lambda job: job.method.about.seconds * len(job.peaks))

    def shape_job(self, name: str) -> ShapeJob:
        peaks = self.sources[name].load(self.protocol.negatives)
        method = peak_method("JASPAR", start=self.start(name))
        content = digest((PEAK_SCORING_VERSION, peaks.digest, self.start(name)))
        return ShapeJob(f"{self._owners[name]}{content}-shape", peaks, method)

    def summary(self, name: str, method: PeakAlgorithm) -> Summary | None:
        """None until the job has run; then its `folds` and `notes`, or its `error`."""
        return self.workspace.summary(self.job(name, method).key)

    def sketch(self, name: str, method: PeakAlgorithm) -> PeakSketch:
        return self.workspace.part(self.job(name, method).key, "sketch")

    def model(self, name: str, method: PeakAlgorithm) -> Model:
        """Trained on the whole set."""
        return self.workspace.part(self.job(name, method).key, "model")

    def shape_profiles(self, name: str) -> ShapeProfiles:
        return self.workspace.part(self.shape_job(name).key, "profiles")

    def scores(self, methods: Iterable[PeakAlgorithm], sets: Iterable[str] | None = None) -> pd.DataFrame:
        """A row per finished fold, as `evaluation.peak_tables` takes. A failed job has one `error` row."""
        rows, names = [], list(self.sources if sets is None else sets)
        for method in methods:
            for name in names:
                job = self.job(name, method)
                if (summary := self.workspace.summary(job.key)) is None:
                    continue
                start = job.method.options.get("start", "")
                facts = {
                    "peaks": name,
                    "negatives": job.peaks.negatives,
                    "start": (start.identifier or start.name) if isinstance(start, Motif) else start,
                    "algorithm": method.label,
                    "fidelity": method.about.fidelity,
                    "simulated": job.peaks.simulated,
                    "error": summary.get("error", ""),
                }
                rows += [facts | fold | {"fold": n} for n, fold in enumerate(summary.get("folds", [{}]), 1)]
        return pd.DataFrame(rows, columns=[*PEAK_SCORE_COLUMNS, "error"]).astype(
            dict.fromkeys(_NUMBERS, float)
        )
