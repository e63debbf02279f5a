"""`tf-explorer report`."""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.arrays import SequenceOption, ValueOption
from explorer.cli.common import (
    WorkspaceOption,
    check_holds_no_data,
    check_output,
    comma_list,
    messages,
    progress_bar,
    wait_with_progress,
)
lazy from explorer.core.errors import FitError
lazy from explorer.datasets.opening import open_dataset
lazy from explorer.io.writing import writing
lazy from explorer.ui.app import shared_runner
lazy from explorer.ui.report import report_html
lazy from explorer.ui.state import STARTERS, State
lazy from explorer.workspace.runner import Job
lazy from explorer.workspace.study import array_methods


def report(
    data: Annotated[list[str] | None, typer.Argument(help="Files, folders or a catalogue name.")] = None,
    algorithms: Annotated[
        str | None, typer.Option(help="Names, with commas between. By default, those that have results.")
    ] = None,
    tfs: Annotated[str | None, typer.Option(help="Names, with commas between. By default, all.")] = None,
    sequence: SequenceOption = None,
    value: ValueOption = None,
    workspace: WorkspaceOption = None,
    out: Annotated[Path, typer.Option("--out", "-o", help="The HTML file to write.")] = Path("report.html"),
) -> None:
    """Write one self-contained HTML file with the results, methods, options, versions and data credits."""
    check_output(out, *(data or []))
    check_holds_no_data(out)
    state = State(open_dataset(data or None, sequence=sequence, value=value), shared_runner(workspace))
    if names := comma_list(tfs):
        columns = state.dataset.select_columns(names)
        state.param.update(shown_tfs=columns, tf=columns[0])
    stored = [] if algorithms else list(dict.fromkeys(state.scores()["algorithm"]))
    to_train = [] if stored else array_methods(comma_list(algorithms) or STARTERS)
    rows = stored or [method.about.name for method in to_train]
    state.param.update(shown_algorithms=rows, algorithm=rows[0])
    jobs: list[Job] = [*state.study.jobs(to_train, state.columns), *state.study.quality_jobs()]
    wait_with_progress(state.runner.submit(jobs), "Training")
    state.refresh()
    if (errors := state.scores()["error"]).all():
        raise FitError(f"Every run failed, so there is nothing to report. {errors.iloc[0]}")

    with progress_bar("Drawing") as show:
        drawn = count(1)
        html = report_html(state, lambda: show(next(drawn), len(state.columns)))
    with writing(out) as file:
        file.write(html)
    messages.print(f"Wrote {out}")
