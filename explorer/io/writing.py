"""Tables for programs and spreadsheets."""

import gzip
import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import pandas as pd

from explorer.core.archive import replacing
from explorer.core.array import PBMArray
from explorer.core.errors import InputError
from explorer.io.cells import as_text_cell
from explorer.io.pbm import SIMULATED_MARK
from explorer.io.text import FilePath

#: A path, or an open text or binary file.
Destination = FilePath | IO[Any]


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
            is_device = path.is_char_device() or path.is_fifo()  # Such as /dev/stdout: never replaced.
            stream = stack.enter_context(path.open("wb") if is_device else replacing(path))
            if path.suffix == ".gz":
                stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        text = io.TextIOWrapper(stream, "utf-8", newline="\n")
        stack.callback(text.detach)
        yield text


def write_table(frame: pd.DataFrame, destination: Destination, float_format: str | None = None) -> None:
    """Write tab-separated text with a header. A named index is written too; a missing value is empty."""
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = frame.iloc[:, position].astype(object)
            frame.isetitem(position, cells.map(as_text_cell))
    header = [as_text_cell(str(name)) for name in frame.columns]
    with writing(destination) as file:
        frame.to_csv(
            file, sep="\t", index=False, header=header, float_format=float_format, lineterminator="\n"
        )


def write_arrays(arrays: Iterable[PBMArray], destination: Destination) -> None:
    """Write arrays as one table that `read_arrays` reads. The first decides which spot columns there are."""
    with writing(destination) as file:
        columns: list[str] = []
        simulated = False
        for array in arrays:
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
                file, sep="\t", index=False, header=is_first, lineterminator="\n"
            )
