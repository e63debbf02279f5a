"""What may be done to a training array before any algorithm sees it."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import numpy as np
import param

from explorer.algorithms import corrections
from explorer.core.array import PBMArray
from explorer.core.memo import Memo, shared
from explorer.core.monitor import checkpoint

#: How many differently prepared copies of one array are kept, each with the work shared on it.
PREPARED_COPIES = 4


class Step(NamedTuple):
    """`value` is what the step's option is set to, to switch it on."""

    label: str
    value: bool | str


#: By option name, in the order in which they are applied.
PREPROCESSING_STEPS = {
    "drop_flagged": Step("Drop flagged spots", True),
    "signal": Step("Mean signal", "mean"),
    "drop_low_intensity": Step("Low-intensity filter", True),
    "detrend": Step("Spatial detrending", True),
    "subtract_background": Step("Background subtraction", True),
    "remove_probe_bias": Step("Probe bias", True),
    "quantile_normalise": Step("Quantile normalisation", True),
}
_FROM_THE_ARRAY_ALONE = {
    "signal": corrections.with_mean_signal,
    "drop_low_intensity": corrections.without_low_intensities,
    "detrend": corrections.detrended,
    "subtract_background": corrections.without_background,
}
_FROM_OTHER_ARRAYS = {
    "remove_probe_bias": corrections.without_probe_bias,
    "quantile_normalise": corrections.quantile_normalised,
}


class Preprocessing(param.Parameterized):
    """The steps, as options. An algorithm states its own default by overriding one."""

    drop_flagged = param.Boolean(default=True, doc="Leave out spots flagged as bad.")
    signal = param.Selector(
        default="median", objects=["median", "mean"], doc="Which pixel signal to use, where a file has both."
    )
    drop_low_intensity = param.Boolean(default=False, doc="Leave out spots far dimmer than unbound probes.")
    detrend = param.Boolean(default=False, doc="Even out bright and dim regions. Needs spot coordinates.")
    subtract_background = param.Boolean(default=False, doc="Subtract each spot's local background.")
    remove_probe_bias = param.Boolean(
        default=False, doc="Divide each probe by its typical brightness on other TFs' arrays."
    )
    quantile_normalise = param.Boolean(
        default=False, doc="Give the intensities the mean distribution of this and other TFs' arrays."
    )

    @property
    def preprocessing_steps(self) -> tuple[str, ...]:
        """The names of the steps that are switched on."""
        return tuple(name for name, step in PREPROCESSING_STEPS.items() if getattr(self, name) == step.value)

    @property
    def preprocessing_uses_other_arrays(self) -> bool:
        return any(name in _FROM_OTHER_ARRAYS for name in self.preprocessing_steps)

    def preprocess(self, array: PBMArray, others: Sequence[PBMArray]) -> PBMArray:
        """The array as `fit` gets it. Equal settings give the same object, and so share their work."""
        ordered = in_alphabetical_order(array.unflagged() if self.drop_flagged else array)
        steps = self.preprocessing_steps
        if set(steps) <= {"drop_flagged"} or not len(ordered):
            return ordered
        used = tuple(other.digest for other in others) if self.preprocessing_uses_other_arrays else ()
        with _choosing_memo:
            memo = _recent_memos(array)((steps, used))
        return memo.get("prepared", lambda: _corrected(ordered, steps, others))


def _corrected(array: PBMArray, steps: Sequence[str], others: Sequence[PBMArray]) -> PBMArray:
    for name in steps:
        checkpoint()
        if name in _FROM_THE_ARRAY_ALONE:
            array = _FROM_THE_ARRAY_ALONE[name](array)
        elif name in _FROM_OTHER_ARRAYS:
            array = _FROM_OTHER_ARRAYS[name](array, others)
    return array


_choosing_memo = Lock()


@shared
def _recent_memos(array: PBMArray) -> Callable[[Hashable], Memo]:
    return lru_cache(PREPARED_COPIES)(lambda settings: Memo())


@shared
def in_alphabetical_order(array: PBMArray) -> PBMArray:
    """So that no fit can depend on the order of the file's rows."""
    return array.take(np.lexsort((array.intensities, array.design.letters)))
