"""Parts of a page, of which one is in view. Each is built when it is first opened."""

from collections.abc import Callable, Mapping
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

from explorer.ui.view import View

_TAB = {"minHeight": 34, "minWidth": 0, "padding": "4px 11px", "fontSize": 13}
_TABS = {"minHeight": 34, "& .MuiTab-root": _TAB}


class RestingView(View):
    """A view that can be out of sight on a page that is in view. It catches up when it wakes."""

    _is_resting = _missed_a_change = False

    def rest(self, is_resting: bool) -> None:
        self._is_resting = is_resting
        if self._missed_a_change:
            self.redraw()

    def redraw(self, *_: Any) -> None:
        self._missed_a_change = self._is_resting
        if not self._is_resting:
            super().redraw()


class Sections(pn.viewable.Viewer):
    """`builders` make the sections, which are displayable and have `rest(bool)`."""

    shown = param.String(doc="The title of the section in view.")

    def __init__(self, builders: Mapping[str, Callable[[], Any]], *beside: Any) -> None:
        titles = list(builders)
        super().__init__(shown=titles[0])
        self._builders = builders
        self.built: dict[str, Any] = {}
        self._cards: dict[str, pn.viewable.Viewable] = {}
        self._tabs = pmui.TabMenu(items=titles, active=0, sx=_TABS, margin=0)
        self._tabs.param.watch(lambda event: self.param.update(shown=titles[event.new]), "active")
        spread = {"align-items": "center", "justify-content": "space-between", "flex-wrap": "wrap"}
        header = pn.Row(self._tabs, *beside, sizing_mode="stretch_width", margin=(0, 0, 8, 0), styles=spread)
        self._column = pn.Column(
            header, sizing_mode="stretch_both", margin=0, styles={"min-height": "min-content"}
        )
        self.param.watch(self._show, "shown")
        self._show()

    def __panel__(self) -> pn.Column:
        return self._column

    @pn.io.hold()
    def _show(self, *_: Any) -> None:
        for title, section in self.built.items():
            self._cards[title].visible = title == self.shown
            section.rest(title != self.shown)
        if self.shown not in self.built:
            self.built[self.shown] = self._builders[self.shown]()
            self._cards[self.shown] = pn.panel(self.built[self.shown])
            self._column.append(self._cards[self.shown])
        self._tabs.active = list(self._builders).index(self.shown)
