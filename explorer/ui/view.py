"""What every view shares: a card with a title and a caption, which redraws when the state changes."""

from pathlib import Path
from typing import IO, Any, ClassVar

import pandas as pd
import panel as pn
import panel_material_ui as pmui
import param

from explorer.core.errors import ExplorerError
from explorer.core.motif import Motif
from explorer.ui.canvas import Canvas
from explorer.ui.holo import HoloPlot
from explorer.ui.state import State
from explorer.ui.table import Table
from explorer.ui.text import Text
lazy from explorer.io import write_table
lazy from explorer.plots.printing import save_figure
lazy from explorer.ui.export import ExportDialog

CARD = {
    "border": "1px solid var(--mui-palette-divider, #d5d9de)",
    "border-radius": "8px",
    "padding": "6px 10px",
    "min-width": "0",
    "position": "relative",
}
#: The parameters of `State` that say which results there are.
RESULTS = ("dataset", "methods", "revision", "direction", "shown_tfs", "shown_algorithms")
SELECTION = ("tf", "algorithm")


class NothingToShowError(ExplorerError):
    """Raised by `View.update`. The message, which says why and what to do, takes the place of the plots."""


class View(pn.viewable.Viewer):
    """Subclasses make their parts once in `__init__`, pass them to `arrange`, and write `update`.

    A view's own `param` parameters are its controls: changing one redraws it.
    """

    title: ClassVar[str]
    #: One line that explains the view and its terms, shown under the pointer.
    help: ClassVar[str]
    watches: ClassVar[tuple[str, ...]] = (*RESULTS, *SELECTION)

    def __init__(self, state: State, page: str | None = None) -> None:
        """A view that belongs to a `page` rests while another page is in view."""
        super().__init__()
        self.state, self._page = state, page
        self._dialog: Any = None
        self.canvases: list[Canvas] = []
        self.plots: list[HoloPlot] = []
        self.tables: list[Table] = []
        self.is_empty, self._is_stale, self._is_shown = True, True, False
        self.caption = Text(size=11, muted=True, lines=2, height=30, sizing_mode="stretch_width")
        centred = {
            "position": "absolute",
            "top": "42%",
            "left": "10%",
            "width": "80%",
            "text-align": "center",
            "z-index": "1",
        }
        self.message = Text(size=13, muted=True, styles=centred | {"pointer-events": "none"})
        self.controls = pn.Row(margin=0, styles={"gap": "6px", "align-items": "center"})

    def arrange(self, *body: Any, controls: tuple[Any, ...] = (), min_height: int = 260) -> None:
        export = pmui.IconButton(
            icon="download", description="Export", size="small", margin=0, on_click=self._export
        )
        self.controls.extend([*controls, export])
        title = Text(self.title, size=14, bold=True, tip=self.help, lines=1, styles={"flex": "1 1 auto"})
        header = pn.Row(title, self.controls, height=30, sizing_mode="stretch_width", margin=0)
        header.styles = {"align-items": "center"}
        self.card = pn.Column(
            header,
            self.caption,
            *body,
            self.message,
            name=self.title,
            css_classes=[type(self).__name__],
            styles=CARD | {"min-height": f"{min_height}px"},  # Panel overrides the parameter.
            sizing_mode="stretch_both",
            margin=0,
        )
        # After the state's own watchers, which bring its choices in step with new data.
        self.state.param.watch(self.redraw, [*self.watches, "dark"], precedence=5)
        self.state.param.watch(self._catch_up, "page", precedence=5)
        if own := [name for name in self.param if name != "name"]:
            self.param.watch(self.redraw, own)

    def canvas(self, name: str, draw: Any, **options: Any) -> Canvas:
        """A canvas that is repainted after every `update`, and blank while there is nothing to show."""
        canvas = Canvas(name, lambda size: None if self.is_empty else draw(size), **options)
        self.canvases.append(canvas)
        return canvas

    def plot(self, **layout: Any) -> HoloPlot:
        """A place for a HoloViews object, emptied while there is nothing to show."""
        self.plots.append(HoloPlot(**layout))
        return self.plots[-1]

    def listing(self, **layout: Any) -> Table:
        """A place for a table, emptied while there is nothing to show."""
        self.tables.append(Table(**layout))
        return self.tables[-1]

    def update(self) -> None:
        """Read the state and set the caption and panes, or raise `NothingToShowError`."""
        raise NotImplementedError

    def figures(self) -> list[Any]:
        """What is drawn, as charts or HoloViews objects."""
        drawn = [*(canvas.chart for canvas in self.canvases), *(plot.figure for plot in self.plots)]
        return [figure for figure in drawn if figure is not None]

    def table(self) -> pd.DataFrame:
        """The numbers behind the view."""
        raise NotImplementedError

    def code(self) -> str:
        """Python that gives the same numbers, given `ex` (the package) and `dataset`."""
        raise NotImplementedError

    def save(self, path: str | Path) -> None:
        """Write the figure as .svg, .pdf or .png, or the table as .tsv."""
        self.render()
        if self.is_empty:
            raise NothingToShowError(self.message.text)
        if str(path).lower().endswith(".tsv"):
            write_table(self.table(), path)
        else:
            self.write_figure(path)

    def write_figure(self, destination: str | Path | IO[bytes], format: str | None = None) -> None:
        footnote = "Simulated data" if "simulated" in self.caption.text.lower() else ""
        save_figure(self.figures(), destination, format, footnote)

    def subject(self) -> str:
        """What the names of exported files begin with."""
        return self.state.tf + "_simulated" * self.state.dataset.simulated

    def motifs(self) -> list[Motif]:
        """The motifs that are drawn, for export."""
        return []

    def _export(self, _: Any) -> None:
        if self._dialog is None:
            self._dialog = ExportDialog(self)
            self.card.append(self._dialog)
        self._dialog.open()

    def __panel__(self) -> pn.Column:
        self._is_shown = True
        self.state.go_live()
        self._catch_up()
        return self.card

    def redraw(self, *_: Any) -> None:
        """Update now or, if the view is out of sight, when it is next shown."""
        self._is_stale = True
        self._catch_up()

    def _catch_up(self, *_: param.parameterized.Event) -> None:
        if not (self._is_stale and self._is_shown and self._page in (None, self.state.page)):
            return
        self._is_stale = False
        self.render()

    @pn.io.hold()
    def render(self) -> None:
        """Update and draw now, shown or not."""
        try:
            self.update()
            self.is_empty, self.message.text = False, ""
        except ExplorerError as error:
            self.is_empty, self.message.text = True, str(error)
            places: list[HoloPlot | Table] = [*self.plots, *self.tables]
            for place in places:
                place.show(None)
        for canvas in self.canvases:
            canvas.dark = self.state.dark
            canvas.repaint()
