"""The 2018 study over all open peak sets: the heatmap, Table 2, and Figures 1 and 2."""

import pandas as pd
import param

from explorer.evaluation import peak_tables
from explorer.plots.chart import Chart, Size
from explorer.plots.colors import algorithm_color
from explorer.plots.dots import DotRow, dot_chart
from explorer.plots.heatmap import Heatmap, heatmap
from explorer.plots.peaks import pair_scatter, sorted_differences, table_chart
from explorer.ui.controls import Pager, compact_select, toggle
from explorer.ui.state import State
from explorer.ui.view import NothingToShowError
from explorer.ui.views.in_vivo.base import MARKS, PeakView
from explorer.ui.views.lab.base import button, side_by_side


class PeakScoresView(PeakView):
    title = "Methods by peak sets"
    help = (
        "How well each method ranks the peaks of a held-out fold above their negatives, as the mean over "
        "folds. With as many negatives as peaks, chance is 0.5 for both AUPRC and AUROC."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas("peak scores", self._draw, on_click=lambda cell: self.peaks.select(*cell))
        self._pager = Pager(self._canvas.repaint)
        controls = self._pager, toggle(self.peaks.param.area), button("Train all", self.peaks.train)
        self.arrange(self._canvas, controls=controls)

    def show(self) -> None:
        peaks, protocol = self.peaks, self.study.protocol
        self._grid = self.state.remember("peak grid", self._make_grid, self.study, peaks.methods, peaks.area)
        self._canvas.box.min_height = self._grid.least_height + 4
        sites = "fixed sites" if protocol.sites == "fixed" else "whole sequences"
        small = ", trained on one" * protocol.small_training
        self.caption.text = (
            f"{self.sets_label(self.study.sources)}; {protocol.folds} folds{small}; {sites}. "
            f"Click a cell; an empty one trains.\n{MARKS} (mean) some sets missing."
        )

    def table(self) -> pd.DataFrame:
        return self.peaks.scores()

    def code(self) -> str:
        return f"{self.scores_code()}\nprint(peak_tables.by_set(scores, 'test_{self.peaks.area}'))"

    def _make_grid(self) -> Heatmap:
        peaks, scores, pending = self.peaks, self.peaks.scores(), self.state.activity.pending
        rows, sets, metric = list(peaks.methods), list(peaks.study.sources), f"test_{peaks.area}"
        values = peak_tables.by_set(scores, metric).reindex(index=rows, columns=sets).astype(float)
        means = peak_tables.set_means(scores)
        return Heatmap(
            values,
            f"test {peaks.area.upper()}",
            values.mean(axis=1),
            partial=frozenset(values.index[values.isna().any(axis=1)]),
            labels={row: self.label_of(row) for row in rows},
            failures={(row.algorithm, row.peaks): row.error for row in scores.itertuples() if row.error},
            remarks={cell: f"SD between folds {sd:.3f}" for cell, sd in means[f"{metric}_sd"].items()},
            busy=frozenset(
                (row, name)
                for row, method in (peaks.methods.items() if pending else ())
                for name in sets
                if peaks.study.job(name, method).key in pending
            ),
        )

    def _draw(self, size: Size) -> Chart:
        grid, peaks = self._grid, self.peaks
        page = self._pager.window(list(grid.scores.columns), grid.columns_that_fit(size), peaks.peak_set)
        return heatmap(grid, (peaks.method, peaks.peak_set), page, size)


class Table2View(PeakView):
    title = "Table 2"
    help = (
        "Means over the peak sets, with their standard deviations. Width is the number of bases that a score "
        "depends on. Only methods that are trained on the most sets are ranked, by test AUPRC."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.arrange(self.canvas("table 2", self._draw, on_click=self.peaks.select))

    def show(self) -> None:
        peaks, scores = self.peaks, self.finished_scores()
        self._table = self.state.remember(
            "table 2", lambda: peak_tables.table_2(scores), self.study, peaks.methods
        )
        spread = "sets" if self._table["sets"].max() > 1 else "folds"
        paper = "The paper's figures are Ruan and Stormo's (2018), on other data: 396 ENCODE sets."
        self.caption.text = (
            f"Mean {peaks.area.upper()} (SD between {spread}) on {self.sets_label(scores['peaks'])}.\n"
            f"{paper if peaks.area == 'auprc' else 'The paper gives its own figures in AUPRC only.'}"
        )

    def table(self) -> pd.DataFrame:
        return self._table.reset_index()

    def code(self) -> str:
        return f"{self.scores_code()}\nprint(peak_tables.table_2(scores))"

    def _draw(self, size: Size) -> Chart:
        table, area = self._table, self.peaks.area
        shown = pd.DataFrame({"method": [self.label_of(name) for name in table.index]}, table.index)
        shown["rank"] = ["" if pd.isna(rank) else str(rank) for rank in table["rank"]]
        if table["sets"].nunique() > 1:
            shown["sets"] = table["sets"].map(str)
        shown["width"] = table["width"].map("{:.1f}".format)
        for title, name in {"training": f"train_{area}", "testing": f"test_{area}"}.items():
            shown[title] = table[name].map("{:.3f}".format) + table[f"{name}_sd"].map(_in_brackets)
        papers = {"paper's\ntraining": "paper_train_auprc", "paper's\ntesting": "paper_test_auprc"}
        for title, name in papers.items() if area == "auprc" else ():
            shown[title] = table[name].map("{:.3f}".format, na_action="ignore").fillna("")
        return table_chart(shown, self.peaks.method, list(papers), size)


def _in_brackets(spread: float) -> str:
    return "" if pd.isna(spread) else f" ({spread:.3f})"


class TrainTestGapsView(PeakView):
    title = "Train-test gaps (Figure 1)"
    help = "The score on the training folds minus that on the test fold. A wide gap is a sign of overfitting."

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.arrange(self.canvas("gaps", self._draw, on_click=self.peaks.select))

    def show(self) -> None:
        peaks, scores = self.peaks, self.finished_scores()
        self._gaps = self.state.remember(
            "gaps",
            lambda: peak_tables.train_test_gaps(scores, peaks.area),
            self.study,
            peaks.methods,
            peaks.area,
        )
        self.caption.text = (
            f"On {self.sets_label(scores['peaks'])}. A small dot is a set; a large one, the mean."
        )

    def table(self) -> pd.DataFrame:
        return self._gaps.reset_index()

    def code(self) -> str:
        return f"{self.scores_code()}\nprint(peak_tables.train_test_gaps(scores, {self.peaks.area!r}))"

    def _draw(self, size: Size) -> Chart:
        rows = [
            DotRow(name, self.label_of(name), [gaps.mean()], None, gaps.dropna(), algorithm_color(name))
            for name, gaps in self._gaps.iterrows()
        ]
        label = f"Training − test {self.peaks.area.upper()}"
        return dot_chart(rows, {"mean": "muted"}, label, size, self.peaks.method, (0, 0))


class MethodPairView(PeakView):
    title = "Method against method (Figure 2)"
    help = (
        "Each point and bar is a peak set. Above the diagonal, or above zero, the selected method is ahead."
    )

    against = param.Selector(default="JASPAR", objects=["JASPAR"], doc="The method to compare with.")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.param.against.objects = list(self.peaks.methods)
        self.param.watch(lambda _: self.peaks.train([self.against]), "against")
        scatter = self.canvas("pair", lambda size: pair_scatter(*self._drawn(), size), on_click=self._pick)
        bars = self.canvas(
            "differences", lambda size: sorted_differences(*self._drawn(), size), on_click=self._pick
        )
        self.arrange(side_by_side(scatter, bars), controls=(compact_select(self.param.against, 190),))

    def show(self) -> None:
        first, area = self.peaks.method, self.peaks.area
        if first == self.against:
            raise NothingToShowError(f"{first} is on both sides. Choose another method in this card's menu.")
        self._pairs = peak_tables.method_against_method(self.finished_scores(), first, self.against, area)
        if self._pairs.empty:
            raise NothingToShowError(f"No set has both {first} and {self.against} yet. Press Train all.")
        differences = self._pairs["difference"]
        self.caption.text = (
            f"{first} is ahead of {self.against} on {(differences > 0).sum()} of "
            f"{self.sets_label(differences.index)}.\nThe mean difference in test {area.upper()} is "
            f"{differences.mean():+.3f}."
        )

    def table(self) -> pd.DataFrame:
        return self._pairs.rename(columns={"first": self.peaks.method, "second": self.against}).reset_index()

    def code(self) -> str:
        labels = self.peaks.method, self.against
        return (
            f"{self.study_code(self._pairs.index, labels)}\n"
            f"print(peak_tables.method_against_method(scores, *methods, {self.peaks.area!r}))"
        )

    def _drawn(self) -> tuple[pd.DataFrame, tuple[str, str], str, str]:
        return self._pairs, (self.peaks.method, self.against), self.peaks.area.upper(), self.peaks.peak_set

    def _pick(self, name: str) -> None:
        self.peaks.select(peak_set=name)
