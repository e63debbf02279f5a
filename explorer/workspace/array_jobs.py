"""The jobs on arrays: train and score one run, or measure its data's quality."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.supplied import Supplied
from explorer.core.archive import storable
from explorer.core.array import PBMArray
from explorer.core.kmers import EIGHT_MER, word_statistics
from explorer.core.motif import Motif
from explorer.core.words import distinct_words
from explorer.datasets.dataset import ArrayRef, Run
from explorer.evaluation.metrics import Curves, bright_probes, curves, pearson, score_predictions
from explorer.evaluation.secondary import SecondaryReport, secondary_report
from explorer.models import CombinedModel, LookupModel, Model
from explorer.workspace.store import Result

#: Part of every key. Raise it when scoring or the stored fields change.
SCORING_VERSION = 1
TOP_WORDS = 5

#: A row of the heatmap.
Method = ArrayAlgorithm | Supplied


@storable("array_result")
@dataclass(frozen=True, eq=False)
class ArrayResult:
    """`predictions` has a value for each probe of the test array, in file order."""

    model: Model
    predictions: np.ndarray
    secondary: SecondaryReport | None = None


@storable("sketch")
@dataclass(frozen=True, eq=False)
class Sketch:
    """What the main screen draws of every model at once. It is small, and quick to load."""

    curves: Curves
    motifs: tuple[Motif, ...]
    top_words: tuple[str, ...]


@dataclass(frozen=True)
class FitJob:
    key: str
    run: Run
    method: Method
    others: tuple[ArrayRef, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.method.about.name} on {self.run.train.name}"

    @property
    def arrays(self) -> tuple[ArrayRef, ...]:
        """In the order in which `fit_and_score` takes them."""
        return self.run.train, self.run.test, *self.others

    def compute(self) -> Result:
        return fit_and_score(self.method, *(ref.load() for ref in self.arrays))


def fit_and_score(method: Method, train: PBMArray, test: PBMArray, *others: PBMArray) -> Result:
    started = perf_counter()
    model = method.train(train, others)
    seconds = perf_counter() - started

    predictions = model.predict(test)
    scores = score_predictions(predictions, test)
    repeated = 0 if isinstance(method, Supplied) else _shared_probes(train, test)
    notes = [*model.provenance.notes, *scores.notes]
    if repeated:
        notes.append(f"Not held out: {repeated:,} of the test probes are on the training array too.")
    summary = scores.to_dict() | {"fit_seconds": seconds, "held_out": not repeated, "notes": notes}

    report = None
    if isinstance(model, CombinedModel) and getattr(method, "secondary", "none") != "none":
        report = secondary_report(model, train, test)
    result = ArrayResult(model, predictions.astype(np.float32), report)
    return Result(summary, {"result": result, "sketch": _sketch(model, predictions, test)})


def _shared_probes(train: PBMArray, test: PBMArray) -> int:
    trained = LookupModel.of(train.design.letters, np.ones(len(train)), missing=0.0)
    return int(trained.predict(test).sum())


def _sketch(model: Model, predictions: np.ndarray, test: PBMArray) -> Sketch:
    scored = test.good & ~np.isnan(predictions)
    motifs = tuple(model.motifs)
    words = () if motifs or isinstance(model, LookupModel) else tuple(model.top_words(TOP_WORDS).index)
    return Sketch(curves(bright_probes(test.intensities[scored]), predictions[scored]), motifs, words)


@dataclass(frozen=True)
class QualityJob:
    """The two measures of data quality in the paper's Figure 2."""

    key: str
    run: Run

    @property
    def label(self) -> str:
        return f"Data quality of {self.run.train.name}"

    def compute(self) -> Result:
        train, test = (word_statistics(ref.load().unflagged()) for ref in (self.run.train, self.run.test))
        z_scores = np.array([train.z_score, test.z_score])[:, distinct_words(EIGHT_MER)]
        agreement = pearson(*z_scores[:, np.isfinite(z_scores).all(axis=0)])
        return Result({"agreement": agreement, "bound_words": len(train.bound())})
