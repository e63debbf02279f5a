"""`tf-explorer algorithms`: what can be trained, and with which options."""

from textwrap import fill
from typing import Annotated, Any

import typer

lazy from explorer.algorithms.registry import make_algorithm, registered


def algorithms(
    name: Annotated[str | None, typer.Argument(help="An algorithm, to see its options.")] = None,
) -> None:
    """List the algorithms, or describe one and its options."""
    if name is None:
        rows = [("name", "data", "model", "source", "fidelity")] + [
            (known.about.name, known.data, known.about.model_type, known.about.source, known.about.fidelity)
            for known in registered()
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            typer.echo("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
        return
    algorithm = make_algorithm(name)
    about = algorithm.about
    typer.echo(fill(f"{about.name}: {about.summary}", 100))
    typer.echo(f"Trains on: {algorithm.data}\nModel: {about.model_type}")
    typer.echo(f"Source: {about.source or 'none'} ({about.fidelity})\n\nOptions, as --option NAME=VALUE:")
    for option, default in algorithm.options.items():
        parameter = algorithm.param[option]
        typer.echo(f"  {option}={default}{_range(parameter)}")
        typer.echo(
            fill(
                " ".join((parameter.doc or "").split()),
                100,
                initial_indent=" " * 6,
                subsequent_indent=" " * 6,
            )
        )


def _range(parameter: Any) -> str:
    if choices := getattr(parameter, "objects", None):
        return f"  (one of: {', '.join(map(str, choices))})"
    low, high = getattr(parameter, "bounds", None) or (None, None)
    limits = [f"{word} {limit}" for word, limit in (("from", low), ("up to", high)) if limit is not None]
    return f"  ({' '.join(limits)})" if limits else ""
