"""A figure as plain data, for the views that must redraw within a click.

HoloViews takes 30 ms to update one plot, and the main screen has six. A `Chart` is painted onto a standing
Bokeh figure in a tenth of that, and by Matplotlib for print. Fields marked `Values` hold one value for the
whole layer, or one for each mark.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

Values = Any

#: Colours that the painter replaces with the theme's.
INK, MUTED, FAINT, PAPER = "ink", "muted", "faint", "paper"
#: The mean width of a character, as a share of the font size.
_CHARACTER_WIDTH = 0.56
#: The pixels around the data of a chart with axes: left, right, bottom and top.
MARGINS = 56, 10, 42, 8


class Size(NamedTuple):
    """The whole figure in pixels."""

    width: float
    height: float

    def within_axes(self) -> Size:
        """What is left for the data, once ticks and labels have their room."""
        left, right, bottom, top = MARGINS
        return Size(max(self.width - left - right, 1), max(self.height - bottom - top, 1))


@dataclass(frozen=True, eq=False)
class Boxes:
    """`tip` is shown under the pointer, and `target` is what a click on each box means."""

    left: Values
    right: Values
    bottom: Values
    top: Values
    color: Values
    alpha: Values = 1.0
    tip: Sequence[str] | None = None
    target: Sequence[Any] | None = None


@dataclass(frozen=True, eq=False)
class Lines:
    xs: Sequence[Any]
    ys: Sequence[Any]
    color: Values = INK
    width: Values = 1.0
    alpha: Values = 1.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Points:
    x: Values
    y: Values
    color: Values = INK
    size: Values = 3.0
    alpha: Values = 1.0


@dataclass(frozen=True, eq=False)
class Texts:
    """Centred on `y`. `size` is in pixels, and `angle` in degrees anticlockwise."""

    x: Values
    y: Values
    text: Sequence[str]
    color: Values = INK
    size: float = 11
    align: str = "left"
    angle: Values = 0.0
    bold: Values = False


@dataclass(frozen=True, eq=False)
class Logo:
    """Stacks of letters. `heights` is (positions, ACGT), and one unit of it rises by `scale` along y."""

    heights: np.ndarray
    left: float
    baseline: float
    column_width: float
    scale: float


@dataclass(frozen=True, eq=False)
class Logos:
    logos: Sequence[Logo]


Layer = Boxes | Lines | Points | Texts | Logos


@dataclass(frozen=True)
class Axis:
    """An axis with no label is not drawn. `ticks` gives each tick's text; by default they are chosen."""

    start: float
    end: float
    label: str = ""
    ticks: Mapping[float, str] | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """Named layers, drawn in order. Those whose names start with "selection" are on top, and move fast."""

    x: Axis
    y: Axis
    size: Size
    layers: Mapping[str, Layer] = field(default_factory=dict)

    @classmethod
    def in_pixels(cls, size: Size, layers: Mapping[str, Layer]) -> Chart:
        """A chart with no axes, measured from its top left corner."""
        return cls(Axis(0, size.width), Axis(size.height, 0), size, layers)

    def target_at(self, x: float, y: float) -> Any:
        """What a click there means, or None."""
        for layer in reversed(list(self.layers.values())):
            if isinstance(layer, Boxes) and layer.target:
                left, right, bottom, top = map(np.asarray, (layer.left, layer.right, layer.bottom, layer.top))
                hits = np.flatnonzero(((x - left) * (x - right) <= 0) & ((y - bottom) * (y - top) <= 0))
                if len(hits):
                    return layer.target[hits[0]]
        return None


def text_width(text: str, size: float) -> float:
    return len(text) * size * _CHARACTER_WIDTH


def shorten(text: str, width: float, size: float) -> str:
    """The text, cut to about `width` pixels. Marks, a number or a bracket at its end stay if they fit."""
    room = int(width / (size * _CHARACTER_WIDTH) + 1e-6)
    if len(text) <= room:
        return text
    ending = re.search(r"(#?\d+)? ?(\(\w+\))?[ †‡*]*$", text[-20:])
    kept = ending[0] if ending and len(ending[0]) <= room - 4 else ""
    return text[: max(room - 1 - len(kept), 0)] + "…" * (room > 1) + kept


def outline(left: float, right: float, bottom: float, top: float, width: float = 2.0) -> Lines:
    return Lines([[left, right, right, left, left]], [[bottom, bottom, top, top, bottom]], INK, width)
