"""Team_A of DREAM5: the best of 20 Amadeus motifs, joined with each probe's best 6-mer by regression."""

import numpy as np
lazy from scipy.special import rel_entr
lazy from scipy.stats import rankdata

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.registry import register
from explorer.algorithms.regression import regress
from explorer.algorithms.word_regression import WordColumns, over_matches
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import LAST_BASE, feature_words
from explorer.core.monitor import checkpoint
from explorer.core.motif import Motif
from explorer.core.words import distinct_words, reverse_words, word_bases
from explorer.models import ArrayEffects, CombinedModel, KmerModel, MatrixModel, Part, WordTable

NINE_MER, SIX_MER = "1" * 9, "1" * 6
TARGET_WORDS, MOTIFS, WIDTH = 1000, 20, 8
MAX_REFINEMENTS = 4
#: A start matrix has this count for the seed's bases, over 1 for every base.
SEED_COUNT = 6


def target_words(codes: np.ndarray, intensities: np.ndarray) -> np.ndarray:
    """The distinct 9-mers whose probes have the highest mean intensity."""
    words, _ = feature_words(codes, NINE_MER)
    rows, windows = np.nonzero(words >= 0)
    occurrences = np.bincount(words[rows, windows])
    seen = np.flatnonzero(occurrences)
    if not len(seen):
        raise FitError("No probe has a whole 9-mer. Check that the sequence column holds the probes.")
    means = np.bincount(words[rows, windows], intensities[rows])[seen] / occurrences[seen]
    return seen[np.argsort(-means, kind="stable")[:TARGET_WORDS]]


def six_mer_aucs(codes: np.ndarray, intensities: np.ndarray) -> np.ndarray:
    """(4**6,) the chance that a probe with the word, on either strand, outshines one without."""
    columns = WordColumns({SIX_MER: distinct_words(SIX_MER)}, both_strands=[SIX_MER])
    present = columns.matrix(codes, presence=True)
    sizes = present.sum(axis=0)
    wins, pairs = rankdata(intensities) @ present - sizes * (sizes + 1) / 2, sizes * (len(codes) - sizes)
    return columns.tables(np.divide(wins, pairs, np.full(len(pairs), 0.5), where=pairs > 0))[0].weights


class Amadeus:
    """Finds matrices whose matches are enriched among the target 9-mers, against all 9-mers."""

    def __init__(self, targets: np.ndarray) -> None:
        strands = np.column_stack([targets, reverse_words(9)[targets]])
        #: (targets, 4) the 8-mers in each, on both strands.
        self.sites = np.hstack([strands >> 2, strands & (4**WIDTH - 1)])

    def motifs(self, count: int) -> list[Motif]:
        """Each starts from the 8-mer that is near most targets, of those that no earlier motif matches."""
        near = over_matches(np.bincount(self.sites.ravel(), minlength=4**WIDTH), WIDTH, mismatch=True)
        motifs = []
        for _ in range(count):
            seed = near.argmax()
            motif, sites = self._refined(
                Motif("", 1 + SEED_COUNT * np.eye(4)[word_bases(np.array(seed), WIDTH)])
            )
            used = np.append(sites, seed)
            near[used] = near[reverse_words(WIDTH)[used]] = -1
            motifs.append(motif)
        return motifs

    def _refined(self, motif: Motif) -> tuple[Motif, np.ndarray]:
        """Count the bases of the matches, for as long as that makes them more enriched."""
        enrichment, sites = self._best_matches(motif)
        for _ in range(MAX_REFINEMENTS):
            checkpoint()
            counted = Motif("", 0.25 + np.eye(4)[word_bases(sites, WIDTH)].sum(axis=0))
            new_enrichment, new_sites = self._best_matches(counted)
            if new_enrichment <= enrichment:
                break
            motif, enrichment, sites = counted, new_enrichment, new_sites
        return motif, sites

    def _best_matches(self, motif: Motif) -> tuple[float, np.ndarray]:
        """At the threshold where targets are most enriched: -ln of that chance, and the sites that pass."""
        scores = np.zeros(1)
        for log_odds in motif.log_odds[::-1]:
            scores = np.add.outer(log_odds, scores).ravel()
        sites = np.take_along_axis(self.sites, scores[self.sites].argmax(axis=1, keepdims=True), 1)[:, 0]
        sites = sites[np.argsort(-scores[sites], kind="stable")]
        passing = 1 - np.searchsorted(np.sort(scores), scores[sites]) / len(scores)
        expected = np.minimum(1 - (1 - passing) ** self.sites.shape[1], 1 - 1e-9)
        found = np.arange(1, len(sites) + 1) / len(sites)
        # The binomial tail's exponent, as the tail itself is far too small for a float.
        enrichment = len(sites) * (rel_entr(found, expected) + rel_entr(1 - found, 1 - expected))
        best = int(np.argmax(enrichment * (found > expected)))
        return float(enrichment[best]), sites[: best + 1]


@register
class TeamA(ArrayAlgorithm):
    about = About(
        "Team_A",
        "k-mer",
        "Joins the best of 20 motifs enriched in the top 9-mers with the AUC of a probe's best 6-mer.",
        "Linhart et al. 2008",
        "rebuilt from a description",
        seconds=0.3,
    )

    def fit(self, array: PBMArray) -> CombinedModel:
        effects = ArrayEffects(array.design.reach(LAST_BASE))
        codes = array.design.first(effects.bases)
        six_mers = KmerModel(
            (WordTable(SIX_MER, six_mer_aucs(codes, array.intensities)),), "max", 0, effects.bases
        )
        best_aucs = six_mers.predict(array)
        fits = []
        for motif in Amadeus(target_words(codes, array.intensities)).motifs(MOTIFS):
            checkpoint()
            matrix = MatrixModel(motif.energies, response="affinity", effects=effects)
            scores = matrix.predict(array)
            intercept, weights = regress(array.intensities, scores, best_aucs)
            error = np.var(array.intensities - weights[0] * scores - weights[1] * best_aucs)
            parts = tuple(map(Part, (matrix, six_mers), weights.tolist(), strict=True))
            fits.append((error, CombinedModel(parts, intercept)))
        return min(fits, key=lambda fit: fit[0])[1]
