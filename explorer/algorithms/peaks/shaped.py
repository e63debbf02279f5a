"""The five boosted classifiers of DNAshapedTFBS (Mathelier et al. 2016), as Ruan and Stormo ran them."""

import numpy as np
import param

from explorer.algorithms.base import About, Fidelity
from explorer.algorithms.peaks.base import Examples, StartedAlgorithm
from explorer.algorithms.peaks.damo import SOURCE, fit_damo, log_odds_matrix
from explorer.algorithms.registry import register
from explorer.algorithms.tree_growing import grow_trees
from explorer.core.motif import Motif
from explorer.core.shape import shape_table
from explorer.models.sites import SiteFeatures, SiteMatrix, SiteTrees

_MATHELIER = "Mathelier et al. 2016"
_REBUILT: Fidelity = "rebuilt from a description"
#: XGBoost's defaults, which DNAshapedTFBS leaves alone, in LightGBM's names.
_AS_XGBOOST = {"objective": "binary", "lambda_l2": 1.0, "min_sum_hessian_in_leaf": 1.0, "min_data_in_leaf": 1}


class Boosted(StartedAlgorithm):
    uses_bits = False

    trees = param.Integer(default=100, bounds=(1, 10_000), doc="How many trees to grow.")
    depth = param.Integer(default=3, bounds=(1, 12), doc="The depth of a tree.")
    learning_rate = param.Number(
        default=0.1, bounds=(0, 1), inclusive_bounds=(False, True), doc="The weight of each tree."
    )

    def matrices(self, examples: Examples, start: Motif) -> tuple[SiteMatrix, SiteMatrix | None]:
        """The one that finds the site, and the one whose score is a feature."""
        return log_odds_matrix(start), None

    def fit(self, examples: Examples, start: Motif) -> SiteTrees:
        shape = shape_table() if self.uses_shape else None
        features = SiteFeatures(*self.matrices(examples, start), self.uses_bits, shape)
        values = features.of(examples.regions, features.finder.best_sites(examples.regions))
        size = {"max_depth": self.depth, "num_leaves": 2**self.depth, "learning_rate": self.learning_rate}
        trees = grow_trees(
            values, examples.labels.astype(np.float32), self.trees, None, **size, **_AS_XGBOOST
        )
        return SiteTrees(features, trees)


@register
class FourBit(Boosted):
    about = About(
        "DNAshapedTFBS_4bit", "trees", "Boosted trees on the best site's bases.", _MATHELIER, _REBUILT, 0.1
    )
    uses_bits = True


@register
class FourBitShape(Boosted):
    about = About(
        "DNAshapedTFBS_4bit+shape",
        "trees",
        "Boosted trees on the best site's bases and its DNA shape.",
        _MATHELIER,
        _REBUILT,
        0.4,
    )
    uses_bits = uses_shape = True


@register
class ShapeOnly(Boosted):
    about = About("Shape_only", "trees", "Boosted trees on the best site's DNA shape.", SOURCE, _REBUILT, 0.3)
    uses_shape = True


@register
class JasparShape(Boosted):
    about = About(
        "JASPAR+shape",
        "trees",
        "Boosted trees on the start matrix's score and the site's DNA shape.",
        _MATHELIER,
        _REBUILT,
        0.3,
    )
    uses_shape = True

    def matrices(self, examples: Examples, start: Motif) -> tuple[SiteMatrix, SiteMatrix]:
        return log_odds_matrix(start), log_odds_matrix(start)


@register
class DamoShape(Boosted):
    about = About(
        "DAMO+shape",
        "trees",
        "Boosted trees on DAMO's score and the site's DNA shape.",
        SOURCE,
        _REBUILT,
        0.4,
    )
    uses_shape = True

    def matrices(self, examples: Examples, start: Motif) -> tuple[SiteMatrix, SiteMatrix]:
        optimised = fit_damo(examples, start, pairs=False)
        return log_odds_matrix(start) if self.sites == "fixed" else optimised, optimised
