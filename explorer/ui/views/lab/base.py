"""What the lab's views share: slow work off the page's thread, and small toolbars."""

from collections.abc import Callable, Hashable
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

from explorer.core.errors import CancelledError, ExplorerError
from explorer.ui.sections import RestingView
from explorer.ui.state import State
from explorer.ui.text import Text
from explorer.ui.view import NothingToShowError

_BUTTON = {
    "&.MuiButton-root": {"padding": "1px 8px", "fontSize": "11px", "minWidth": 0, "whiteSpace": "nowrap"}
}
#: The slider's own label is for screen readers alone.
_SLIDER = {"& .MuiFormLabel-root": {"display": "none"}}
_VALUES_KEPT = 8


class LabView(RestingView):
    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._awaited: Hashable = None
        self._outcomes: dict[Hashable, Any] = {}
        state.param.watch(self._notice_cancel, "progress")

    def computed[Value](self, key: Hashable, label: str, work: Callable[[Any], Value]) -> Value:
        """`work(report)`, kept under `key`. On a served page the view says `label` until it has come."""
        if key not in self._outcomes:
            if not (pn.state.curdoc and pn.state.curdoc.session_context):
                self._keep(key, _outcome(work, lambda *_: None))
            else:
                if key != self._awaited:
                    self._awaited = key
                    self.state.activity.start(
                        label,
                        lambda report: _outcome(work, report),
                        lambda outcome: self._arrived(key, outcome),
                    )
                raise NothingToShowError(f"{label}…")
        if isinstance(outcome := self._outcomes[key], ExplorerError):
            raise NothingToShowError(str(outcome))
        return outcome

    def _keep(self, key: Hashable, outcome: Any) -> None:
        self._outcomes = dict([*self._outcomes.items(), (key, outcome)][-_VALUES_KEPT:])

    def _arrived(self, key: Hashable, outcome: Any) -> None:
        self._keep(key, outcome)
        if key == self._awaited:
            self._awaited = None
        self.redraw()

    def _notice_cancel(self, event: param.parameterized.Event) -> None:
        if event.new is None and self._awaited is not None:
            self._awaited = None
            if self.is_empty:
                self.message.text = "Stopped. Change a choice to start again."


def _outcome(work: Callable[[Any], Any], report: Any) -> Any:
    try:
        return work(report)
    except CancelledError:
        raise
    except ExplorerError as error:
        return error.with_traceback(None)


def button(label: str, on_click: Callable[[], None], **options: Any) -> pmui.Button:
    settings = {"variant": "outlined", "size": "small", "margin": 0, "sx": _BUTTON}
    return pmui.Button(label=label, on_click=lambda _: on_click(), **settings | options)


def slider(parameter: param.Number, label: str, width: int) -> pn.Row:
    """A slider with its name beside it. Arrow keys move it."""
    settings = {"label": label, "description": "", "size": "small", "margin": (0, 4), "sx": _SLIDER}
    kind = pmui.IntSlider if isinstance(parameter, param.Integer) else pmui.FloatSlider
    return group(label, kind.from_param(parameter, width=width, **settings), tip=parameter.doc)


def group(label: str, *controls: Any, tip: str | None = None) -> pn.Row:
    """Controls that stay together, after their name, which shows `tip` under the pointer."""
    name = (
        [Text(label, size=11, muted=True, tip=tip or "", styles={"white-space": "nowrap"})] if label else []
    )
    row = pn.Row(*name, *controls, margin=0, align="center", styles={"gap": "4px"})
    for part in row:
        part.align = "center"
    return row


def toolbar(*groups: Any) -> pn.Row:
    """It wraps where the card is narrow."""
    styles = {"gap": "4px 16px", "align-items": "center", "flex-wrap": "wrap"}
    return pn.Row(*groups, sizing_mode="stretch_width", margin=(4, 0, 6, 0), styles=styles)


def side_by_side(*parts: Any) -> pn.Row:
    return pn.Row(*parts, sizing_mode="stretch_both", margin=0, styles={"gap": "16px"})


def stacked(*parts: Any, flex: float) -> pn.Column:
    styles = share(flex)["styles"] | {"gap": "6px", "min-width": "0"}
    return pn.Column(*parts, sizing_mode="stretch_both", margin=0, styles=styles)


def share(flex: float) -> dict[str, Any]:
    """The layout of a part that takes this share of its row."""
    return {"styles": {"flex": f"{flex} 1 0"}}
