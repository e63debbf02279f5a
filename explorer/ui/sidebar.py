"""The controls that every page shares: data, selection, training and progress."""

from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

from explorer.algorithms.supplied import Supplied
from explorer.ui.controls import FIELD, heading, toggle
from explorer.ui.data_source import DataSource
from explorer.ui.options import OptionsDialog
from explorer.ui.state import SCOPES, State
from explorer.ui.text import Text


class Sidebar(pn.viewable.Viewer):
    scope = param.Selector(default="cell", objects=list(SCOPES), doc="What the Train button trains.")

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self._dialog = state, OptionsDialog(state)
        wide = {"sizing_mode": "stretch_width", "margin": 0, "size": "small"}
        self._about = Text(size=11, muted=True, lines=6, height=88, sizing_mode="stretch_width")
        self._options = pmui.Button(
            label="Options", icon="tune", variant="outlined", on_click=self._edit, **wide
        )
        self._bar = pmui.LinearProgress(value=0, sizing_mode="stretch_width", margin=(6, 0, 2, 0))
        self._status = Text(size=11, muted=True, lines=2, height=30, css_classes=["status"])
        self._cancel = pmui.Button(
            label="Cancel", variant="outlined", on_click=lambda _: state.cancel(), **wide
        )
        train = pmui.Button(label="Train", on_click=lambda _: state.train(self.scope), **wide)
        self._column = pn.Column(
            DataSource(state),
            heading("Selection"),
            pmui.Select.from_param(state.param.tf, css_classes=["tf"], **FIELD),
            pmui.Select.from_param(state.param.algorithm, css_classes=["algorithm"], **FIELD),
            self._about,
            self._options,
            heading("Show only"),
            pmui.MultiChoice.from_param(state.param.shown_tfs, label="TFs", searchable=True, **_filter()),
            pmui.MultiChoice.from_param(state.param.shown_algorithms, label="Algorithms", **_filter()),
            heading("Training"),
            toggle(self.param.scope, sizing_mode="stretch_width", margin=(4, 0, 6, 0)),
            pn.Row(train, self._cancel, sizing_mode="stretch_width", margin=0, styles={"gap": "6px"}),
            self._bar,
            self._status,
            self._dialog,
            sizing_mode="stretch_width",
            margin=(6, 12),
        )
        state.param.watch(self._describe, ["algorithm", "methods"], precedence=5)
        state.param.watch(self._show_progress, "progress")
        self._describe()
        self._show_progress()

    def __panel__(self) -> pn.Column:
        return self._column

    def _edit(self, _: Any) -> None:
        if isinstance(self.state.method, Supplied):
            self.state.remove_row(self.state.algorithm)
        else:
            self._dialog.open()

    def _describe(self, *_: Any) -> None:
        method = self.state.method
        about, is_supplied = method.about, isinstance(method, Supplied)
        origin = "" if is_supplied else "; ".join(filter(None, [about.source, about.fidelity])) + ".\n"
        others = " Uses other TFs' arrays." * method.uses_other_arrays
        self._about.text = f"{origin[:1].upper()}{origin[1:]}{about.summary}{others}"
        self._options.param.update(label="Remove row" if is_supplied else "Options")

    def _show_progress(self, *_: Any) -> None:
        progress = self.state.progress
        self._cancel.disabled = progress is None
        self._status.text = progress.text if progress else "Ready"
        unknown = progress is not None and progress.share is None
        share = (progress.share if progress else 0) or 0
        self._bar.param.update(
            value=round(100 * share), variant="indeterminate" if unknown else "determinate"
        )


def _filter() -> dict[str, Any]:
    return {name: value for name, value in FIELD.items() if name != "size"} | {"visual_size": "small"}
