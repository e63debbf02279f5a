"""Benchmarks that take a moment, and ways to compare their workspaces."""

import pytest

import explorer as ex
from explorer.cli import main
from explorer.core import archive
from explorer.datasets.dataset import forget_loaded_arrays
from explorer.workspace.store import Workspace
from tests.planted import planted_array

SITES = {"One": "TGACGCAA", "Two": "CCATTAGG", "Three": "GTCACGTT"}


def arrays(tfs=2, probes=2000):
    return [planted_array(design, SITES[tf], tf, probes) for tf in list(SITES)[:tfs] for design in "AB"]


def dataset(tfs=2, probes=2000):
    """Of copies, which share no work with an earlier test's."""
    forget_loaded_arrays()
    return ex.Dataset.of(arrays(tfs, probes))


def contents(folder):
    """All that a workspace holds but the time that fits took, to the last bit."""
    workspace, found = Workspace(folder), {}
    for key in (path.stem for path in (folder / "results").glob("*.json")):
        summary = {name: value for name, value in workspace.summary(key).items() if name != "fit_seconds"}
        assert "error" not in summary, summary["error"]
        found[key] = archive.digest([summary, workspace.part(key, "result"), workspace.part(key, "sketch")])
    return found


def command(capsys, *arguments, status=0):
    with pytest.raises(SystemExit) as stopped:
        main(["benchmark", *map(str, arguments)])
    printed = capsys.readouterr()
    assert stopped.value.code == status, printed.err
    return printed
