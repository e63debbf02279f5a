"""The algorithms that learn from one protein binding microarray."""

from collections.abc import Iterable, Sequence

import numpy as np
import param

from explorer.algorithms.base import Algorithm
from explorer.algorithms.preprocessing import Preprocessing
from explorer.algorithms.secondary import fit_with_secondary
from explorer.core.array import PBMArray
from explorer.core.errors import FitError, InputError
from explorer.models import Model

MIN_PROBES = 100


class ArrayAlgorithm(Algorithm, Preprocessing):
    """Subclass this, set `about`, and write `fit`."""

    data = "array"

    def fit(self, array: PBMArray) -> Model:
        """Learn from a pre-processed array, whose probes are in alphabetical order."""
        raise NotImplementedError

    def fit_among(self, array: PBMArray, others: Sequence[PBMArray]) -> Model:
        """Override this, and `uses_other_arrays`, to learn from other TFs' arrays as well."""
        return self.fit(array)

    @property
    def uses_other_arrays(self) -> bool:
        return self.preprocessing_uses_other_arrays

    def train(self, data: PBMArray, others: Iterable[PBMArray] = ()) -> Model:
        """Pre-process and fit. Of `others`, every array of the same TF is withheld."""
        if not isinstance(data, PBMArray):
            raise InputError(f"{self.about.name} trains on an array, not on a {type(data).__name__}.")
        allowed = _of_other_factors(data, others) if self.uses_other_arrays else []

        def fit() -> Model:
            array = self.preprocess(data, allowed)
            if len(array) < MIN_PROBES:
                raise FitError(f"{data.name} has {len(array)} usable probes; a fit needs {MIN_PROBES}.")
            if np.ptp(array.intensities) == 0:
                raise FitError(f"All probes of {data.name} are equally bright. Check the signal column.")
            return self.fit_among(array, allowed)

        return self._run_fit(fit, data.tf, data.name, data.simulated)


class MatrixAlgorithm(ArrayAlgorithm):
    """An algorithm whose `fit` gives one matrix, and so can be run again on the residuals."""

    secondary = param.Selector(
        default="none",
        objects=["none", "probes", "8-mers"],
        doc="Fit a second motif to the residuals, and weigh the two on probes or on 8-mer medians.",
    )

    def fit_among(self, array: PBMArray, others: Sequence[PBMArray]) -> Model:
        if self.secondary == "none":
            return self.fit(array)
        return fit_with_secondary(self.fit, array, on_8mers=self.secondary == "8-mers")


def _of_other_factors(array: PBMArray, others: Iterable[PBMArray]) -> list[PBMArray]:
    """In an order that their content decides. An array with no TF name might be the same TF's."""
    own = array.tf.casefold()
    allowed = {other.digest: other for other in others if own and other.tf.casefold() not in ("", own)}
    return [allowed[key] for key in sorted(allowed) if key != array.digest]
