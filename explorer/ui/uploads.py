"""Files that a visitor sends from the browser."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.io.names import safe_file_name
from explorer.ui.state import UPLOAD_PREFIX, Notice, State

#: An upload is held in memory on its way, so larger files are opened by path.
MAX_UPLOAD_BYTES = 1000 * 10**6
#: All of one guest's uploads together.
MAX_GUEST_BYTES = 100 * 10**6
#: A genome is unpacked on the server's disk, which a class shares.
MAX_GUEST_BASES = 250_000_000


class Upload(pn.viewable.Viewer):
    """A button that hands `on_files` the paths of private copies, which last as long as it does."""

    def __init__(
        self, state: State, label: str, on_files: Callable[[list[Path]], None], **options: Any
    ) -> None:
        super().__init__()
        self.state, self._on_files = state, on_files
        self._folder = TemporaryDirectory(prefix=UPLOAD_PREFIX)
        settings = {"multiple": True, "variant": "outlined", "size": "small", "margin": 0} | options
        self._limit = MAX_UPLOAD_BYTES if state.trusted else MAX_GUEST_BYTES
        self._input = pmui.FileInput(label=label, max_total_file_size=self._limit, **settings)
        self._input.param.watch(self._receive, "value")

    def __panel__(self) -> pmui.FileInput:
        return self._input

    def _receive(self, _: Any) -> None:
        names, contents = self._input.filename, self._input.value
        if contents is None:
            return
        if isinstance(contents, bytes):
            names, contents = [names], [contents]
        self._input.clear()
        size = sum(map(len, contents)) + (0 if self.state.trusted else self.state.uploaded_bytes)
        if size > self._limit:
            remedy = (
                "Open larger files by path." if self.state.trusted else "Reload the page to start afresh."
            )
            self.state.notice = Notice(f"Uploads are limited to {self._limit // 10**6} MB. {remedy}", "error")
            return
        self.state.uploaded_bytes = size
        folder = Path(mkdtemp(dir=self._folder.name))
        paths = []
        try:
            for name, content in zip(names, contents, strict=True):
                # A name may give the TF, or be listed in a sample sheet, so it changes as little as it can.
                path = folder / safe_file_name(name, plain=False)
                paths.append(Path(mkdtemp(dir=self._folder.name), path.name) if path.exists() else path)
                paths[-1].write_bytes(content)
        except OSError as error:
            self.state.notice = Notice(f"The upload could not be stored: {error.strerror}.", "error")
            return
        self._on_files(paths)
