"""The dialog in which the selected algorithm's options are set. Its widgets come from the registry."""

from math import isfinite
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

from explorer.algorithms.base import Algorithm
from explorer.algorithms.preprocessing import Preprocessing
from explorer.core.errors import InputError
from explorer.ui.controls import dialog, refusal
from explorer.ui.state import State
from explorer.ui.text import Text

_FIELD = {"size": "small", "width": 210, "margin": (6, 12, 6, 0)}
_ABOVE_THE_BUTTONS = {"max-height": "calc(100vh - 210px)", "overflow-y": "auto"}


def _field(parameter: param.Parameter, value: Any) -> Any:
    settings = _FIELD | {"label": parameter.label}
    if isinstance(parameter, param.Boolean):
        return pmui.Checkbox(value=value, **settings)
    if isinstance(parameter, param.Selector):
        return pmui.Select(value=value, options=parameter.get_range(), **settings)
    # A number widget reports on losing focus, which may reach the server after the click on Apply.
    return pmui.TextInput(value="" if value is None else str(value), **settings)


def _typed_number(parameter: param.Number, text: str) -> float | None:
    if not text.strip() and parameter.allow_None:
        return None
    kind, wanted = (int, "a whole number") if isinstance(parameter, param.Integer) else (float, "a number")
    try:
        if isfinite(number := kind(text)):
            return number
    except ValueError, OverflowError:
        pass
    raise InputError(f"{parameter.label} must be {wanted}, not {text!r:.30}.")


class OptionFields:
    """A field for each of an algorithm's options that a widget can set."""

    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm = algorithm
        self._fields: dict[str, Any] = {}

    def rows(self, names: list[str]) -> list[pn.Row]:
        """Those options' fields, each beside its help."""
        rows = []
        for name in names:
            parameter = self.algorithm.param[name]
            if isinstance(parameter, param.Boolean | param.Number | param.Selector):
                field = self._fields[name] = _field(parameter, getattr(self.algorithm, name))
                help_text = Text(parameter.doc or "", muted=True, align="center", styles={"flex": "1 1 0"})
                rows.append(pn.Row(field, help_text, sizing_mode="stretch_width"))
        return rows

    def read(self) -> dict[str, Any]:
        """Every option, as it is now set. Raises `InputError` if the algorithm refuses one."""
        entered = {
            name: _typed_number(self.algorithm.param[name], field.value_input)
            if isinstance(field, pmui.TextInput)
            else field.value
            for name, field in self._fields.items()
        }
        return self.algorithm.with_options(**entered).options


class OptionsDialog(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._body = pn.Column(sizing_mode="stretch_width", styles=_ABOVE_THE_BUTTONS)
        self._refusal = refusal()
        buttons = pn.Row(
            pmui.Button(label="Apply and train", on_click=self._apply),
            pmui.Button(label="Defaults", variant="text", on_click=self._show_defaults),
            self._refusal,
            sizing_mode="stretch_width",
            styles={"align-items": "center"},
        )
        self._dialog = dialog("Options", self._body, buttons)

    def __panel__(self) -> pmui.Dialog:
        return self._dialog

    def open(self, _: Any = None) -> None:
        self._edit(self.state.method)
        self._dialog.open = True

    def _show_defaults(self, _: Any) -> None:
        self._edit(type(self._fields.algorithm)())

    def _edit(self, algorithm: Algorithm) -> None:
        self._fields, about, names = OptionFields(algorithm), algorithm.about, algorithm.option_names()
        self._refusal.text = ""
        self._body.objects = [
            Text(about.name, size=15, bold=True, width=640),
            Text(
                f"{about.summary}\n{about.source}; {about.fidelity}.",
                muted=True,
                width=640,
                margin=(0, 0, 8, 0),
            ),
            *self._fields.rows([name for name in names if name not in Preprocessing.param]),
            Text("Pre-processing of the training array", size=13, bold=True, margin=(10, 0, 2, 0)),
            *self._fields.rows([name for name in names if name in Preprocessing.param]),
        ]

    def _apply(self, _: Any) -> None:
        try:
            name, options = self._fields.algorithm.about.name, self._fields.read()
        except InputError as error:
            self._refusal.text = str(error)
            return
        self._dialog.open = False
        self.state.set_options(name, **options)
        self.state.select(name)
