"""Curves with a legend, the distribution of intensities, and energy logos."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from explorer.plots.chart import MUTED, Axis, Chart, Layer, Lines, Logo, Logos, Size, Texts
from explorer.plots.colors import CATEGORIES
from explorer.plots.scatter import padded_axis

BINS = 80


def _curves(curves: Mapping[str, tuple[np.ndarray, np.ndarray]], x: Axis, y: Axis, size: Size) -> Chart:
    colors = [CATEGORIES[number % len(CATEGORIES)] for number in range(len(curves))]
    heights = y.end - (8 + 13 * np.arange(len(curves))) * (y.end - y.start) / size.within_axes().height
    xs, ys = zip(*curves.values(), strict=True)
    layers: dict[str, Layer] = {
        "curves": Lines(list(xs), list(ys), colors, 1.8),
        "legend": Texts(x.end, heights, list(curves), colors, 11, "right"),
    }
    return Chart(x, y, size, layers)


def _powers_of_ten(axis: Axis) -> Axis:
    """For an axis of logarithms: ticks that read as the values themselves."""
    factors = (1,) if axis.end - axis.start > 2.5 else (1, 3) if axis.end - axis.start > 1.2 else (1, 2, 5)
    values = [
        factor * 10.0**power for power in range(int(axis.start) - 1, int(axis.end) + 1) for factor in factors
    ]
    ticks = {
        float(np.log10(value)): f"{value:,g}" for value in values if axis.start <= np.log10(value) <= axis.end
    }
    return Axis(axis.start, axis.end, axis.label, ticks)


def histogram_chart(intensities: Mapping[str, np.ndarray], size: Size = Size(420, 300)) -> Chart:
    """Counts are on a log scale, to show the few bound probes. So are intensities, if they allow it."""
    every = np.concatenate(list(intensities.values()))
    is_log = every.min() > 0 and every.max() > 5 * every.min()
    scale = np.log10 if is_log else np.asarray
    edges = np.histogram_bin_edges(scale(every), BINS)
    counts = {name: np.histogram(scale(values), edges)[0] for name, values in intensities.items()}
    empty = -0.3
    curves = {
        name: (
            edges.repeat(2),
            np.pad(np.log10(np.maximum(count, 10**empty)).repeat(2), 1, constant_values=empty),
        )
        for name, count in counts.items()
    }
    x = padded_axis(edges, "Intensity, in the scanner's units")
    y = Axis(empty, max(heights.max() for _, heights in curves.values()) + 0.5, "Probes")
    return _curves(curves, _powers_of_ten(x) if is_log else x, _powers_of_ten(y), size)


def position_chart(weights: pd.DataFrame, size: Size = Size(420, 200)) -> Chart:
    """`weights` is positions by strands. Only their ratios matter, so the largest is drawn as 1."""
    positions, scaled = weights.index.to_numpy(float), weights / (weights.abs().max(axis=None) or 1)
    x = padded_axis(positions, "Start of the site, in bases from the free end")
    y = Axis(min(scaled.min(axis=None), 0), 1.3, "Relative weight")
    return _curves({name: (positions, scaled[name].to_numpy()) for name in scaled}, x, y, size)


def energy_logo(energies: pd.DataFrame, size: Size = Size(420, 200)) -> Chart:
    """`energies` is positions by bases, from each position's mean. Bases above the line help binding."""
    heights = -energies.to_numpy()
    y = padded_axis(
        np.array([heights.clip(max=0).sum(axis=1), heights.clip(min=0).sum(axis=1)]), "−energy, kT"
    )
    ticks = {float(position): str(position) for position in energies.index[:: -(-len(energies) // 20)]}
    x = Axis(0.4, len(heights) + 0.6, "Position", ticks)
    layers: dict[str, Layer] = {
        "logo": Logos([Logo(heights, 0.5, 0.0, 1.0, 1.0)]),
        "zero": Lines([[x.start, x.end]], [[0, 0]], MUTED),
    }
    return Chart(x, y, size, layers)
