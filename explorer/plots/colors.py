"""Palettes, all safe for colour-blind readers."""

from functools import cache
from zlib import crc32

import numpy as np
from bokeh.palettes import Cividis256, PuOr11, Viridis256, interp_palette

from explorer.algorithms.registry import registered
from explorer.core import letter_shapes
from explorer.plots.chart import FAINT, INK, MUTED, PAPER

SCORES = Viridis256
QUALITY = Cividis256
DIFFERENCES = interp_palette(PuOr11, 256)
#: From the sets of Okabe and Ito and of Paul Tol, those that show on both light and dark.
CATEGORIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#aa4499", "#999933", "#44aa99", "#cc6677", "#7766cc"),
)
BASE_COLORS = letter_shapes.BASE_COLORS
BRIGHT, FAILED = "#d55e00", "#cc6677"

THEMES = {
    False: {INK: "#1c2530", MUTED: "#66707c", FAINT: "#e9ecf0", PAPER: "#ffffff"},
    True: {INK: "#eceff3", MUTED: "#a3acb8", FAINT: "#2b3037", PAPER: "#121212"},
}


@cache
def _built_in_colors() -> dict[str, str]:
    names = [
        algorithm.about.name
        for data in ("array", "peaks")
        for algorithm in registered(data)
        if algorithm.about.fidelity != "the user's own"
    ]
    return {name: CATEGORIES[number % len(CATEGORIES)] for number, name in enumerate(names)}


def algorithm_color(name: str) -> str:
    """The same colour in every view. There are more algorithms than safe colours, so always name them too."""
    return _built_in_colors().get(name) or CATEGORIES[crc32(name.encode()) % len(CATEGORIES)]


def shades(values: np.ndarray, low: float, high: float, palette: tuple[str, ...]) -> np.ndarray:
    """Each value's colour; `FAINT` for NaN."""
    shares = np.nan_to_num((values - low) / (high - low) if high > low else values * 0 + 0.75)
    colors = np.array(palette)[(shares.clip(0, 1) * (len(palette) - 1)).round().astype(int)]
    return np.where(np.isnan(values), FAINT, colors)


def readable_on(color: str) -> str:
    """Black or white, for text on a hex colour."""
    red, green, blue = bytes.fromhex(color[1:7])
    return "#000000" if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else "#ffffff"
