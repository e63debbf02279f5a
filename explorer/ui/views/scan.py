"""The Scan page's three views of what was found."""

from typing import Any

import pandas as pd
import panel_material_ui as pmui

from explorer.plots import sites as charts
from explorer.plots.chart import Chart, Size
from explorer.ui.controls import Pager
from explorer.ui.scan_state import ScanState
from explorer.ui.state import State
from explorer.ui.text import counted
from explorer.ui.view import NothingToShowError, View
from explorer.workspace.scan_report import Findings


class ScanView(View):
    found: Findings

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.scan = state.part(ScanState)
        self.scan.param.watch(self.redraw, list(self.scan.param))

    def update(self) -> None:
        self.scan.refresh()
        self.caption.text = ""
        if self.scan.findings is None:
            raise NothingToShowError(self.scan.problem)
        self.found = self.scan.findings
        self.caption.text = self.describe(self.found)

    def describe(self, found: Findings) -> str:
        raise NotImplementedError

    def _opening_code(self) -> str:
        return "models = [ex.load_model('model.npz')]  # Or ex.read_motifs(...)\nsequences = 'sequences.fa'\n"


class SitesView(ScanView):
    title = "Sites"
    help = "A site's p-value is the chance that a window of random DNA scores as well. A taller bar is rarer."

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        canvas = self.canvas("sites", self._draw, on_click=lambda target: self.scan.select(*target))
        self._pager = Pager(canvas.repaint)
        self.arrange(canvas, controls=(self._pager,), min_height=220)

    def describe(self, found: Findings) -> str:
        count, span = len(found.sites), found.span
        part = f"bases {span.start + 1:,} to {span.stop:,} of " * (len(span) < found.length)
        drawn = f", the best {charts.MAX_DRAWN_SITES:,} drawn" * (count > charts.MAX_DRAWN_SITES)
        advice = "Taller is stronger. Words have no strand. Click a site to map its mutations."
        second = " ".join(found.sites.attrs["notices"]) or (advice if count else "Try a larger p-value.")
        sites = f"{counted(count, 'site')} at p ≤ {found.p_value:g}"
        return f"{sites} in {part}{found.sequence}{drawn}.\n{second}"

    def table(self) -> pd.DataFrame:
        return self.found.sites

    def code(self) -> str:
        return f"{self._opening_code()}print(ex.scan(models, sequences, {self.found.p_value!r}))"

    def _draw(self, size: Size) -> Chart:
        found, lanes = self.found, charts.lanes_that_fit(size)
        models = found.models
        if len(models) > lanes:  # Those with the best sites come first.
            models = list(dict.fromkeys([*found.sites.sort_values("p_value")["model"], *models]))
        shown = models[self._pager.window(models, lanes, found.selected)]
        return charts.site_tracks(
            found.sites, shown, found.selected, found.sequence, found.span, found.focus, size
        )


class MutationsView(ScanView):
    title = "All single mutations"
    help = "A cell is the change in score when that base is put there. A dot marks the present base."

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        steps = [
            pmui.IconButton(
                icon=f"chevron_{side}",
                description=f"Move {side}",
                size="small",
                margin=0,
                on_click=lambda _, step=step: self._move(step),
            )
            for side, step in (("left", -1), ("right", 1))
        ]
        self.arrange(
            self.canvas("mutations", self._draw, on_click=self._pick), controls=tuple(steps), min_height=240
        )

    def describe(self, found: Findings) -> str:
        return (
            f"{found.selected}, in the shaded stretch. Orange weakens binding; purple strengthens it.\n"
            "A letter is as tall as the mean loss on mutating it. Click a cell to see it in every model."
        )

    def table(self) -> pd.DataFrame:
        return self.found.mutations

    def code(self) -> str:
        return f"{self._opening_code()}print(ex.mutation_map(models, sequences))"

    def _draw(self, size: Size) -> Chart:
        variant = self.found.variant
        marked = (variant.position, variant.alternative) if variant and len(variant.reference) == 1 else None
        return charts.mutation_heatmap(self.found.mutations, self.found.sequence, marked, size)

    def _look(self, shift: int, variant: str) -> None:
        middle = self.found.focus.start + len(self.found.focus) // 2
        self.scan.param.update(place=middle + shift, variant=variant)

    def _move(self, step: int) -> None:
        if not self.is_empty:
            self._look(step * (len(self.found.focus) // 2), "")

    def _pick(self, target: tuple[int, str, str]) -> None:
        position, old, new = target
        if old != new:
            named = self.scan.genome is not None and self.found.sequence != self.scan.sequence
            self._look(0, f"{self.found.sequence}:" * named + f"{old}{position}{new}")


class VariantView(ScanView):
    title = "A variant's effect"
    help = "Each model's best site over the two alleles. Scores are in each model's own units."

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        canvas = self.canvas("variant", self._draw, on_click=self.scan.select)
        self._pager = Pager(canvas.repaint)
        compact: dict[str, Any] = {"& input": {"padding": "4px 8px", "fontSize": "12px"}}
        field = pmui.TextInput.from_param(
            self.scan.param.variant,
            label="",
            description="",
            placeholder="A12G or chr1:12:AT>A",
            width=200,
            margin=0,
            sx=compact,
        )
        self.arrange(canvas, controls=(self._pager, field), min_height=170)

    def describe(self, found: Findings) -> str:
        if isinstance(found.effects, str):
            raise NothingToShowError(found.effects)
        chosen = "" if self.scan.variant else ", the most harmful in the map"
        legend = "From the reference (grey) to the variant (colour): a step to the left weakens the site."
        return f"{found.variant}{chosen}.\n{legend}"

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.found.effects)

    def code(self) -> str:
        return (
            f"{self._opening_code()}print(ex.variant_effect(models, sequences, {str(self.found.variant)!r}))"
        )

    def _draw(self, size: Size) -> Chart:
        effects, rows = self.table(), charts.rows_that_fit(size)
        if len(effects) > rows:  # Those with a site on either allele come first.
            effects = effects.iloc[
                effects[["reference_p_value", "variant_p_value"]].min(axis=1).argsort(kind="stable")
            ]
        page = self._pager.window(effects["model"].tolist(), rows, self.found.selected)
        return charts.variant_shifts(effects.iloc[page], self.found.selected, size)
