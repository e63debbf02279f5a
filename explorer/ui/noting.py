"""Slow work whose notes are shown on the page."""

from collections.abc import Callable
from typing import Any

from explorer.core.monitor import collected_notes
from explorer.ui.activity import Report
from explorer.ui.state import Notice, State


def start_noted(state: State, label: str, work: Callable[[Report], Any], then: Callable[[Any], None]) -> None:
    """As `Activity.start`. What `work` notes takes the place of the notice."""

    def noted(report: Report) -> tuple[Any, list[str]]:
        with collected_notes() as notes:
            return work(report), notes

    def finish(outcome: tuple[Any, list[str]]) -> None:
        state.notice = Notice("\n".join(outcome[1])) if outcome[1] else None
        then(outcome[0])

    state.activity.start(label, noted, finish)
