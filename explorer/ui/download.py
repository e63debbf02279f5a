"""A button that downloads a file, which is written off the page's thread."""

import asyncio
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.core.errors import ExplorerError
from explorer.io import safe_file_name
from explorer.ui.state import Notice, State

SLIM_BUTTON = {"&.MuiButton-root": {"whiteSpace": "nowrap", "padding": "2px 10px", "fontSize": "12px"}}
#: Writes the file to a path.
Writer = Callable[[Path], None]


def download_button(**settings: Any) -> pmui.FileDownload:
    button = pmui.FileDownload(**{"size": "small", "margin": 0, "sx": SLIM_BUTTON} | settings)
    button.variant = "outlined"  # As an argument, it sets off a deprecation warning between Panel's classes.
    return button


class Download(pn.viewable.Viewer):
    """Disabled until it has something to `offer`."""

    def __init__(self, state: State, label: str) -> None:
        super().__init__()
        self._state = state
        self._write: Any = None
        self.button = download_button(label=label, filename="none", callback=self._send, disabled=True)

    def __panel__(self) -> pmui.FileDownload:
        return self.button

    def offer(self, stem: str, suffix: str, write: Writer | None) -> None:
        """`write` is None while there is nothing to download."""
        name = safe_file_name(stem + "_simulated" * self._state.dataset.simulated) + suffix
        self._write = write
        self.button.param.update(filename=name, disabled=write is None)

    def content(self) -> BytesIO:
        with TemporaryDirectory() as folder:
            path = Path(folder) / self.button.filename
            self._write(path)
            return BytesIO(path.read_bytes())

    async def _send(self) -> BytesIO:
        try:
            return await asyncio.to_thread(self.content)
        except ExplorerError as error:
            self._state.notice = Notice(str(error), "error")
            raise
