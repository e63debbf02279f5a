"""The outlines of a logo's letters. logomaker draws exported logos, but is too slow for the screen."""

from collections.abc import Sequence

import numpy as np

from explorer.core.letter_shapes import OUTLINES
from explorer.core.sequences import BASES
from explorer.plots.chart import Logo

_GAP = 0.04


def letter_outlines(logos: Sequence[Logo], least_height: float) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The x and y of each base's letters. Taller letters stand on top; negative ones hang below."""
    boxes = [np.empty((0, 4, 4))]
    for logo in logos:
        order = np.argsort(np.abs(logo.heights), axis=1, kind="stable")
        stacked = np.take_along_axis(logo.heights, order, 1)
        above, below = stacked.clip(min=0).cumsum(axis=1), stacked.clip(max=0).cumsum(axis=1)
        bottoms = np.take_along_axis(np.where(stacked < 0, below, above - stacked), order.argsort(axis=1), 1)
        lefts = logo.left + (np.arange(len(order))[:, None] + _GAP) * logo.column_width
        width, heights = (1 - 2 * _GAP) * logo.column_width, np.abs(logo.heights) * logo.scale
        boxes.append(
            np.stack(np.broadcast_arrays(lefts, logo.baseline + bottoms * logo.scale, width, heights), -1)
        )
    outlines = {}
    for base, letters in zip(BASES, np.concatenate(boxes).swapaxes(0, 1), strict=True):
        shown = letters[np.abs(letters[:, 3]) >= least_height, None]
        x, y = (shown[..., :2] + shown[..., 2:] * OUTLINES[base]).reshape(-1, 2).T.astype(np.float32)
        outlines[base] = x, y
    return outlines
