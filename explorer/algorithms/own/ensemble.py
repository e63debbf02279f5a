"""Ensemble: binding modes, words and trees, put together to predict an array that was never seen."""

from collections.abc import Sequence

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.base import About
from explorer.algorithms.own.assembly import assemble, effect_weight
from explorer.algorithms.own.joint_fit import decompose
from explorer.algorithms.own.known_probes import known_probe_effects
from explorer.algorithms.registry import register
from explorer.core.array import PBMArray
from explorer.core.monitor import note
from explorer.models import CombinedModel, Part


@register
class Ensemble(ArrayAlgorithm):
    about = About(
        "Ensemble",
        "other",
        "Several binding modes with dinucleotides, fitted together with words and trees for probe effects.",
        "TF Explorer",
        "our own",
        seconds=2.0,
        version=2,
    )

    def fit(self, array: PBMArray) -> CombinedModel:
        return assemble(array, decompose(array))


@register
class EnsembleBias(Ensemble):
    about = About(
        "Ensemble_bias",
        "other",
        "Ensemble, with each probe's brightness on other TFs' arrays.",
        "TF Explorer",
        "our own",
        seconds=2.5,
        version=2,
    )

    @property
    def uses_other_arrays(self) -> bool:
        return True

    def fit_among(self, array: PBMArray, others: Sequence[PBMArray]) -> CombinedModel:
        parts = decompose(array)
        known = known_probe_effects(others, array.design, parts.effects, effect_weight(parts))
        if known is None:
            note("There were no arrays of other TFs to show probe bias, so this model is Ensemble's.")
            return assemble(array, parts)
        return assemble(array, parts, Part(known, array_only=True))
