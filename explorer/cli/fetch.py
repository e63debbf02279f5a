"""`tf-explorer fetch`: download public data."""

from typing import Annotated

import typer
from rich.progress import DownloadColumn, TimeRemainingColumn

from explorer.cli.common import progress_bar
lazy from explorer.datasets import catalogue


def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="Public sets, such as dream5.")] = None,
    mirror: Annotated[
        str | None, typer.Option(help="The address of a server with the layout of the data folder.")
    ] = None,
) -> None:
    """Download public data sets and check them. With no name, list the sets."""
    if not names:
        for public in catalogue.CATALOGUE.values():
            state = "downloaded" if catalogue.cached_folder(public.name) else "not downloaded"
            typer.echo(f"{public.name:<16}{public.kind}, {public.bytes / 1e6:.2f} MB, {state}")
            typer.echo(f"{'':<16}{public.description}\n{'':<16}Credit: {public.credit}")
        typer.echo(f"\nDownloads go to {catalogue.data_folder()}")
    for public in [catalogue.public_set(name) for name in names or []]:
        with progress_bar(public.name, DownloadColumn(), TimeRemainingColumn()) as report:
            folder = catalogue.fetch(public.name, report, mirror)
        typer.echo(f"{public.name}: {len(public.files)} files, each checked by SHA-256, in {folder}")
        typer.echo(f"Credit: {public.credit}")
