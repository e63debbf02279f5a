"""What surrounds the pages: their tabs, the sidebar and notices."""

from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.ui.frame import frame
from explorer.ui.pages import PAGES, build_page
from explorer.ui.sidebar import Sidebar
from explorer.ui.state import State
from explorer.ui.text import Text

_TABS = {
    "minHeight": 46,
    "& .MuiTab-root": {"color": "#ffffffc0", "minHeight": 46, "minWidth": 70, "fontSize": 14},
    "& .MuiTab-root.Mui-selected": {"color": "#ffffff"},
    "& .MuiTabs-indicator": {"backgroundColor": "#ffffff", "height": 3},
}


class Shell(pn.viewable.Viewer):
    """A page is built when it is first opened, and then kept."""

    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self.state = state
        self._pages: dict[str, pn.viewable.Viewable] = {}
        self._notice = Text(size=13, lines=6, css_classes=["notice"], sizing_mode="stretch_width")
        solid = {"bgcolor": "background.paper", "boxShadow": 3}
        self._alert = pmui.Alert(
            self._notice, closeable=True, closed=True, sx=solid, sizing_mode="stretch_width", margin=0
        )
        floating = {"position": "absolute", "top": "8px", "left": "20%", "width": "60%", "z-index": "20"}
        self._main = pn.Column(
            pn.Column(self._alert, styles=floating, margin=0),
            sizing_mode="stretch_both",
            margin=0,
            styles={"padding": "8px", "overflow-y": "auto", "position": "relative", "min-height": "0"},
        )
        self._tabs = pmui.TabMenu(items=PAGES, active=0, sx=_TABS, margin=(0, 24))
        self.page = frame(
            state,
            "TF Explorer",
            header=[self._tabs],
            sidebar=[Sidebar(state)],
            main=[self._main],
            sidebar_width=236,
            sidebar_resizable=False,
            **layout,
        )
        self._tabs.param.watch(lambda event: state.param.update(page=PAGES[event.new]), "active")
        state.param.watch(self._show_page, "page")
        state.param.watch(self._show_notice, "notice")
        self._show_page()
        self._show_notice()

    def __panel__(self) -> pmui.Page:
        return self.page

    def _show_page(self, *_: Any) -> None:
        title = self.state.page
        if title not in PAGES:
            self.state.page = PAGES[0]
            return
        with pn.io.hold():
            for other, page in self._pages.items():
                page.visible = other == title
            if title not in self._pages:
                self._pages[title] = pn.Column(
                    build_page(title, self.state), sizing_mode="stretch_both", margin=0
                )
                self._main.append(self._pages[title])
            self._tabs.active = PAGES.index(title)

    def _show_notice(self, *_: Any) -> None:
        notice = self.state.notice
        if notice:
            self._notice.text, self._alert.severity = notice.text, notice.level
        self._alert.closed = notice is None
