"""The three reports of `tf-explorer peaks`. Each runs its jobs, prints, and returns the full table."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import typer

from explorer.algorithms.peaks.base import StartedAlgorithm
from explorer.algorithms.peaks.start import DE_NOVO, is_de_novo, jaspar_motif
from explorer.algorithms.registry import make_algorithm
from explorer.cli.common import messages, print_table, wait_with_progress
from explorer.core.errors import InputError
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet
from explorer.datasets.dataset import Dataset
from explorer.datasets.peak_options import NEGATIVES
from explorer.datasets.peak_sets import PeakSource, open_peak_sets
from explorer.datasets.relatives import SAME
from explorer.datasets.start_matrices import imported_rows, start_matrix
from explorer.evaluation import peak_tables
from explorer.evaluation.cross_validation import peak_method
from explorer.workspace import transfer_study
from explorer.workspace.peak_study import PeakProtocol, PeakStudy, peak_methods
from explorer.workspace.runner import Runner
from explorer.workspace.study import array_methods
from explorer.workspace.transfer_jobs import InVivoJob
from explorer.workspace.transfer_study import ASSAY_ALGORITHMS, FIGURE_3_ALGORITHMS, Cell

Sources = Mapping[str, PeakSource]


def open_sets(
    data: list[str], names: list[str] | None, negatives: str | None, **options: Any
) -> tuple[Sources, list[str]]:
    """The chosen sets, and the kinds of negatives that were asked for."""
    kinds = [kind.strip().lower() for kind in (negatives or "").split(",")]
    kinds = kinds if set(kinds) <= {*NEGATIVES, "own"} else []
    sources = open_peak_sets(data, kinds[0] if kinds else negatives, **options)
    known = {name.casefold(): name for name in sources}
    if unknown := [name for name in names or [] if name.casefold() not in known]:
        raise InputError(f"There is no peak set {unknown[0]!r}. Choose from: {', '.join(sources)}.")
    return {name: sources[name] for name in [known[name.casefold()] for name in names or sources]}, kinds


def starts(start: str | None, sources: Sources) -> dict[str, Motif | str]:
    if start is None:
        return {}
    if is_de_novo(start):
        return dict.fromkeys(sources, DE_NOVO)
    if start.lower() == "jaspar":
        return {name: jaspar_motif(source.tf) for name, source in sources.items()}
    return {name: start_matrix(start, source.tf) for name, source in sources.items()}


def table_2(
    runner: Runner, sources: Sources, protocol: PeakProtocol, names: list[str] | None, area: str
) -> pd.DataFrame:
    study, methods = PeakStudy(sources, runner, protocol), peak_methods(names)
    jobs = study.jobs(methods)
    _tell_notices(job.peaks for job in jobs)
    wait_with_progress(runner.submit(jobs), "Cross-validating")
    scores = _successes(study.scores(methods))

    table = peak_tables.table_2(scores)
    shown = table[["rank"]].astype(object).fillna("-").assign(width=table["width"].map("{:.1f}".format))
    for title, column in {
        "training": "train",
        "testing": "test",
        "paper's training": "paper_train",
        "paper's testing": "paper_test",
    }.items():
        if (name := f"{column}_{area}") in table:
            shown[title] = _with_spread(table[name], table[f"{name}_sd"])
    if table["sets"].nunique() > 1:
        shown["sets"] = table["sets"]
    count, simulated = scores["peaks"].nunique(), "simulated " * bool(scores["simulated"].any())
    typer.echo(
        f"Mean {area.upper()} (SD between {'sets' if count > 1 else 'folds'}) on {count} "
        f"{simulated}peak set{'s' * (count > 1)}: {protocol.folds} folds, "
        f"{'fixed sites' if protocol.sites == 'fixed' else 'whole sequences'}"
        f"{', trained on one fold' * protocol.small_training}, "
        f"negatives: {', '.join(scores['negatives'].unique())}"
    )
    print_table(_marked(shown, scores).reset_index())
    if area == "auprc":
        typer.echo("The paper's columns are Table 2 of Ruan and Stormo 2018, on other data: 396 ENCODE sets.")
    _explain_mark(scores)
    typer.echo(f"\nTest {area.upper()} by set")
    print_table(peak_tables.by_set(scores, f"test_{area}").reset_index())
    used = scores[scores["start"] != ""].groupby("peaks", sort=False)["start"].first()
    if len(used):
        typer.echo(f"Start matrices (the JASPAR rows): {', '.join(f'{a} {b}' for a, b in used.items())}.")
    return scores


def figure_3(
    runner: Runner,
    sources: Sources,
    kinds: list[str],
    names: list[str] | None,
    dataset: Dataset | None,
    columns: list[str] | None,
    files: list[Path],
) -> pd.DataFrame:
    names = names or [*(FIGURE_3_ALGORITHMS if dataset else []), "De_novo"]
    rows = [make_algorithm(name) for name in names]
    if dataset is None and (unusable := [row.about.name for row in rows if row.data == "array"]):
        raise InputError(f"{unusable[0]} trains on arrays. Give some with --arrays.")
    imported, cells = imported_rows(files, [source.tf for source in sources.values()]), []
    for name, source in sources.items():
        if dataset and not columns and not transfer_study.arrays_for(dataset, source.tf):
            messages.print(f"{name}: no array is of {source.tf} or a known relative. Name one with --tfs.")
            if not imported:
                continue
        own = [
            peak_method(row, start=source.start) if isinstance(row, StartedAlgorithm) else row for row in rows
        ]
        cells += transfer_study.in_vivo_cells(source, [*own, *imported], dataset, columns, kinds)
    _tell_notices(one for cell in cells if isinstance(cell.job, InVivoJob) for one in cell.job.kinds)
    table = _run(runner, cells)

    grid = transfer_study.figure_3(table)
    borrowed = table[~table["relation"].isin([SAME, ""])]
    grid = grid.rename(columns={name: f"{name} †" for name in borrowed["peaks"]})
    by_kind = [kind for kind in (*NEGATIVES, "own") if f"auroc_{kind}" in table]
    typer.echo(
        f"AUROC on {'simulated ' * bool(table['simulated'].any())}peaks: the mean over the kinds of negative"
    )
    print_table(_marked(grid, table).reset_index())
    for (name, tf, kinship), _ in borrowed.groupby(["peaks", "model_tf", "relation"], sort=False):
        typer.echo(f"† {name} is scored by models of {tf} ({kinship}), not of {sources[name].tf} itself.")
    if learned := list(table.loc[table["learned_from"] == "peaks", "algorithm"].unique()):
        typer.echo(f"Learned from the peaks, over ten half splits: {', '.join(learned)}.")
    if imported:
        typer.echo("An imported model that was learned from these same peaks is not held out.")
    _explain_mark(table)
    typer.echo("\nBy kind of negative")
    means = {kind: transfer_study.figure_3(table, f"auroc_{kind}")["mean"] for kind in by_kind}
    print_table(pd.DataFrame(means).reindex(grid.index).reset_index())
    return table


def assay(
    runner: Runner,
    values: pd.DataFrame,
    higher_is_stronger: bool,
    names: list[str] | None,
    dataset: Dataset | None,
    columns: list[str] | None,
    files: list[Path],
) -> pd.DataFrame:
    if dataset and columns is None and len({ref.tf.casefold() for ref in dataset.arrays}) > 1:
        raise InputError(f"Name the assay's TF with --tfs. The arrays have: {', '.join(dataset.columns)}.")
    rows = [*(array_methods(names or ASSAY_ALGORITHMS) if dataset else []), *imported_rows(files, [])]
    columns = columns or (dataset.columns if dataset else [])
    table = _run(runner, transfer_study.assay_cells(values, higher_is_stronger, rows, dataset, columns))

    shown = table.set_index("algorithm")[["trained_on", "n"]].astype({"n": int})
    for name in ("spearman", "pearson"):
        intervals = zip(table[name], table[f"{name}_low"], table[f"{name}_high"], strict=True)
        shown[name] = [f"{middle:.2f} ({low:.2f} to {high:.2f})" for middle, low, high in intervals]
    simulated = ", of models from simulated data" * bool(table["simulated"].any())
    typer.echo(f"Correlation with binding strength (95% interval){simulated}")
    print_table(_marked(shown, table).reset_index())
    if seen := list(table.loc[~table["held_out"].astype(bool), "trained_on"].unique()):
        typer.echo(f"Not held out, since the assay has some of their probes: {', '.join(seen)}.")
    _explain_mark(table)
    return table


def _tell_notices(sets: Iterable[PeakSet]) -> None:
    for notice in sorted({f"{one.name}: {notice}" for one in sets for notice in one.notices}):
        messages.print(notice)


def _run(runner: Runner, cells: list[Cell]) -> pd.DataFrame:
    if not cells:
        raise InputError("No model fits these data. Name the arrays' TF with --tfs.")
    wait_with_progress(runner.submit(cell.job for cell in cells), "Training and scoring")
    return _successes(transfer_study.cell_table(cells, runner.workspace))


def _successes(table: pd.DataFrame) -> pd.DataFrame:
    """Each cause of failure is told once. The command fails only if nothing is left."""
    failed = table["error"] != ""
    for error, rows in table[failed].groupby("error", sort=False):
        where = f" on {', '.join(rows['peaks'].unique())}" if "peaks" in rows else ""
        messages.print(f"{', '.join(rows['algorithm'].unique())} failed{where}: {error}")
    if failed.all():
        raise typer.Exit(1)
    return table[~failed].drop(columns="error")


def _with_spread(means: pd.Series, spreads: pd.Series) -> list[str]:
    pairs = zip(means, spreads, strict=True)
    return [
        "-" if pd.isna(mean) else f"{mean:.3f} ({spread:.3f})".replace("(nan)", "(-)")
        for mean, spread in pairs
    ]


def _rebuilt(table: pd.DataFrame) -> set[str]:
    return set(table.loc[table["fidelity"] == "rebuilt from a description", "algorithm"])


def _marked(shown: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    return shown.rename(index={name: f"{name} *" for name in _rebuilt(table)})


def _explain_mark(table: pd.DataFrame) -> None:
    if _rebuilt(table):
        typer.echo("* Rebuilt from a description.")
