"""Tooltips for a canvas's boxes. Bokeh's hover tool restyles the page at every move and every repaint."""

from typing import Any

from bokeh import events, models

_FOLLOW = """
const tip = document.getElementById("chart-tip") ?? document.body.appendChild(document.createElement("div"))
if (!tip.id) {
  tip.id = "chart-tip"
  tip.style.cssText = `position: fixed; left: 0; top: 0; z-index: 2000; max-width: 320px; padding: 5px 8px;
    border-radius: 4px; background: #263238f0; color: white; font: 12px/1.35 Helvetica, Arial, sans-serif;
    white-space: pre-line; overflow-wrap: anywhere; pointer-events: none; visibility: hidden`
}

function textAt({origin, x, y}) {
  for (const {visible, data_source: {data}} of [...origin.renderers].reverse()) {
    const {tip, left, right, bottom, top} = data instanceof Map ? Object.fromEntries(data) : data
    if (!visible || !tip) continue
    const holds = (_, n) => (x - left[n]) * (x - right[n]) <= 0 && (y - bottom[n]) * (y - top[n]) <= 0
    const text = Array.from(tip).findLast(holds)
    if (text) return text
  }
  return ""
}

export default (_, event, __, {index}) => {
  clearTimeout(tip.refresh)
  const show = () => {
    const view = index.find_one(event.origin)
    const text = event.event_name === "mousemove" && view?.el.checkVisibility() ? textAt(event) : ""
    tip.style.visibility = text ? "visible" : "hidden"
    if (!text) return
    tip.refresh = setTimeout(show, 400)  // A cell that trains changes under a resting pointer.
    if (tip.textContent !== text) tip.textContent = text
    const {left, top} = view.el.getBoundingClientRect()
    const beside = (at, size, room) => at + size + 16 > room ? at - size - 12 : at + 12
    const x = beside(left + event.sx, tip.offsetWidth, innerWidth)
    tip.style.translate = `${x}px ${beside(top + event.sy, tip.offsetHeight, innerHeight)}px`
  }
  show()
}
"""


def show_tips(plot: Any) -> None:
    """Show the `tip` of the box under the pointer, in any layer whose four edges are columns."""
    follow = models.CustomJS(code=_FOLLOW, module=True)
    for event in events.MouseMove, events.MouseLeave:
        plot.js_on_event(event, follow)
