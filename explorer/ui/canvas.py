"""A standing Bokeh figure onto which charts are painted. Only layers that changed are sent."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import panel as pn
import param
from bokeh import events, models
from bokeh.core.properties import field, value
from bokeh.core.validation import silence, warnings
from bokeh.plotting import figure

from explorer.plots.axes import with_axes_drawn
from explorer.plots.chart import Boxes, Chart, Layer, Lines, Logos, Points, Size
from explorer.plots.colors import BASE_COLORS, THEMES
from explorer.plots.letters import letter_outlines
from explorer.ui.box import FILLING, Ruler, box
from explorer.ui.tooltips import show_tips

#: (left, right, bottom, top) in the chart's units.
Region = tuple[float, float, float, float]
_Glyph = tuple[str, type, dict[str, Any]]

_FONT = "Helvetica, Arial, sans-serif"  # A web font would be measured before it has loaded.
_LEAST_LETTER_PIXELS = 0.4

silence(warnings.MISSING_RENDERERS)  # A canvas starts blank.


class Canvas(pn.viewable.Viewer):
    """Shows the chart that `draw` gives.

    Parameters
    ----------
    name : by which the page's figure can be found.
    draw : gives the chart for a size, or None for an empty canvas. It is asked again after a resize.
    on_click : receives the target of a clicked box.
    on_brush : receives the region that was dragged over.
    """

    def __init__(
        self,
        name: str,
        draw: Callable[[Size], Chart | None],
        on_click: Callable[[Any], None] | None = None,
        on_brush: Callable[[Region], None] | None = None,
        **layout: Any,
    ) -> None:
        super().__init__(name=name)
        self._draw, self._on_click, self._on_brush = draw, on_click, on_brush
        self.chart: Chart | None = None
        self.size, self.dark = Size(480, 320), False
        self._renderers: dict[str, Any] = {}
        self._layers: dict[str, tuple[Layer, bool]] = {}
        self._painted: dict[str, dict[str, Any]] = {}
        self.figure = self._blank_figure(name)
        self._pane, ruler = pn.pane.Bokeh(self.figure, **FILLING), Ruler(**FILLING)
        ruler.param.watch(self._resized, "pixels")
        self.box = box(ruler, self._pane, **layout)

    def __panel__(self) -> pn.Column:
        return self.box

    def _blank_figure(self, name: str) -> Any:
        plot = figure(
            name=name,
            x_range=(0, 1),
            y_range=(0, 1),
            x_axis_type=None,
            y_axis_type=None,
            title=None,
            tools=[],
            toolbar_location=None,
            sizing_mode="stretch_both",
            min_border=1,  # Bokeh never clears its outermost pixel.
            outline_line_color=None,
            lod_threshold=None,
            styles={"font-size": "11px"},
        )
        show_tips(plot)
        if self._on_click:
            plot.on_event(events.Tap, self._clicked)
        if self._on_brush:
            brush = models.BoxSelectTool(renderers=[])
            plot.add_tools(brush)
            plot.toolbar.active_drag = brush
            plot.on_event(events.SelectionGeometry, self._brushed)
        return plot

    def _resized(self, event: param.parameterized.Event) -> None:
        self.size = Size(*event.new)
        # Changes made while the page loads take a slower road, and could overwrite later ones.
        pn.state.onload(lambda: pn.state.execute(self.repaint, schedule=bool(pn.state.curdoc)))

    def _clicked(self, event: events.Tap) -> None:
        target = self.chart.target_at(event.x, event.y) if self.chart else None
        if target is not None and self._on_click:
            self._on_click(target)

    def _brushed(self, event: events.SelectionGeometry) -> None:
        if event.final and self.chart and self._on_brush:
            drag = event.geometry
            (left, right), (bottom, top) = sorted([drag["x0"], drag["x1"]]), sorted([drag["y0"], drag["y1"]])
            self._on_brush((left, right, bottom, top))

    @pn.io.hold()
    def repaint(self) -> None:
        self.chart = self._draw(self.size)
        chart = with_axes_drawn(self.chart or Chart.in_pixels(self.size, {}))
        self.figure.x_range.update(start=chart.x.start, end=chart.x.end)
        self.figure.y_range.update(start=chart.y.start, end=chart.y.end)
        before, self._layers, shown = self._layers, {}, set()
        for name, layer in chart.layers.items():
            look = self._layers[name] = layer, self.dark
            for glyph, kind, properties in _glyphs(name, layer, chart):
                shown.add(glyph)
                if look != before.get(name):
                    self._paint(glyph, kind, properties)
        for name, renderer in self._renderers.items():
            renderer.visible = name in shown
        if len(self.figure.renderers) < len(self._renderers):
            self.figure.renderers = [*self._renderers.values()]  # At once: Bokeh then walks the whole page.
        pn.io.push_notebook(self._pane)

    def _paint(self, name: str, kind: type, properties: dict[str, Any]) -> None:
        theme = THEMES[self.dark]
        constants, columns = {}, {}
        for key, given in properties.items():
            single = not isinstance(given, list | tuple | np.ndarray)
            if key.endswith("color") and given is not None:
                given = theme.get(given, given) if single else [theme.get(color, color) for color in given]
            if single:
                constants[key] = given.item() if isinstance(given, np.generic) else given
            else:
                columns[key] = given if isinstance(given, np.ndarray) else list(given)
        if kind is models.Text and name in self._painted:
            columns = _padded(columns, len(self._painted[name]["text"]))
        specs = constants | {key: field(key) for key in columns if key != "tip"}
        if name not in self._renderers:
            # Bokeh repaints its overlay alone, so moving a selection leaves the rest of the chart be.
            level = "overlay" if name.startswith("selection") else "glyph"
            source = models.ColumnDataSource(columns, syncable=False)
            self._renderers[name] = models.GlyphRenderer(
                data_source=source, glyph=kind(**specs), name=name, level=level
            )
        else:
            renderer, before = self._renderers[name], self._painted[name]
            if columns.keys() != before.keys() or not all(
                _same(columns[key], before[key]) for key in columns
            ):
                renderer.data_source.data = columns
            renderer.glyph.update(**specs)
        self._painted[name] = columns


def _padded(columns: dict[str, Any], length: int) -> dict[str, Any]:
    """With blank texts up to `length`: BokehJS fails if it lays the page out while a text layer shrinks."""
    missing = length - len(columns["text"])
    if missing <= 0:
        return columns
    blanks = {"text": "", "text_color": "black", "text_font_style": "normal", "text_align": "left"}
    return {key: [*column, *[blanks.get(key, 0)] * missing] for key, column in columns.items()}


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.array_equal(first, second, equal_nan=True)
    if (first and isinstance(first[0], np.ndarray)) or (second and isinstance(second[0], np.ndarray)):
        return len(first) == len(second) and all(map(_same, first, second, strict=True))
    return bool(first == second)


def _glyphs(name: str, layer: Layer, chart: Chart) -> Iterator[_Glyph]:
    """The Bokeh glyphs of a layer, each with its name and properties."""
    if isinstance(layer, Logos):
        least = _LEAST_LETTER_PIXELS * abs(chart.y.end - chart.y.start) / chart.size.height
        for base, (x, y) in letter_outlines(layer.logos, least).items():
            yield (
                f"{name} {base}",
                models.Patch,
                {"x": x, "y": y, "fill_color": BASE_COLORS[base], "line_color": None},
            )
    elif isinstance(layer, Boxes):
        edges = {side: getattr(layer, side) for side in ("left", "right", "bottom", "top")}
        tips = {} if layer.tip is None else {"tip": layer.tip}
        if layer.tip is not None:
            edges = {side: np.zeros(len(layer.tip)) + edge for side, edge in edges.items()}
        yield (
            name,
            models.Quad,
            dict(edges, fill_color=layer.color, fill_alpha=layer.alpha, line_color=None, **tips),
        )
    elif isinstance(layer, Lines):
        stroke = {
            "line_color": layer.color,
            "line_width": layer.width,
            "line_alpha": layer.alpha,
            "line_join": "round",
        }
        dash = "dashed" if layer.dashed else "solid"
        yield name, models.MultiLine, dict(stroke, xs=layer.xs, ys=layer.ys, line_dash=dash)
    elif isinstance(layer, Points):
        fill = {"fill_color": layer.color, "fill_alpha": layer.alpha, "line_color": None}
        yield name, models.Scatter, dict(fill, x=layer.x, y=layer.y, size=layer.size)
    else:
        place = {"x": layer.x, "y": layer.y, "angle": np.radians(layer.angle), "text_align": layer.align}
        font = {"text_font": value(_FONT), "text_font_size": f"{layer.size}px", "text_baseline": "middle"}
        weight = np.where(layer.bold, "bold", "normal").tolist()
        style = {"text_color": layer.color, "text_font_style": weight}
        yield name, models.Text, place | font | style | {"text": layer.text}
