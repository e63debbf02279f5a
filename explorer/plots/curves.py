"""ROC and precision-recall curves (Figure 1b of the 2013 paper)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.evaluation.metrics import Curves
from explorer.plots.chart import (
    MUTED,
    PAPER,
    Axis,
    Boxes,
    Chart,
    Layer,
    Lines,
    Size,
    Texts,
    shorten,
    text_width,
)
from explorer.plots.colors import algorithm_color

CURVE_KINDS = ("ROC", "log ROC", "PR")
LEGEND_ROWS = 5
_LEAST_RATE = 1e-4


@dataclass(frozen=True)
class CurveRow:
    """`area` is under the kind of curve that is drawn. By default the colour is the algorithm's."""

    name: str
    curves: Curves
    area: float
    color: str | None = None


def _points(curves: Curves, kind: str) -> tuple[np.ndarray, np.ndarray]:
    if kind == "PR":
        return curves.recall, curves.precision
    rates = curves.false_positive_rate
    return np.log10(np.maximum(rates, _LEAST_RATE)) if kind == "log ROC" else rates, curves.recall


def _coarser(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A third of the points, with both ends: faint curves are many, and slow to paint."""
    kept = np.linspace(0, len(x) - 1, len(x) // 3 + 2).round().astype(int)
    return x[kept], y[kept]


def curve_chart(
    rows: Sequence[CurveRow], kind: str = "ROC", selected: str | None = None, size: Size = Size(340, 300)
) -> Chart:
    """The selected curve is drawn bold. The legend names it and the best few; the rest are faint."""
    rows = sorted(rows, key=lambda row: -row.area)
    named = sorted(rows, key=lambda row: row.name != selected)[:LEGEND_ROWS]
    named.sort(key=lambda row: -row.area)
    drawn = sorted(rows, key=lambda row: (row.name == selected, row in named))
    points = [_points(row.curves, kind) for row in drawn]
    points = [line if row in named else _coarser(*line) for row, line in zip(drawn, points, strict=True)]

    x = Axis(-0.01, 1.01, "Recall" if kind == "PR" else "False positive rate")
    y = Axis(-0.01, 1.02, "Precision" if kind == "PR" else "True positive rate")
    if kind == "log ROC":
        x = Axis(-4.03, 0.03, x.label, {-4: "0.0001", -3: "0.001", -2: "0.01", -1: "0.1", 0: "1"})
    rates = np.geomspace(_LEAST_RATE, 1, 40)
    chance = [] if kind == "PR" else [_points(Curves(rates, rates, rates), kind)]
    layers: dict[str, Layer] = {
        "chance": Lines([line[0] for line in chance], [line[1] for line in chance], MUTED, dashed=True),
        "curves": Lines(
            [line[0].astype(np.float32) for line in points],
            [line[1].astype(np.float32) for line in points],
            [_color(row) for row in drawn],
            [2.8 if row.name == selected else 1.3 for row in drawn],
            [1.0 if row in named else 0.25 for row in drawn],
        ),
    }
    return Chart(x, y, size, layers | _legend(named, selected, kind, x, y, size.within_axes()))


def _color(row: CurveRow) -> str:
    return row.color or algorithm_color(row.name)


def _legend(
    rows: Sequence[CurveRow], selected: str | None, kind: str, x: Axis, y: Axis, size: Size
) -> dict[str, Layer]:
    """In the lower corner that good curves leave free."""
    per_x, per_y = (x.end - x.start) / size.width, (y.end - y.start) / size.height
    names = [shorten(row.name, size.width - 70, 10) for row in rows]
    width = (max((text_width(name, 10) for name in names), default=0) + 56) * per_x
    left = x.start + 4 * per_x if kind == "PR" else x.end - width - 2 * per_x
    middles = y.start + per_y * (10 + 13 * np.arange(len(rows))[::-1])
    chosen, targets = [row.name == selected for row in rows], [row.name for row in rows]
    areas = [f"{row.area:.3f}" for row in rows]
    return {
        "legend": Boxes(
            left, left + width, middles - 6.5 * per_y, middles + 6.5 * per_y, PAPER, 0.8, None, targets
        ),
        "swatches": Boxes(
            left, left + 10 * per_x, middles - 2 * per_y, middles + 2 * per_y, [*map(_color, rows)]
        ),
        "names": Texts(left + 14 * per_x, middles, names, size=10, bold=chosen),
        "areas": Texts(left + width - 2 * per_x, middles, areas, size=10, align="right", bold=chosen),
    }
