"""The outlines of a logo's letters. logomaker draws exported logos, but is too slow for the screen."""

from collections.abc import Sequence

import numpy as np

from explorer.core.sequences import BASES
from explorer.plots.chart import Logo

_GAP = 0.04


def _ring(start: float, end: float, radii: tuple[float, float]) -> np.ndarray:
    angles = np.radians(np.linspace(start, end, 15))
    return 0.5 + np.column_stack([np.cos(angles), np.sin(angles)]) * radii


def _fill_square(*pieces: object) -> np.ndarray:
    """One closed outline in the unit square, ending in the NaN that lifts the pen."""
    points = np.vstack(pieces)  # type: ignore[call-overload]
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return np.vstack([points, points[:1], [np.nan, np.nan]])


_OUTER, _INNER = (0.5, 0.5), (0.28, 0.33)
_OUTLINES = {
    # The A's outline runs in to its hole and back along the same line.
    "A": _fill_square(
        [(0, 0), (0.38, 1), (0.62, 1), (1, 0), (0.77, 0), (0.69, 0.23), (0.31, 0.23)],
        [(0.365, 0.39), (0.635, 0.39), (0.5, 0.78), (0.365, 0.39), (0.31, 0.23), (0.23, 0)],
    ),
    "C": _fill_square(_ring(35, 325, _OUTER), _ring(325, 35, _INNER)),
    "G": _fill_square(
        _ring(35, 320, _OUTER),
        [(0.96, 0.26), (0.96, 0.52), (0.52, 0.52), (0.52, 0.37), (0.74, 0.37)],
        _ring(320, 35, _INNER),
    ),
    "T": _fill_square(
        [(0.38, 0), (0.38, 0.83), (0, 0.83), (0, 1), (1, 1), (1, 0.83), (0.62, 0.83), (0.62, 0)]
    ),
}


def letter_outlines(logos: Sequence[Logo], least_height: float) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each base, the x and y of all its letters. Taller letters stand on top; negative ones hang below."""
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
        x, y = (shown[..., :2] + shown[..., 2:] * _OUTLINES[base]).reshape(-1, 2).T.astype(np.float32)
        outlines[base] = x, y
    return outlines
