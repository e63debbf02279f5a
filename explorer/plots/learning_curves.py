"""Training against test scores, by the size of the training set."""

import numpy as np
import pandas as pd

from explorer.evaluation.metrics import METRICS
from explorer.plots.chart import FAINT, INK, MUTED, Axis, Boxes, Chart, Layer, Lines, Points, Size, Texts

LOWEST_SCORE = 0.5


def learning_chart(
    name: str,
    curve: pd.DataFrame,
    metric: str,
    chosen: int,
    color: str,
    truth: float | None = None,
    size: Size = Size(300, 260),
) -> Chart:
    """`curve` is from `learning_curve`. The `chosen` size is spelled out; a click's target is a size."""
    sizes = curve.index.tolist()
    x, train, test = np.log10(sizes), curve[f"train_{metric}"].to_numpy(), curve[f"test_{metric}"].to_numpy()
    across = Axis(
        x[0] - 0.15, x[-1] + 0.15, "Training peaks", dict(zip(x.tolist(), map(str, sizes), strict=True))
    )
    up = Axis(min(LOWEST_SCORE, test.min()), 1.02, METRICS[metric])
    at, line = sizes.index(chosen), 15 * (up.end - up.start) / size.within_axes().height
    scores = f"training {train[at]:.3f} (dashed), test {test[at]:.3f}"
    texts = [f"{name}: gap {train[at] - test[at]:.3f} with {chosen} peaks", scores]
    known = [] if truth is None else [truth]
    layers: dict[str, Layer] = {
        "sizes": Boxes(
            x - 0.14,
            x + 0.14,
            up.start,
            up.end,
            FAINT,
            [0.7 * (each == chosen) for each in sizes],
            None,
            sizes,
        ),
        "truth": Lines([[across.start, across.end]] * len(known), [[value] * 2 for value in known], INK),
        "truth name": Texts(
            across.end,
            [value + line / 2 for value in known],
            [f"planted matrix {value:.3f}" for value in known],
            MUTED,
            10,
            "right",
        ),
        "training": Lines([x], [train], color, 2.0, dashed=True),
        "test": Lines([x], [test], color, 2.8),
        "points": Points(x[[at, at]], np.array([train[at], test[at]]), color, 8.0),
        "scores": Texts(
            across.end,
            up.start + line * np.array([1.8, 0.8]),
            texts,
            size=12,
            align="right",
            bold=[True, False],
        ),
    }
    return Chart(across, up, size, layers)
