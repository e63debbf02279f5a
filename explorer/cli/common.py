"""What the commands share. They import the library inside their functions, so that help comes at once."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
lazy import pandas as pd

from explorer.core.errors import InputError
lazy from explorer.io import identify
lazy from explorer.io.writing import check_writable, refuse_overwriting
lazy from explorer.workspace.runner import Batch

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


def check_output(out: Path | None, *inputs: object) -> None:
    """Refuse, before the work, a path that cannot be written or that is one of the inputs."""
    if out is not None:
        check_writable(out)
        refuse_overwriting(out, inputs)


def check_holds_no_data(out: Path | None) -> None:
    """For commands that find inputs unasked: in folders, in sample sheets, and beside the named files."""
    try:
        kind = identify(out) if out else "unknown"
    except InputError:
        return
    if kind in ("arrays", "peaks", "motifs", "sample sheet"):
        raise InputError.at(out, None, f"the result would overwrite this file's {kind}. Choose another file.")


@contextmanager
def progress_bar(description: str, *columns: ProgressColumn) -> Iterator[Callable[[float, float], None]]:
    """A bar on the terminal, with a function that takes how much is done, and of how much."""
    shown = TextColumn(description), BarColumn(), *(columns or (TaskProgressColumn(), TimeRemainingColumn()))
    with Progress(*shown, console=messages, transient=True, disable=not messages.is_terminal) as progress:
        bar = progress.add_task(description)
        yield lambda done, total: progress.update(bar, completed=done, total=total)


def wait_with_progress(batch: Batch, description: str) -> None:
    """Ctrl-C cancels the batch, and what stopped it early is raised. What has finished is stored already."""
    with progress_bar(description, MofNCompleteColumn(), TimeElapsedColumn()) as show:
        show(0, batch.total)
        batch.finish(lambda done: show(done, batch.total))


def print_table(table: pd.DataFrame) -> None:
    """For reading. Files for programs are written by `explorer.io.write_table`."""
    typer.echo(table.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
