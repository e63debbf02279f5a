"""Serving the app: who may reach it, and what each visitor gets."""

import errno
import os
import secrets
import socket
from argparse import ArgumentParser
from collections.abc import Callable
from functools import cache
from ipaddress import ip_address

import panel as pn
import psutil

from explorer.core.errors import ExplorerError, InputError
from explorer.datasets.dataset import Dataset
from explorer.datasets.peak_sets import open_with_peaks
from explorer.ui.app import shared_runner
from explorer.ui.frame import ASSETS
from explorer.ui.interpreter import favour_clicks
from explorer.ui.shell import Shell
from explorer.ui.state import Notice, State
from explorer.ui.text import Text
from explorer.workspace.runner import Runner

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 5006
#: The parameters of `State` that the page's address holds, so that it can be bookmarked or sent.
IN_THE_URL = ["page", "tf", "algorithm", "direction", "metric"]


def visit(dataset: Dataset, runner: Runner, trusted: bool) -> pn.viewable.Viewable:
    """A page with a state of its own, whose jobs stop when the visitor leaves."""
    favour_clicks()
    if not trusted:  # A class shares the machine, so one core is kept for answering it.
        runner.threads = min(runner.threads, max((os.cpu_count() or 1) - 1, 1))
    state = State(dataset, runner, trusted)
    pn.state.on_session_destroyed(lambda _: state.close())

    def refuse(values: dict[str, object]) -> None:
        asked = ", ".join(f"{name}={value}" for name, value in values.items())
        state.notice = Notice(f"The address asks for {asked}, which is not here.", "warning")
        # Left in the address, it would be refused again at every click.
        location.update_query(**{name: getattr(state, name) for name in values})

    if location := pn.state.location:
        for name in IN_THE_URL:  # One by one, or a single bad value would void the others.
            location.sync(state, [name], on_error=refuse)
    return Shell(state).page


@cache
def _opened(data: tuple[str, ...]) -> Dataset:
    return open_with_peaks(data)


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


def _free_port(address: str, wanted: int | None) -> int:
    """The port asked for; if none is, the usual one or else any."""
    for port in (DEFAULT_PORT, 0) if wanted is None else (wanted,):
        try:
            with socket.create_server((address, port)) as probe:
                return probe.getsockname()[1]
        except OSError as error:
            reason = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
    raise InputError(f"Port {port} of {address} {reason}. Choose another with --port or --address.")


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        raise InputError(
            f"{address!r} is no IP address. To listen on every interface, give 0.0.0.0."
        ) from None


def _names_of(address: str) -> list[str]:
    """The host names under which visitors will ask for the page, the likeliest first."""
    if _is_loopback(address):
        return ["localhost", address]
    interfaces = (each for addresses in psutil.net_if_addrs().values() for each in addresses)
    own = sorted((each.address for each in interfaces if each.family == socket.AF_INET), key=_is_loopback)
    host = socket.gethostname()
    return [*(own if ip_address(address).is_unspecified else [address]), host, f"{host}.local", "localhost"]


def serve(
    dataset: Dataset,
    runner: Runner,
    port: int | None = None,
    browser: bool = True,
    classroom: bool = False,
    address: str = LOOPBACK,
    password: str | None = None,
    announce: Callable[[str], None] = print,
) -> None:
    """Listen until interrupted. Beyond loopback a password is required, and every visitor is a guest."""
    is_local = _is_loopback(address)
    if not (is_local or password):
        raise InputError(f"Listening on {address} lets other machines in, so it needs a --password.")
    port, names = _free_port(address, port), _names_of(address)
    login = {
        "basic_auth": password,
        "cookie_secret": secrets.token_urlsafe(32),
        "login_template": str(ASSETS / "login.html"),
    }
    server = pn.serve(
        {"/": lambda: visit(dataset, runner, trusted=is_local and not classroom)},
        title="TF Explorer",
        address=address,
        port=port,
        websocket_origin=[f"{name}:{port}" for name in names],
        check_unused_sessions_milliseconds=5000,
        show=browser,
        verbose=False,
        start=False,
        **(login if password else {}),
    )
    server.start()
    announce(f"TF Explorer is at http://{names[0]}:{port}/ (Ctrl-C stops it)")
    server.run_until_shutdown()
