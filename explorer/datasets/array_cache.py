"""Parsed arrays on disk, so that a file is parsed once and its arrays are loaded only when needed.

A file is known by the hash of its content, and an array by its digest, which is checked on every load.
So the cache is never stale, and losing any part of it only costs time.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from explorer.core.archive import ARCHIVE_ERRORS, digest, replacing
from explorer.core.array import PBMArray
from explorer.core.design import Design
from explorer.core.errors import InputError, StorageError
from explorer.core.folders import cache_folder
from explorer.datasets.catalogue import sha256_of
from explorer.datasets.dataset import ArrayRef
from explorer.io.pbm import each_array
from explorer.io.text import readable

#: Raise it whenever the same file would be read differently.
READER_VERSION = 3
MAX_CACHE_BYTES = 4 * 2**30

_rereading = Lock()


@dataclass(frozen=True)
class ArrayFile:
    """A file as it was when it was opened, and the columns that the user named."""

    path: Path
    sha256: str
    sequence: str | int | None = None
    value: str | int | None = None

    @classmethod
    def at(cls, path: Path, sequence: str | int | None = None, value: str | int | None = None) -> ArrayFile:
        with readable(path) as file:
            return cls(file.absolute(), sha256_of(file), sequence, value)

    @property
    def _index(self) -> Path:
        # The name is part of the key, since it may give the TF, the design and so the linker.
        key = digest((READER_VERSION, self.sha256, self.path.name, self.sequence, self.value))
        return _folder() / f"{key}.json"

    def remembered(self) -> list[tuple[ArrayRef, list[str]]] | None:
        """Each array with its notices, if this content has been parsed before."""
        with suppress(OSError, ValueError, LookupError, TypeError, StorageError):
            stored = json.loads(self._index.read_bytes())
            if stored["check"] == digest(json.dumps(stored["arrays"])):
                _mark_used(self._index)
                return [(self._ref(entry), entry["notices"]) for entry in stored["arrays"]]
        return None

    def parse(self) -> list[tuple[ArrayRef, list[str]]]:
        """Each array with its notices. An array that cannot be stored stays in memory."""
        entries, refs = [], []
        for found in each_array(self.path, self.sequence, self.value):
            array = found.array
            entry: dict[str, Any] = {
                "labels": [array.tf, array.design.name, array.replicate],
                "digest": array.digest,
                "linker": array.design.linker,
                "simulated": array.simulated,
                "notices": list(array.notices),
                "left_out": found.left_out,
            }
            ref = self._ref(entry)
            entries.append(entry)
            refs.append(ref if _store(array) else replace(ref, read=partial(replace, array)))
        self._check_unchanged()
        with suppress(StorageError), replacing(self._index) as file:
            file.write(json.dumps({"arrays": entries, "check": digest(json.dumps(entries))}).encode())
        return [(ref, list(entry["notices"])) for ref, entry in zip(refs, entries, strict=True)]

    def _ref(self, entry: dict[str, Any]) -> ArrayRef:
        tf, design, replicate = entry["labels"]
        read, left_out = partial(self._read, entry), tuple(entry["left_out"])
        return ArrayRef(
            self.path.name, tf, design, replicate, entry["digest"], read, entry["simulated"], left_out
        )

    def _read(self, entry: dict[str, Any]) -> PBMArray:
        if (array := _stored(entry)) is not None:
            return array
        with _rereading:  # One thread parses, and restores the others' arrays as it goes.
            if (array := _stored(entry)) is None:
                self._check_unchanged()
                for found in each_array(self.path, self.sequence, self.value):
                    _store(found.array)
                    array = found.array if found.array.digest == entry["digest"] else array
                trim_cache()
        if array is None:
            raise self._changed()
        return array

    def _check_unchanged(self) -> None:
        if ArrayFile.at(self.path).sha256 != self.sha256:
            raise self._changed()

    def _changed(self) -> InputError:
        return InputError.at(self.path, None, "the file has changed since it was opened. Open it again.")


def _folder() -> Path:
    return cache_folder() / "arrays"


def _mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def _store(array: PBMArray) -> bool:
    columns: dict[str, Any] = {
        "letters": array.design.letters,
        "intensities": array.intensities,
        **array.spots,
    }
    try:
        _folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        with replacing(_folder() / f"{array.digest}.npz") as file:
            np.savez(file, **columns)
    except OSError, StorageError:
        return False
    return True


def _stored(entry: dict[str, Any]) -> PBMArray | None:
    path = _folder() / f"{entry['digest']}.npz"
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            spots = dict(archive)
        design = Design(spots.pop("letters"), linker=entry["linker"])
        facts = {"simulated": entry["simulated"], "notices": tuple(entry["notices"])}
        array = PBMArray(design, spots.pop("intensities"), spots=spots, **facts)
    except (OSError, *ARCHIVE_ERRORS):
        return None
    _mark_used(path)
    return array if array.digest == entry["digest"] else None


def trim_cache() -> None:
    """Delete what was used longest ago, until the rest is within the limit."""
    with suppress(OSError):
        files = sorted(
            ((path.stat(), path) for path in _folder().iterdir()), key=lambda file: -file[0].st_mtime
        )
        size = 0
        for status, path in files:
            if (size := size + status.st_size) > MAX_CACHE_BYTES:
                path.unlink(missing_ok=True)
