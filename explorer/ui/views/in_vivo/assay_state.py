"""One visitor's other assay: its table, which way its values run, and the models scored on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
import param

from explorer.algorithms.peaks.base import PeakAlgorithm
from explorer.core.errors import InputError
from explorer.datasets.assays import KNOWN_ASSAYS, KnownAssay
from explorer.datasets.catalogue import Progress, cached_folder
from explorer.io.columns import sequence_column, value_column, value_columns
from explorer.io.layout import open_table
from explorer.io.values import read_values
from explorer.ui.noting import start_noted
from explorer.ui.state import State
from explorer.ui.views.in_vivo.carried import Arrays, CarriedModels, best_arrays, public_arrays
from explorer.workspace import transfer_study
from explorer.workspace.runner import Batch
from explorer.workspace.transfer_study import ASSAY_ALGORITHMS, Row

_READING = "Reading the assay"


@dataclass(frozen=True)
class OwnAssay:
    """An uploaded table. `columns` gives the number, from 1, of each column of values by its label."""

    path: Path
    columns: dict[str, int]
    value: str

    @classmethod
    def at(cls, path: Path) -> OwnAssay:
        table = open_table(path)
        sequence_column(table)  # Says what is wrong with a table that has none.
        found = value_columns(table) or [value_column(table)]
        try:
            first = value_column(table)
        except InputError:  # There are several, and the menu offers them.
            first = found[0]
        return cls(path, {table.label(c): c + 1 for c in sorted({*found, first})}, table.label(first))

    def read(self, _: Progress) -> pd.DataFrame:
        return read_values(self.path, value=self.columns[self.value])


class AssayState(param.Parameterized):
    assay = param.Selector(objects=list(KNOWN_ASSAYS), doc="The table in use.")
    column = param.Selector(objects=[""], doc="An uploaded table's column of values.")
    stronger = param.Selector(
        objects={"not said": None, "higher": True, "lower": False}, doc="Whether higher values bind better."
    )
    arrays = param.Selector(objects=[""], doc="The arrays on which the models train.")
    cells = param.List(default=[], doc="A cell for each model and array.")
    problem = param.String(default=f"{_READING}…", doc="Why there are none.")

    def __init__(self, state: State) -> None:
        """Nothing is read or trained until `go_live`."""
        super().__init__()
        self.state, self.models = state, state.part(CarriedModels)
        self.values: pd.DataFrame | None = None
        self.rows: dict[str, Row] = {}
        self._assays: dict[str, KnownAssay | OwnAssay] = dict(KNOWN_ASSAYS)
        self._offered: dict[str, Arrays] = {}
        self._open: tuple[str, KnownAssay | OwnAssay] | None = None
        self._asked: object = None
        self._batch: Batch | None = None
        self.param.watch(self._choose, ["assay", "column"], precedence=0)
        self.param.watch(self._make_cells, ["stronger", "arrays"], precedence=1)
        self.models.param.watch(self._add_row, "method", precedence=0)
        self.models.param.watch(self._make_cells, "imported", precedence=0)
        state.param.watch(self._make_cells, ["dataset", "methods"], precedence=4)
        state.param.watch(self._notice_stop, "progress")

    @property
    def source(self) -> KnownAssay | OwnAssay:
        assert self._open is not None
        return self._open[1]

    @property
    def trained_on(self) -> Arrays:
        return self._offered[self.arrays]

    @property
    def tf(self) -> str:
        """An upload is taken to be of the TF whose arrays the visitor chose."""
        return self.source.tf if isinstance(self.source, KnownAssay) else self.trained_on.tf

    def table(self) -> pd.DataFrame:
        """A row per finished cell."""
        workspace = self.state.runner.workspace
        return self.state.remember(
            "assay", lambda: transfer_study.cell_table(self.cells, workspace), self.cells
        )

    def go_live(self) -> None:
        """Called whenever a view is drawn: only what is in sight is trained unasked."""
        if self._asked is None:
            self._read(self._first_at_hand)
        elif self._batch is None:
            self.train()

    def open_file(self, path: Path) -> None:
        self._read(lambda: (path.name + " (file)" * (path.name in KNOWN_ASSAYS), OwnAssay.at(path)))

    def train(self) -> None:
        """Start every cell that has no result."""
        self._batch = self.state.activity.submit(cell.job for cell in self.cells)

    def _first_at_hand(self) -> tuple[str, KnownAssay]:
        """The first whose table and arrays are downloaded, or else the simulated one."""
        offered = self.models.arrays()
        return next(
            (name, known)
            for name, known in KNOWN_ASSAYS.items()
            if (not known.entry or cached_folder(known.entry)) and best_arrays(offered, known.tf)
        )

    def _choose(self, *_: Any) -> None:
        name, source = self.assay, self._assays[self.assay]
        if self._open and name == self._open[0] and isinstance(source, OwnAssay):
            source = replace(source, value=self.column)
        if (name, source) != self._open:
            self._read(lambda: (name, source))
        else:
            self._asked = object()  # Back at the open one: another that is still being read must not follow.

    def _read(self, choose: Callable[[], tuple[str, KnownAssay | OwnAssay]]) -> None:
        self._asked = ticket = object()

        def read(report: Progress) -> tuple[str, KnownAssay | OwnAssay, pd.DataFrame]:
            name, source = choose()
            values = source.read(report)
            public_arrays()
            return name, source, values

        def show(outcome: tuple[str, KnownAssay | OwnAssay, pd.DataFrame]) -> None:
            if ticket is self._asked:
                self._use(*outcome)

        start_noted(self.state, _READING, read, show)
        self.state.progress = self.state.activity.progress

    def _use(self, name: str, source: KnownAssay | OwnAssay, values: pd.DataFrame) -> None:
        is_same_file = self._open is not None and name == self._open[0]
        self._open, self._assays[name], self.values = (name, source), source, values
        self._list_arrays()
        if isinstance(source, KnownAssay):
            columns, stronger, tf = [source.value], source.higher_is_stronger, source.tf
            arrays = best_arrays(self._offered, tf)
        else:
            columns, stronger, tf = list(source.columns), None, self.state.run.tf
            arrays = self.arrays if is_same_file else best_arrays(self._offered, tf)
        with param.parameterized.batch_call_watchers(self):
            self.param.assay.objects, self.param.column.objects = list(self._assays), columns
            self.param.update(assay=name, column=source.value, stronger=stronger, arrays=arrays or "")
            self._make_cells()

    def _list_arrays(self) -> None:
        self._offered = self.models.arrays()
        if (labels := ["", *self._offered]) != list(self.param.arrays.objects):
            self.param.arrays.objects = labels

    def _make_cells(self, *_: Any) -> None:
        if self.values is None:
            return
        self._list_arrays()
        cells, problem = [], ""
        if self.stronger is None:
            problem = "Say above whether higher or lower values mean stronger binding."
        elif self.arrays not in self._offered:
            problem = "Choose this TF's arrays above. Add data, in the sidebar, downloads the public ones."
        else:
            arrays, self.rows = self.trained_on, self.models.rows(ASSAY_ALGORITHMS)
            rows = [row for row in self.rows.values() if not isinstance(row, PeakAlgorithm)]
            made = transfer_study.assay_cells(
                self.values, self.stronger, rows, arrays.dataset, arrays.columns, self.tf
            )
            cells = self.models.kept_private(made, arrays, isinstance(self.source, KnownAssay))
        if [cell.job.key for cell in cells] != [cell.job.key for cell in self.cells]:
            if self._batch:
                self._batch.cancel()
            self._batch = None
            self.cells = cells
        self.problem = problem

    def _add_row(self, *_: Any) -> None:
        if self.models.method not in self.rows:
            self._make_cells()

    def _notice_stop(self, event: param.parameterized.Event) -> None:
        """After a failed or cancelled reading, the menus name what is still in use."""
        if event.new is None and self._asked:
            if self._open:
                self.param.update(assay=self._open[0], column=self.source.value)
            else:
                self.problem = "No assay is open. Choose one above, or upload a table."
