"""The app as one object, for notebooks and scripts."""

import pkgutil
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import panel as pn

from explorer.core.errors import InputError
from explorer.datasets.peak_sets import open_with_peaks
from explorer.ui import views
from explorer.ui.notebook import prepare_notebook
from explorer.ui.shell import Shell
from explorer.ui.state import State
from explorer.ui.view import View
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace, default_folder
lazy from explorer.ui.server import serve

NOTEBOOK_HEIGHT, VIEW_HEIGHT = 900, 400


@cache
def _runner(folder: Path) -> Runner:
    return Runner(Workspace(folder))


def shared_runner(workspace: str | Path | None) -> Runner:
    """One runner for each workspace, so that its visitors share threads and see one another's results."""
    return _runner(Path(workspace or default_folder()).expanduser().resolve())


def _descendants(kind: type[View]) -> Iterator[type[View]]:
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)


def view_classes() -> dict[str, type[View]]:
    """Every view by name: `ScoresView` is "scores"."""
    for module in pkgutil.walk_packages(views.__path__, f"{views.__name__}."):
        import_module(module.name)
    found = (kind for kind in _descendants(View) if hasattr(kind, "title"))
    return {
        re.sub("(?<=[a-z])([A-Z])", r"_\1", kind.__name__.removesuffix("View")).lower(): kind
        for kind in found
    }


class Explorer(pn.viewable.Viewer):
    """TF Explorer over some arrays. It displays in a notebook, and `serve` opens it in a browser.

    Parameters
    ----------
    data : files, folders, catalogue names or arrays. By default the DREAM5 arrays if they are downloaded,
        and else a simulated set. Peak sets among them go to the In vivo page.
    workspace : the folder that keeps results.

    Attributes
    ----------
    state : the data, selection and results. Set `state.tf` or `state.algorithm`, and all views follow.
    """

    def __init__(self, *data: Any, workspace: str | Path | None = None) -> None:
        super().__init__()
        sources = [
            source for given in data for source in (given if isinstance(given, list | tuple) else [given])
        ]
        self.state = State(open_with_peaks(sources), shared_runner(workspace))
        prepare_notebook()

    def __panel__(self) -> pn.viewable.Viewable:
        layout = {} if pn.state.curdoc else {"height": NOTEBOOK_HEIGHT}
        return Shell(self.state, **layout).page

    def view(self, name: str, height: int = VIEW_HEIGHT) -> View:
        """One view, such as "scores" or "logos", for a cell of its own. All of an explorer's are linked."""
        known = view_classes()
        if name not in known:
            raise InputError(f"No view is called {name!r}. Choose from: {', '.join(sorted(known))}.")
        view = known[name](self.state)
        view.card.styles = view.card.styles | {"min-height": f"{height}px"}
        view.render()
        return view

    def serve(self, port: int | None = None, browser: bool = True) -> None:
        """Serve on this machine until interrupted. Each visitor gets a selection of their own."""
        serve(self.state.dataset, self.state.runner, port=port, browser=browser)
