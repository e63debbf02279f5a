"""Serving the app."""

import errno
import socket
from argparse import ArgumentParser
from collections.abc import Callable
from functools import cache

import panel as pn

from explorer.core.errors import ExplorerError, InputError
from explorer.datasets.dataset import Dataset
from explorer.datasets.opening import open_dataset
from explorer.ui.app import shared_runner
from explorer.ui.shell import Shell
from explorer.ui.state import State
from explorer.ui.text import Text
from explorer.workspace.runner import Runner

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 5006


def visit(dataset: Dataset, runner: Runner, trusted: bool) -> pn.viewable.Viewable:
    """A page with a state of its own, whose jobs stop when the visitor leaves."""
    state = State(dataset, runner, trusted)
    pn.state.on_session_destroyed(lambda _: state.close())
    return Shell(state).page


@cache
def _opened(data: tuple[str, ...]) -> Dataset:
    return open_dataset(list(data) or None)


def visit_from_arguments() -> pn.viewable.Viewable:
    """The page under `panel serve`, which may listen on any interface: so no visitor is trusted."""
    parser = ArgumentParser(prog="panel serve apps/dashboard.py --args")
    parser.add_argument("data", nargs="*")
    parser.add_argument("--workspace")
    arguments = parser.parse_intermixed_args()
    try:
        return visit(_opened(tuple(arguments.data)), shared_runner(arguments.workspace), trusted=False)
    except ExplorerError as error:
        return Text(f"TF Explorer cannot start. {error}", size=15, margin=24)


def _free_port(wanted: int | None) -> int:
    """The port asked for; if none is, the usual one or else any."""
    for port in (DEFAULT_PORT, 0) if wanted is None else (wanted,):
        try:
            with socket.create_server((LOOPBACK, port)) as probe:
                return probe.getsockname()[1]
        except OSError as error:
            reason = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
    raise InputError(f"Port {wanted} {reason}. Choose another with --port.")


def serve(
    dataset: Dataset,
    runner: Runner,
    port: int | None = None,
    browser: bool = True,
    classroom: bool = False,
    announce: Callable[[str], None] = print,
) -> None:
    """Listen on loopback until interrupted."""
    port = _free_port(port)
    server = pn.serve(
        {"/": lambda: visit(dataset, runner, trusted=not classroom)},
        title="TF Explorer",
        address=LOOPBACK,
        port=port,
        websocket_origin=[f"localhost:{port}", f"{LOOPBACK}:{port}"],
        show=browser,
        verbose=False,
        start=False,
    )
    server.start()
    announce(f"TF Explorer is at http://localhost:{port}/ (Ctrl-C stops it)")
    server.run_until_shutdown()
