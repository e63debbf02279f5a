"""What the algorithms on peaks share: the start matrix, and the sites that it fixes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import param

from explorer.algorithms.base import Algorithm
from explorer.algorithms.peaks.discovery import discover
from explorer.algorithms.peaks.start import DE_NOVO, as_start
from explorer.core.errors import FitError, InputError
from explorer.core.memo import shared
from explorer.core.monitor import note
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet
from explorer.core.regions import Regions
from explorer.core.sequences import equal_length_batches
from explorer.models import Model
from explorer.models.sites import NO_AFFINITY_SCALE, SiteModel

#: A fixed site has this many bases on each side, where its sequence allows: all that any default reads.
SITE_MARGIN = 10
MIN_OF_EACH_LABEL = 2


@dataclass(frozen=True, eq=False)
class Examples:
    """Regions to learn from or to score. `labels` are true for peaks."""

    regions: Regions
    labels: np.ndarray

    def take(self, rows: np.ndarray) -> Examples:
        return Examples(self.regions.take(rows), self.labels[rows])

    def scored_by(self, model: Model) -> np.ndarray:
        if isinstance(model, SiteModel):
            return model.score_regions(self.regions)
        return model.score(self.regions.to_sequences())


@shared
def whole_sequences(peaks: PeakSet) -> Examples:
    return Examples(Regions.of(equal_length_batches(peaks.sequences)), peaks.labels)


@shared
def fixed_sites(peaks: PeakSet, start: Motif) -> Examples:
    """Each sequence's best match to `start`. It depends on no label, and on no other sequence."""
    regions = whole_sequences(peaks).regions
    margins = np.clip((regions.lengths - len(start)) // 2, 0, SITE_MARGIN)
    sites = regions.narrowed(margins).best_sites(start.log_odds)
    return Examples(regions.at(sites, len(start)), peaks.labels)


@shared
def _discovered(peaks: PeakSet, packed_rows: bytes) -> Motif:
    rows = np.unpackbits(np.frombuffer(packed_rows, np.uint8), count=len(peaks)).astype(bool)
    examples = whole_sequences(peaks).take(rows)
    _require_both_labels(examples, peaks.name)
    return Motif.from_energies(DE_NOVO, discover(examples.regions, examples.labels).energies)


def _require_both_labels(examples: Examples, name: str) -> None:
    bound, unbound = int(examples.labels.sum()), int((~examples.labels).sum())
    if min(bound, unbound) < MIN_OF_EACH_LABEL:
        raise FitError(
            f"{name} gives {bound} usable peaks and {unbound} negatives to train on; a fit needs "
            f"{MIN_OF_EACH_LABEL} of each. A sequence must be at least as long as the start matrix."
        )


class PeakAlgorithm(Algorithm):
    """Subclass this, set `about`, and write `fit`. `training` is always a (sequences,) mask."""

    data = "peaks"
    uses_shape = False

    @property
    def label(self) -> str:
        """Its row in a table."""
        return self.about.name

    def fit(self, examples: Examples, start: Any) -> Model:
        raise NotImplementedError

    def start_for(self, peaks: PeakSet, training: np.ndarray) -> Motif | None:
        """The matrix that `fit` begins with, if it takes one."""
        return None

    def examples(self, peaks: PeakSet, training: np.ndarray) -> Examples:
        """Every sequence, as a model trained on those rows reads it."""
        return whole_sequences(peaks)

    def train(self, data: PeakSet) -> Model:
        if not isinstance(data, PeakSet):
            raise InputError(f"{self.about.name} trains on peaks, not on a {type(data).__name__}.")
        return self.train_on(data, np.ones(len(data), bool))

    def train_on(self, peaks: PeakSet, training: np.ndarray) -> Model:
        def fit() -> Model:
            start, examples = self.start_for(peaks, training), self.examples(peaks, training).take(training)
            if start is not None:
                readable = examples.regions.best_sites(np.zeros((len(start), 4))).found
                if not readable.all():
                    note(f"Sequences without {len(start)} readable bases in a row were not trained on.")
                    examples = examples.take(readable)
            _require_both_labels(examples, peaks.name)
            model = self.fit(examples, start)
            if getattr(model, "ranks_only", False):
                note(NO_AFFINITY_SCALE)
            return model

        return self._run_fit(fit, peaks.tf, peaks.name, peaks.simulated)


class StartedAlgorithm(PeakAlgorithm):
    """An algorithm that improves on a start matrix."""

    start = param.Parameter(
        default=DE_NOVO, doc="A motif, a model, a JASPAR name or id, or 'de novo' to find one in the peaks."
    )
    sites = param.Selector(
        default="rescan",
        objects=["rescan", "fixed"],
        doc="Choose each sequence's best site anew, or keep the start matrix's best.",
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options | {"start": as_start(options.get("start", DE_NOVO))})

    def start_for(self, peaks: PeakSet, training: np.ndarray) -> Motif:
        if isinstance(self.start, Motif):
            return self.start
        note("The start matrix was discovered in the training sequences.")
        return _discovered(peaks, np.packbits(training).tobytes())

    def examples(self, peaks: PeakSet, training: np.ndarray) -> Examples:
        if self.sites == "fixed":
            return fixed_sites(peaks, self.start_for(peaks, training))
        return whole_sequences(peaks)
