"""Methods trained on peaks (2018), and array-trained models on peaks and on other assays (2013)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn

from explorer.ui.controls import compact_select, toggle
from explorer.ui.download import SLIM_BUTTON
from explorer.ui.pages import grid
from explorer.ui.sections import Sections
from explorer.ui.state import State
from explorer.ui.text import Text
from explorer.ui.uploads import Upload
from explorer.ui.views.in_vivo import all_sets, assays, figure_3, one_set
from explorer.ui.views.in_vivo.assay_state import AssayState
from explorer.ui.views.in_vivo.base import InVivoView
from explorer.ui.views.in_vivo.carried import CarriedModels
from explorer.ui.views.in_vivo.dialogs import PeakSetsForm, ProtocolForm, StartForm
from explorer.ui.views.in_vivo.opening import OpenSets
from explorer.ui.views.in_vivo.peak_state import PeakState
from explorer.ui.views.in_vivo.transfer_state import TransferState
from explorer.ui.views.lab.base import group, toolbar

PAGE = "In vivo"


class Board(pn.viewable.Viewer):
    """A toolbar above a grid of views. `layout` has the areas, columns and rows of `grid`."""

    def __init__(
        self, state: State, controls: list[Any], layout: tuple[list[str], str, str], **views: type[InVivoView]
    ) -> None:
        super().__init__()
        self.views = {name: view(state, PAGE) for name, view in views.items()}
        self._column = pn.Column(
            toolbar(*controls),
            grid(*layout, **self.views),
            sizing_mode="stretch_both",
            margin=0,
            styles={"min-height": "min-content"},
        )

    def __panel__(self) -> pn.Column:
        return self._column

    def rest(self, is_resting: bool) -> None:
        for view in self.views.values():
            view.rest(is_resting)


def _menu(label: str, parameter: Any, width: int) -> pn.Row:
    menu = group(label, compact_select(parameter, width))
    menu.css_classes = [parameter.name]
    return menu


def _credit(sets: OpenSets) -> Text:
    """What the selected set holds, and whose it is."""
    text = Text(size=11, muted=True, lines=1, align="center", styles={"flex": "1 1 120px"})

    def describe(*_: Any) -> None:
        if sets.sources:
            peaks = sets.source.load(next(iter(sets.negatives(sets.source, sets.request))))
            counts = f"{peaks.labels.sum():,} peaks, {(~peaks.labels).sum():,} negatives ({peaks.negatives})"
            text.text = " ".join([f"{counts}.", sets.source.credit, *peaks.notices])

    sets.param.watch(describe, ["peak_set", "sources"])
    describe()
    return text


def _import_button(state: State, models: CarriedModels, tfs: Callable[[], list[str]]) -> Upload:
    return Upload(
        state, "Import motifs or models", lambda paths: models.add_files(paths, tfs()), sx=SLIM_BUTTON
    )


def training_on_peaks(state: State) -> Board:
    peaks = state.part(PeakState)
    controls = [
        group("", PeakSetsForm(peaks), StartForm(peaks), ProtocolForm(peaks)),
        _menu("Set", peaks.param.peak_set, 130),
        _menu("Method", peaks.param.method, 200),
        _credit(peaks),
    ]
    areas = [
        "scores scores scores table table table",
        "curves curves logos logos shape shape",
        "gaps gaps pair pair pair pair",
    ]
    return Board(
        state,
        controls,
        (
            areas,
            "repeat(6, minmax(0, 1fr))",
            "minmax(min-content, 1fr) minmax(290px, 1fr) minmax(280px, 1fr)",
        ),
        scores=all_sets.PeakScoresView,
        table=all_sets.Table2View,
        curves=one_set.PeakCurvesView,
        logos=one_set.PeakLogosView,
        shape=one_set.ShapeProfilesView,
        gaps=all_sets.TrainTestGapsView,
        pair=all_sets.MethodPairView,
    )


def arrays_on_peaks(state: State) -> Board:
    peaks = state.part(TransferState)
    imports = _import_button(state, peaks.models, lambda: [source.tf for source in peaks.sources.values()])
    controls = [
        group("", PeakSetsForm(peaks), imports),
        _menu("Set", peaks.param.peak_set, 130),
        _menu("Arrays", peaks.param.arrays, 180),
        _credit(peaks),
    ]
    return Board(
        state,
        controls,
        (["scores kinds", "scores logos"], "repeat(2, minmax(0, 1fr))", "minmax(min-content, 1fr) 1fr"),
        scores=figure_3.ArraysOnPeaksView,
        kinds=figure_3.NegativesView,
        logos=figure_3.CarriedLogosView,
    )


def other_assays(state: State) -> Board:
    assay = state.part(AssayState)
    table = Upload(
        state, "Upload a table", lambda paths: assay.open_file(paths[0]), multiple=False, sx=SLIM_BUTTON
    )
    pn.panel(table).css_classes = ["assay-table"]
    controls = [
        group("", table, _import_button(state, assay.models, list)),
        _menu("Assay", assay.param.assay, 190),
        _menu("Values", assay.param.column, 150),
        _menu("Arrays", assay.param.arrays, 170),
        group("Stronger binding is", toggle(assay.param.stronger)),
    ]
    return Board(
        state,
        controls,
        (["correlations points"], "minmax(0, 3fr) minmax(0, 2fr)", "1fr"),
        correlations=assays.AssayCorrelationsView,
        points=assays.AssayScatterView,
    )


SECTIONS = {
    "Training on peaks (2018)": training_on_peaks,
    "Arrays to peaks (2013, Figure 3)": arrays_on_peaks,
    "Other assays": other_assays,
}


def build(state: State) -> Sections:
    return Sections({title: partial(board, state) for title, board in SECTIONS.items()})
