"""Tables for programs and spreadsheets."""

import gzip
import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import pandas as pd

from explorer.core.archive import WriteError, replacing
from explorer.core.array import PBMArray
from explorer.core.errors import InputError
from explorer.io.cells import as_text_cell
from explorer.io.pbm import SIMULATED_MARK
from explorer.io.text import FilePath

#: A path, or an open text or binary file.
Destination = FilePath | IO[Any]


def ending(destination: Destination) -> str:
    """Of a path, in lower case and without `.gz`. Empty for an open file."""
    name = str(destination) if isinstance(destination, str | Path) else ""
    return Path(name.lower().removesuffix(".gz")).suffix


def _separator(destination: Destination) -> str:
    return "," if ending(destination) == ".csv" else "\t"


def _is_device(path: Path) -> bool:
    """Such as /dev/stdout, which is written to and never replaced."""
    return path.is_char_device() or path.is_fifo()


def _refuse_workbook(path: Path) -> None:
    if ending(path) in (".xlsx", ".xls"):
        raise InputError.at(path, None, "workbooks are not written. End the name in .csv, which Excel opens.")


def check_writable(path: FilePath) -> None:
    """Refuse a path now, rather than after the work."""
    _refuse_workbook(path := Path(path))
    try:
        if (path := path.expanduser()).is_dir():
            raise WriteError(f"Cannot write {path}: it is a folder. Give the name of a file.")
        if not _is_device(path):
            TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise WriteError.of(path, error) from error


def refuse_overwriting(out: Any, inputs: Iterable[Any]) -> None:
    """Whatever is no existing file, such as typed DNA, passes."""
    for path in inputs:
        try:
            is_same = Path(out).expanduser().samefile(Path(path).expanduser())
        except OSError, RuntimeError, TypeError, ValueError:
            continue
        if is_same:
            raise InputError(f"The result would overwrite the input {out}. Choose another file.")


@contextmanager
def writing(destination: Destination) -> Iterator[IO[str]]:
    """UTF-8 text. A path is replaced only once all is written, and is gzipped if it ends in `.gz`."""
    if isinstance(destination, io.TextIOBase) or hasattr(destination, "encoding"):
        yield destination  # type: ignore[misc]
        return
    with ExitStack() as stack:
        stream: Any = destination
        if isinstance(destination, str | Path):
            path = Path(destination).expanduser()
            _refuse_workbook(path)
            stream = stack.enter_context(path.open("wb") if _is_device(path) else replacing(path))
            if path.suffix == ".gz":
                stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        text = io.TextIOWrapper(stream, "utf-8", newline="\n")
        stack.callback(text.detach)
        yield text


def write_table(frame: pd.DataFrame, destination: Destination, float_format: str | None = None) -> None:
    """Write text with a header and tabs, or commas if named `.csv`. A named index is written too."""
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = frame.iloc[:, position].astype(object)
            frame.isetitem(position, cells.map(as_text_cell))
    header = [as_text_cell(str(name)) for name in frame.columns]
    with writing(destination) as file:
        frame.to_csv(
            file,
            sep=_separator(destination),
            index=False,
            header=header,
            float_format=float_format,
            lineterminator="\n",
        )


def write_arrays(arrays: PBMArray | Iterable[PBMArray], destination: Destination) -> None:
    """Write arrays as one table that `read_arrays` reads. The first decides which spot columns there are."""
    with writing(destination) as file:
        columns: list[str] = []
        simulated = False
        for array in [arrays] if isinstance(arrays, PBMArray) else arrays:
            labels = {"tf": array.tf, "design": array.design.name, "replicate": array.replicate}
            frame = array.to_frame().assign(
                linker=array.design.linker, **{name: as_text_cell(text) for name, text in labels.items()}
            )
            if is_first := not columns:
                columns, simulated = [*labels, *frame.columns.drop(list(labels))], array.simulated
                file.write(f"{SIMULATED_MARK}\n" * simulated)
            if array.simulated != simulated:
                raise InputError("Simulated and measured arrays cannot share a table. Write them to two.")
            frame.reindex(columns=columns).to_csv(
                file, sep=_separator(destination), index=False, header=is_first, lineterminator="\n"
            )
