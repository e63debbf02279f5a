"""The page, timed in Chromium: starting, clicking, a class of 20, and a heatmap of 1,000 TFs."""

import os
import random
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any

import numpy as np
import psutil

import explorer as ex
from benchmarks.stopwatch import answer_seconds, listen_only, start_stopwatch, time_actions
from benchmarks.timing import data_folder, print_table
from explorer.evaluation.metrics import METRICS
from explorer.workspace.runner import Runner
from explorer.workspace.store import Result, Workspace
from explorer.workspace.study import Study, array_methods
from tests.browser import App, launched_browser, served

Row = tuple[str, str, str]
VISITORS, CLICKS_A_SECOND = 20, 4
CLICKED = ("8mer_sum", "8mer_max", "Team_I", "Ensemble")


def _started(
    browser: Any, label: str, targets: tuple[int, int], *arguments: Any, **environment: str
) -> Iterator[Row]:
    began = perf_counter()
    with served(*arguments, env=os.environ | environment) as address:
        app = App(browser, address)
        app.wait_for_layer("scores", "rows", "BEEML-PBM")
        app.page.locator("#loader").wait_for(state="hidden")
        shown = perf_counter()
        app.wait_for_layer("secondary", "titles", "Primary")
        yield f"Command to first page, {label}", f"{shown - began:.1f} s", f"{targets[0]} s"
        yield (
            "then to results in all four views, empty workspace",
            f"{perf_counter() - shown:.1f} s",
            f"{targets[1]} s",
        )
        app.close()


def _cells(app: App, count: int, rows: tuple[str, ...] = CLICKED) -> list[tuple[str, tuple[float, float]]]:
    """A TF and where to click on it, so that each click changes the TF."""
    columns = app.layer("scores", "columns")["text"]
    chosen = random.Random(0).sample(columns, min(len(columns), count)) * count
    return [
        (tf, app.box_centre("scores", "cells", f"{rows[n % len(rows)]} on {tf}"))
        for n, tf in enumerate(chosen[:count])
    ]


def _click_times(app: App, count: int = 20, rows: tuple[str, ...] = CLICKED) -> str:
    start_stopwatch(app, "scores", "selection")
    clicks = [partial(app.page.mouse.click, *place) for _, place in _cells(app, count, rows)]
    return time_actions(app, clicks)


def _server_gigabytes() -> float:
    return (
        max(child.memory_info().rss for child in psutil.Process().children() if "python" in child.name())
        / 1e9
    )


def _clicks(browser: Any, arrays: Path, workspace: Path) -> Iterator[Row]:
    with served(arrays, "--workspace", workspace) as address:
        app = App(browser, address)
        app.wait_until_filled()
        yield "Click on another TF's cell to all views redrawn, median of 20", _click_times(app), "0.25 s"
        yield "Memory, after visiting all 20 TFs", f"{_server_gigabytes():.2f} GB", "1.5 GB"
        app.close()


def _classroom(browser: Any, arrays: Path, workspace: Path) -> Iterator[Row]:
    with served(arrays, "--workspace", workspace, "--classroom") as address:
        apps = []
        for _ in range(VISITORS):
            apps.append(App(browser, address))
            apps[-1].wait_until_filled()
        trainer, *clickers = apps
        cells = _cells(trainer, 20)
        trainer.press("Options")
        trainer.page.get_by_label("Iterations").fill(str(random.randint(16, 99)))
        trainer.press("Apply and train")
        trainer.press("row")
        trainer.wait_until_idle()
        stored = len(list(workspace.glob("results/*.json")))
        for app in apps:
            listen_only(app)
        trainer.press("Train")
        began, count = perf_counter(), 4 * len(clickers)
        for number in range(count):
            app, (tf, place) = clickers[number % len(clickers)], cells[number % len(cells)]
            app.page.evaluate("(text) => { window.awaited = text }", f"Trained on {tf}_")
            app.page.mouse.click(*place)
            sleep(max(began + (number + 1) / CLICKS_A_SECOND - perf_counter(), 0))
        trained = len(list(workspace.glob("results/*.json"))) - stored
        assert 0 < trained < 38, "The row's training must go on all the while."
        sleep(5)
        times = np.concatenate([answer_seconds(app) for app in clickers])
        job = f"{VISITORS} visitors, one training, {CLICKS_A_SECOND} clicks a second, {len(times)} of {count}"
        yield f"{job} answered: 95% arrive within", f"{np.quantile(times, 0.95):.2f} s", "1 s"
        for app in apps:
            app.close()


def _many_tfs(browser: Any, count: int, workspace: Path) -> Iterator[Row]:
    """Every cell but the clicked rows' holds a made-up summary, since only drawing is timed."""
    study = Study(ex.simulate(tfs=count, probes=5000), Runner(Workspace(workspace)))
    random_scores = np.random.default_rng(0)
    for job in study.jobs(
        method for method in array_methods() if not method.about.name.startswith(("8mer_s", "BEEML"))
    ):
        scores = dict(zip(METRICS, random_scores.uniform(0.5, 1, len(METRICS)).tolist(), strict=True))
        study.workspace.put(job.key, Result(scores | {"fit_seconds": 0, "held_out": True, "notes": []}))
    explorer = f"ex.Explorer(ex.simulate(tfs={count}, probes=5000), workspace={str(workspace)!r})"
    code = f"import explorer as ex; {explorer}.serve(0, False)"
    with served(command=[sys.executable, "-u", "-c", code]) as address:
        app = App(browser, address)
        app.wait_until_filled()
        yield f"Click with {count:,} simulated TFs", _click_times(app, 10, ("8mer_sum",)), "0.25 s"
        app.close()


def measure(data: Path) -> Iterator[Row]:
    arrays = data / "public" / "dream5"
    with TemporaryDirectory() as name, launched_browser() as browser:
        folder = Path(name)
        fresh = {"NUMBA_CACHE_DIR": str(folder / "kernels"), "XDG_CACHE_HOME": str(folder / "cache")}
        yield from _started(
            browser, "nothing compiled or cached", (30, 10), arrays, "--workspace", folder / "1", **fresh
        )
        yield from _started(browser, "later", (6, 10), arrays, "--workspace", folder / "2", **fresh)
        full = Path(os.environ.get("TF_EXPLORER_WORKSPACE") or folder / "full")
        command = [sys.executable, "-m", "explorer", "benchmark", arrays, "--workspace", full]
        subprocess.run(command, check=True, capture_output=True)
        yield from _clicks(browser, arrays, full)
        yield from _classroom(browser, arrays, full)
        for count in (86, 1000):
            yield from _many_tfs(browser, count, folder / str(count))


if __name__ == "__main__":
    print_table(["job", "measured", "target"], measure(data_folder()))
