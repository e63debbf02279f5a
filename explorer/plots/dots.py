"""Named rows of dots on one scale, and a scatter of named points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.plots.axes import round_ticks
from explorer.plots.chart import (
    FAINT,
    MUTED,
    Axis,
    Boxes,
    Chart,
    Layer,
    Lines,
    Points,
    Size,
    Texts,
    shorten,
    text_width,
)
from explorer.plots.colors import algorithm_color

MIN_ROW_HEIGHT, MAX_ROW_HEIGHT = 12, 56
_LEGEND_HEIGHT, _AXIS_HEIGHT, _FONT = 22, 36, 11


@dataclass(frozen=True)
class DotRow:
    """`values` has a value for each series, NaN for none. `name` is what a click on the row means.

    Attributes
    ----------
    span : the ends of a line behind the dots; by default it joins them.
    cloud : further values, drawn small.
    color : takes the place of the first series' colour.
    """

    name: str
    label: str
    values: Sequence[float]
    span: tuple[float, float] | None = None
    cloud: Sequence[float] = ()
    color: str = ""


def least_height(rows: int) -> int:
    return _LEGEND_HEIGHT + _AXIS_HEIGHT + MIN_ROW_HEIGHT * rows


def dot_chart(
    rows: Sequence[DotRow],
    series: Mapping[str, str],
    label: str,
    size: Size = Size(520, 420),
    selected: str = "",
    band: tuple[float, float] | None = None,
) -> Chart:
    """`series` gives each legend entry's colour. `band` is a shaded range, or a line if it has no width."""
    values = np.array([row.values for row in rows], float)
    spans = np.array(
        [
            row.span or (np.fmin.reduce(own), np.fmax.reduce(own))
            for row, own in zip(rows, values, strict=True)
        ]
    )
    cloud = np.array([value for row in rows for value in row.cloud], float)
    shown = np.concatenate([values.ravel(), spans.ravel(), cloud, band or ()])
    shown = shown[np.isfinite(shown)] if np.isfinite(shown).any() else np.zeros(1)
    margin = 0.05 * np.ptp(shown) or 0.05
    low, high = shown.min() - margin, shown.max() + margin

    left = min(max(text_width(row.label, _FONT) for row in rows) + 14, size.width * 0.5)
    height = min((size.height - least_height(0)) / len(rows), MAX_ROW_HEIGHT)
    ys = _LEGEND_HEIGHT + height * (np.arange(len(rows)) + 0.5)
    bottom, right = _LEGEND_HEIGHT + height * len(rows), size.width - 14

    def x(value: Sequence[float] | np.ndarray) -> np.ndarray:
        return left + (np.asarray(value) - low) / (high - low) * (right - left)

    ticks = round_ticks(low, high, max(int((right - left) / 70), 4))
    colors = np.array([[row.color or first, *rest] for row in rows for first, *rest in [series.values()]])
    cloud_ys = [
        y + height * 0.5 * ((0.618 * n) % 1 - 0.5)
        for row, y in zip(rows, ys, strict=True)
        for n in range(len(row.cloud))
    ]
    known, chosen = np.isfinite(values), [row.name == selected for row in rows]
    entries = [f"● {name}" for name in series]
    edges = x(band or (0, 0))
    layers: dict[str, Layer] = {
        "rows": Boxes(
            0,
            size.width,
            ys + height / 2,
            ys - height / 2,
            FAINT,
            0.8 * np.array(chosen),
            [_tip(row, series) for row in rows],
            [row.name for row in rows],
        ),
        "rules": Lines(
            [[at, at] for at in x(ticks)], [[_LEGEND_HEIGHT, bottom]] * len(ticks), MUTED, alpha=0.2
        ),
        "band": Boxes([edges[0] - 0.5], edges[1] + 0.5, bottom, _LEGEND_HEIGHT, MUTED, 0.3 * bool(band)),
        "spans": Lines(list(x(spans)), [[y, y] for y in ys], MUTED, 2.0),
        "cloud": Points(x(cloud), np.array(cloud_ys), MUTED, 5.0, 0.55),
        "dots": Points(
            x(values[known]), ys[known.nonzero()[0]], colors[known.nonzero()].tolist(), min(height - 4, 9)
        ),
        "names": Texts(left - 8, ys, [shorten(row.label, left - 12, _FONT) for row in rows], align="right"),
        "ticks": Texts(x(ticks), bottom + 10, [f"{tick:.6g}" for tick in ticks], MUTED, 10, "center"),
        "axis": Texts((left + right) / 2, bottom + 26, [label], align="center"),
        "legend": Texts(
            np.cumsum([4, *(text_width(entry, _FONT) + 8 for entry in entries[:-1])]),
            9,
            entries,
            list(series.values()),
        ),
    }
    return Chart.in_pixels(size, layers)


def _tip(row: DotRow, series: Mapping[str, str]) -> str:
    lines = [
        f"{name}: {value:.3f}" for name, value in zip(series, row.values, strict=False) if np.isfinite(value)
    ]
    return "\n".join([row.label, *lines, *([f"{row.span[0]:.3f} to {row.span[1]:.3f}"] if row.span else [])])


def named_scatter(points: pd.DataFrame, axes: tuple[Axis, Axis], size: Size = Size(520, 420)) -> Chart:
    """`points` has `algorithm`, `x` and `y`. Each algorithm's mean is drawn large, and named."""
    means = points.groupby("algorithm")[["x", "y"]].mean().sort_values("y")
    colors = [algorithm_color(name) for name in means.index]
    per_x, per_y = (
        (axis.end - axis.start) / pixels for axis, pixels in zip(axes, size.within_axes(), strict=True)
    )
    places: list[tuple[float, float, float]] = []
    for name, x, y in means.itertuples():
        width = text_width(name, _FONT) * per_x
        start = min(x + 8 * per_x, axes[0].end - width)
        under = [other for first, last, other in places if first < start + width and start < last]
        places.append((start, start + width, max([y, *(other + 12 * per_y for other in under)])))
    starts, _, heights = np.array(places).T
    layers: dict[str, Layer] = {
        "runs": Points(
            points["x"].to_numpy(),
            points["y"].to_numpy(),
            [algorithm_color(name) for name in points["algorithm"]],
            4.0,
            0.3,
        ),
        "leaders": Lines(
            list(np.column_stack([means["x"], starts])), list(np.column_stack([means["y"], heights])), colors
        ),
        "means": Points(means["x"].to_numpy(), means["y"].to_numpy(), colors, 10.0),
        "names": Texts(starts, heights, list(means.index)),
    }
    return Chart(*axes, size, layers)
