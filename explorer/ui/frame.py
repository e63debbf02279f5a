"""The themed page that holds the app, or the lessons alone."""

from pathlib import Path
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.ui.state import State

_PACKAGED = Path(__file__).with_name("assets")
#: A wheel carries the app's assets inside the package; a checkout keeps them at its top.
ASSETS = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "assets" / "app"

_BLUE = "#17608f"
_THEME = {
    "palette": {"primary": {"main": _BLUE}},
    "typography": {"fontSize": 12, "button": {"textTransform": "none"}},
    "shape": {"borderRadius": 6},
    "mixins": {"toolbar": {"minHeight": 46}},
    "components": {
        "MuiButton": {
            "defaultProps": {"disableElevation": True},
            "styleOverrides": {"root": {"fontSize": 12}},
        }
    },
}
_DARK_PRIMARY = {"primary": {"main": "#5aa9dc"}}


def _ignore_busy_flag(page: pmui.Page) -> None:
    """The flag is the whole server's, so each visitor's polling would redraw every other's page.

    There is no public switch, and a subclass of `Page` is not found in the library's script bundle.
    """
    pn.state.param.unwatch(page._busy_watchers.pop())
    page._watch_busy = lambda: None


def frame(state: State, title: str, **content: Any) -> pmui.Page:
    """`content` is that of a `Page`. Its theme is tied to `state.dark`."""
    page = pmui.Page(
        title=title,
        logo=ASSETS / "logo.svg",
        favicon=ASSETS / "logo.svg",
        busy_indicator=None,
        theme_config={"light": _THEME, "dark": _THEME | {"palette": _DARK_PRIMARY}},
        sx={
            "& .header": {"backgroundColor": _BLUE, "backgroundImage": "none"},
            "& .header svg": {"color": "#ffffff"},
            "& .title": {"fontSize": 19, "whiteSpace": "nowrap"},
            "& .logo": {"height": "28px !important"},
        },
        **content,
    )
    _ignore_busy_flag(page)
    state.dark = page.dark_theme
    page.param.watch(lambda event: state.param.update(dark=event.new), "dark_theme")
    state.param.watch(lambda event: page.param.update(dark_theme=event.new), "dark")
    return page
