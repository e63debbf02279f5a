"""Figures for a paper: charts and HoloViews objects through Matplotlib, with logos by logomaker."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import IO, Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
lazy import logomaker

from explorer.core.errors import InputError
from explorer.core.sequences import BASES
from explorer.plots.chart import MUTED, Axis, Boxes, Chart, Layer, Lines, Logo, Logos, Points, Size, Texts
from explorer.plots.colors import BASE_COLORS, THEMES
lazy from explorer.plots.holo import hv

FIGURE_FORMATS = ("svg", "pdf", "png")
_PIXELS_PER_INCH, _POINTS_PER_PIXEL = 96, 0.75
_HOLOVIEWS_SIZE = Size(480, 360)
_STYLE: Any = {
    "font.size": 8,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # A name with dollar signs is still a name.
    "svg.fonttype": "none",  # Text stays editable, as journals ask.
    "pdf.fonttype": 42,
}
_drawing = Lock()  # Matplotlib's settings are the whole process's.
#: What Matplotlib calls the Bokeh options that decide a plot's look.
_MATPLOTLIB_OPTION = {"line_width": "linewidth", "line_dash": "linestyle", "line_color": "color"}


def save_figure(
    figures: Sequence[Any], destination: str | Path | IO[bytes], format: str | None = None, footnote: str = ""
) -> None:
    """Write charts or HoloViews objects side by side, as "svg", "pdf" or "png". No browser is needed."""
    format = (format or Path(str(destination)).suffix.removeprefix(".")).lower()
    if format not in FIGURE_FORMATS:
        raise InputError(f"Figures are written as {', '.join(FIGURE_FORMATS)}, not as {format!r}.")
    with _drawing, rc_context(_STYLE):
        page = _compose(figures)
        if footnote:
            page.text(0, -0.02, footnote, va="top", size=7, color=THEMES[False][MUTED])
        page.savefig(destination, format=format, dpi=300, bbox_inches="tight", pad_inches=0.05)


def _compose(figures: Sequence[Any]) -> Figure:
    sizes = [figure.size if isinstance(figure, Chart) else _HOLOVIEWS_SIZE for figure in figures]
    width, height = sum(size.width + 12 for size in sizes), max(size.height for size in sizes)
    page, left = Figure(figsize=(width / _PIXELS_PER_INCH, height / _PIXELS_PER_INCH)), 0.0
    for figure, size in zip(figures, sizes, strict=True):
        inner = size if isinstance(figure, Chart) and not figure.y.label else size.within_axes()
        place = left + size.width - inner.width, height - inner.height, *inner
        axes = page.add_axes(tuple(np.divide(place, [width, height] * 2)))
        if isinstance(figure, Chart):
            _draw_chart(axes, figure)
        else:
            _draw_holoviews(axes, figure)
        left += size.width + 12
    return page


def _draw_holoviews(axes: Axes, figure: Any) -> None:
    import holoviews.plotting.mpl  # noqa: F401

    for part in figure.traverse():
        groups = hv.Store.options("matplotlib")[type(part).__name__].groups.values()
        allowed = {name for group in groups for name in group.allowed_keywords}
        given = {
            _MATPLOTLIB_OPTION.get(name, name): value
            for group in ("plot", "style")
            for name, value in hv.Store.lookup_options("bokeh", part, group, defaults=False).kwargs.items()
            if name not in ("hooks", "line_color" if "color" not in allowed else "")
        }
        own = part.opts.get(backend="matplotlib", defaults=False).kwargs
        if carried := {name: value for name, value in given.items() if name in allowed and name not in own}:
            part.opts(**carried, backend="matplotlib", clone=False)
    shape = figure.opts(aspect=None, backend="matplotlib", clone=True)
    hv.Store.renderers["matplotlib"].get_plot(shape, fig=axes.figure, axis=axes)


def _draw_chart(axes: Axes, chart: Chart) -> None:
    axes.set(xlim=(chart.x.start, chart.x.end), ylim=(chart.y.start, chart.y.end))
    for order, layer in enumerate(chart.layers.values()):
        _draw_layer(axes, layer, order)
    _draw_axis(axes, "bottom", chart.x)
    _draw_axis(axes, "left", chart.y)


def _draw_axis(axes: Axes, side: str, axis: Axis) -> None:
    drawn = axes.xaxis if side == "bottom" else axes.yaxis
    drawn.set_visible(bool(axis.label))
    axes.spines[side].set_visible(bool(axis.label))
    drawn.set_label_text(axis.label)
    if axis.ticks:
        drawn.set_ticks(list(axis.ticks), list(axis.ticks.values()))
    else:
        drawn.set_major_locator(MaxNLocator(4))


def _rgba(color: Any, alpha: Any, count: int) -> np.ndarray:
    names = [THEMES[False].get(name, name) for name in np.broadcast_to(color, count).tolist()]
    return to_rgba_array(names, np.broadcast_to(alpha, count).astype(float)) if count else np.empty((0, 4))


def _draw_layer(axes: Axes, layer: Layer, order: int) -> None:
    if isinstance(layer, Boxes):
        edges = np.broadcast_arrays(*map(np.atleast_1d, (layer.left, layer.right, layer.bottom, layer.top)))
        corners = np.array(edges, float).T[:, [[0, 2], [1, 2], [1, 3], [0, 3]]]
        fills = _rgba(layer.color, layer.alpha, len(corners))
        axes.add_collection(PolyCollection(list(corners), facecolors=fills, linewidths=0, zorder=order))
    elif isinstance(layer, Lines):
        paths = [np.column_stack(path) for path in zip(layer.xs, layer.ys, strict=True)]
        style: Any = {"linewidths": np.multiply(layer.width, _POINTS_PER_PIXEL), "zorder": order}
        colors, dash = _rgba(layer.color, layer.alpha, len(paths)), "--" if layer.dashed else "-"
        if paths:
            axes.add_collection(LineCollection(paths, colors=colors, linestyles=dash, **style))
    elif isinstance(layer, Points):
        x, y = np.broadcast_arrays(np.atleast_1d(layer.x), layer.y)
        area, colors = (
            np.multiply(layer.size, _POINTS_PER_PIXEL) ** 2,
            _rgba(layer.color, layer.alpha, len(x)),
        )
        axes.scatter(x, y, area, colors, linewidths=0, zorder=order, rasterized=len(x) > 500)
    elif isinstance(layer, Texts):
        _draw_texts(axes, layer, order)
    elif isinstance(layer, Logos):
        for logo in layer.logos:
            _draw_logo(axes, logo, order)


def _draw_texts(axes: Axes, texts: Texts, order: int) -> None:
    count = len(texts.text)
    xs, ys, bold = (np.broadcast_to(values, count) for values in (texts.x, texts.y, texts.bold))
    style: Any = {
        "ha": texts.align,
        "va": "center_baseline",
        "rotation": texts.angle,
        "rotation_mode": "anchor",
    }
    for x, y, text, color, is_bold in zip(
        xs, ys, texts.text, _rgba(texts.color, 1, count), bold, strict=True
    ):
        weight, size = "bold" if is_bold else "normal", texts.size * _POINTS_PER_PIXEL
        axes.text(x, y, text, color=color, weight=weight, size=size, zorder=order, **style)


def _draw_logo(axes: Axes, logo: Logo, order: int) -> None:
    low, high = logo.heights.clip(max=0).sum(axis=1).min(), logo.heights.clip(min=0).sum(axis=1).max()
    if high > low:
        edges = logo.baseline + logo.scale * np.array([low, high])
        right = logo.left + logo.column_width * len(logo.heights)
        corner, opposite = axes.transLimits.transform([(logo.left, edges[0]), (right, edges[1])])
        inset = axes.inset_axes((*corner, *(opposite - corner)), zorder=order)
        heights = pd.DataFrame(logo.heights.astype(float), columns=list(BASES))
        logomaker.Logo(heights, ax=inset, color_scheme=BASE_COLORS, flip_below=False, baseline_width=0)
        inset.set_axis_off()
