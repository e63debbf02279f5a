"""A table of numbers as coloured cells."""

import numpy as np
import pandas as pd

from explorer.plots import colors
from explorer.plots.chart import FAINT, MUTED, Boxes, Chart, Layer, Size, Texts, shorten, text_width

_FONT, _MAX_LABEL, _MAX_CELL, _KEY_HEIGHT, _KEY_WIDTH = 10, 130, Size(130, 40), 24, 90


def colour_grid(
    table: pd.DataFrame, label: str, size: Size = Size(520, 420), signed: bool = False, digits: int = 2
) -> Chart:
    """A `signed` table is coloured from 0: orange above, purple below. `label` names the colour scale."""
    values, (rows, columns) = table.to_numpy(float), ([str(name) for name in axis] for axis in table.axes)
    known = values[~np.isnan(values)] if table.notna().any(axis=None) else np.zeros(1)
    reach = np.abs(known).max() or 10.0**-digits
    low, high = (-reach, reach) if signed else (known.min(), known.max())
    palette = colors.DIFFERENCES if signed else colors.SCORES

    left, longest = (
        min(max(text_width(name, _FONT) for name in names), _MAX_LABEL) for names in (rows, columns)
    )
    left += 10
    width = min((size.width - left - 4) / len(columns), _MAX_CELL.width)
    upright = longest > width
    top = longest + 8 if upright else 18
    height = min((size.height - top - _KEY_HEIGHT) / len(rows), _MAX_CELL.height)
    xs, ys = left + width * (np.arange(len(columns)) + 0.5), top + height * (np.arange(len(rows)) + 0.5)
    x, y = (axis.ravel() for axis in np.meshgrid(xs, ys))
    fills = colors.shades(values.ravel(), low, high, palette).tolist()
    numbers = ["" if np.isnan(value) else f"{value:{'+' * signed}.{digits}f}" for value in values.ravel()]
    cells = [f"{row}, {column}" for row in rows for column in columns]
    tips = [f"{cell}\n{number or 'no result'}" for cell, number in zip(cells, numbers, strict=True)]
    written = slice(None if height >= 11 and width >= text_width("+0." + "0" * digits, _FONT) + 2 else 0)
    inks = [MUTED if fill == FAINT else colors.readable_on(fill) for fill in fills[written]]

    key_y, steps = top + height * len(rows) + 14, np.linspace(0, 1, 30, endpoint=False)
    key_x = left + _KEY_WIDTH * steps
    key_colors = colors.shades(steps, 0, steps[-1], palette).tolist()
    layers: dict[str, Layer] = {
        "cells": Boxes(x - width / 2, x + width / 2 - 1, y + height / 2 - 1, y - height / 2, fills, tip=tips),
        "numbers": Texts(x[written], y[written], numbers[written], inks, _FONT, "center"),
        "rows": Texts(
            left - 5, ys, [shorten(name, _MAX_LABEL, _FONT) for name in rows], size=_FONT, align="right"
        ),
        "columns": Texts(
            xs,
            top - (4 if upright else 9),
            [shorten(name, _MAX_LABEL, _FONT) for name in columns],
            size=_FONT,
            align="left" if upright else "center",
            angle=90.0 * upright,
        ),
        "key": Boxes(key_x, key_x + _KEY_WIDTH / len(steps) + 0.5, key_y + 4, key_y - 4, key_colors),
        "key text": Texts(
            left + _KEY_WIDTH + 6, key_y, [f"{label}, {low:.{digits}f} to {high:.{digits}f}"], MUTED, _FONT
        ),
    }
    return Chart.in_pixels(size, layers)
