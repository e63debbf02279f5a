"""The folder in which results persist.

`workspace.json` holds the format version. A result is its summary, `results/<key>.json`, and its named
parts, `results/<key>.<part>.npz`. The summary is written last, so a result exists whole or not at all.
Its entry `_stored` holds the parts' sizes and its own checksum, by which damage is found.
"""

import json
import os
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, RLock
from time import monotonic
from typing import Any

from platformdirs import user_data_path

from explorer.core import archive
from explorer.core.errors import StorageError

WORKSPACE_FORMAT = 1
#: Sketches are small, and a click draws one for every algorithm.
PARTS_IN_MEMORY, SKETCHES_IN_MEMORY = 200, 2000
#: A key that starts so is a visitor's own. Its result stays out of the folder, and lasts only for the visit.
PRIVATE = "private"
#: `poll` looks at most this often, and spends at most this share of the time on it.
POLL_SECONDS, POLL_SHARE = 0.5, 0.05
#: Some file systems keep times no finer than this, so a later change may leave a folder's time as it was.
_CLOCK_STEP = 2.0
_STORED = "_stored"

Summary = Mapping[str, Any]


@dataclass(frozen=True)
class Result:
    """`summary` is small JSON, read for every cell. Each of `parts` is anything storable, read on demand.

    A part may also be given as the bytes of its file.
    """

    summary: Summary
    parts: Mapping[str, Any] = field(default_factory=dict)

    def packed(self) -> Result:
        """With every part as the bytes of its file."""
        parts = self.parts.items()
        return Result(self.summary, {n: p if isinstance(p, bytes) else archive.to_bytes(p) for n, p in parts})


def default_folder() -> Path:
    return Path(os.environ.get("TF_EXPLORER_WORKSPACE") or user_data_path("tf-explorer") / "workspace")


class Workspace:
    """Results by key. Threads and processes may share one: equal keys mean equal results."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder).expanduser() if folder else default_folder()
        self._results = self.folder / "results"
        self._summaries: dict[str, Summary] = {}
        self._stored: set[str] = set()
        #: For each failure that is shown but not stored, the stamp that the summary's file had then.
        self._failures: dict[str, tuple[int, int] | None] = {}
        self._scratch: TemporaryDirectory | None = None
        self._lock, self._polling = RLock(), Lock()
        self._folder_stamp: tuple[int, int] | None = None
        self._next_poll = self._stamp_seen = self._scanned = 0.0
        self._load = lru_cache(PARTS_IN_MEMORY)(archive.load)
        self._load_sketch = lru_cache(SKETCHES_IN_MEMORY)(archive.load)
        #: Rises whenever a result comes or goes, so that a page can tell when to redraw.
        self.revision = 0
        self._open()
        for used in self.folder, self.folder / "rows", self._results:
            archive.remove_abandoned(used, _names(used))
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
            _write(json.dumps({"format": WORKSPACE_FORMAT}).encode(), marker)

    def _path(self, key: str, suffix: str) -> Path:
        if not key.startswith(PRIVATE):
            return self._results / f"{key}.{suffix}"
        with self._lock:
            self._scratch = self._scratch or TemporaryDirectory(prefix="tf-explorer-")
        return Path(self._scratch.name, f"{key}.{suffix}")

    def forget_private(self, owner: str) -> None:
        """Delete the private results whose keys start with `owner`, and free their memory."""
        with self._lock:
            if keys := [key for key in self._summaries if key.startswith(owner)]:
                self._forget(keys)
                for path in Path(self._scratch.name).glob(f"{owner}*") if self._scratch else ():
                    path.unlink()
                self._forget_parts()

    def _forget_parts(self) -> None:
        self._load.cache_clear()
        self._load_sketch.cache_clear()

    def _forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._summaries.pop(key, None)
            self._failures.pop(key, None)

    def poll(self) -> None:
        """`rescan` if the folder has changed. It is cheap enough to call many times a second."""
        with self._polling:
            if (now := monotonic()) < self._next_poll:
                return
            if (stamp := _stamp(self._results)) != self._folder_stamp:
                self._folder_stamp, self._stamp_seen = stamp, now
            if self._scanned < self._stamp_seen + _CLOCK_STEP:
                self._scanned = now
                self.rescan()
            self._next_poll = now + max(POLL_SECONDS, (monotonic() - now) / POLL_SHARE)

    def rescan(self) -> None:
        """Take notice of results that another process has stored, repaired or deleted."""
        with self._lock:
            found = {name[:-5] for name in _names(self._results) if name.endswith(".json")}
            repaired = [
                key
                for key, stamp in self._failures.items()
                if key in found and _stamp(self._path(key, "json")) != stamp
            ]
            if repaired or found != self._stored:
                self._forget([*repaired, *(self._stored - found)])
                self._stored = found
                self.revision += 1

    def summary(self, key: str, look_on_disk: bool = False) -> Summary | None:
        """None if there is no such result. A failed job's summary has an `error`."""
        if key not in self._summaries and (look_on_disk or key in self._stored):
            with self._lock:
                try:
                    self._remember(
                        key, _read_summary(self._path(key, "json"))[0], is_news=key not in self._stored
                    )
                except FileNotFoundError:
                    return None
                except OSError, ValueError, LookupError, TypeError:
                    self.mark_failed(key, "The stored result is damaged. Train it again.")
        return self._summaries.get(key)

    def _remember(self, key: str, summary: Summary, is_news: bool = True) -> None:
        self._summaries[key] = summary
        self._failures.pop(key, None)
        if not key.startswith(PRIVATE):
            self._stored.add(key)
        self.revision += is_news

    def part(self, key: str, name: str) -> Any:
        path = self._path(key, f"{name}.npz")
        try:
            return (self._load_sketch if name == "sketch" else self._load)(path)
        except StorageError as error:
            with suppress(OSError):
                os.utime(path)  # So that `verify` reads it, in any process.
            self.mark_failed(key, f"{error} Train it again.")
            raise

    def verify(self, keys: Iterable[str]) -> list[str]:
        """Mark the damaged among these results as failed, so that they are trained again. Returns their keys.

        Only the parts that have another size, or are newer than their summary, are read.
        """
        damaged = []
        for key in (key for key in keys if key in self._stored):
            path = self._path(key, "json")
            try:
                written, (_, sizes) = path.stat().st_mtime_ns, _read_summary(path)
                for name, size in sizes.items():
                    stamp = _stamp(part := self._path(key, f"{name}.npz"))
                    if stamp is None or stamp[0] > written or stamp[1] != size:
                        archive.check(part)
            except OSError, ValueError, LookupError, TypeError, StorageError:
                self.mark_failed(key, "The stored result is damaged. Train it again.")
                damaged.append(key)
        return damaged

    def put(self, key: str, result: Result) -> None:
        """Raises `archive.WriteError` if the folder takes no more."""
        parts, path = result.packed().parts, self._path(key, "json")
        sizes = {name: len(content) for name, content in parts.items()}
        stored = {"parts": sizes, "check": _checksum(result.summary)}
        with suppress(OSError):  # Someone may have cleared the workspace.
            path.parent.mkdir(exist_ok=True)
        for name, content in parts.items():
            _write(content, self._path(key, f"{name}.npz"))
        _write(json.dumps({**result.summary, _STORED: stored}).encode(), path)
        with self._lock:
            if key in self._summaries:
                self._forget_parts()
            self._remember(key, result.summary)

    def mark_failed(self, key: str, reason: str) -> None:
        """Show a failure that need not happen again, such as a full disk. It is not stored."""
        failure = {"error": reason, "retry": True}
        with self._lock:
            self.revision += self._summaries.get(key) != failure
            self._summaries[key], self._failures[key] = failure, _stamp(self._path(key, "json"))


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208  (Paths would take ten times as long)
    except OSError:
        return []


def _stamp(path: Path) -> tuple[int, int] | None:
    """The time of the last change, and the size."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _checksum(summary: Summary) -> int:
    return zlib.crc32(json.dumps(summary).encode())


def _read_summary(path: Path) -> tuple[Summary, Mapping[str, int]]:
    """The summary, and the size of each part."""
    summary = {**json.loads(path.read_bytes())}
    stored = summary.pop(_STORED, None)
    if stored and stored["check"] != _checksum(summary):
        raise ValueError("The checksum differs.")
    return summary, {**stored["parts"]} if stored else {}


def _write(content: bytes, path: Path) -> None:
    with archive.replacing(path) as file:
        file.write(content)
