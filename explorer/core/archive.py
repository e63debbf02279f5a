"""Dataclasses of arrays on disk: a NumPy `.npz` with a JSON manifest. Nothing is pickled."""

import errno
import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from compression.zstd import ZstdError
from contextlib import contextmanager, suppress
from dataclasses import fields
from hashlib import sha256
from io import BytesIO
from lzma import LZMAError
from pathlib import Path
from time import time
from typing import Any, BinaryIO
from uuid import uuid4
from zipfile import BadZipFile, ZipFile

import numpy as np

from explorer.core.errors import StorageError

FORMAT_VERSION = 1
MAX_ARCHIVE_BYTES = 2**30
#: No writer pauses this long, so a partial file of this age was left by one that was killed.
ABANDONED_SECONDS = 3600
_PARTIAL = ".partial"
#: What damaged compressed data raise, beside `OSError`. One changed byte can name any method of compression.
UNPACKING_ERRORS = (BadZipFile, EOFError, LZMAError, ZstdError, zlib.error)
#: The same for an archive of arrays, whose headers and manifest can be damaged too.
ARCHIVE_ERRORS = (*UNPACKING_ERRORS, LookupError, RuntimeError, TypeError, ValueError)

_CLASS_OF_KIND: dict[str, type] = {}
_KIND_OF_CLASS: dict[type, str] = {}


class WriteError(StorageError):
    """A folder takes no more files, so work whose results would go there should stop."""

    @classmethod
    def of(cls, path: object, error: OSError) -> WriteError:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        remedy = "Free some space, or choose another folder" if is_full else "Choose another place"
        return cls(f"Cannot write {path}: {error.strerror or error}. {remedy}.")


def storable[Class: type](kind: str) -> Callable[[Class], Class]:
    """Let a dataclass be stored. `kind` and the field names are part of the file format."""

    def register(cls: Class) -> Class:
        _CLASS_OF_KIND[kind], _KIND_OF_CLASS[cls] = cls, kind
        return cls

    return register


def storable_kinds() -> dict[str, type]:
    """Those of the modules that have been imported."""
    return dict(_CLASS_OF_KIND)


def _pack(value: Any, arrays: list[np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if type(value) in _KIND_OF_CLASS:
        items = {field.name: getattr(value, field.name) for field in fields(value) if field.init}
        return {"kind": _KIND_OF_CLASS[type(value)], **_pack(items, arrays)}
    if isinstance(value, Mapping):
        return {"items": {name: _pack(value[name], arrays) for name in sorted(value)}}
    if isinstance(value, list | tuple):
        return [_pack(item, arrays) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    raise StorageError(f"A {type(value).__name__} cannot be stored. Make it a dataclass marked @storable.")


def _unpack(node: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    if isinstance(node, list):
        return tuple(_unpack(item, arrays) for item in node)
    if not isinstance(node, dict):
        return node
    if "array" in node:
        return arrays[f"arr_{node['array']}"]
    items = {name: _unpack(item, arrays) for name, item in node["items"].items()}
    if "kind" not in node:
        return items
    if node["kind"] not in _CLASS_OF_KIND:
        raise StorageError(f"The kind {node['kind']!r} is unknown. Upgrade, or import the code defining it.")
    cls = _CLASS_OF_KIND[node["kind"]]
    if unknown := sorted(items.keys() - {field.name for field in fields(cls)}):
        raise StorageError(
            f"This {node['kind']} has {unknown[0]!r}, from a newer TF Explorer. Upgrade to open it."
        )
    return cls(**items)


def digest(value: Any) -> str:
    """A hash of anything storable; equal content gives an equal hash in every process."""
    arrays: list[np.ndarray] = []
    hashed = sha256(json.dumps(_pack(value, arrays)).encode())
    for array in arrays:
        hashed.update(f"{array.dtype.str}{array.shape}".encode())
        hashed.update(array.tobytes())
    return hashed.hexdigest()[:32]


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    target = Path(os.path.realpath(path))  # A link stays a link.
    partial = target.parent / f".{uuid4().hex}{_PARTIAL}"
    try:
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError.of(path, error) from error


def remove_abandoned(folder: Path, names: Iterable[str]) -> None:
    """Of these files in `folder`, delete the partial ones that no writer will finish."""
    for path in (folder / name for name in names if name.endswith(_PARTIAL) and name.startswith(".")):
        with suppress(OSError):
            if time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()


def to_bytes(value: Any) -> bytes:
    """The content of the file that `save` writes."""
    arrays: list[np.ndarray] = []
    manifest = json.dumps({"format": FORMAT_VERSION, "content": _pack(value, arrays)})
    np.savez_compressed(file := BytesIO(), *arrays, manifest=np.frombuffer(manifest.encode(), np.uint8))
    return file.getvalue()


def save(value: Any, path: str | Path) -> None:
    with replacing(path) as file:
        file.write(to_bytes(value))


@contextmanager
def _members(path: str | Path) -> Iterator[dict[str, bytes]]:
    """Each is read whole, so that its checksum is tested before any of it is believed."""
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_ARCHIVE_BYTES:
                raise StorageError(f"{path} unpacks to more than the limit of 1 GiB.")
            yield {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror or error}.") from error
    except ARCHIVE_ERRORS as error:
        raise StorageError(f"{path} is damaged, or is not a TF Explorer file ({error}).") from error


def check(path: str | Path) -> None:
    """Raise `StorageError` unless the file is whole. Its kinds need not be known."""
    with _members(path):
        pass


def load(path: str | Path) -> Any:
    with _members(path) as members:
        arrays = {
            name: np.lib.format.read_array(BytesIO(members.pop(name)), allow_pickle=False)
            for name in list(members)
        }
        manifest = json.loads(arrays["manifest"].tobytes())
        if manifest["format"] > FORMAT_VERSION:
            raise StorageError(f"{path} was written by a newer TF Explorer. Upgrade to open it.")
        return _unpack(manifest["content"], arrays)
