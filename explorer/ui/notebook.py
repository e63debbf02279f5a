"""Making a notebook ready to show the app, with no request to the outside."""

import sys
from base64 import b64encode
from functools import cache
from importlib.resources import files
from pathlib import Path

import panel as pn
lazy from IPython.display import HTML, display

_ICON_FONTS = {
    "Material Icons": "material-icons-[A-Z0-9]*.woff2",
    "Material Icons Outlined": "*-outlined-*.woff2",
}
_FONT_FACE = '@font-face {{ font-family: "{}"; src: url(data:font/woff2;base64,{}) }}'
_ICON_CLASSES = """
.material-icons { font-family: "Material Icons"; line-height: 1; letter-spacing: normal }
.material-icons-outlined { font-family: "Material Icons Outlined"; line-height: 1; letter-spacing: normal }
"""


def prepare_notebook() -> None:
    """Does nothing outside Jupyter. Each explorer calls it: rerunning a cell clears its scripts."""
    if "ipykernel" in sys.modules:
        pn.extension(inline=True, raw_css=[_ICON_CLASSES])
        display(HTML(f"<style>{_icon_fonts()}</style>"))


@cache
def _icon_fonts() -> str:
    """Inlined styles cannot find the font files beside them, so the fonts are inlined too."""
    folder = Path(str(files("panel_material_ui"))) / "dist"
    return "".join(
        _FONT_FACE.format(family, b64encode(path.read_bytes()).decode())
        for family, pattern in _ICON_FONTS.items()
        for path in folder.glob(pattern)
    )
