"""Small controls in the app's style."""

from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

from explorer.ui.text import Text

#: The settings of a field that fills its column.
FIELD = {"size": "small", "description": "", "sizing_mode": "stretch_width", "margin": (6, 0)}
_COMPACT_BUTTONS = {
    "& .MuiToggleButton-root": {"padding": "1px 7px", "fontSize": "11px", "whiteSpace": "nowrap"}
}
_COMPACT_SELECT = {"fontSize": "12px", "& .MuiSelect-select": {"paddingTop": "3px", "paddingBottom": "3px"}}


def toggle(parameter: param.Selector, **options: Any) -> pmui.RadioButtonGroup:
    """A row of small buttons, for a card's header."""
    settings = {"label": "", "description": "", "size": "small", "margin": 0, "sx": _COMPACT_BUTTONS}
    return pmui.RadioButtonGroup.from_param(parameter, **settings | options)


def compact_select(parameter: param.Selector, width: int) -> pmui.Select:
    """A small menu, for a card's header."""
    settings = {"label": "", "description": "", "size": "small", "margin": 0, "sx": _COMPACT_SELECT}
    return pmui.Select.from_param(parameter, width=width, **settings)


def heading(text: str) -> Text:
    return Text(text, size=12, bold=True, margin=(10, 0, 2, 0))


def dialog(title: str, *content: Any) -> pmui.Dialog:
    """Its cross, Escape or a click beside it closes it."""
    closing = {"show_close_button": True, "close_on_click": True}
    return pmui.Dialog(*content, title=title, width_option="md", margin=0, **closing)


def refusal() -> Text:
    """Where a dialog says why it did not take a choice."""
    return Text(css_classes=["refusal"], styles={"color": "#d9534f", "flex": "1 1 0"})


class Pager(pn.viewable.Viewer):
    """Steps through a list that is too long to show at once. It turns to the selected item by itself."""

    def __init__(self, on_turn: Any) -> None:
        super().__init__()
        self._on_turn, self._page, self._followed = on_turn, 0, None
        # Of a steady width, since any change of size lays the page out again.
        steady = {"min-width": "64px", "text-align": "center"}
        self._text = Text(size=11, muted=True, align="center", styles=steady)
        back, forward = self._button("Previous", "chevron_left", -1), self._button("Next", "chevron_right", 1)
        self._row = pn.Row(
            back, self._text, forward, visible=False, margin=0, styles={"align-items": "center"}
        )

    def __panel__(self) -> pn.Row:
        return self._row

    def _button(self, name: str, icon: str, step: int) -> pmui.IconButton:
        def turn(_: Any) -> None:
            self._page += step
            self._on_turn()

        return pmui.IconButton(icon=icon, description=name, size="small", margin=0, on_click=turn)

    def window(self, items: list[str], per_page: int, selected: str) -> slice:
        """The part of `items` to show."""
        pages = max(-(-len(items) // per_page), 1)
        per_page = max(-(-len(items) // pages), 1)
        if selected in items and self._followed != (place := (selected, items.index(selected) // per_page)):
            self._followed, self._page = place, place[1]  # type: ignore[assignment]
        self._page %= pages
        first, last = self._page * per_page, min((self._page + 1) * per_page, len(items))
        self._text.text, self._row.visible = f"{first + 1}–{last} of {len(items)}", pages > 1
        return slice(first, last)
