"""A read-only table on the page. It needs no script, and its cells and titles stay text."""

from typing import Any

import pandas as pd
import panel as pn

from explorer.ui.box import FILLING, box

MAX_ROWS = 500
_STYLE = """
:host { overflow: auto; font-size: 12px; min-height: 0; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: 2px 8px; text-align: right; white-space: nowrap; border: 0; }
th:first-child, td:first-child { text-align: left; }
th { position: sticky; top: 0; background: var(--mui-palette-background-paper, Canvas); font-weight: 600; }
tbody tr { border-top: 1px solid var(--mui-palette-divider, #d5d9de); }
"""


class Table(pn.viewable.Viewer):
    def __init__(self, **layout: Any) -> None:
        super().__init__()
        self._pane = pn.pane.HTML(stylesheets=[_STYLE], disable_math=True, **FILLING)
        self.box = box(self._pane, **layout)

    def __panel__(self) -> pn.Column:
        return self.box

    def show(self, frame: pd.DataFrame | None) -> None:
        """The first `MAX_ROWS` rows, without the index; None for an empty box."""
        options = {"index": False, "border": 0, "na_rep": "", "float_format": "{:.3f}".format}
        self._pane.object = "" if frame is None else frame.head(MAX_ROWS).to_html(**options)
