"""The `tf-explorer` command. Each command is in the module of its name."""

import sys
from importlib import import_module

import typer

from explorer.cli.common import messages
from explorer.core.errors import ExplorerError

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
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name in COMMANDS:
    app.command(_name)(getattr(import_module(f"{__name__}.{_name}"), _name))


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in (*COMMANDS, "--help"):
        arguments = ["serve", *arguments]
    try:
        app(arguments, prog_name="tf-explorer")
    except ExplorerError as error:
        messages.print(f"Error: {error}")
        sys.exit(1)
