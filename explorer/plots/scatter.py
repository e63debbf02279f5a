"""A point per probe: predicted against measured (Figure 1a of the 2013 paper), and residuals."""

import numpy as np
import pandas as pd

from explorer.evaluation.metrics import bright_threshold
from explorer.plots.chart import MUTED, Axis, Chart, Layer, Lines, Points, Size, Texts
from explorer.plots.colors import BRIGHT

#: Points closer than this many pixels hide one another, so only one of them is drawn.
_RESOLUTION = 2.0
#: A probe is marked as having a secondary site if it is among this share that the motif adds most to.
SECONDARY_SHARE = 0.01


def padded_axis(values: np.ndarray, label: str) -> Axis:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = 0.03 * (high - low) or 1.0
    return Axis(low - margin, high + margin, label)


def thinned(x: np.ndarray, y: np.ndarray, axes: tuple[Axis, Axis], size: Size, color: str) -> Points:
    """One point for each occupied patch of the plot, darker where it stands for more."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    across, up = (
        ((values - axis.start) / (axis.end - axis.start) * pixels / _RESOLUTION).astype(int)
        for values, axis, pixels in zip((x, y), axes, size.within_axes(), strict=True)
    )
    patches, distinct = pd.factorize(across * int(size.height + 1) + up)
    kept, counts = np.empty(len(distinct), int), np.bincount(patches)
    kept[patches] = np.arange(len(patches))
    alpha = np.minimum(0.4 + 0.15 * np.log(counts), 1).astype(np.float32)
    return Points(x[kept].astype(np.float32), y[kept].astype(np.float32), color, 3.0, alpha)


def prediction_chart(
    predicted: np.ndarray, measured: np.ndarray, color: str, size: Size = Size(340, 300)
) -> Chart:
    """The dashed line is the least intensity of a bright probe."""
    x, y = padded_axis(predicted, "Predicted intensity"), padded_axis(measured, "Measured intensity")
    threshold = bright_threshold(measured)
    above = threshold + 8 * (y.end - y.start) / size.within_axes().height
    layers: dict[str, Layer] = {
        "probes": thinned(predicted, measured, (x, y), size, color),
        "threshold": Lines([[x.start, x.end]], [[threshold, threshold]], MUTED, dashed=True),
        "threshold name": Texts(x.end, above, ["bright ↑"], MUTED, 10, "right"),
    }
    return Chart(x, y, size, layers)


def residual_chart(
    primary: np.ndarray, measured: np.ndarray, secondary: np.ndarray, size: Size = Size(340, 300)
) -> Chart:
    """What the primary motif leaves, with the probes that the secondary motif adds most to in colour."""
    residuals = measured - primary
    x, y = padded_axis(primary, "Primary motif's prediction"), padded_axis(residuals, "Residual intensity")
    marked = secondary > np.quantile(secondary, 1 - SECONDARY_SHARE)
    top = y.end - 8 * (y.end - y.start) / size.within_axes().height
    layers: dict[str, Layer] = {
        "probes": thinned(primary[~marked], residuals[~marked], (x, y), size, MUTED),
        "secondary": thinned(primary[marked], residuals[marked], (x, y), size, BRIGHT),
        "zero": Lines([[x.start, x.end]], [[0, 0]], MUTED, dashed=True),
        "legend": Texts(x.end, top, ["● best secondary sites"] * bool(marked.any()), BRIGHT, 10, "right"),
    }
    return Chart(x, y, size, layers)
