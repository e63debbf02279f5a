"""A HoloViews object on the page."""

from typing import Any

import panel as pn

from explorer.ui.box import FILLING, Ruler, box

_FITTED: dict[str, Any] = {"responsive": True, "toolbar": None, "active_tools": []}


class HoloPlot(pn.viewable.Viewer):
    """Fills its box, as a `Canvas` does. Make it with `View.plot`, and call `show` in `update`."""

    def __init__(self, **layout: Any) -> None:
        super().__init__()
        self._pane = pn.pane.HoloViews(backend="bokeh", linked_axes=False, **FILLING)
        self.box = box(Ruler(**FILLING), self._pane, **layout)
        #: As it was given, without the page's own options.
        self.figure: Any = None

    def __panel__(self) -> pn.Column:
        return self.box

    def show(self, figure: Any) -> None:
        """`figure` is an element or an overlay, or None for an empty box."""
        if figure is not self.figure:
            self.figure = figure
            self._pane.object = (
                None if figure is None else figure.opts(**_FITTED, backend="bokeh", clone=True)
            )
