"""Files that a visitor sends from the browser."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.io.names import safe_file_name
from explorer.ui.state import Notice, State

#: An upload is held in memory on its way, so larger files are opened by path.
MAX_UPLOAD_BYTES = 1000 * 10**6


class Upload(pn.viewable.Viewer):
    """A button that hands `on_files` the paths of private copies, which last as long as it does."""

    def __init__(
        self, state: State, label: str, on_files: Callable[[list[Path]], None], **options: Any
    ) -> None:
        super().__init__()
        self.state, self._on_files = state, on_files
        self._folder = TemporaryDirectory(prefix="tf-explorer-")
        settings = {"multiple": True, "variant": "outlined", "size": "small", "margin": 0} | options
        self._input = pmui.FileInput(label=label, max_total_file_size=MAX_UPLOAD_BYTES, **settings)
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
        if sum(map(len, contents)) > MAX_UPLOAD_BYTES:
            self.state.notice = Notice(f"An upload may be {MAX_UPLOAD_BYTES // 10**6} MB at most.", "error")
            return
        folder = Path(mkdtemp(dir=self._folder.name))
        paths = [folder / safe_file_name(name) for name in names]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        self._on_files(paths)
