"""The dialog in which the selected algorithm's options are set. Its widgets come from the registry."""

from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

from explorer.algorithms.base import Algorithm
from explorer.algorithms.preprocessing import Preprocessing
from explorer.ui.state import State
from explorer.ui.text import Text

_WIDGET_OF = {
    param.Boolean: pmui.Checkbox,
    param.Integer: pmui.IntInput,
    param.Number: pmui.FloatInput,
    param.Selector: pmui.Select,
}


def option_rows(draft: Algorithm, names: list[str]) -> list[pn.Row]:
    """A widget and its help for each of those options that a widget can set."""
    rows = []
    for name in names:
        parameter = draft.param[name]
        if widget := _WIDGET_OF.get(type(parameter)):
            control = widget.from_param(
                parameter, description="", size="small", width=210, margin=(6, 12, 6, 0)
            )
            help_text = Text(parameter.doc or "", muted=True, styles={"flex": "1 1 0"})
            rows.append(
                pn.Row(control, help_text, sizing_mode="stretch_width", styles={"align-items": "center"})
            )
    return rows


class OptionsDialog(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._body = pn.Column(sizing_mode="stretch_width")
        buttons = pn.Row(
            pmui.Button(label="Apply and train", on_click=self._apply),
            pmui.Button(label="Defaults", variant="text", on_click=lambda _: self._edit(type(self._draft)())),
        )
        self._dialog = pmui.Dialog(
            self._body, buttons, title="Options", show_close_button=True, width_option="md"
        )

    def __panel__(self) -> pmui.Dialog:
        return self._dialog

    def open(self, _: Any = None) -> None:
        self._edit(self.state.method.with_options())
        self._dialog.open = True

    def _edit(self, draft: Algorithm) -> None:
        """Widgets edit a copy, since running jobs hold the row's own settings."""
        self._draft, about, names = draft, draft.about, draft.option_names()
        self._body.objects = [
            Text(about.name, size=15, bold=True, width=640),
            Text(
                f"{about.summary}\n{about.source}; {about.fidelity}.",
                muted=True,
                width=640,
                margin=(0, 0, 8, 0),
            ),
            *option_rows(draft, [name for name in names if name not in Preprocessing.param]),
            Text("Pre-processing of the training array", size=13, bold=True, margin=(10, 0, 2, 0)),
            *option_rows(draft, [name for name in names if name in Preprocessing.param]),
        ]

    def _apply(self, _: Any) -> None:
        self._dialog.open = False
        self.state.set_options(self._draft.about.name, **self._draft.options)
        self.state.select(self._draft.about.name)
