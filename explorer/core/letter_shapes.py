"""The shapes and colours of a logo's letters, and the small logo by which a motif shows in a notebook."""

import numpy as np
from numpy.typing import ArrayLike

from explorer.core.sequences import BASES

BASE_COLORS = {"A": "#009e73", "C": "#0072b2", "G": "#e69f00", "T": "#d55e00"}


def _ring(start: float, end: float, radii: tuple[float, float]) -> np.ndarray:
    angles = np.radians(np.linspace(start, end, 15))
    return 0.5 + np.column_stack([np.cos(angles), np.sin(angles)]) * radii


def _fill_square(*pieces: ArrayLike) -> np.ndarray:
    """One closed outline in the unit square, ending in the NaN that lifts the pen."""
    points = np.vstack(pieces)
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return np.vstack([points, points[:1], [np.nan, np.nan]])


_OUTER, _INNER = (0.5, 0.5), (0.28, 0.33)
OUTLINES = {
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


def logo_svg(bit_heights: np.ndarray, column_width: int = 22, height: int = 64) -> str:
    """An information logo, from (positions, ACGT) heights of up to 2 bits in all."""
    letters = []
    for position, heights in enumerate(bit_heights * height / 2):
        bottom = height
        for base in np.argsort(heights, kind="stable"):
            corners = OUTLINES[BASES[base]][:-1] * (column_width - 1, -heights[base])
            points = " ".join(
                f"{x:.1f},{y:.1f}" for x, y in np.add(corners, (position * column_width, bottom))
            )
            letters.append(f'<polygon points="{points}" fill="{BASE_COLORS[BASES[base]]}"/>')
            bottom -= heights[base]
    size = f'width="{column_width * len(bit_heights)}" height="{height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(letters)}</svg>'
