"""Probes and words, close up."""

import numpy as np
import pandas as pd

from explorer.core.array import PBMArray
from explorer.core.sequences import decode
from explorer.evaluation.probes import read_bases
from explorer.plots.chart import FAINT, INK, MUTED, Boxes, Chart, Layer, Lines, Points, Size, Texts
from explorer.plots.colors import BRIGHT, CATEGORIES
from explorer.plots.scatter import padded_axis, thinned

ROW_HEIGHT, HEADER = 15, 18
#: The colour of each motif's sites, and its name for captions.
SITE_COLORS = {"blue": "#56b4e9", "orange": "#e69f00", "green": "#009e73"}
_BAR_WIDTH, _MAX_LETTER = 96, 13


def probes_that_fit(size: Size) -> int:
    return max(int((size.height - HEADER) // ROW_HEIGHT), 1)


def sequence_chart(
    array: PBMArray, rows: np.ndarray, sites: pd.DataFrame, size: Size = Size(520, 320)
) -> Chart:
    """A line per probe, with its intensity. `sites` has `row`, `start`, `end` and perhaps `motif`."""
    codes, values = read_bases(array)[rows], array.intensities[rows]
    bases = codes.shape[1]
    letter = min((size.width - _BAR_WIDTH - 8) / bases, _MAX_LETTER)
    middles, bar = HEADER + ROW_HEIGHT * (np.arange(len(rows)) + 0.5), letter * bases + 8
    sites = sites[sites["row"].isin(rows)]
    marked, palette = middles[pd.Index(rows).get_indexer(sites["row"])], list(SITE_COLORS.values())
    colors = [palette[min(number, len(palette) - 1)] for number in sites.get("motif", [0] * len(sites))]
    inks = [INK if place < array.design.variable_length else MUTED for place in range(bases)] * len(rows)
    lengths = _BAR_WIDTH * values.clip(min=0) / (np.abs(array.intensities).max() or 1)
    x, y = np.tile(letter * (np.arange(bases) + 0.5), len(rows)), np.repeat(middles, bases)
    layers: dict[str, Layer] = {
        "headers": Texts(
            [1, bar], HEADER / 2, ["probe, free end first; linker in grey", "intensity"], MUTED, 10
        ),
        "sites": Boxes(
            letter * sites["start"].to_numpy(),
            letter * sites["end"].to_numpy(),
            marked + 7,
            marked - 7,
            colors,
            0.5,
        ),
        "bases": Texts(x, y, list("".join(decode(codes))), inks, int(np.clip(1.2 * letter, 5, 11)), "center"),
        "bars": Boxes(bar, bar + lengths, middles + 6, middles - 6, MUTED, 0.3),
        "intensities": Texts(
            bar + 3, middles, [f"{value:,.{0 if abs(value) >= 100 else 2}f}" for value in values], size=10
        ),
    }
    return Chart.in_pixels(size, layers)


def rank_chart(intensities: np.ndarray, ranks: np.ndarray, word: str, size: Size = Size(340, 300)) -> Chart:
    """Every probe by falling intensity, with a word's own at their `ranks`, which count from 1."""
    falling = np.sort(intensities)[::-1]
    drawn = np.unique(np.geomspace(1, len(falling), 400).round().astype(int))
    x, y = (
        padded_axis(np.array([0, len(falling)]), "Rank, brightest first"),
        padded_axis(falling, "Intensity"),
    )
    layers: dict[str, Layer] = {
        "array": Lines([drawn], [falling[drawn - 1]], MUTED, 1.5),
        "own": Points(ranks, falling[ranks - 1], BRIGHT, 8.0, 0.7),
        "legend": Texts(
            x.end, [y.end - 0.04 * (y.end - y.start)], [f"● probes with {word}"], BRIGHT, 12, "right"
        ),
    }
    return Chart(x, y, size, layers)


def word_comparison_chart(table: pd.DataFrame, labels: tuple[str, str], size: Size = Size(480, 400)) -> Chart:
    """A point per 8-mer of `compare_words`. Those that differ most either way are coloured."""
    first, second = table["first"].to_numpy(), table["second"].to_numpy()
    both = np.append(first, second)
    x, y = padded_axis(both, labels[0]), padded_axis(both, labels[1])
    words = most_different(table, 25)
    colors = np.where(words["difference"] > 0, CATEGORIES[0], CATEGORIES[1]).tolist()
    across, up = words["first"].to_numpy(), words["second"].to_numpy()
    near = 5 * (x.end - x.start) / np.array(size.within_axes())
    layers: dict[str, Layer] = {
        "words": thinned(first, second, (x, y), size, MUTED),
        "equal": Lines([[x.start, x.end]], [[y.start, y.end]], INK, dashed=True),
        "different": Points(across, up, colors, 7.0),
        "tips": Boxes(
            across - near[0],
            across + near[0],
            up - near[1],
            up + near[1],
            FAINT,
            0.0,
            list(words.index),
            list(words.index),
        ),
    }
    return Chart(x, y, size, layers)


def most_different(table: pd.DataFrame, count: int) -> pd.DataFrame:
    """The rows of `compare_words` that most favour the first array, then those for the second."""
    difference = table["difference"]
    return pd.concat(
        [
            table[difference > 0].nlargest(count, "difference"),
            table[difference < 0].nsmallest(count, "difference"),
        ]
    )
