"""Text on the page. Whatever a user named goes through `Text`, which never reads it as markup."""

from typing import Any

import param
from panel.custom import JSComponent

from explorer.algorithms.supplied import Supplied
from explorer.datasets.dataset import Run
from explorer.workspace.array_jobs import Method


class Text(JSComponent):
    """Plain text. Unlike Panel's panes, changing it does not lay the whole page out again."""

    text = param.String(default="")
    tip = param.String(default="", doc="Shown under the pointer; by default, the whole text if it is cut.")
    lines = param.Integer(default=0, doc="Cut the text after this many lines; 0 for no limit.")

    _esm = """
    export function render({model}) {
      const element = document.createElement("div")
      element.style.cssText = "white-space: pre-line; overflow-wrap: anywhere"
      if (model.lines) {
        element.style.cssText += `; display: -webkit-box; -webkit-box-orient: vertical; overflow: hidden;
          -webkit-line-clamp: ${model.lines}`
      }
      const show = () => {
        element.textContent = model.text
        element.title = model.tip || (model.lines ? model.text : "")
      }
      model.on("text", show)
      model.on("tip", show)
      show()
      return element
    }
    """

    def __init__(
        self, text: str = "", size: int = 12, muted: bool = False, bold: bool = False, **params: Any
    ):
        styles = {"font-size": f"{size}px", "line-height": "1.3", "font-weight": "600" if bold else "400"}
        styles |= {"opacity": "0.72" if muted else "1", "min-width": "0"} | params.pop("styles", {})
        super().__init__(text=text, styles=styles, **{"margin": 0} | params)


def row_label(method: Method) -> str:
    """The method's name with its marks, which `MARKS` explains."""
    if isinstance(method, Supplied):
        return f"{method.about.name} ({'edited' if method.edited else 'imported'})"
    return method.about.name + " †" * method.uses_other_arrays + " *" * bool(method.changed_options)


MARKS = "† uses other TFs' arrays. * options changed. (mean) some runs missing."


def run_label(run: Run, simulated: bool) -> str:
    return f"Trained on {run.train.name}, tested on {run.test.name}{' (simulated)' * simulated}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
