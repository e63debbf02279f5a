"""`tf-explorer fetch`: download public data."""

from typing import Annotated

import typer
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from explorer.cli.common import messages


def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="Public sets, such as dream5.")] = None,
    mirror: Annotated[
        str | None, typer.Option(help="The address of a server with the layout of the data folder.")
    ] = None,
) -> None:
    """Download public data sets and check them. With no name, list the sets."""
    from explorer.datasets import catalogue

    if not names:
        for public in catalogue.CATALOGUE.values():
            state = "downloaded" if catalogue.cached_folder(public.name) else "not downloaded"
            typer.echo(f"{public.name:<16}{public.kind}, {public.bytes / 1e6:.2f} MB, {state}")
            typer.echo(f"{'':<16}{public.description}\n{'':<16}Credit: {public.credit}")
        typer.echo(f"\nDownloads go to {catalogue.data_folder()}")
    for public in [catalogue.public_set(name) for name in names or []]:
        columns = TextColumn(public.name), BarColumn(), DownloadColumn(), TimeRemainingColumn()
        with Progress(
            *columns, console=messages, transient=True, disable=not messages.is_terminal
        ) as progress:
            bar = progress.add_task(public.name, total=public.bytes)
            folder = catalogue.fetch(
                public.name,
                lambda done, _, bar=bar: progress.update(bar, completed=done),
                mirror,  # type: ignore[misc]
            )
        typer.echo(f"{public.name}: {len(public.files)} files, each checked by SHA-256, in {folder}")
        typer.echo(f"Credit: {public.credit}")
