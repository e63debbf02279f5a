"""`tf-explorer [serve]`."""

from typing import Annotated

import typer

from explorer.cli.common import WorkspaceOption, messages


def serve(
    data: Annotated[list[str] | None, typer.Argument(help="Files, folders or a catalogue name.")] = None,
    workspace: WorkspaceOption = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 5006, or any free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    classroom: Annotated[bool, typer.Option("--classroom", help="Visitors cannot name paths.")] = False,
) -> None:
    """Open the app. With no data it shows the DREAM5 arrays if they are fetched, or else a simulated set."""
    from explorer.datasets.opening import open_dataset
    from explorer.ui import server
    from explorer.ui.app import shared_runner

    server.serve(
        open_dataset(data or None), shared_runner(workspace), port, browser, classroom, messages.print
    )
