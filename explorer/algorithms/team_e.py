"""Team_E: a MEME matrix, retrained in a hidden Markov model, and joined with each probe's own bias."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import param

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.probe_bias import probe_bias
from explorer.algorithms.registry import register
from explorer.algorithms.regression import regress
from explorer.algorithms.site_mixtures import Sites, baum_welch, meme, site_prior
from explorer.algorithms.word_starts import start_matrices
from explorer.core.array import PBMArray
from explorer.core.errors import FitError
from explorer.core.kmers import LAST_BASE
from explorer.core.monitor import note
from explorer.models import ArrayEffects, CombinedModel, MatrixModel, Part

STARTS = 10
#: MEME reads this many of the brightest probes, and the hidden Markov model this share of the array.
MEME_PROBES, HMM_SHARE = 500, 0.1


@register
class TeamE(ArrayAlgorithm):
    about = About(
        "Team_E",
        "PWM",
        "A MEME matrix retrained in a hidden Markov model, plus each probe's bias on other TFs' arrays.",
        "Weirauch et al. 2013",
        "rebuilt from a description",
        seconds=0.3,
    )
    width = param.Integer(default=10, bounds=(6, 20), doc="The number of positions in the matrix.")

    @property
    def uses_other_arrays(self) -> bool:
        return True

    def fit_among(self, array: PBMArray, others: Sequence[PBMArray]) -> CombinedModel:
        parts = [Part(self._likelihood_ratio(array), logarithm=True)]
        bias = probe_bias(others)
        if np.ptp(bias.predict(array)) > 0:
            parts.append(Part(bias, array_only=True))
        else:
            note("No other TF's array has these probes, so Team_E has no probe bias: it is its matrix alone.")
        intercept, weights = regress(
            array.intensities, *(part.predict_design(array.design) for part in parts)
        )
        if weights[0] <= 0:
            raise FitError(
                f"Probes of {array.name} with Team_E's motif are no brighter than others. "
                "The experiment may have failed; try a k-mer method."
            )
        weighed = (replace(part, weight=weight) for part, weight in zip(parts, weights.tolist(), strict=True))
        return CombinedModel(tuple(weighed), intercept)

    def _likelihood_ratio(self, array: PBMArray) -> MatrixModel:
        """How much likelier a probe is with at most one site, under the trained model, than with none."""
        starts = start_matrices(array, STARTS, self.width)
        rows = array.brightest_first[: round(HMM_SHARE * len(array))]
        codes = array.design.first(max(array.design.variable_length, self.width))[rows]
        probabilities = meme(Sites(codes[:MEME_PROBES], self.width), starts)
        excess = array.intensities[rows] - np.median(array.intensities)
        weights = excess / excess.mean() if excess.any() else np.ones(len(rows))
        probabilities, entry = baum_welch(Sites(codes, self.width), probabilities, weights)
        mu = float(np.log(site_prior(entry, self.width)))
        effects = ArrayEffects(array.design.reach(LAST_BASE), intercept=1.0)
        return MatrixModel(-np.log(4 * probabilities), None, mu, "affinity", effects)
