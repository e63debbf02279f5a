"""What other TFs' arrays add to the probe effects that were learned from sequence."""

from collections.abc import Sequence

import numpy as np

from explorer.algorithms.probe_bias import probe_bias
from explorer.core.array import PBMArray
from explorer.core.design import Design
from explorer.core.sequences import decode
from explorer.models import LookupModel, Model

#: For a probe that other arrays have, their bias stands in for this share of the learned effect.
REPLACED = 0.42
BIAS_SPREAD = 0.18


def known_probe_effects(
    others: Sequence[PBMArray], design: Design, learned: Model, weight: float
) -> LookupModel | None:
    """A correction to `weight` times the `learned` log brightness, for each probe that `others` have."""
    bias = probe_bias(others)
    logs = np.log(bias.values)
    if not len(logs) or not logs.std():
        return None
    linker = decode(design.codes[:1, design.variable_length :])[0]
    expected = weight * learned.predict_design(Design(bias.probes, linker=linker))
    correction = BIAS_SPREAD * ((logs - np.median(logs)) / logs.std()).clip(-4, 3) - REPLACED * expected
    return LookupModel(bias.probes, correction - np.median(correction), 0.0)
