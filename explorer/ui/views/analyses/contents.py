"""What the selected model holds."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import panel as pn
import param

from explorer.core.motif import Motif
from explorer.datasets.dataset import Run
from explorer.evaluation.contents import model_contents, model_kind
from explorer.plots.chart import MUTED, Chart, Size, Texts
from explorer.plots.grids import colour_grid
from explorer.plots.profiles import energy_logo, position_chart
from explorer.ui.controls import compact_select
from explorer.ui.state import State
from explorer.ui.views.analyses.base import THIS_TF, AnalysisView, side_by_side
from explorer.ui.views.lookup import require_summary, training_code
from explorer.workspace.array_jobs import Method


def _pair_grid(pair_energies: pd.DataFrame, size: Size) -> Chart:
    table = -pair_energies.rename(index=lambda position: f"{position}–{position + 1}").T
    return colour_grid(table, "−energy of adjacent pairs, kT", size, signed=True, digits=1)


#: By the field of `Component`: what it is called, and how it is drawn.
_PANELS: dict[str, tuple[str, Callable[[pd.DataFrame, Size], Chart]]] = {
    "energies": ("matrix", energy_logo),
    "position_weights": ("position weights", position_chart),
    "pair_energies": ("dinucleotide terms", _pair_grid),
}


class ContentsView(AnalysisView):
    title = "Inside a model"
    help = (
        "Bases above the line, and orange pairs, help binding. Position weights say how much a site counts "
        "along the probe. Top words are the whole model's."
    )
    finding = "logos that looked nearly the same could score very differently."

    scope = param.Selector(objects=[THIS_TF])
    part = param.Selector(objects=[""], doc="Which part of a combined model is drawn.")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        logo, positions, pairs = (self.canvas(name, partial(self._draw, name)) for name in _PANELS)
        self._listing = self.listing()
        left = pn.Column(logo, positions, sizing_mode="stretch_both", margin=0)
        parts = side_by_side(left, pairs, self._listing, shares=(5, 5, 2))
        self.lay_out(parts, controls=(compact_select(self.param.part, 200),), scoped=False)

    @property
    def methods(self) -> list[Method]:
        return [self.state.method]

    @property
    def runs(self) -> list[Run]:
        return [self.state.run]

    def analyse(self) -> None:
        state = self.state
        require_summary(state, state.method)
        # The job also reads the model, so that the page finds it in memory.
        words = self.derived("top-words")
        if words.empty:
            raise self.nothing(state.algorithm)
        self._model = state.study.result(state.run, state.method).model
        parts = model_contents(self._model)
        by_name = {part.name + " (of the array)" * part.array_only: part for part in parts}
        if list(by_name) != self.param.part.objects:
            self.param.part.objects = list(by_name)
            self.part = next(iter(by_name))
        self._part = by_name[self.part]
        self.describe(f"{state.algorithm} is {model_kind(self._model)}. {self.help}")
        self._words = pd.DataFrame({"top word": words["words"].iloc[0], "score": words["scores"].iloc[0]})
        self._listing.show(self._words.assign(score=self._words["score"].map("{:,.5g}".format)))

    def _draw(self, field: str, size: Size) -> Chart:
        (name, draw), values = _PANELS[field], getattr(self._part, field)
        if values is not None:
            return draw(values, size)
        remark = Texts(size.width / 2, size.height / 2, [f"This part has no {name}."], MUTED, 12, "center")
        return Chart.in_pixels(size, {"remark": remark})

    def figures(self) -> list[Chart]:
        return [chart for chart in super().figures() if "remark" not in chart.layers]

    def table(self) -> pd.DataFrame:
        held = {name: values.stack() for name in _PANELS if (values := getattr(self._part, name)) is not None}
        if not held:
            return self._words
        return pd.concat(held, names=["what", "position", "term"]).rename("value").reset_index()

    def motifs(self) -> list[Motif]:
        return self._model.motifs

    def code(self) -> str:
        return (
            f"{training_code(self.state, self.state.method)}\n"
            "print(ex.model_contents(model), model.top_words())"
        )
