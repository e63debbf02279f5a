"""What the commands share. They import the library inside their functions, so that help comes at once."""

import json
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from explorer.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from explorer.workspace.runner import Batch

#: Progress and notices go to standard error, so that a result can be piped.
messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

WorkspaceOption = Annotated[
    Path | None, typer.Option("--workspace", help="The folder that keeps results; by default, your own.")
]
AlgorithmOptions = Annotated[
    list[str] | None, typer.Option("--option", help="An algorithm's option as NAME=VALUE. May be repeated.")
]


def comma_list(text: str | None) -> list[str] | None:
    return None if text is None else [item.strip() for item in text.split(",") if item.strip()]


def parse_options(pairs: list[str] | None) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"The option {pair!r} has no value. Write it as NAME=VALUE.")
        try:
            options[name.strip()] = json.loads(value.lower())
        except ValueError:
            options[name.strip()] = value
    return options


def check_writable(path: Path | None) -> None:
    """Refuse an output path now, rather than after the work."""
    from explorer.core.archive import WriteError

    if path is None:
        return
    try:
        if (path := path.expanduser()).is_dir():
            raise WriteError(f"Cannot write {path}: it is a folder. Give the name of a file.")
        if not (path.is_char_device() or path.is_fifo()):
            TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise WriteError.of(path, error) from error


def wait_with_progress(batch: "Batch", description: str) -> None:
    """Ctrl-C cancels the batch, and what stopped it early is raised. What has finished is stored already."""
    columns = TextColumn(description), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal) as progress:
        bar = progress.add_task(description, total=batch.total)
        batch.finish(lambda done: progress.update(bar, completed=done))


def print_table(table: "pd.DataFrame") -> None:
    """For reading. Files for programs are written by `explorer.io.write_table`."""
    typer.echo(table.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
