"""`tf-explorer [serve]`."""

from typing import Annotated

import typer

from explorer.cli.common import WorkspaceOption, messages
from explorer.ui.interpreter import favour_clicks
lazy from explorer.datasets.peak_sets import open_with_peaks
lazy from explorer.ui import server
lazy from explorer.ui.app import shared_runner

_CLASSROOM = "Every visitor is a guest: private uploads, capped work, and no paths on this machine."


def serve(
    data: Annotated[
        list[str] | None, typer.Argument(help="Arrays or peaks: files, folders, catalogue names.")
    ] = None,
    workspace: WorkspaceOption = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 5006, or any free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    classroom: Annotated[bool, typer.Option("--classroom", help=_CLASSROOM)] = False,
    address: Annotated[
        str, typer.Option(help="0.0.0.0 lets other machines in, with a password.")
    ] = "127.0.0.1",
    password: Annotated[
        str | None, typer.Option(envvar="TF_EXPLORER_PASSWORD", help="What visitors must type to enter.")
    ] = None,
) -> None:
    """Open the app. With no data it shows the DREAM5 arrays if they are fetched, or else a simulated set."""
    favour_clicks()  # Before the imports, which it speeds up too.
    dataset, runner = open_with_peaks(data or []), shared_runner(workspace)
    server.serve(dataset, runner, port, browser, classroom, address, password, announce=messages.print)
