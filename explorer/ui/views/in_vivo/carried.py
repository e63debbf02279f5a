"""The models that are carried to peaks and to other assays, and the arrays on which they train."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import param

from explorer.algorithms.supplied import Supplied
from explorer.datasets.catalogue import CATALOGUE, cached_folder
from explorer.datasets.dataset import Dataset
from explorer.datasets.opening import open_dataset
from explorer.datasets.peak_sets import PLANTED_PEAKS
from explorer.datasets.relatives import RELATED, SAME, relation
from explorer.datasets.simulator import simulate
from explorer.datasets.start_matrices import imported_rows
from explorer.models import LookupModel
from explorer.ui.noting import start_noted
from explorer.ui.state import State
from explorer.workspace.transfer_study import Cell, Row

RUNNER_CODE = """from pathlib import Path

from explorer.datasets.assays import KNOWN_ASSAYS
from explorer.datasets.start_matrices import imported_rows
from explorer.workspace import transfer_study
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace

runner = Runner(Workspace())"""


@dataclass(frozen=True)
class Arrays:
    """One TF's arrays. `code` is Python for their data set."""

    tf: str
    dataset: Dataset
    columns: list[str]
    code: str
    is_shared: bool


@cache
def _opened(name: str) -> Dataset:
    return simulate(PLANTED_PEAKS) if name == "simulated" else open_dataset(name)


def public_arrays() -> dict[str, Dataset]:
    """The downloaded sets, and the simulated one. The first call is slow."""
    names = [name for name, entry in CATALOGUE.items() if entry.kind == "arrays" and cached_folder(name)]
    return {name: _opened(name) for name in [*names, "simulated"]}


def best_arrays(offered: Mapping[str, Arrays], tf: str) -> str | None:
    """The label of the first arrays of that TF, or else of a known relative."""
    kinships = {label: relation(arrays.tf, tf) for label, arrays in offered.items()}
    return next((label for kin in (SAME, RELATED) for label in offered if kinships[label] == kin), None)


class CarriedModels(param.Parameterized):
    method = param.String(doc="The selected row. It follows the app's algorithm, and sets it.")
    imported = param.Dict(default={}, doc="The rows of uploaded motifs and models, by name.")

    def __init__(self, state: State) -> None:
        super().__init__(method=state.algorithm)
        self.state = state
        self._import_code: list[str] = []
        state.param.watch(lambda event: self.param.update(method=event.new), "algorithm", precedence=4)

    def arrays(self) -> dict[str, Arrays]:
        """By label: the TFs of the open data set, and then those of the public ones."""
        state, seen = self.state, set()
        offered: dict[str, Arrays] = {}
        datasets = [(state.dataset, "dataset", state.is_shared(state.dataset))]
        datasets += [(data, f"ex.open_dataset({name!r})", True) for name, data in public_arrays().items()]
        for dataset, code, is_shared in datasets:
            by_tf: dict[str, list[str]] = {}
            for column, refs in dataset.experiments.items():
                if refs[0].digest not in seen:
                    by_tf.setdefault(refs[0].tf, []).append(column)
            seen |= {ref.digest for ref in dataset.arrays}
            for tf, columns in by_tf.items():
                offered.setdefault(f"{tf} ({dataset.name})", Arrays(tf, dataset, columns, code, is_shared))
        return offered

    def rows(self, names: Iterable[str]) -> dict[str, Row]:
        """Those algorithms and the app's selected one, with its options; then all imported models."""
        methods = self.state.methods
        supplied = {name: row for name, row in methods.items() if isinstance(row, Supplied)}
        trained = {name: methods[name] for name in [*names, self.state.algorithm] if name not in supplied}
        scoring = {
            name: row
            for name, row in supplied.items()
            if not any(isinstance(model, LookupModel) for model in row.models.values())
        }
        return {**trained, **scoring, **self.imported}

    def select(self, method: str) -> None:
        self.method = method
        if method in self.state.methods:
            self.state.algorithm = method

    def add_files(self, paths: list[Path], tfs: list[str]) -> None:
        """A motif that bears the name of one of `tfs` is scored for that TF alone."""

        def add(rows: list[Supplied]) -> None:
            files = ", ".join(f"Path({path.name!r})" for path in paths)
            self._import_code.append(f"rows += imported_rows([{files}], {tfs!r})")
            added = {row.about.name: row for row in rows}
            self.param.update(imported=self.imported | added, method=next(iter(added)))

        def read(_: Any) -> list[Supplied]:
            taken = {*self.state.methods, "De_novo"}
            return imported_rows(paths, tfs, lambda path: path.name + " (file)" * (path.name in taken))

        start_noted(self.state, "Reading the models", read, add)

    def kept_private(self, cells: Iterable[Cell], arrays: Arrays | None, is_shared: bool) -> list[Cell]:
        """A guest's results are their own, unless the data and the model are all the server's."""
        public = {"peaks": is_shared, "array": is_shared and arrays is not None and arrays.is_shared}
        owner = self.state.owner
        return [cell if public.get(cell.facts["learned_from"]) else cell.owned_by(owner) for cell in cells]

    def code(self, rows: Iterable[Row]) -> str:
        """Python that leaves `runner`, and those `rows` with the uploaded ones."""
        made = [
            f"    ex.make_algorithm({row.about.name!r}, **{row.changed_options!r}),".replace(", **{}", "")
            for row in rows
            if not isinstance(row, Supplied)
        ]
        return "\n".join([RUNNER_CODE, "rows = [", *made, "]", *self._import_code])
