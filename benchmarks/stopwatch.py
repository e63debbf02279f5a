"""Timing, inside the browser, from a click or a key until its answer is on the screen."""

from collections.abc import Callable, Iterable

import numpy as np

from tests.browser import App

# Every view's new data come in one message, so the frame after one layer's shows them all.
_STOPWATCH = """([figure, layer]) => {
  window.answers = []
  let asked = null
  for (const kind of ["pointerup", "keydown"]) {
    document.addEventListener(kind, () => { asked = performance.now() }, true)
  }
  const {data_source} = figureNamed(figure).renderers.find((each) => each.name === layer)
  data_source.properties.data.change.connect(() => {
    const started = asked
    asked = null
    const stop = () => answers.push(performance.now() - started)
    if (started) setTimeout(() => requestAnimationFrame(() => setTimeout(stop)))
  })
}"""

# The page stops drawing, and notes when the awaited text arrives.
_LISTENER = """() => {
  window.answers = []
  window.awaited = null
  let asked = null
  document.addEventListener("pointerup", () => { asked = performance.now() }, true)
  const {send} = WebSocket.prototype
  WebSocket.prototype.send = function (message) {
    this.onmessage = ({data}) => {
      if (!asked || !awaited || !data.includes?.(awaited)) return
      answers.push(performance.now() - asked)
      asked = null
    }
    send.call(this, message)
  }
}"""


def listen_only(app: App) -> None:
    """For a visitor who would draw on a machine of their own. Set `awaited` in the page before each click."""
    app.page.evaluate(_LISTENER)


def start_stopwatch(app: App, figure: str, layer: str) -> None:
    app.page.evaluate(_STOPWATCH, [figure, layer])


def answer_seconds(app: App) -> np.ndarray:
    return np.array(app.page.evaluate("answers")) / 1000


def time_actions(app: App, actions: Iterable[Callable[[], object]]) -> str:
    app.page.evaluate("window.answers = []")
    for number, act in enumerate(actions, 1):
        act()
        app.page.wait_for_function(f"answers.length >= {number}")
        app.page.wait_for_timeout(400)
    times = answer_seconds(app)
    return f"{np.median(times):.2f} s; slowest {times.max():.2f} s"
