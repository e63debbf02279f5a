"""The public data sets: where they come from, who made them, and how they are downloaded."""

import csv
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import file_digest
from pathlib import Path
from typing import Literal
from urllib.parse import quote

lazy import pooch
lazy from requests import RequestException

from explorer.core.errors import InputError, StorageError
from explorer.core.folders import data_folder, data_folders
from explorer.core.monitor import checkpoint

#: Called with the bytes done and the bytes in all.
Progress = Callable[[int, int], object]
Kind = Literal["arrays", "peaks", "values", "reference"]

TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class PublicFile:
    """`path` is relative to the data folder, and to a mirror."""

    path: str
    bytes: int
    sha256: str
    url: str


@dataclass(frozen=True)
class PublicSet:
    name: str
    kind: Kind
    description: str
    credit: str
    files: tuple[PublicFile, ...]

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files)


_DREAM5 = "Weirauch et al. 2013, GEO GSE42864"
_ABOUT: dict[str, tuple[Kind, str, str]] = {
    "dream5": ("arrays", "The 20 calibration TFs of DREAM5, each on the HK and ME designs", _DREAM5),
    "uniprobe": ("arrays", "Gata3, Esrra and Max, each on designs v1 and v2", "Badis et al. 2009, UniPROBE"),
    "pho4": (
        "arrays",
        "Yeast Pho4 by universal PBM, genomic-context PBM and ChIP",
        "He lab (binhe-lab/E013-Pho4-evolution)",
    ),
    "dream5-chip": (
        "peaks",
        "The five mouse ChIP-seq sets of the DREAM5 study, with three kinds of negatives",
        f"{_DREAM5}; as packed by Alipanahi et al. 2015",
    ),
    "encode-sites": ("peaks", "Bound and unbound motif matches of 12 TFs", "ENCODE; Xin and Rohs 2018"),
    "encode-shuffled": ("peaks", "Peaks of 5 TFs against their shuffles", "ENCODE; Alipanahi et al. 2015"),
    "ctcf": ("peaks", "Human CTCF peaks against genomic background", "ENCODE"),
    "sep3": ("peaks", "Arabidopsis SEP3 peaks against genomic background", "Mathelier et al. 2016"),
    "mitomi": (
        "values",
        "Binding energies of Max and Pho4 on 31 oligos",
        "Fordyce lab (FordyceLab/STR_analysis)",
    ),
    "designs": (
        "reference",
        "Every probe of the HK and ME designs",
        f"{_DREAM5}; as packed by Alipanahi et al. 2015",
    ),
    "shape": ("reference", "The DNAshape pentamer table", "Rohs lab, DNAshapeR (GPL-2)"),
}


def _catalogue() -> dict[str, PublicSet]:
    with Path(__file__).with_name("catalogue.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t")
        files = [PublicFile(row["path"], int(row["bytes"]), row["sha256"], row["url"]) for row in rows]
    return {
        name: PublicSet(name, *about, tuple(file for file in files if file.path.startswith(f"{name}/")))
        for name, about in _ABOUT.items()
    }


CATALOGUE = _catalogue()


def public_set(name: str) -> PublicSet:
    if name.casefold() not in CATALOGUE:
        raise InputError(f"No public set is called {name!r}. Choose from: {', '.join(CATALOGUE)}.")
    return CATALOGUE[name.casefold()]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


@lru_cache(1024)
def _remembered_sha256(path: Path, _version: tuple[int, ...]) -> str:
    return sha256_of(path)


def _is_whole(folder: Path, file: PublicFile) -> bool:
    try:
        status = (folder / file.path).stat()
        version = status.st_ino, status.st_mtime_ns, status.st_ctime_ns
        return status.st_size == file.bytes and _remembered_sha256(folder / file.path, version) == file.sha256
    except OSError:
        return False


def cached_folder(name: str) -> Path | None:
    """The set's folder if every file is there with the right SHA-256, else None."""
    chosen = public_set(name)
    whole = (folder for folder in data_folders() if all(_is_whole(folder, file) for file in chosen.files))
    return next((folder / chosen.name for folder in whole), None)


def fetch(name: str, progress: Progress | None = None, mirror: str | None = None) -> Path:
    """Download what is missing of a public set, and return its folder.

    A file gets its name only once its SHA-256 is checked. `mirror`, or `TF_EXPLORER_MIRROR`, is the address
    of a server with the layout of the data folder.
    """
    chosen = public_set(name)
    report = progress or (lambda done, total: None)
    if (cached := cached_folder(name)) is None:
        mirror = (mirror or os.environ.get("TF_EXPLORER_MIRROR", "")).rstrip("/")
        folder, done = _writable_place(chosen), 0
        for file in chosen.files:
            checkpoint()
            if not _is_whole(folder, file):
                url = f"{mirror}/{quote(file.path)}" if mirror else file.url
                _download(url, file, folder, _Meter(file, report, done, chosen.bytes))
            done += file.bytes
        cached = folder / chosen.name
    report(chosen.bytes, chosen.bytes)
    return cached


def _writable_place(chosen: PublicSet) -> Path:
    for folder in data_folders():
        try:
            (folder / chosen.name).mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(folder / chosen.name, os.W_OK):
            return folder
    raise StorageError(f"Cannot write to {data_folder()}. Set TF_EXPLORER_DATA to a folder of your own.")


@dataclass
class _Meter:
    """What pooch takes for a progress bar."""

    file: PublicFile
    report: Progress
    before: int
    overall: int
    received: int = 0
    total: int = 0

    def update(self, count: int) -> None:
        checkpoint()
        self.received += count
        self.report(self.before + min(self.received, self.file.bytes), self.overall)

    def reset(self) -> None:
        """Progress spans all files, so it never starts again."""

    close = reset


def _download(url: str, file: PublicFile, folder: Path, meter: _Meter) -> None:
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=meter, chunk_size=2**16, timeout=TIMEOUT_SECONDS)
    target = folder / file.path
    try:
        target.unlink(missing_ok=True)
        pooch.retrieve(url, f"sha256:{file.sha256}", target.name, target.parent, downloader=downloader)
        target.chmod(target.parent.stat().st_mode & 0o666)  # It was made private, as a temporary file.
    except RequestException as error:
        cause = (
            f"HTTP {error.response.status_code}" if error.response is not None else "no or broken connection"
        )
        raise InputError(
            f"Cannot download {url} ({cause}). Check the network and try again; finished files are kept."
        ) from error
    except ValueError as error:
        raise InputError(
            f"{url} came cut off or corrupt: its SHA-256 is wrong, so it was deleted. Try again."
        ) from error
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror}. Free some space.") from error
