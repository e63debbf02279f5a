"""Tuned_matrix: logistic regression on a site's bases and adjacent pairs, which sets its own penalties.

The weights are a sum of groups of terms, such as the site's bases or the pairs of its flanks. Each group
has a normal prior, whose variance is the one that makes the training data most probable (MacKay 1992).
So a small set keeps close to its start matrix, and a large one earns as much detail as it supports.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import param
from scipy import sparse
lazy from scipy.linalg import cho_solve, cholesky, lapack
lazy from scipy.special import expit

from explorer.algorithms.base import About
from explorer.algorithms.peaks.base import SITE_MARGIN, Examples, StartedAlgorithm
from explorer.algorithms.peaks.damo import log_odds_matrix, wins
from explorer.algorithms.registry import register
from explorer.core.compiled import kernel
from explorer.core.monitor import checkpoint
from explorer.core.motif import MAX_MOTIF_WIDTH, Motif
from explorer.core.regions import MAX_FLANK
from explorer.core.sequences import OTHER
from explorer.models.sites import SiteMatrix

#: The standard deviation that each group's prior has before it meets the data.
SPREADS = {
    "site bases": 0.2,
    "site pairs": 0.1,
    "near bases": 0.1,
    "near pairs": 0.05,
    "far bases": 0.03,
    "far pairs": 0.02,
    "base content": 0.05,
    "pair content": 0.05,
}
#: How many well-measured terms it takes to outweigh that.
PRIOR_TERMS = 2.0
#: This many bases of a flank are near the site, and the rest are far.
NEAR = 2
#: Newton steps. The variances are revised after each but the first and the last.
STEPS = 5
ANCHORS = (0.0, 0.25, 1.0)


@register
class TunedMatrix(StartedAlgorithm):
    about = About(
        "Tuned_matrix",
        "dinucleotide",
        "One regularised matrix with adjacent pairs and flanks, which tunes its own penalties.",
        "TF Explorer",
        "our own",
        seconds=0.3,
    )
    flank = param.Integer(
        default=SITE_MARGIN, bounds=(0, MAX_FLANK), doc="Positions added on each side of the start matrix."
    )

    @property
    def label(self) -> str:
        return self.about.name if self.flank else f"{self.about.name} (start's width)"

    def fit(self, examples: Examples, start: Motif) -> SiteMatrix:
        flank = min(self.flank, (MAX_MOTIF_WIDTH - len(start)) // 2)
        model = log_odds_matrix(start)
        regression = _Regression(model.weights, flank)
        for _ in range(1 if self.sites == "fixed" else 2):  # A second rescan gains nothing more.
            codes = examples.regions.read(model.best_sites(examples.regions), len(start), flank)
            model = regression.fit(codes, examples.labels)
            if self.sites == "rescan":
                model = _anchored(model, regression.start_weights, examples)
        return model


def _anchored(model: SiteMatrix, start_weights: np.ndarray, examples: Examples) -> SiteMatrix:
    """With as much of the start matrix added as ranks whole sequences best.

    Where negatives hold the site too, the regression gives it no weight, and a scan would lose its place.
    """
    anchored = (replace(model, energies=model.energies - share * start_weights) for share in ANCHORS)
    return max(anchored, key=lambda tried: wins(tried.best_sites(examples.regions), examples.labels))


@dataclass(frozen=True, eq=False)
class _Group:
    """`cells` is (cells of the matrix, terms): what each term adds to the base and the pair weights."""

    cells: sparse.csr_array
    spread: float


def _groups(width: int, flank: int) -> list[_Group]:
    outside = np.concatenate([np.arange(flank, 0, -1), np.zeros(width, int), np.arange(1, flank + 1)])
    groups = []
    for kind, distances, contrasts, offset in (
        ("base", outside, _contrasts(), 0),
        (
            "pair",
            np.maximum(outside[:-1], outside[1:]),
            np.kron(_contrasts(), _contrasts()),
            4 * len(outside),
        ),
    ):
        places = np.eye(len(distances))
        zones = {
            f"site {kind}s": places[:, distances == 0],
            f"near {kind}s": places[:, (distances > 0) & (distances <= NEAR)],
            f"far {kind}s": places[:, distances > NEAR],
            f"{kind} content": (distances > 0)[:, None] * np.ones(min(flank, 1)),
        }
        for name, zone in zones.items():
            if zone.size:
                terms = np.kron(zone, contrasts)
                after = 20 * len(outside) - 16 - offset - len(terms)
                groups.append(
                    _Group(sparse.csr_array(np.pad(terms, ((offset, after), (0, 0)))), SPREADS[name])
                )
    return groups


@cache
def _contrasts() -> np.ndarray:
    """(ACGT, 3) orthonormal and summing to 0, so that pairs hold nothing that the logo could show."""
    return np.array([[1, 1, 1], [-1, 1, -1], [-1, -1, 1], [1, -1, -1]]) / 2


class _Regression:
    """A fit that goes on from where it ended, when the sites change."""

    def __init__(self, start_weights: np.ndarray, flank: int) -> None:
        self.flank, self.width = flank, len(start_weights) + 2 * flank
        centred = np.pad(start_weights - start_weights.mean(axis=1, keepdims=True), ((flank, flank), (0, 0)))
        self.start_weights = centred
        start = np.append(centred, np.zeros(16 * (self.width - 1)))
        groups = [_Group(sparse.csr_array(start[:, None]), 1.0), *_groups(len(start_weights), flank)]
        # The last cell and the last term are the intercept.
        self.cells = sparse.block_diag([sparse.hstack([group.cells for group in groups]), [[1.0]]], "csr")
        self.group_of = np.repeat(range(len(groups) + 1), [*(group.cells.shape[1] for group in groups), 1])
        self.first_variances = np.array([*(group.spread for group in groups), 10.0]) ** 2
        self.variances = self.first_variances
        self.terms = np.zeros(len(self.group_of))

    def fit(self, codes: np.ndarray, labels: np.ndarray) -> SiteMatrix:
        cell_count = self.cells.shape[0]
        hits = _cells_hit(codes, cell_count)

        def log_odds(terms: np.ndarray) -> np.ndarray:
            return np.append(self.cells @ terms, 0.0)[hits].sum(axis=1)

        def loss(terms: np.ndarray, scores: np.ndarray) -> float:
            penalty = terms**2 / self.variances[self.group_of]
            return (np.logaddexp(0, scores) - labels * scores).sum() + penalty.sum() / 2

        scores = log_odds(self.terms)
        for step in range(STEPS):
            checkpoint()
            chances, precisions = expit(scores), 1 / self.variances[self.group_of]
            slopes, upper = _derivatives(hits, chances - labels, chances * (1 - chances), cell_count)
            curvature = self.cells.T @ (self.cells.T @ (upper + np.triu(upper, 1).T)).T + np.diag(precisions)
            factor = cholesky(curvature, lower=True)
            move = cho_solve((factor, True), self.cells.T @ slopes + precisions * self.terms)
            before = loss(self.terms, scores)
            for _ in range(20):
                scores = log_odds(self.terms - move)
                if loss(self.terms - move, scores) <= before + 1e-9:
                    break
                move /= 2
            self.terms = self.terms - move
            if 0 < step < STEPS - 1:
                uncertainty = (lapack.dtrtri(factor, lower=1)[0] ** 2).sum(axis=0)
                measured = np.bincount(self.group_of, 1 - precisions * uncertainty)
                squares = np.bincount(self.group_of, self.terms**2)
                self.variances = (squares + PRIOR_TERMS * self.first_variances) / (measured + PRIOR_TERMS)
        weights, pair_weights = np.split((self.cells @ self.terms)[:-1], [4 * self.width])
        return SiteMatrix.of(
            weights.reshape(-1, 4), pair_weights.reshape(-1, 16), self.flank, ranks_only=True
        )


def _cells_hit(codes: np.ndarray, cell_count: int) -> np.ndarray:
    """(sites, bases + pairs + 1) the cells that each site adds up, with `cell_count` for an unknown base."""
    width, known = codes.shape[1], codes != OTHER
    bases = np.where(known, 4 * np.arange(width) + codes, cell_count)
    pairs = 4 * width + 16 * np.arange(width - 1) + 4 * codes[:, :-1] + codes[:, 1:]
    pairs[~(known[:, :-1] & known[:, 1:])] = cell_count
    return np.column_stack([bases, pairs, np.full(len(codes), cell_count - 1)]).astype(np.uint16)


@kernel
def _derivatives(
    hits: np.ndarray, errors: np.ndarray, variances: np.ndarray, cell_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The logistic loss's gradient by each cell, and the upper triangle of its Hessian."""
    slopes, upper = np.zeros(cell_count + 1), np.zeros((cell_count + 1, cell_count + 1))
    for first in range(hits.shape[1]):  # Outermost, so that the rows being summed stay in the cache.
        for site in range(hits.shape[0]):
            cell = hits[site, first]
            slopes[cell] += errors[site]
            for second in range(first, hits.shape[1]):
                upper[cell, hits[site, np.uint64(second)]] += variances[site]
    return slopes[:-1], upper[:-1, :-1]
