"""The `tf-explorer` command. Each command is in the module of its name."""

import sys
from difflib import get_close_matches
from importlib import import_module
from importlib.metadata import version
from os.path import lexists

import typer

from explorer.cli.common import messages
from explorer.core.errors import ExplorerError, InputError

COMMANDS = (
    "serve",
    "benchmark",
    "fetch",
    "train",
    "predict",
    "kmers",
    "peaks",
    "scan",
    "report",
    "algorithms",
)

app = typer.Typer(
    help="Train, compare and see models of a transcription factor's DNA specificity. "
    "With no command, it serves the app.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name in COMMANDS:
    app.command(_name)(getattr(import_module(f"{__name__}.{_name}"), _name))


def _with_command(arguments: list[str]) -> list[str]:
    """Without a command, the arguments are `serve`'s."""
    first = arguments[0] if arguments else ""
    if first in (*COMMANDS, "-h", "--help"):
        return arguments
    if first.isalpha() and not lexists(first):
        if first == "help":
            return [*arguments[1:2], "--help"]
        if meant := get_close_matches(first.lower(), COMMANDS, 1, 0.75):
            raise InputError(f"There is no command or file {first!r}. Did you mean {meant[0]}?")
    return ["serve", *arguments]


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        typer.echo(f"tf-explorer {version('tf-explorer')}")
        sys.exit(0)
    try:
        app(_with_command(arguments), prog_name="tf-explorer")
    except ExplorerError as error:
        messages.print(f"Error: {error}")
        sys.exit(1)
