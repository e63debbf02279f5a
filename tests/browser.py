"""Drives the real page in Chromium, for tests, benchmarks and screenshots."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread
from urllib.parse import urlsplit

import psutil

PATIENCE_MS = 90_000
_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-quic"]

_HELPERS = """
window.figureNamed = (name) => (window.Bokeh?.documents ?? []).flatMap((each) => [...each.all_models]).find(
  (model) => model.type === "Figure" && model.name === name)
window.layerOf = (figure, layer) => {
  const renderer = figureNamed(figure)?.renderers.find((each) => each.name === layer && each.visible)
  const data = renderer?.data_source.data ?? {}
  const columns = data instanceof Map ? [...data] : Object.entries(data)
  const texts = columns.find(([key]) => key === "text")?.[1]
  const end = texts ? Array.from(texts).findLastIndex(Boolean) + 1 : undefined  // Blank texts pad a layer.
  return Object.fromEntries(columns.map(([key, column]) => [key, Array.from(column).slice(0, end)]))
}
window.limitsOf = (figure) => {
  const {x_range, y_range} = figureNamed(figure)
  return [x_range.start, x_range.end, y_range.start, y_range.end]
}
window.pointOn = (figure, x, y) => {
  const view = Bokeh.index.find_one(figureNamed(figure))
  view.el.scrollIntoView({block: "nearest"})
  const box = view.canvas_view.events_el.getBoundingClientRect()
  return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)]
}
"""


def chromium_path():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@contextmanager
def launched_browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=_FLAGS)


@contextmanager
def served(*arguments, command=None, env=None):
    """Run `tf-explorer` with these arguments, or another command that prints its address, and give that."""
    command = command or [sys.executable, "-m", "explorer", "--no-browser", "--port", "0"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, *map(str, arguments)], env=env, **output) as process:
        try:
            printed = ""
            while not (address := re.search(r"http://(localhost|127\.0\.0\.1):\d+\S*", printed)):
                line = process.stdout.readline()
                assert line, f"The server stopped:\n{printed}"
                printed += line
            Thread(target=lambda: sys.stderr.writelines(process.stdout), daemon=True).start()
            yield address[0]
        finally:
            for started in [*psutil.Process(process.pid).children(recursive=True), process]:
                started.kill()
            process.wait()


class App:
    """One visitor. `outside` lists requests for other hosts, which are stopped; `errors`, the script's."""

    def __init__(self, browser, address, width=1440, height=900):
        self.page = browser.new_context(viewport={"width": width, "height": height}).new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.outside, self.errors = [], []
        self.page.route(
            lambda url: urlsplit(url).hostname not in ("localhost", "127.0.0.1", None), self._stop
        )
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.add_init_script(_HELPERS)
        self.page.goto(address)

    def _stop(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def close(self):
        self.page.context.close()

    def layer(self, figure, layer):
        """The columns that a canvas now draws for one layer of its chart."""
        return self.page.evaluate("([figure, layer]) => layerOf(figure, layer)", [figure, layer])

    def wait_for_layer(self, figure, layer, text, column="text"):
        """Wait until some entry of the layer's column holds the text."""
        self.page.wait_for_function(
            "([f, layer, column, text]) => layerOf(f, layer)[column]?.some((entry) => entry.includes(text))",
            arg=[figure, layer, column, text],
        )

    def point(self, figure, x, y):
        """Where on the screen a point of the chart is."""
        return self.page.evaluate("(place) => pointOn(...place)", [figure, x, y])

    def limits(self, figure):
        """The chart's left, right, bottom and top."""
        return self.page.evaluate("(figure) => limitsOf(figure)", figure)

    def box_centre(self, figure, layer, tip):
        """Where on the screen the box is whose tooltip's first line is `tip`."""
        self.wait_for_layer(figure, layer, tip, "tip")
        boxes = self.layer(figure, layer)
        at = [text.split("\n")[0] for text in boxes["tip"]].index(tip)
        x = (boxes["left"][at] + boxes["right"][at]) / 2
        return self.point(figure, x, (boxes["top"][at] + boxes["bottom"][at]) / 2)

    def click_cell(self, algorithm, tf, figure="scores"):
        self.page.mouse.click(*self.box_centre(figure, "cells", f"{algorithm} on {tf}"))

    def drag(self, figure, start, end):
        """Drag between two points of the chart."""
        self.page.mouse.move(*self.point(figure, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(figure, *end), steps=5)
        self.page.mouse.up()

    def view(self, class_name):
        """The card of the view of that class."""
        return self.page.locator(f".{class_name}")

    def wait_for_text(self, text, within=None):
        (self.view(within) if within else self.page).get_by_text(text).first.wait_for()

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).first.click()

    def choose(self, menu, option):
        """Pick from a locator's drop-down menu."""
        menu.get_by_role("combobox").click()
        self.pick(option)

    def pick(self, option):
        """Click an entry of the menu that is open."""
        self.page.locator("li").get_by_text(option, exact=True).click()

    def open_page(self, title):
        self.page.get_by_role("tab", name=title, exact=True).click()

    def wait_until_fitted(self):
        """Until every plot in view is drawn at the size of its box."""
        self.page.wait_for_function(
            """() => [...Bokeh.index.all_views()].every(({el, canvas_view}) => {
              if (!canvas_view || !el.offsetParent) return true
              const {clientWidth, clientHeight} = canvas_view.primary.el
              return Math.hypot(el.clientWidth - clientWidth, el.clientHeight - clientHeight) <= 3
            })"""
        )

    def wait_until_idle(self):
        self.page.locator(".status").get_by_text("Ready").wait_for()

    def wait_until_filled(self):
        """Until the main screen shows its first results in all four views, and nothing runs."""
        self.wait_for_layer("secondary", "titles", "Primary")
        self.wait_until_idle()
        self.page.locator("#loader").wait_for(state="hidden")
