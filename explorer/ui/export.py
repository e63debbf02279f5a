"""Taking a view away: its figure, its numbers, its motifs, and the Python that reproduces it."""

import asyncio
from collections.abc import Callable
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.io import MOTIF_FORMATS, safe_file_name, write_motifs, write_table
from explorer.ui.controls import dialog, heading
from explorer.ui.download import download_button
from explorer.ui.state import UPLOAD_PREFIX, State
from explorer.ui.text import Text
from explorer.ui.view import View

_MOTIF_LABELS = {
    "meme": "MEME",
    "jaspar": "JASPAR",
    "transfac": "TRANSFAC",
    "homer": "HOMER",
    "cisbp": "CIS-BP",
}
_CODE = {"font-family": "monospace", "padding": "8px", "border-radius": "6px", "background": "#8882"}


def figure_file(view: View, format: str) -> BytesIO:
    view.write_figure(file := BytesIO(), format)
    file.seek(0)
    return file


def _text_file(write: Callable[[Any], None]) -> BytesIO:
    write(text := StringIO())
    return BytesIO(text.getvalue().encode())


async def _off_the_page(make: Callable[[], BytesIO]) -> BytesIO:
    """A column of logos takes logomaker seconds, during which the page must still answer."""
    return await asyncio.to_thread(make)


def script(view: View) -> str:
    """A whole program that gives the view's numbers."""
    return f"import explorer as ex\n\ndataset = ex.open_dataset({_source(view.state)})\n{view.code()}"


def _source(state: State) -> str:
    """Uploads go by their names, and so does everything for a guest, who is not told the server's paths."""
    names = [
        source if state.trusted and UPLOAD_PREFIX not in source else Path(source).name
        for source in state.dataset.sources
    ]
    return repr(names[0] if len(names) == 1 else names) if names else "my_arrays"


class ExportDialog(pn.viewable.Viewer):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._view, self._body = view, pn.Column(width=600)
        self._dialog = dialog(f"Export: {view.title}", self._body)

    def __panel__(self) -> pmui.Dialog:
        return self._dialog

    def open(self) -> None:
        view = self._view
        self._body.objects = (
            [Text(view.message.text, size=13, width=600)] if view.is_empty else self._offers()
        )
        self._dialog.open = True

    def _offers(self) -> list[Any]:
        view = self._view
        files = [
            (kind.upper(), f".{kind}", partial(figure_file, view, kind)) for kind in ("svg", "pdf", "png")
        ]
        table = "TSV", ".tsv", partial(_text_file, lambda file: write_table(view.table(), file))
        offers = [heading("Figure and table"), self._buttons([*files, table] if view.figures() else [table])]
        if motifs := view.motifs():
            formats = [
                (_MOTIF_LABELS[kind], suffix, partial(_text_file, partial(write_motifs, motifs, format=kind)))
                for kind, suffix in MOTIF_FORMATS.items()
            ]
            offers += [heading("Motifs"), self._buttons(formats)]
        code = Text(script(view), styles=_CODE, css_classes=["code"], width=600)
        return [*offers, heading("The same in Python"), code]

    def _buttons(self, files: list[tuple[str, str, Any]]) -> pn.Row:
        stem = safe_file_name(f"{self._view.subject()}_{self._view.title}")
        buttons = [
            download_button(label=label, filename=stem + suffix, callback=partial(_off_the_page, make))
            for label, suffix, make in files
        ]
        return pn.Row(*buttons, margin=(4, 0), styles={"gap": "8px"})
