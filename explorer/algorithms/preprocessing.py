"""What may be done to a training array before any algorithm sees it."""

from collections.abc import Sequence

import numpy as np
import param

from explorer.core.array import PBMArray
from explorer.core.memo import shared


class Preprocessing(param.Parameterized):
    """The steps, as options. An algorithm states its own default by overriding one."""

    drop_flagged = param.Boolean(default=True, doc="Leave out spots flagged as bad.")

    @property
    def preprocessing_uses_other_arrays(self) -> bool:
        return False

    def preprocess(self, array: PBMArray, others: Sequence[PBMArray]) -> PBMArray:
        return in_alphabetical_order(array.unflagged() if self.drop_flagged else array)


@shared
def in_alphabetical_order(array: PBMArray) -> PBMArray:
    """So that no fit can depend on the order of the file's rows."""
    return array.take(np.lexsort((array.intensities, array.design.letters)))
