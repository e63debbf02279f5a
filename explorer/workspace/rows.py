"""Imported and edited rows of the heatmap, kept in the workspace as `rows/<hash of the name>.npz`."""

import logging
from pathlib import Path

from explorer.algorithms.supplied import Supplied
from explorer.core import archive
from explorer.core.errors import StorageError
from explorer.workspace.store import Workspace

log = logging.getLogger(__name__)


def _path(workspace: Workspace, name: str) -> Path:
    return workspace.folder / "rows" / f"{archive.digest(name)}.npz"


def save_row(workspace: Workspace, row: Supplied) -> None:
    path = _path(workspace, row.about.name)
    path.parent.mkdir(exist_ok=True)
    archive.save(
        {"label": row.about.name, "models": row.models, "edited": row.edited, "seen": row.seen}, path
    )


def delete_row(workspace: Workspace, name: str) -> None:
    _path(workspace, name).unlink(missing_ok=True)


def load_rows(workspace: Workspace) -> dict[str, Supplied]:
    """By name. A damaged file is reported and left in place; the others still open."""
    rows = []
    for path in (workspace.folder / "rows").glob("*.npz"):
        try:
            rows.append(Supplied(**archive.load(path)))
        except StorageError as error:
            log.warning("%s", error)
    return {row.about.name: row for row in sorted(rows, key=lambda row: row.about.name)}
