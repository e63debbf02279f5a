"""The app as one object, for notebooks and scripts."""

from functools import cache
from pathlib import Path
from typing import Any

import panel as pn

from explorer.datasets.opening import open_dataset
from explorer.ui.shell import Shell
from explorer.ui.state import State
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace, default_folder

NOTEBOOK_HEIGHT = 860


@cache
def _runner(folder: Path) -> Runner:
    return Runner(Workspace(folder))


def shared_runner(workspace: str | Path | None) -> Runner:
    """One runner for each workspace, so that its visitors share threads and see one another's results."""
    return _runner(Path(workspace or default_folder()).expanduser().resolve())


class Explorer(pn.viewable.Viewer):
    """TF Explorer over some arrays. It displays in a notebook, and `serve` opens it in a browser.

    Parameters
    ----------
    data : files, folders, catalogue names or arrays. By default the DREAM5 arrays if they are downloaded,
        and else a simulated set.
    workspace : the folder that keeps results.

    Attributes
    ----------
    state : the data, the selection and the results. Set `state.tf` or `state.algorithm`, and all views follow.
    """

    def __init__(self, *data: Any, workspace: str | Path | None = None) -> None:
        super().__init__()
        self.state = State(open_dataset(list(data) or None), shared_runner(workspace))

    def __panel__(self) -> pn.viewable.Viewable:
        layout = {} if pn.state.curdoc else {"height": NOTEBOOK_HEIGHT}
        return Shell(self.state, **layout).page

    def serve(self, port: int = 0, browser: bool = True) -> None:
        """Serve on this machine until interrupted. Each visitor gets a selection of their own."""
        from explorer.ui.server import serve

        serve(self.state.dataset, self.state.runner, port=port, browser=browser)
