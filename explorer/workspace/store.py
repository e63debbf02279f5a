"""The folder in which results persist.

`workspace.json` holds the format version. A result is its summary, `results/<key>.json`, and its named
parts, `results/<key>.<part>.npz`. The summary is written last, so a result exists whole or not at all.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_data_path

from explorer.core import archive
from explorer.core.errors import StorageError

WORKSPACE_FORMAT = 1
PARTS_IN_MEMORY = 200
#: A key that starts so is a visitor's own. Its result stays out of the folder, and lasts only for the visit.
PRIVATE = "private"

Summary = Mapping[str, Any]


@dataclass(frozen=True)
class Result:
    """`summary` is small JSON, read for every cell. Each of `parts` is anything storable, read on demand."""

    summary: Summary
    parts: Mapping[str, Any] = field(default_factory=dict)


def default_folder() -> Path:
    return Path(os.environ.get("TF_EXPLORER_WORKSPACE") or user_data_path("tf-explorer") / "workspace")


class Workspace:
    """Results by key. Threads and processes may share one: equal keys mean equal results."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder).expanduser() if folder else default_folder()
        self._results = self.folder / "results"
        self._summaries: dict[str, Summary] = {}
        self._stored: set[str] = set()
        self._load = lru_cache(PARTS_IN_MEMORY)(archive.load)
        #: Rises whenever a result comes or goes, so that a page can tell when to redraw.
        self.revision = 0
        self._open()
        self.rescan()

    def _open(self) -> None:
        marker = self.folder / "workspace.json"
        try:
            if marker.exists() and json.loads(marker.read_bytes())["format"] > WORKSPACE_FORMAT:
                raise StorageError(
                    f"{self.folder} is from a newer TF Explorer. Upgrade, or use another folder."
                )
            self._results.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"Cannot use {self.folder} as a workspace: {error.strerror}.") from error
        except (ValueError, LookupError, TypeError) as error:
            raise StorageError(
                f"{marker} is damaged. Delete that one file; the results will stay."
            ) from error
        if not marker.exists():
            _write_json({"format": WORKSPACE_FORMAT}, marker)

    @cached_property
    def _scratch(self) -> TemporaryDirectory:
        return TemporaryDirectory(prefix="tf-explorer-")

    def _path(self, key: str, suffix: str) -> Path:
        return (Path(self._scratch.name) if key.startswith(PRIVATE) else self._results) / f"{key}.{suffix}"

    def forget_private(self, owner: str) -> None:
        """Delete the private results whose keys start with `owner`, and free their memory."""
        if keys := [key for key in self._summaries.copy() if key.startswith(owner)]:
            for key in keys:
                del self._summaries[key]
            for path in Path(self._scratch.name).glob(f"{owner}*"):
                path.unlink()
            self._load.cache_clear()

    def rescan(self) -> None:
        """Take notice of results that another process has stored."""
        found = {path.stem for path in self._results.glob("*.json")}
        if not found <= self._stored:
            self._stored |= found
            self.revision += 1

    def summary(self, key: str, look_on_disk: bool = False) -> Summary | None:
        """None if there is no such result. A failed job's summary has an `error`."""
        if key not in self._summaries and (look_on_disk or key in self._stored):
            try:
                self._summaries[key] = dict(json.loads(self._path(key, "json").read_bytes()))
            except FileNotFoundError:
                return None
            except (OSError, ValueError, TypeError):
                self.mark_failed(key, "The stored result is damaged. Train it again.")
            self.revision += key not in self._stored
        return self._summaries.get(key)

    def part(self, key: str, name: str) -> Any:
        try:
            return self._load(self._path(key, f"{name}.npz"))
        except StorageError as error:
            self.mark_failed(key, f"{error} Train it again.")
            raise

    def put(self, key: str, result: Result) -> None:
        for name, part in result.parts.items():
            archive.save(part, self._path(key, f"{name}.npz"))
        _write_json(result.summary, self._path(key, "json"))
        self._summaries[key] = result.summary
        self.revision += 1

    def mark_failed(self, key: str, reason: str) -> None:
        """Show a failure that need not happen again, such as a full disk. It is not stored."""
        self._summaries[key] = {"error": reason, "retry": True}
        self.revision += 1


def _write_json(value: Summary, path: Path) -> None:
    with archive.replacing(path) as file:
        file.write(json.dumps(value).encode())
