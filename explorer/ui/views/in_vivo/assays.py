"""Array-trained models against another assay."""

import pandas as pd
import param

from explorer.datasets.assays import KnownAssay
from explorer.datasets.catalogue import CATALOGUE
from explorer.datasets.relatives import SAME, relation
from explorer.plots.chart import MUTED, Chart, Size
from explorer.plots.colors import algorithm_color
from explorer.plots.dots import DotRow, dot_chart, least_height
from explorer.plots.peaks import assay_scatter
from explorer.ui.controls import toggle
from explorer.ui.state import State
from explorer.ui.view import NothingToShowError
from explorer.ui.views.in_vivo.assay_state import AssayState
from explorer.ui.views.in_vivo.base import MARKS, InVivoView, marked
from explorer.ui.views.lab.base import button
from explorer.workspace.transfer_study import Cell

_REMEDY = "Press Train."


class AssayView(InVivoView):
    """Subclasses write `show` in place of `update`."""

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.assay = state.part(AssayState)
        self.follow(self.assay, self.assay.models)

    def update(self) -> None:
        self.assay.go_live()
        self.caption.text = ""
        if not self.assay.cells:
            raise NothingToShowError(self.assay.problem)
        self.show()

    def show(self) -> None:
        raise NotImplementedError

    def subject(self) -> str:
        return self.assay.assay + "_simulated" * self.assay.trained_on.dataset.simulated

    def describe(self) -> str:
        assay, arrays = self.assay, self.assay.trained_on
        kinship = relation(arrays.tf, assay.tf)
        other = f" ({kinship}), not of {assay.tf} itself" * (kinship != SAME)
        return f"{assay.assay}, by the {'simulated ' * arrays.dataset.simulated}arrays of {arrays.tf}{other}."

    def cells_code(self, names: list[str]) -> str:
        """Python that leaves those rows' `cells`, finished."""
        assay, arrays, source = self.assay, self.assay.trained_on, self.assay.source
        if isinstance(source, KnownAssay):
            reading = f"values = KNOWN_ASSAYS[{assay.assay!r}].read()"
        else:
            reading = f"values = ex.read_values({source.path.name!r}, value={source.columns[source.value]})"
        arguments = f"values, {assay.stronger}, rows, {arrays.code}, {arrays.columns!r}, {assay.tf!r}"
        return (
            f"{assay.models.code(assay.rows[name] for name in names)}\n{reading}\n"
            f"cells = transfer_study.assay_cells({arguments})\n"
            "runner.submit(cell.job for cell in cells).finish()"
        )


class AssayCorrelationsView(AssayView):
    title = "Correlation with the assay"
    help = (
        "How well each model's scores follow the measured binding strength, with the 95% interval. Spearman "
        "compares ranks, and Pearson the values as they are. n counts distinct sequences."
    )

    correlation = param.Selector(default="spearman", objects={"Spearman": "spearman", "Pearson": "pearson"})

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas("assay", self._draw, on_click=self.assay.models.select)
        self._listing = self.listing()
        self._train = button("Train", self._resume)
        self.arrange(self._canvas, self._listing, controls=(self._train, toggle(self.param.correlation)))

    def show(self) -> None:
        assay, table, name = self.assay, self.assay.table(), self.correlation
        entry = CATALOGUE.get(assay.source.entry) if isinstance(assay.source, KnownAssay) else None
        self.caption.text = f"{self.describe()}{f' Data: {entry.credit}.' if entry else ''} {MARKS}"
        pending, is_settled = self.state.activity.pending, self.state.runner.is_settled
        self._train.visible = any(c.job.key not in pending and not is_settled(c.job.key) for c in assay.cells)
        if not (table["error"] == "").any():
            self.require(assay.cells[0].job.key, assay.cells[0].job.label, _REMEDY)
            raise NothingToShowError("Scoring…")
        table = table.sort_values(name, ascending=False, kind="stable")
        self._rows, listed = [], []
        for row in table.to_dict("records"):
            label, value, span = self._label(row), row[name], (row[f"{name}_low"], row[f"{name}_high"])
            if row["error"]:
                listed.append((label, "", "failed", row["error"]))
                continue
            color = algorithm_color(row["algorithm"])
            self._rows.append(DotRow(row["algorithm"], label, [value], span, color=color))
            listed.append((label, f"{row['n']:,.0f}", f"{value:.2f}", "{:.2f} to {:.2f}".format(*span)))
        self._listing.show(pd.DataFrame(listed, columns=["model, array", "n", name.title(), "95% interval"]))
        self._canvas.box.min_height = least_height(len(self._rows))

    def table(self) -> pd.DataFrame:
        return self.assay.table()

    def code(self) -> str:
        table = "table = transfer_study.cell_table(cells, runner.workspace)\nprint(table)"
        return f"{self.cells_code(list(self.table()['algorithm'].unique()))}\n{table}"

    def _label(self, row: dict) -> str:
        name = marked(row["algorithm"], self.assay.rows[row["algorithm"]])
        is_seen = not row["error"] and not row["held_out"]
        return ", ".join(filter(None, [name, row["trained_on"], "not held out" * is_seen]))

    def _resume(self) -> None:
        self.assay.train()
        self.state.refresh()

    def _draw(self, size: Size) -> Chart:
        label = f"{self.correlation.title()}'s correlation with binding strength"
        return dot_chart(
            self._rows, {"correlation and 95% interval": MUTED}, label, size, self.assay.models.method
        )


class AssayScatterView(AssayView):
    title = "Score against measurement"
    help = "Each point is a row of the assay. The score is the selected model's, in its own units."

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.arrange(self.canvas("assay points", self._draw))

    def show(self) -> None:
        assay, workspace = self.assay, self.state.runner.workspace
        own = [cell for cell in assay.cells if cell.facts["algorithm"] == assay.models.method] or assay.cells
        held_out = (cell for cell in own if (workspace.summary(cell.job.key) or {}).get("held_out"))
        self._cell: Cell = next(held_out, own[0])
        job, origin = self._cell.job, self._cell.facts["trained_on"]
        summary = self.require(job.key, job.label, _REMEDY)
        assert assay.values is not None
        self._points = assay.values.assign(score=workspace.part(job.key, "scores"))
        self.caption.text = (
            f"{job.label}{f' from {origin}' * bool(origin)}{', not held out' * (not summary['held_out'])}: "
            f"Spearman {summary['spearman']:.2f}, n = {summary['n']:,}. {self.describe()}"
        )

    def table(self) -> pd.DataFrame:
        return self._points

    def code(self) -> str:
        name, origin = self._cell.facts["algorithm"], self._cell.facts["trained_on"]
        return (
            f"{self.cells_code([name])}\n"
            f"wanted = {{'algorithm': {name!r}, 'trained_on': {origin!r}}}\n"
            "cell = next(cell for cell in cells if wanted.items() <= cell.facts.items())\n"
            "print(values.assign(score=runner.workspace.part(cell.job.key, 'scores')))"
        )

    def _draw(self, size: Size) -> Chart:
        stronger = "higher" if self.assay.stronger else "lower"
        measured = f"{self.assay.column or 'Value'} ({stronger} is stronger)"
        return assay_scatter(self._points, self._cell.facts["algorithm"], measured, size)
