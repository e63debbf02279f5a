"""One threshold on a curve, and its confusion table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.evaluation.trials import Confusion
from explorer.plots.chart import INK, MUTED, Boxes, Chart, Layer, Points, Size, Texts
from explorer.plots.colors import CATEGORIES
from explorer.plots.curves import CurveRow, curve_chart

_GRID = 30


def threshold_chart(
    row: CurveRow, kind: str, steps: Sequence[Confusion], chosen: int, size: Size = Size(340, 300)
) -> Chart:
    """The "ROC" or "PR" curve with one of `steps` marked. A click's target is the nearest step's number."""
    chart = curve_chart([row], kind, row.name, size)
    places = np.array(
        [
            (step.recall, step.precision) if kind == "PR" else (step.false_positive_rate, step.recall)
            for step in steps
        ]
    )
    corners = np.indices((_GRID, _GRID)).reshape(2, -1).T / _GRID
    nearest = np.linalg.norm(corners[:, None] + 0.5 / _GRID - places, axis=2).argmin(axis=1)
    left, bottom = corners.T
    layers: dict[str, Layer] = {
        "threshold": Points(places[[chosen], 0], places[[chosen], 1], INK, 12.0),
        "targets": Boxes(
            left, left + 1 / _GRID, bottom, bottom + 1 / _GRID, INK, 0.0, None, nearest.tolist()
        ),
    }
    return replace(chart, layers={**chart.layers, **layers})


def confusion_chart(cells: Confusion, size: Size = Size(340, 260)) -> Chart:
    """The four counts, and the three rates that follow from them."""
    left, top = 58, 22
    width, height = min((size.width - left) / 2, 170), float(np.clip((size.height - top - 76) / 2, 34, 90))
    x, y = left + width * np.array([0, 1, 0, 1]), top + height * np.array([0, 0, 1, 1])
    (found, false), (missed, rejected) = counts = cells.to_frame().to_numpy()
    right, wrong = CATEGORIES[0], CATEGORIES[1]
    rates = [
        f"True positive rate: {found:,} of {found + missed:,} = {cells.recall:.1%}",
        f"False positive rate: {false:,} of {false + rejected:,} = {cells.false_positive_rate:.2%}",
        f"Precision: {found:,} of {found + false:,} = {cells.precision:.1%}",
    ]
    names = ["true positives", "false positives", "false negatives", "true negatives"]
    layers: dict[str, Layer] = {
        "cells": Boxes(x + 1, x + width - 1, y + height - 1, y + 1, [right, wrong, wrong, right], 0.25),
        "columns": Texts(x[:2] + width / 2, top / 2, ["Bright", "Dim"], size=12, align="center"),
        "rows": Texts(
            left - 6, y[::2] + height / 2, ["Called\nbound", "Not\ncalled"], size=12, align="right"
        ),
        "counts": Texts(
            x + width / 2,
            y + height / 2 - 6,
            [f"{count:,}" for count in counts.ravel()],
            size=18,
            align="center",
            bold=True,
        ),
        "names": Texts(x + width / 2, y + height / 2 + 11, names, MUTED, 11, "center"),
        "rates": Texts(2, top + 2 * height + 18 + 20 * np.arange(3), rates, size=12),
    }
    return Chart.in_pixels(size, layers)
