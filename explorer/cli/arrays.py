"""What the commands that read one array share."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.common import messages
lazy from explorer.core.array import PBMArray
lazy from explorer.io import read_pbm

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
) -> PBMArray:
    array = read_pbm(path, sequence, value, tf=tf, design=design)
    for notice in ["This array is simulated."] * array.simulated + list(array.notices):
        messages.print(f"{path.name}: {notice}")
    return array
