"""An array as it lies on the slide."""

from typing import Any

import holoviews.plotting.bokeh  # noqa: F401
import numpy as np

from explorer.plots.holo import hv


def slide_image(intensities: np.ndarray) -> Any:
    """From (rows, columns). The scale ends at the bulk of the probes, so that smears and gradients show."""
    rows, columns = intensities.shape
    low, high = np.nanquantile(intensities, [0.02, 0.98])
    bounds = 0.5, 0.5, columns + 0.5, rows + 0.5
    image = hv.Image(intensities[::-1].astype(np.float32), ["Column", "Row"], "Intensity", bounds=bounds)
    limits = float(low), float(high if high > low else low + 1)
    look = {"cmap": "cividis", "clim": limits, "colorbar": True, "clabel": "Intensity", "invert_yaxis": True}
    return image.opts(**look, backend="bokeh")
