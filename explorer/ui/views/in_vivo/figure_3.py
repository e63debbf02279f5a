"""Figure 3 of the 2013 study: models from arrays on peaks, beside motifs from the peaks themselves."""

import pandas as pd
import param

from explorer.core.motif import Motif
from explorer.datasets.peak_options import NEGATIVES
from explorer.datasets.relatives import SAME, relation
from explorer.plots.chart import Chart, Size
from explorer.plots.colors import CATEGORIES
from explorer.plots.dots import DotRow, dot_chart, least_height
from explorer.plots.heatmap import Heatmap, heatmap
from explorer.plots.logos import LogoRow, logo_column, rows_that_fit
from explorer.ui.controls import Pager, compact_select
from explorer.ui.state import State
from explorer.ui.text import Text
from explorer.ui.view import NothingToShowError
from explorer.ui.views.in_vivo.base import MARKS, SetsView, marked
from explorer.ui.views.in_vivo.transfer_state import DE_NOVO_ROW, TransferState
from explorer.ui.views.lab.base import button

MEAN = "mean"
KINDS = (*NEGATIVES, "own")


class TransferView(SetsView):
    peaks: TransferState

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.peaks = state.part(TransferState)
        self.follow(self.peaks, self.peaks.models)

    def label_of(self, name: str) -> str:
        return f"{name}, from peaks" if name == DE_NOVO_ROW else marked(name, self.peaks.rows[name])

    def borrowed(self, name: str) -> str:
        """Whose arrays stand in for that set's TF, if they are not its own."""
        arrays, tf = self.peaks.arrays_of(name), self.peaks.sources[name].tf
        if arrays is None or (kinship := relation(arrays.tf, tf)) == SAME:
            return ""
        return f"{tf} by {arrays.tf} ({kinship})"

    def results_of_set(self) -> pd.DataFrame:
        """The selected set's finished cells. The caption says whose arrays they come from."""
        name, table = self.peaks.peak_set, self.peaks.table()
        if (arrays := self.peaks.arrays_of(name)) is None:
            origin = f"No array is of {self.peaks.source.tf} or a known relative; choose some above"
        else:
            origin = f"Models from the {'simulated ' * arrays.dataset.simulated}arrays of {arrays.tf}"
            if self.borrowed(name):
                origin += (
                    f" ({relation(arrays.tf, self.peaks.source.tf)}), not of {self.peaks.source.tf} itself"
                )
        self.caption.text = f"{self.set_label()}. {origin}."
        if (results := table[(table["peaks"] == name) & (table["error"] == "")]).empty:
            job = self.peaks.cells[DE_NOVO_ROW, name][0].job
            self.require(job.key, job.label, "Click a cell.")
            raise NothingToShowError("Scoring…")
        return results

    def cells_code(self, table: pd.DataFrame) -> str:
        """Python that prints those cells."""
        peaks, lines = self.peaks, ["cells = []"]
        for name in table["peaks"].unique():
            arrays, kinds = peaks.arrays_of(name), list(peaks.negatives(peaks.sources[name], peaks.request))
            trained_on = f"{arrays.code}, {arrays.columns!r}" if arrays else "None, []"
            lines.append(
                f"cells += transfer_study.in_vivo_cells(sets[{name!r}], rows, {trained_on}, {kinds})"
            )
        return "\n".join(
            [
                peaks.models.code(peaks.rows[name] for name in table["algorithm"].unique()),
                peaks.request.code(self.state.trusted),
                *lines,
                "runner.submit(cell.job for cell in cells).finish()",
                "table = transfer_study.cell_table(cells, runner.workspace)",
                "print(table)",
            ]
        )


class ArraysOnPeaksView(TransferView):
    title = "Array models on peaks"
    help = (
        "The AUROC with which a model, without its array's own effects, ranks peaks above negatives; 0.5 is "
        "chance. A cell is the mean over a TF's arrays. De_novo learns from half of the peaks, ten times."
    )

    negatives = param.Selector(default=MEAN, objects=[MEAN, *KINDS], doc="One kind of negative, or the mean.")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas("figure 3", self._draw, on_click=self._pick)
        self._pager = Pager(self._canvas.repaint)
        self._remark = Text(size=11, muted=True, lines=4, height=58, sizing_mode="stretch_width")
        controls = (
            self._pager,
            compact_select(self.param.negatives, 110),
            button("Train all", self.peaks.train),
        )
        self.arrange(self._canvas, self._remark, controls=controls)

    def show(self) -> None:
        peaks = self.peaks
        kinds = {kind for source in peaks.sources.values() for kind in peaks.negatives(source, peaks.request)}
        self._columns = {name: name + " †" * bool(self.borrowed(name)) for name in peaks.sources}
        against = f"the mean over {', '.join(sorted(kinds))}" if self.negatives == MEAN else self.negatives
        simulated = any(arrays and arrays.dataset.simulated for arrays in map(peaks.arrays_of, peaks.sources))
        self.caption.text = (
            f"{self.sets_label(peaks.sources)}{', simulated arrays' * simulated}; negatives: {against}.\n"
            "Click a cell; an empty one trains."
        )
        stand_ins = ", ".join(dict.fromkeys(filter(None, map(self.borrowed, peaks.sources))))
        remarks = {
            f"† Scored by another TF's arrays: {stand_ins}.": stand_ins,
            "An imported model that was learned from these peaks is not held out.": peaks.models.imported,
            f"{MARKS} (mean) some sets missing.": True,
        }
        self._remark.text = " ".join(remark for remark, applies in remarks.items() if applies)
        if self.negatives not in {MEAN, *kinds, *(name.removeprefix("auroc_") for name in peaks.table())}:
            raise NothingToShowError(
                f"These sets are not scored against {self.negatives} negatives. Choose them under Peak sets."
            )
        self._grid = self.state.remember("figure 3 grid", self._make_grid, peaks.cells, self.negatives)
        self._canvas.box.min_height = self._grid.least_height + 4

    def table(self) -> pd.DataFrame:
        return self.peaks.table()

    def code(self) -> str:
        return self.cells_code(self.peaks.table())

    def _make_grid(self) -> Heatmap:
        peaks, table, pending, columns = (
            self.peaks,
            self.peaks.table(),
            self.state.activity.pending,
            self._columns,
        )
        score, rows = "auroc" if self.negatives == MEAN else f"auroc_{self.negatives}", list(peaks.rows)
        cells = table.reindex(columns=["algorithm", "peaks", score]).groupby(["algorithm", "peaks"])[score]
        values = cells.mean().unstack().reindex(index=rows, columns=list(columns)).astype(float)
        # A set without arrays has De_novo's score alone, which would skew that row's mean.
        compared = values[[name for name in columns if peaks.arrays_of(name)] or list(columns)]
        remarks = {
            (row, label): self.borrowed(name) * (row != DE_NOVO_ROW)
            if (row, name) in peaks.cells
            else f"There is no model for {peaks.sources[name].tf}."
            for row in rows
            for name, label in columns.items()
        }
        return Heatmap(
            values.rename(columns=columns),
            "AUROC",
            compared.mean(axis=1),
            partial=frozenset(values.index[compared.isna().any(axis=1)]),
            labels={row: self.label_of(row) for row in rows},
            failures={
                (row.algorithm, columns[row.peaks]): row.error for row in table.itertuples() if row.error
            },
            remarks={cell: remark for cell, remark in remarks.items() if remark},
            busy=frozenset(
                (row, columns[name])
                for (row, name), group in peaks.cells.items()
                if any(cell.job.key in pending for cell in group)
            ),
        )

    def _draw(self, size: Size) -> Chart:
        grid, column = self._grid, self._columns[self.peaks.peak_set]
        page = self._pager.window(list(grid.scores.columns), grid.columns_that_fit(size), column)
        return heatmap(grid, (self.peaks.models.method, column), page, size)

    def _pick(self, cell: tuple[str | None, str | None]) -> None:
        names = {label: name for name, label in self._columns.items()}
        self.peaks.select(cell[0], names.get(cell[1] or ""))


class NegativesView(TransferView):
    title = "By kind of negative"
    help = "Each model's AUROC against each kind of negative, on the selected set. Best mean first."
    is_of_one_set = True

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas("negatives", self._draw, on_click=self.peaks.select)
        self.arrange(self._canvas)

    def show(self) -> None:
        self._results = self.results_of_set()
        names = {f"auroc_{kind}": kind for kind in KINDS if f"auroc_{kind}" in self._results}
        means = self._results.groupby("algorithm")[["auroc", *names]].mean().dropna(axis=1, how="all")
        self._means = means.sort_values("auroc", ascending=False).drop(columns="auroc").rename(columns=names)
        self._canvas.box.min_height = least_height(len(means))

    def table(self) -> pd.DataFrame:
        return self._results

    def code(self) -> str:
        return self.cells_code(self._results)

    def _draw(self, size: Size) -> Chart:
        rows = [DotRow(name, self.label_of(name), areas.tolist()) for name, areas in self._means.iterrows()]
        series = {kind: CATEGORIES[KINDS.index(kind)] for kind in self._means}
        return dot_chart(rows, series, "AUROC", size, self.peaks.models.method, (0.5, 0.5))


class CarriedLogosView(TransferView):
    title = "Their motifs"
    help = "Each model's motif, from the TF's first array, or from the first half split. Best first."
    is_of_one_set = True

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas("carried logos", self._draw, on_click=self.peaks.select)
        self._pager = Pager(self._canvas.repaint)
        self.arrange(self._canvas, controls=(self._pager,))

    def show(self) -> None:
        self._results = self.results_of_set()
        areas = self._results.groupby("algorithm")["auroc"].mean().sort_values(ascending=False)
        self._rows = [
            LogoRow(
                name, self.label_of(name), area, self._motif(name), remark="A model of words has no motif."
            )
            for name, area in areas.items()
        ]

    def motifs(self) -> list[Motif]:
        return [row.motif for row in self._rows if row.motif]

    def table(self) -> pd.DataFrame:
        return self._results

    def code(self) -> str:
        motifs = "{cell.job.label: runner.workspace.part(cell.job.key, 'motifs') for cell in cells}"
        return f"{self.cells_code(self._results)}\nprint({motifs})"

    def _motif(self, name: str) -> Motif | None:
        workspace = self.state.runner.workspace
        keys = (cell.job.key for cell in self.peaks.cells[name, self.peaks.peak_set])
        finished = (key for key in keys if "auroc" in (workspace.summary(key) or {}))
        return next((motif for key in finished for motif in workspace.part(key, "motifs")), None)

    def _draw(self, size: Size) -> Chart:
        selected, reference = self.peaks.models.method, next(iter(self.motifs()), None)
        page = self._pager.window([row.name for row in self._rows], rows_that_fit(size), selected)
        return logo_column(self._rows[page], "AUROC", selected, reference, size)
