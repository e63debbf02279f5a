"""Scores of methods by data sets, with strips above and below (Figure 2 of the 2013 paper)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np
import pandas as pd

from explorer.plots import colors
from explorer.plots.chart import (
    FAINT,
    INK,
    MUTED,
    Boxes,
    Chart,
    Layer,
    Size,
    Texts,
    outline,
    shorten,
    text_width,
)

MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH = 12, 64
MIN_ROW_HEIGHT, MAX_ROW_HEIGHT = 11, 30
_SUMMARY_WIDTH, _GROUP_HEIGHT, _STRIP_HEIGHT, _GAP = 44, 13, 11, 4
_MAX_LABEL_WIDTH, _FONT = 150, 10
#: Column names rise at this angle, into a header of at least and at most these heights.
_ANGLE, _HEADER_HEIGHTS = 55, (50, 84)
_RISE = np.sin(np.radians(_ANGLE))

Cell = tuple[str | None, str | None]


@dataclass(frozen=True)
class Strip:
    """A value per column, under the grid. A signed strip is coloured from its centre."""

    label: str
    values: pd.Series
    help: str
    number_format: str = ".2f"
    signed: bool = False


@dataclass(frozen=True, eq=False)
class Heatmap:
    """What is shown, whatever the size and the selection.

    Attributes
    ----------
    scores : rows by columns, NaN where there is none.
    summary : a figure per row, shown at the side. In `partial` rows it rests on fewer runs.
    labels : each row's text, where that is not its name.
    groups : each column's family, shown above.
    failures, remarks : by (row, column), why a cell failed, and what else its tooltip says.
    busy : the cells that are being trained.
    """

    scores: pd.DataFrame
    metric: str
    summary: pd.Series
    partial: frozenset[str] = frozenset()
    labels: Mapping[str, str] = field(default_factory=dict)
    groups: Mapping[str, str] = field(default_factory=dict)
    strips: Sequence[Strip] = ()
    failures: Mapping[tuple[str, str], str] = field(default_factory=dict)
    remarks: Mapping[tuple[str, str], str] = field(default_factory=dict)
    busy: frozenset[tuple[str, str]] = frozenset()

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The ends of the colour scale. The lowest few scores would otherwise take up most of it."""
        values = self.scores.to_numpy(float)
        values = values[~np.isnan(values)]
        if not len(values):
            return 0.0, 1.0
        return float(np.floor(np.quantile(values, 0.03) * 20) / 20), float(np.ceil(values.max() * 20) / 20)

    @property
    def label_width(self) -> float:
        texts = [self.labels.get(row, row) for row in self.scores.index] + [
            strip.label for strip in self.strips
        ]
        return min(max((text_width(text, _FONT) for text in texts), default=0), _MAX_LABEL_WIDTH) + 14

    @cached_property
    def header_height(self) -> float:
        longest = max((text_width(column, _FONT) for column in self.scores.columns), default=0)
        return float(np.clip(_RISE * longest + 12, *_HEADER_HEIGHTS))

    @property
    def frame_height(self) -> float:
        """The height of all but the rows."""
        return self.header_height + _GROUP_HEIGHT + 2 * _GAP + _STRIP_HEIGHT * len(self.strips)

    @property
    def least_height(self) -> int:
        return int(self.frame_height + MIN_ROW_HEIGHT * len(self.scores))

    def columns_that_fit(self, size: Size) -> int:
        return max(int((size.width - self.label_width - _SUMMARY_WIDTH) // MIN_COLUMN_WIDTH), 1)


def heatmap(
    grid: Heatmap, selected: Cell = (None, None), page: slice = slice(None), size: Size = Size(720, 520)
) -> Chart:
    """A click's target is (row, column); one of them is None on a label or a strip."""
    rows, columns = list(grid.scores.index), list(grid.scores.columns[page])
    unselected, xs, ys = _laid_out(grid, page.start, page.stop, size)
    layers, left, top = dict(unselected), xs[0], ys[0]
    if selected[0] in rows and selected[1] in columns:
        row, column = rows.index(selected[0]), columns.index(selected[1])
        layers["selection"] = outline(
            xs[column] - 0.5, xs[column + 1] - 0.5, ys[row] - 0.5, ys[row + 1] - 0.5
        )
        layers["selection guides"] = Boxes(
            [0, xs[-1], xs[column]],
            [left - 8, xs[-1] + _SUMMARY_WIDTH, xs[column + 1] - 1],
            [ys[row + 1], ys[row + 1], top - 1],
            [ys[row], ys[row], top - _GAP + 1],
            INK,
            [0.14, 0.14, 1.0],
        )
    return Chart.in_pixels(size, layers)


@lru_cache(8)
def _laid_out(
    grid: Heatmap, start: int | None, stop: int | None, size: Size
) -> tuple[dict[str, Layer], np.ndarray, np.ndarray]:
    """The layers that a click leaves as they are, and the edges of the columns and rows."""
    scores = grid.scores.iloc[:, start:stop]
    rows, columns = list(scores.index), list(scores.columns)
    left, top = grid.label_width, grid.header_height + _GROUP_HEIGHT + _GAP
    width = min((size.width - left - _SUMMARY_WIDTH) / max(len(columns), 1), MAX_COLUMN_WIDTH)
    height = min((size.height - grid.frame_height) / max(len(rows), 1), MAX_ROW_HEIGHT)
    xs, ys = left + width * np.arange(len(columns) + 1), top + height * np.arange(len(rows) + 1)
    layers = {
        **_cells(grid, scores, xs, ys),
        **_row_labels(grid, rows, xs, ys),
        **_column_labels(grid, columns, xs),
        **_strips(grid.strips, columns, xs, ys[-1] + _GAP),
        **_color_scale(grid, left),
    }
    return layers, xs, ys


def _cells(grid: Heatmap, scores: pd.DataFrame, xs: np.ndarray, ys: np.ndarray) -> dict[str, Layer]:
    values = scores.to_numpy(float).ravel()
    cells = [(row, column) for row in scores.index for column in scores.columns]
    row_of, column_of = np.indices(scores.shape).reshape(2, -1)
    fills = colors.shades(values, *grid.limits, colors.SCORES).tolist()
    has_room = len(cells) and xs[1] - xs[0] >= 21
    tips, marks = [], {}
    for number, (cell, value) in enumerate(zip(cells, values.tolist(), strict=True)):
        if cell in grid.failures:
            fills[number], marks[number], verdict = colors.FAILED, "×", f"Failed: {grid.failures[cell]}"
        elif cell in grid.busy:
            marks[number], verdict = "…", "Training"
        elif np.isnan(value):
            verdict = "" if cell in grid.remarks else "Not trained. Click to train."
        else:
            verdict = f"{grid.metric} {value:.3f}"
            if has_room:
                marks[number] = f"{value:.2f}".replace("0.", ".")
        tips.append("\n".join(filter(None, [" on ".join(cell), verdict, grid.remarks.get(cell)])))
    marked = list(marks)
    inks = [MUTED if fills[number] == FAINT else colors.readable_on(fills[number]) for number in marked]
    x, y = (xs[:-1] + xs[1:] - 1)[column_of[marked]] / 2, (ys[:-1] + ys[1:])[row_of[marked]] / 2
    return {
        "cells": Boxes(
            xs[column_of], xs[column_of + 1] - 1, ys[row_of + 1] - 1, ys[row_of], fills, 1, tips, cells
        ),
        "numbers": Texts(x, y, list(marks.values()), inks, 9, "center"),
    }


def _row_labels(grid: Heatmap, rows: list[str], xs: np.ndarray, ys: np.ndarray) -> dict[str, Layer]:
    middles, right = (ys[:-1] + ys[1:]) / 2, xs[-1] + _SUMMARY_WIDTH - 4
    labels = [grid.labels.get(row, row) for row in rows]
    means = [
        "" if np.isnan(mean) else f"({mean:.3f})" if row in grid.partial else f"{mean:.3f}"
        for row, mean in grid.summary.reindex(rows).items()
    ]
    targets = [(row, None) for row in rows]
    return {
        "row areas": Boxes(0, xs[0], ys[1:], ys[:-1], FAINT, 0.0, labels, targets),
        "swatches": Boxes(
            xs[0] - 7, xs[0] - 3, ys[1:] - 2, ys[:-1] + 1, list(map(colors.algorithm_color, rows))
        ),
        "rows": Texts(
            xs[0] - 11,
            middles,
            [shorten(label, xs[0] - 14, _FONT) for label in labels],
            size=_FONT,
            align="right",
        ),
        "means": Texts(right, middles, means, size=_FONT, align="right"),
        "mean header": Texts(right, ys[0] - 9, ["mean"], MUTED, _FONT, "right"),
    }


def _column_labels(grid: Heatmap, columns: list[str], xs: np.ndarray) -> dict[str, Layer]:
    names = [shorten(column, (grid.header_height - 12) / _RISE, _FONT) for column in columns]
    targets = [(None, column) for column in columns]
    order = sorted({group for group in grid.groups.values() if group})
    groups, starts, ends = [], [], []
    for group, members in groupby(range(len(columns)), lambda number: grid.groups.get(columns[number], "")):
        numbers = list(members)
        if group:
            groups.append(group)
            starts.append(xs[numbers[0]])
            ends.append(xs[numbers[-1] + 1] - 1)
    fills = [colors.CATEGORIES[order.index(group) % len(colors.CATEGORIES)] for group in groups]
    short = [
        shorten(group, end - start - 2, 9) if end - start > 26 else ""
        for group, start, end in zip(groups, starts, ends, strict=True)
    ]
    top, middle = grid.header_height, grid.header_height + _GROUP_HEIGHT / 2 + 0.5
    return {
        "column areas": Boxes(xs[:-1], xs[1:], top, 0, FAINT, 0.0, columns, targets),
        "columns": Texts((xs[:-1] + xs[1:]) / 2 - 2, top - 4, names, size=_FONT, angle=_ANGLE),
        "groups": Boxes(starts, ends, top + _GROUP_HEIGHT, top, fills, 0.45, groups),
        "group names": Texts((np.array(starts) + ends) / 2, middle, short, size=9, align="center"),
        "group header": Texts(xs[0] - 11, middle, ["family"] * bool(groups), MUTED, _FONT, "right"),
    }


def _strips(strips: Sequence[Strip], columns: list[str], xs: np.ndarray, top: float) -> dict[str, Layer]:
    fills: list[str] = []
    tips: list[str] = []
    scales = []
    for strip in strips:
        known, values = strip.values.dropna(), strip.values.reindex(columns).to_numpy(float)
        low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
        reach = max(-low, high, 1e-9)
        ends = (-reach, reach, colors.DIFFERENCES) if strip.signed else (low, high, colors.QUALITY)
        fills += colors.shades(values, *ends).tolist()
        scales.append(f"{'±' if strip.signed else '≤'}{reach:{strip.number_format}}" * bool(len(known)))
        tips += [
            f"{column}: {'–' if np.isnan(value) else format(value, strip.number_format)}\n{strip.help}"
            for column, value in zip(columns, values, strict=True)
        ]
    tops = top + _STRIP_HEIGHT * np.arange(len(strips))
    y, middles = tops.repeat(len(columns)), tops + _STRIP_HEIGHT / 2
    left, right = np.tile(xs[:-1], len(strips)), np.tile(xs[1:] - 1, len(strips))
    targets = [(None, column) for column in columns] * len(strips)
    return {
        "strips": Boxes(left, right, y + _STRIP_HEIGHT - 1, y, fills, 1, tips, targets),
        "strip names": Texts(xs[0] - 11, middles, [strip.label for strip in strips], MUTED, _FONT, "right"),
        "strip scales": Texts(xs[-1] + _SUMMARY_WIDTH - 4, middles, scales, MUTED, 9, "right"),
    }


def _color_scale(grid: Heatmap, left: float) -> dict[str, Layer]:
    edges, (low, high) = np.linspace(4, min(left - 24, 100), 25), grid.limits
    fills = colors.shades(np.linspace(0, 1, len(edges) - 1), 0, 1, colors.SCORES)
    return {
        "scale": Boxes(edges[:-1], edges[1:] + 0.5, 29, 21, fills.tolist()),
        "scale start": Texts(4, [12, 37], [grid.metric, f"≤{low:.2f}"], MUTED, _FONT),
        "scale end": Texts(edges[-1], 37, [f"{high:.2f}"], MUTED, _FONT, "right"),
    }
