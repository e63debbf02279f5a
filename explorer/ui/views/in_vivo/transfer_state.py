"""One visitor's Figure 3: peak sets, the arrays that stand for each, and the cells that result."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import panel as pn
import param

from explorer.algorithms.registry import make_algorithm
from explorer.datasets.catalogue import cached_folder
from explorer.datasets.peak_sets import PLANTED_PEAKS
from explorer.datasets.peak_source import PeakSource
from explorer.ui.state import Notice, State
from explorer.ui.views.in_vivo.carried import Arrays, CarriedModels, best_arrays, public_arrays
from explorer.ui.views.in_vivo.opening import STARTER_SETS, OpenSets, PeakRequest
from explorer.workspace import transfer_study
from explorer.workspace.runner import Batch
from explorer.workspace.transfer_study import FIGURE_3_ALGORITHMS, Cell, Row

DE_NOVO_ROW = "De_novo"
STARTERS = ("8mer_sum", "PWM_align_E", "BEEML-PBM", "FeatureREDUCE_PWM", DE_NOVO_ROW)
NO_ARRAYS = "none"
_DEFAULTS = ("dream5-chip", "encode-sites", "encode-shuffled")


class TransferState(OpenSets):
    arrays = param.Selector(objects=[NO_ARRAYS], doc="The arrays whose models score the selected set.")
    cells = param.Dict(default={}, doc="By (row, peak set), a cell for each array.")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.models = state.part(CarriedModels)
        self.rows: dict[str, Row] = {}
        self._de_novo = make_algorithm(DE_NOVO_ROW)
        self._offered: dict[str, Arrays] = {}
        self._chosen: dict[str, str] = {}
        self._unasked: Batch | None = None
        self.param.watch(self._show_arrays, "peak_set", precedence=0)
        self.param.watch(self._choose_arrays, "arrays", precedence=0)
        state.param.watch(self._make_cells, ["dataset", "methods"], precedence=4)
        self.models.param.watch(self._add_row, "method", precedence=0)
        self.models.param.watch(self._score_imported, "imported", precedence=0)

    def arrays_of(self, name: str) -> Arrays | None:
        return self._offered.get(self._label_of(name))

    def table(self) -> pd.DataFrame:
        """A row per finished cell."""

        def table() -> pd.DataFrame:
            cells = [cell for group in self.cells.values() for cell in group]
            return transfer_study.cell_table(cells, self.state.runner.workspace)

        return self.state.remember("figure 3", table, self.cells)

    def prepare(self) -> None:
        public_arrays()

    def default_request(self) -> PeakRequest:
        """The first sets for which there are arrays: the app's own, downloaded ones, or simulated ones."""
        offered = self.models.arrays()
        for request in [*self.given, *(PeakRequest((name,)) for name in _DEFAULTS if cached_folder(name))]:
            if any(best_arrays(offered, source.tf) for source in request.find().values()):
                return request
        return PeakRequest(PLANTED_PEAKS)

    def negatives(self, source: PeakSource, request: PeakRequest) -> tuple[str, ...]:
        is_chosen = "negatives" in dict(request.options)
        return source.negatives[:1] if is_chosen else transfer_study.default_negatives(source)

    def use(self, before: PeakRequest) -> None:
        self._chosen = {}
        self._make_cells()
        matched = [name for name in self.sources if self.arrays_of(name)] or list(self.sources)
        self.peak_set = self.peak_set if self.peak_set in matched else matched[0]
        if self._unasked:
            self._unasked.cancel()
        self._submit(self._starters, [self.peak_set], urgent=True)
        others = [name for name in matched[:STARTER_SETS] if name != self.peak_set]
        self._unasked = self._submit(self._starters, others)

    def select(self, method: str | None = None, peak_set: str | None = None) -> None:
        """Select a cell, as a click does: if it is empty, it trains."""
        with pn.io.hold():
            self._submit([method or self.models.method], [peak_set or self.peak_set], urgent=True)
            self.peak_set = peak_set or self.peak_set
            self.models.select(method or self.models.method)

    def train(self) -> None:
        """Start every cell. `State.wait` waits for it."""
        if not self._submit(self.rows, self.sources).total:
            self.state.notice = Notice("That is trained already. Open more sets, or import motifs.")
        self.state.refresh()

    @property
    def _starters(self) -> list[str]:
        return [self.models.method, *self.models.imported, *STARTERS]

    def _label_of(self, name: str) -> str:
        if (label := self._chosen.get(name)) in (*self._offered, NO_ARRAYS):
            return str(label)
        return best_arrays(self._offered, self.sources[name].tf) or NO_ARRAYS

    def _submit(self, rows: Iterable[str], sets: Iterable[str], urgent: bool = False) -> Batch:
        jobs = (cell.job for row in rows for name in sets for cell in self.cells.get((row, name), ()))
        return self.state.activity.submit(jobs, urgent)

    def _make_cells(self, *_: Any) -> None:
        if not self.sources:
            return
        self._offered = self.models.arrays()
        self.rows = {DE_NOVO_ROW: self._de_novo, **self.models.rows(FIGURE_3_ALGORITHMS)}
        cells: dict[tuple[str, str], list[Cell]] = {}
        for name, source in self.sources.items():
            arrays, kinds = self.arrays_of(name), self.negatives(source, self.request)
            dataset, columns = (arrays.dataset, arrays.columns) if arrays else (None, [])
            made = transfer_study.in_vivo_cells(source, self.rows.values(), dataset, columns, kinds)
            for cell in self.models.kept_private(made, arrays, self.request.is_shared):
                cells.setdefault((cell.facts["algorithm"], name), []).append(cell)
        with param.parameterized.batch_call_watchers(self):
            self.cells = cells
            self._show_arrays()

    def _add_row(self, *_: Any) -> None:
        if self.models.method not in self.rows:
            self._make_cells()

    def _score_imported(self, *_: Any) -> None:
        self._make_cells()
        self._submit(self.models.imported, self.sources, urgent=True)

    def _show_arrays(self, *_: Any) -> None:
        if (labels := [NO_ARRAYS, *self._offered]) != list(self.param.arrays.objects):
            self.param.arrays.objects = labels
        self.arrays = self._label_of(self.peak_set)

    def _choose_arrays(self, *_: Any) -> None:
        if self.sources and self.arrays != self._label_of(self.peak_set):
            self._chosen[self.peak_set] = self.arrays
            self._make_cells()
            self._submit(self._starters, [self.peak_set], urgent=True)
