"""Axes as plain text layers. Bokeh's own lay the whole page out again whenever their ticks change."""

from dataclasses import replace

import numpy as np

from explorer.plots.chart import MARGINS, MUTED, Axis, Chart, Layer, Lines, Texts, shorten

#: About this many pixels lie between ticks, across and up.
_TICK_SPACING = 75, 50
_TICK_LENGTH = 3


def round_ticks(low: float, high: float, count: int) -> np.ndarray:
    """About `count` round numbers between the two."""
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((high - low) / count))
    step = min(steps, key=lambda each: abs(np.log(each * count / (high - low))))
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0


def _ticks(axis: Axis, count: float) -> dict[float, str]:
    low, high = sorted((axis.start, axis.end))
    if axis.ticks is not None:
        return {place: text for place, text in axis.ticks.items() if low <= place <= high}
    places = round_ticks(low, high, int(np.clip(count, 3, 8))).tolist()
    reach = max(-low, high)
    unit, suffix = (1e6, "M") if reach >= 2e6 else (1e3, "k") if reach >= 2e3 else (1, "")
    return {place: f"{place / unit:.4g}{suffix * bool(place)}".replace("-", "−") for place in places}


def with_axes_drawn(chart: Chart) -> Chart:
    """The chart with wider limits, and its ticks and axis names in the room that this makes."""
    x, y = chart.x, chart.y
    if not (x.label or y.label):
        return chart
    (left, right, bottom, top), inner = MARGINS, chart.size.within_axes()
    per_x, per_y = (x.end - x.start) / inner.width, (y.end - y.start) / inner.height
    across = _ticks(x, inner.width / _TICK_SPACING[0]) if x.label else {}
    up = _ticks(y, inner.height / _TICK_SPACING[1]) if y.label else {}
    middle_x, middle_y = (x.start + x.end) / 2, (y.start + y.end) / 2
    rules = [
        ([x.start, x.start, x.end], [y.end, y.start, y.start]),
        *(([place, place], [y.start, y.start - _TICK_LENGTH * per_y]) for place in across),
        *(([x.start, x.start - _TICK_LENGTH * per_x], [place, place]) for place in up),
    ]
    axes: dict[str, Layer] = {
        "axis lines": Lines([xs for xs, _ in rules], [ys for _, ys in rules], MUTED, alpha=0.6),
        "x ticks": Texts([*across], y.start - 12 * per_y, [*across.values()], MUTED, 11, "center"),
        "y ticks": Texts(x.start - 6 * per_x, [*up], [*up.values()], MUTED, 11, "right"),
        "axis names": Texts(
            [middle_x, x.start - (left - 8) * per_x],
            [y.start - (bottom - 11) * per_y, middle_y],
            [shorten(x.label, inner.width + 2 * right, 11), shorten(y.label, inner.height + 2 * top, 11)],
            size=12,
            align="center",
            angle=np.array([0, 90]),
        ),
    }
    return replace(
        chart,
        x=Axis(x.start - left * per_x, x.end + right * per_x),
        y=Axis(y.start - bottom * per_y, y.end + top * per_y),
        layers={**chart.layers, **axes},
    )
