"""Dataclasses of arrays on disk: a NumPy `.npz` with a JSON manifest. Nothing is pickled."""

import json
import os
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO, TypeVar
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np

from explorer.core.errors import StorageError

FORMAT_VERSION = 1
MAX_ARCHIVE_BYTES = 2**30

Class = TypeVar("Class", bound=type)
_CLASS_OF_KIND: dict[str, type] = {}
_KIND_OF_CLASS: dict[type, str] = {}


def storable(kind: str) -> Callable[[Class], Class]:
    """Let a dataclass be stored. `kind` and the field names are part of the file format."""

    def register(cls: Class) -> Class:
        _CLASS_OF_KIND[kind], _KIND_OF_CLASS[cls] = cls, kind
        return cls

    return register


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
    return _CLASS_OF_KIND[node["kind"]](**items)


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
    path = Path(path)
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror}. Free some space, or choose another folder."
        ) from error


def save(value: Any, path: str | Path) -> None:
    arrays: list[np.ndarray] = []
    manifest = json.dumps({"format": FORMAT_VERSION, "content": _pack(value, arrays)})
    with replacing(path) as file:
        np.savez_compressed(file, *arrays, manifest=np.frombuffer(manifest.encode(), np.uint8))


def load(path: str | Path) -> Any:
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            assert archive.zip is not None
            if sum(member.file_size for member in archive.zip.infolist()) > MAX_ARCHIVE_BYTES:
                raise StorageError(f"{path} unpacks to more than the limit of 1 GiB.")
            manifest = json.loads(archive["manifest"].tobytes())
            if manifest["format"] > FORMAT_VERSION:
                raise StorageError(f"{path} was written by a newer TF Explorer. Upgrade to open it.")
            return _unpack(manifest["content"], archive)
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise StorageError(f"{path} is damaged, or is not a TF Explorer file ({error}).") from error
