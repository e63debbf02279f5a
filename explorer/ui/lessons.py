"""The lessons: a text beside some views, on simulated data of the lesson's own."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

from explorer.datasets.simulator import simulate
from explorer.ui.controls import toggle
from explorer.ui.frame import ASSETS
from explorer.ui.sections import RestingView
from explorer.ui.state import State
from explorer.ui.view import CARD, View
from explorer.ui.views.lab.base import button, group
from explorer.ui.views.lab.brush import BrushView
from explorer.ui.views.lab.motif_lab import MotifLabView
from explorer.ui.views.lab.overfitting import OverfittingView
from explorer.ui.views.lab.thresholds import FaultsView, ThresholdView
from explorer.ui.views.lab.truth import TruthView
from explorer.ui.views.lab.words import WordView
from explorer.ui.views.logos import LogosView
from explorer.ui.views.residuals import ResidualsView

_PROSE = """
:host { font-size: 13.5px; line-height: 1.42; }
h1 { font-size: 17px; margin: 4px 0 8px; line-height: 1.25; }
h2 { font-size: 14px; margin: 10px 0 2px; }
p, ol, ul { margin: 0 0 6px; }
ol, ul { padding-left: 20px; }
.header-anchor { display: none; }
"""


@dataclass(frozen=True)
class Plan:
    """A lesson. Its text is `lessons/<file>.md`, in which the heading "Answer" starts the hidden part.

    Attributes
    ----------
    views : each with its share of the height.
    tfs : the simulated factors that the student may switch between.
    algorithms : what is trained; the first is selected.
    """

    file: str
    views: tuple[tuple[Callable[[State], View], int], ...]
    tfs: tuple[str, ...] = ("SimPlain",)
    algorithms: tuple[str, ...] = ()


PLANS = {
    "1 E-scores": Plan("e-scores", ((WordView, 1),), ("SimPlain", "SimWeak")),
    "2 Logos": Plan(
        "logos",
        ((LogosView, 1), (partial(MotifLabView, can_keep=False), 3)),
        algorithms=("BEEML-PBM", "PWM_align", "Seed-and-Wobble"),
    ),
    "3 Scores": Plan("scores", ((FaultsView, 5), (ThresholdView, 4)), algorithms=("BEEML-PBM",)),
    "4 Residuals": Plan(
        "residuals", ((ResidualsView, 1), (BrushView, 1)), ("SimTwoModes", "SimPlain"), ("BEEML-PBM_sec",)
    ),
    "5 Overfitting": Plan("overfitting", ((OverfittingView, 1),)),
}


class LessonState(State):
    """A selection of its own. Its work shows in the visitor's progress bar, and stops when they leave."""

    def __init__(self, visitor: State, plan: Plan) -> None:
        super().__init__(simulate(plan.tfs), visitor.runner, trusted=False)
        self._visitor, self._trained, self.activity = visitor, plan.algorithms, visitor.activity
        self.param.update(tf=plan.tfs[0], dark=visitor.dark)
        if plan.algorithms:
            self.param.update(algorithm=plan.algorithms[0], shown_algorithms=list(plan.algorithms))
        visitor.param.watch(lambda _: self.refresh(), "revision")
        visitor.param.watch(lambda event: self.param.update({event.name: event.new}), ["dark", "progress"])
        self.param.watch(lambda event: visitor.param.update(notice=event.new), "notice")
        self.param.watch(lambda _: self.train_lesson(), "tf", precedence=1)

    def go_live(self) -> None:
        self._visitor.go_live()

    def train_lesson(self) -> None:
        jobs = self.study.jobs([self.methods[name] for name in self._trained], [self.tf])
        self.activity.submit([job for job in jobs if job.run is self.run], urgent=True)
        self.refresh()


def lesson_text(plan: Plan) -> tuple[str, str]:
    """The question and the answer, as Markdown."""
    text = (ASSETS / "lessons" / f"{plan.file}.md").read_text(encoding="utf-8")
    question, answer = re.split("^(?=## Answer$)", text, flags=re.MULTILINE)
    return question, answer


def _prose(text: str) -> pn.pane.Markdown:
    plain = {"disable_math": True, "disable_anchors": True, "hard_line_break": False}
    return pn.pane.Markdown(text, stylesheets=[_PROSE], sizing_mode="stretch_width", margin=0, **plain)


class Lesson(pn.viewable.Viewer):
    revealed = param.Boolean(default=False, label="Show the answer")

    def __init__(self, visitor: State, plan: Plan) -> None:
        super().__init__()
        self.state = state = LessonState(visitor, plan)
        state.train_lesson()
        self.views = [make(state) for make, _ in plan.views]
        cards = [pn.panel(view) for view in self.views]
        for card, (_, height) in zip(cards, plan.views, strict=True):
            card.styles = card.styles | {"flex": f"{height} 1 0"}

        question, self._answer_text = lesson_text(plan)
        self._answer = pn.Column(visible=False, sizing_mode="stretch_width", margin=0)
        self._resume = button("Start again", self._start_again, visible=False)
        factors = [group("Factor", toggle(state.param.tf))] if len(plan.tfs) > 1 else []
        reveal = pmui.Switch.from_param(self.param.revealed, margin=0)
        text = pn.Column(
            _prose(question), *factors, self._resume, reveal, self._answer,
            width=330,
            sizing_mode="stretch_height",
            margin=0,
            css_classes=["LessonText"],
            styles=CARD | {"overflow-y": "auto", "flex": "none", "contain": "size", "gap": "4px"},
        )  # fmt: skip
        stack = {"gap": "8px", "min-width": "0", "min-height": "min-content"}
        work = pn.Column(*cards, sizing_mode="stretch_both", margin=0, styles=stack)
        self._row = pn.Row(text, work, sizing_mode="stretch_both", margin=0, styles=stack)
        self.param.watch(self._reveal, "revealed")
        state.param.watch(self._offer_resume, ["progress", "revision"], precedence=9)

    def __panel__(self) -> pn.Row:
        return self._row

    def rest(self, is_resting: bool) -> None:
        for view in self.views:
            if isinstance(view, RestingView):
                view.rest(is_resting)

    def _offer_resume(self, *_: Any) -> None:
        self._resume.visible = self.state.progress is None and self.views[0].is_empty

    def _start_again(self) -> None:
        self.state.train_lesson()
        for view in self.views:
            view.redraw()

    @pn.io.hold()
    def _reveal(self, *_: Any) -> None:
        first = self.views[0]
        if not self._answer.objects:
            self._answer.append(_prose(self._answer_text))
            if not isinstance(first, OverfittingView):
                truth = pn.panel(TruthView(self.state))
                truth.param.update(sizing_mode="stretch_width", height=250)
                self._answer.append(truth)
        if isinstance(first, OverfittingView):
            first.revealed = self.revealed
        self._answer.visible = self.revealed
