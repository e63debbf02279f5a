"""Five short lessons, as a page of the app or served alone."""

from argparse import ArgumentParser
from functools import partial

import panel as pn
import panel_material_ui as pmui

from explorer.datasets.simulator import simulate
from explorer.ui.app import shared_runner
from explorer.ui.frame import frame
from explorer.ui.lessons import PLANS, Lesson
from explorer.ui.sections import Sections
from explorer.ui.state import State
from explorer.ui.text import Text


def build(state: State) -> Sections:
    return Sections({title: partial(Lesson, state, plan) for title, plan in PLANS.items()})


def _status(state: State) -> pn.Row:
    """What the full app's sidebar and notices would say."""
    status = Text("Ready", size=13, lines=1, css_classes=["status"], width=520)
    bar = pmui.LinearProgress(variant="indeterminate", color="light", width=90, margin=0, visible=False)

    def show(*_: object) -> None:
        said = state.progress or state.notice
        status.text, bar.visible = said.text if said else "Ready", state.progress is not None

    state.param.watch(show, ["progress", "notice"])
    return pn.Row(bar, status, margin=(0, 24), styles={"gap": "12px", "align-items": "center"})


def lessons_alone() -> pmui.Page:
    """The page under `panel serve`. Every student is a guest, and they share what has been trained."""
    parser = ArgumentParser(prog="panel serve apps/lessons.py --args")
    parser.add_argument("--workspace")
    state = State(simulate(1), shared_runner(parser.parse_args().workspace), trusted=False)
    pn.state.on_session_destroyed(lambda _: state.close())
    scrolling = {"padding": "8px", "overflow-y": "auto", "min-height": "0"}
    lessons = pn.Column(build(state), sizing_mode="stretch_both", margin=0, styles=scrolling)
    return frame(state, "TF Explorer lessons", header=[_status(state)], main=[lessons])
