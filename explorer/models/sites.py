"""Models that score a sequence by its best site, as those trained on peaks do."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.archive import storable
from explorer.core.design import Design
from explorer.core.errors import FitError, InputError
from explorer.core.kmers import EIGHT_MER
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet
from explorer.core.regions import MAX_FLANK, Regions, Sites
from explorer.core.sequences import OTHER
from explorer.core.shape import SHAPE_FLANK, ShapeTable
from explorer.models.base import Model
from explorer.models.matrix import MatrixModel
from explorer.models.trees import Trees

#: Show this wherever a `SiteMatrix` with `ranks_only` is shown.
NO_AFFINITY_SCALE = (
    "Optimised to rank peaks, this matrix has no affinity scale: rescale it before reading it as energies."
)
#: The order of DNAshapedTFBS's four bits: A, T, G, C.
_BIT_ORDER = np.array([0, 3, 2, 1], np.uint8)


class SiteModel(Model):
    """A model that can be held to a fixed site while it reads the bases around it."""

    @abstractmethod
    def score_regions(self, regions: Regions) -> np.ndarray:
        """(regions,) the score of the best site in each. One with no readable site gets the least."""

    def score_codes(self, codes: np.ndarray) -> np.ndarray:
        return self.score_regions(Regions.of_codes(codes))

    def predict_design(self, design: Design) -> np.ndarray:
        """Peaks give no intensities, so these are scores."""
        return self.score_codes(design.first(design.variable_length))


@storable("site_matrix")
@dataclass(frozen=True, eq=False, repr=False)
class SiteMatrix(SiteModel, MatrixModel):
    """A sequence scores as the highest sum of `weights` and `pair_weights` in any window.

    Attributes
    ----------
    flank : this many positions at each end may hang over a sequence's end, where they add nothing.
    ranks_only : it was optimised to rank peaks, so its weights say nothing of relative affinity.
    """

    flank: int = 0
    ranks_only: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.flank <= min(MAX_FLANK, (self.width - 1) // 2):
            raise InputError(f"A matrix of {self.width} positions cannot have flanks of {self.flank}.")

    @classmethod
    def of(
        cls,
        weights: np.ndarray,
        pair_weights: np.ndarray | None = None,
        flank: int = 0,
        ranks_only: bool = False,
    ) -> SiteMatrix:
        pair_energies = None if pair_weights is None else -pair_weights
        return cls(-weights, pair_energies, response="best", flank=flank, ranks_only=ranks_only)

    @property
    def weights(self) -> np.ndarray:
        """(width, ACGT); higher is a better site."""
        return -self.energies

    @property
    def pair_weights(self) -> np.ndarray | None:
        """(width - 1, 16) in the order AA, AC, ... TT, or None."""
        return None if self.pair_energies is None else -self.pair_energies

    @property
    def probabilities(self) -> np.ndarray:
        """(width, ACGT) the softmax of `weights`."""
        return self.motifs[0].probabilities

    @property
    def marginal_energies(self) -> np.ndarray:
        """Pair weights are fitted beyond what the single bases explain, so the logo leaves them out."""
        return self.energies

    def best_sites(self, regions: Regions) -> Sites:
        return regions.best_sites(self.weights, self.pair_weights, self.flank)

    def score_regions(self, regions: Regions) -> np.ndarray:
        sites = self.best_sites(regions)
        terms = [self.energies] if self.pair_energies is None else [self.energies, self.pair_energies]
        least = -sum(np.maximum(term.max(axis=1), 0).sum() for term in terms)
        return self.mu + np.where(sites.found, sites.scores, least)

    def rescaled(self, peaks: PeakSet, fold: float = 100.0, share: float = 0.9) -> SiteMatrix:
        """As energies in kT, assuming that `share` of the peaks have a site within `fold` of the best."""
        if fold <= 1 or not 0 < share <= 1:
            raise InputError(f"fold must be above 1 and share within 0 to 1, not {fold} and {share}.")
        scores = self.score(peaks.take(peaks.labels).sequences)
        spread = scores.max() - np.quantile(scores, 1 - share) if len(scores) else 0
        if spread <= 0:
            raise FitError("These peaks' sites all score alike, so they give no scale. Raise share.")
        sentence = (
            f"Rescaled by assuming that {share:.0%} of the peaks bind within {fold:g}-fold of the best."
        )
        return self._in_kt(np.log(fold) / spread, scores.max(), sentence)

    def rescaled_to(self, sequences: Iterable[str], energies: Iterable[float]) -> SiteMatrix:
        """As energies in kT, by a line through those measured in vitro, where lower binds better."""
        scores, measured = self.score(sequences), np.fromiter(energies, float)
        if measured.shape != scores.shape or not np.isfinite(measured).all():
            raise InputError(f"{len(scores)} sequences need one finite energy each.")
        slope = -np.polyfit(scores, measured, 1)[0] if len(set(scores)) > 1 else 0
        if slope <= 0:
            raise FitError("The measured energies do not fall as the score rises. Lower must bind better.")
        return self._in_kt(slope, scores.max(), f"Rescaled to {len(scores):,} measured energies.")

    def _in_kt(self, slope: float, best_score: float, sentence: str) -> SiteMatrix:
        notes = (*(note for note in self.provenance.notes if note != NO_AFFINITY_SCALE), sentence)
        return replace(
            self,
            energies=slope * self.energies,
            pair_energies=None if self.pair_energies is None else slope * self.pair_energies,
            mu=float(slope * (self.mu - best_score)),
            ranks_only=False,
            provenance=replace(self.provenance, notes=notes),
        )


@storable("site_features")
@dataclass(frozen=True, eq=False, repr=False)
class SiteFeatures:
    """How DNAshapedTFBS describes a region: by its one best site.

    Attributes
    ----------
    finder : the matrix that chooses the site and its strand.
    scorer : a matrix whose score of the site is a feature.
    bits : whether the site's bases are features, four bits each.
    shape : the table of the shape features. It is kept with the model, which then works without a cache.
    """

    finder: SiteMatrix
    scorer: SiteMatrix | None = None
    bits: bool = False
    shape: ShapeTable | None = None

    def of(self, regions: Regions, sites: Sites) -> np.ndarray:
        """(regions, features)."""
        width, blocks = self.finder.width, []
        codes = regions.read(sites, width, SHAPE_FLANK)
        if self.scorer is not None:
            weights = self.scorer.weights
            least, most = weights.min(axis=1).sum(), weights.max(axis=1).sum()
            scores = self.scorer.score_regions(regions.at(sites, width))
            blocks.append((scores[:, None] - least) / (most - least or 1))
        if self.bits:
            bases = codes[:, SHAPE_FLANK:-SHAPE_FLANK, None]
            blocks.append((bases == _BIT_ORDER).reshape(len(codes), OTHER * width))
        if self.shape is not None:
            blocks.append(self.shape.site_features(codes))
        return np.hstack(blocks, dtype=np.float32)


@storable("site_trees")
@dataclass(frozen=True, eq=False, repr=False)
class SiteTrees(SiteModel):
    """Boosted trees over the features of a sequence's best site. The score is the chance of a peak."""

    features: SiteFeatures
    trees: Trees

    @property
    def width(self) -> int:
        """How many bases a score depends on."""
        return self.features.finder.width + (0 if self.features.shape is None else 2 * SHAPE_FLANK)

    @property
    def motifs(self) -> list[Motif]:
        """The matrix that the trees build on. They add what no logo shows."""
        return replace(self.features.scorer or self.features.finder, provenance=self.provenance).motifs

    def score_regions(self, regions: Regions) -> np.ndarray:
        sites = self.features.finder.best_sites(regions)
        log_odds = self.trees.predict(self.features.of(regions, sites))
        return np.where(sites.found, 1 / (1 + np.exp(-log_odds)), 0.0)

    def score_centred(self, codes: np.ndarray) -> np.ndarray:
        """(windows,) scores of windows of `width` bases, each with its site held in the middle."""
        margin = (self.width - self.features.finder.width) // 2
        return self.score_regions(Regions.of_codes(codes).narrowed(np.full(len(codes), margin)))

    def word_scores(self) -> np.ndarray:
        """A site wider than a word cannot be read from it, so the finder's scores stand in."""
        finder = self.features.finder
        return finder.word_scores() if finder.width > len(EIGHT_MER) else super().word_scores()
