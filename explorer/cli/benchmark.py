"""`tf-explorer benchmark`."""

import re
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
    print_table,
    wait_with_progress,
)
from explorer.core.errors import InputError
lazy from explorer.datasets.importing import read_supplied
lazy from explorer.datasets.opening import open_dataset
lazy from explorer.evaluation.ranking import ranking
lazy from explorer.io import write_table
lazy from explorer.workspace.array_jobs import FitJob
lazy from explorer.workspace.cluster import open_runner
lazy from explorer.workspace.store import Workspace
lazy from explorer.workspace.study import SCORE_COLUMNS, Study, array_methods


def benchmark(
    data: Annotated[list[str], typer.Argument(help="Files, folders or a catalogue name.")],
    algorithms: Annotated[
        str | None, typer.Option(help="Names, with commas between. By default, all.")
    ] = None,
    tfs: Annotated[str | None, typer.Option(help="Names, with commas between. By default, all.")] = None,
    imports: Annotated[
        list[Path] | None,
        typer.Option("--import", help="Also score motifs, a saved model or predictions. May be repeated."),
    ] = None,
    sequence: SequenceOption = None,
    value: ValueOption = None,
    workspace: WorkspaceOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Train on this Dask scheduler's workers.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Write a row per run to this TSV file.")
    ] = None,
) -> None:
    """Train on each array, test on its TF's other array, and rank the algorithms."""
    check_output(out, *data, *(imports or []))
    check_holds_no_data(out)
    methods, names = array_methods(comma_list(algorithms)), comma_list(tfs)
    dataset = open_dataset(data, sequence=sequence, value=value)
    columns = dataset.select_columns(names) if names else dataset.columns
    for path in imports or []:
        for row in read_supplied(path, dataset, columns[0] if names and len(columns) == 1 else None):
            if row.about.name in (method.about.name for method in methods):
                raise InputError.at(path, None, f"another row is called {row.about.name}. Rename the file.")
            methods.append(row)
    for notice in dataset.notices:
        messages.print(notice)
    with open_runner(Workspace(workspace), scheduler, messages.print) as runner:
        study = Study(dataset, runner)
        jobs = study.jobs(methods, columns)
        if not jobs:
            raise InputError("There is nothing to score. Name an algorithm, or import a model of these TFs.")
        if damaged := runner.workspace.verify(job.key for job in jobs):
            messages.print(f"Damaged results, which are trained again: {len(damaged)}.")
        wait_with_progress(runner.submit(jobs), "Training")

    scores = study.scores(methods, columns)
    failed = scores["error"] != ""
    for run in scores[failed].itertuples():
        messages.print(f"{run.algorithm} failed on {run.train}: {run.error}")
    for sentence, labels in _notes(runner.workspace, jobs).items():
        others = f" Other runs with such a note: {len(labels) - 1}." * (len(labels) > 1)
        messages.print(f"{labels[0]}: {sentence}{others}")
    if failed.all():
        raise typer.Exit(1)
    scores = scores[~failed]

    table = ranking(scores).reset_index()
    marked = table.pop("uses_other_arrays")
    table.insert(1, "algorithm", table.pop("algorithm").where(~marked, lambda names: names + " †"))
    count = f"{len(columns)} TF{'s' * (len(columns) != 1)}"
    typer.echo(f"{dataset.name}{' (simulated)' * dataset.simulated}: means over the runs of {count}")
    print_table(table)
    if marked.any():
        typer.echo("† uses other TFs' arrays.")
    if single := sorted(set(scores.loc[scores["direction"].str.startswith("held-out"), "tf"])):
        typer.echo(f"Scored on held-out probes of their one array: {', '.join(single)}.")
    if repeated := sorted(set(scores.loc[~scores["held_out"].astype(bool), "tf"])):
        typer.echo(f"Not held out, since training and test arrays share probes: {', '.join(repeated)}.")
    if out:
        write_table(scores[SCORE_COLUMNS], out)


def _notes(workspace: Workspace, jobs: list[FitJob]) -> dict[str, list[str]]:
    """How fits and scores coped with awkward data. Sentences that differ only in numbers count as one."""
    first: dict[str, str] = {}
    labels: dict[str, list[str]] = {}
    for job in jobs:
        for sentence in (workspace.summary(job.key) or {}).get("notes", ()):
            shown = first.setdefault(re.sub(r"[\d,.]+", "", sentence), sentence)
            labels.setdefault(shown, []).append(job.label)
    return labels
