"""What the commands that read one array share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from explorer.cli.common import messages
from explorer.core.errors import InputError

if TYPE_CHECKING:
    from explorer.core.array import PBMArray

ArrayArgument = Annotated[Path, typer.Argument(help="A file with an array.")]
SequenceOption = Annotated[str | None, typer.Option(help="The column of sequences, by name or number.")]
ValueOption = Annotated[str | None, typer.Option(help="The column of values, by name or number.")]
TfOption = Annotated[str | None, typer.Option(help="The TF to take from a table of several arrays.")]
DesignOption = Annotated[str | None, typer.Option(help="The design to take from a table of several arrays.")]
TableOption = Annotated[
    Path | None, typer.Option("--out", "-o", help="The table to write; by default, print it.")
]


def read_array(
    path: Path, sequence: str | None, value: str | None, tf: str | None, design: str | None
) -> "PBMArray":
    from explorer.io import read_pbm

    array = read_pbm(path, sequence, value, tf=tf, design=design)
    for notice in ["This array is simulated."] * array.simulated + list(array.notices):
        messages.print(f"{path.name}: {notice}")
    return array


def destination(out: Path | None, *inputs: Path) -> Path | TextIO:
    """Where a result goes. It never takes the place of an input."""
    if out is not None and out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out} is an input of this command. Write to another file.")
    return sys.stdout if out is None else out
