"""The motif lab, timed in Chromium on real arrays: from an edit to the new logos, curve and scores."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.stopwatch import start_stopwatch, time_actions
from benchmarks.timing import data_folder, print_table
from tests.browser import App, launched_browser, served

EDITS = 12


def measure(data: Path) -> Iterator[tuple[str, str, str]]:
    arrays = sorted((data / "public" / "dream5").glob("Egr2_*"))
    with (
        TemporaryDirectory() as workspace,
        launched_browser() as browser,
        served(*arrays, "--workspace", workspace) as address,
    ):
        app = App(browser, address)
        app.wait_until_filled()
        app.open_page("Lab")
        app.wait_for_layer("lab logos", "titles", "Edited")
        slider = app.page.get_by_role("slider", name="Frequency")
        slider.wait_for()
        start_stopwatch(app, "lab logos", "cells")
        edits = {
            "Change a letter's height": [partial(slider.press, "ArrowRight")],
            "Sharpen or soften": [partial(app.press, label) for label in ("Sharpen", "Soften")],
            "Trim or extend": [partial(app.press, label) for label in ("Extend right", "Trim left")],
        }
        for name, actions in edits.items():
            # Each edit gives a matrix that is new to the page, so that no score is remembered.
            times = time_actions(app, islice(cycle(actions), EDITS))
            yield f"{name}, to logos, ROC and scores; median of {EDITS}", times, "0.15 s"
        app.close()


if __name__ == "__main__":
    print_table(["job", "measured", "target"], measure(data_folder()))
