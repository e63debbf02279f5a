"""`tf-explorer peaks`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from explorer.cli.common import WorkspaceOption, check_holds_no_data, check_output, comma_list
from explorer.core.errors import InputError
lazy from explorer.cli import peak_reports
lazy from explorer.datasets.opening import open_dataset
lazy from explorer.io import read_values, write_table
lazy from explorer.workspace.peak_study import PeakProtocol
lazy from explorer.workspace.runner import Runner
lazy from explorer.workspace.store import Workspace


def _option(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, show_default=False)


def peaks(
    data: Annotated[
        list[str] | None, typer.Argument(help="Peak files, folders, a catalogue name, or 'simulated'.")
    ] = None,
    sets: Annotated[str | None, _option("Peak sets, with commas between. By default, all.")] = None,
    algorithms: Annotated[
        str | None,
        _option(
            "Names, with commas between. By default, those of the paper, and ours.",
            "--algorithms",
            "--methods",
        ),
    ] = None,
    start: Annotated[
        str | None,
        _option(
            "A motif file, a saved model, a JASPAR name or id, 'jaspar' for each TF's own, or 'de novo'. "
            "By default, the motif file beside a set, or else de novo."
        ),
    ] = None,
    sites: Annotated[
        Literal["fixed", "rescan"], typer.Option(help="Keep the start matrix's best sites, or choose anew.")
    ] = "fixed",
    folds: Annotated[int, typer.Option(min=2, help="The folds of cross-validation.")] = 10,
    small_training: Annotated[bool, _option("Train on one fold only.", "--small-training")] = False,
    auroc: Annotated[bool, _option("Print Table 2 in AUROC, not AUPRC.", "--auroc")] = False,
    negatives: Annotated[
        str | None,
        _option(
            "A file, or flanks, shuffled, genomic, promoters or gc-matched. Figure 3 takes several kinds."
        ),
    ] = None,
    genome: Annotated[Path | None, _option("FASTA or 2bit, for BED and narrowPeak files.")] = None,
    promoters: Annotated[Path | None, _option("A BED of start sites, or a GTF.")] = None,
    repeats: Annotated[Path | None, _option("A BED of repeats, which random negatives avoid.")] = None,
    gap: Annotated[int, typer.Option(help="The bases between a peak and its flank.")] = 100,
    width: Annotated[
        int | None, _option("The bases around each summit. For regions, 100 by default.")
    ] = None,
    whole: Annotated[bool, _option("Keep regions whole, as for ChIP-exo.", "--whole")] = False,
    top: Annotated[int | None, _option("Keep only so many of the strongest peaks.")] = None,
    arrays: Annotated[
        list[str] | None, _option("Score models trained on these arrays (Figure 3). May be repeated.")
    ] = None,
    tfs: Annotated[
        str | None, _option("The arrays' TFs to use. By default, each set's own TF or its relatives.")
    ] = None,
    model: Annotated[
        list[Path] | None,
        _option("Score a saved model or a motif file, such as MEME-ChIP's. May be repeated."),
    ] = None,
    assay: Annotated[Path | None, _option("Score the models on this table of sequences and values.")] = None,
    stronger: Annotated[
        Literal["higher", "lower"] | None, _option("Which of the assay's values mean stronger binding.")
    ] = None,
    sequence: Annotated[str | None, _option("The name of the assay's column of sequences.")] = None,
    value: Annotated[str | None, _option("The name of the assay's column of values.")] = None,
    workspace: WorkspaceOption = None,
    out: Annotated[
        Path | None, _option("Write a row per fold, or per model, to this TSV file.", "--out", "-o")
    ] = None,
) -> None:
    """Compare methods on ChIP peaks (2018, Table 2), or array models on peaks (2013, Figure 3) or assays."""
    if bool(data) == bool(assay):
        raise InputError("Give either peaks or --assay. To try the command: tf-explorer peaks simulated")
    if assay and not (stronger and (arrays or model)):
        raise InputError("An assay needs --stronger higher or lower, and --arrays or --model.")
    if tfs and not arrays:
        raise InputError("--tfs chooses among --arrays. To choose peak sets, use --sets.")
    if (arrays or model) and (start or small_training or auroc or sites != "fixed" or folds != 10):
        raise InputError("--start, --sites, --folds, --small-training and --auroc are for Table 2 alone.")
    repeated = *(data or []), *(arrays or []), *(model or [])
    check_output(out, *repeated, start, negatives, genome, promoters, repeats, assay)
    check_holds_no_data(out)

    names, dataset = comma_list(algorithms) or None, open_dataset(arrays) if arrays else None
    columns = dataset.select_columns(comma_list(tfs) or []) if dataset and tfs else None
    runner = Runner(Workspace(workspace))
    if assay:
        values = read_values(assay, sequence, value)
        table = peak_reports.assay(runner, values, stronger == "higher", names, dataset, columns, model or [])
    else:
        cutting = {"genome": genome, "promoters": promoters, "repeats": repeats, "gap": gap}
        sources, kinds = peak_reports.open_sets(
            data or [], comma_list(sets), negatives, width=width, whole=whole, top=top, **cutting
        )
        if arrays or model:
            table = peak_reports.figure_3(runner, sources, kinds, names, dataset, columns, model or [])
        elif len(kinds) > 1:
            raise InputError("Table 2 takes one kind of negatives. Run the command once for each.")
        else:
            protocol = PeakProtocol(sites, folds, small_training, starts=peak_reports.starts(start, sources))
            table = peak_reports.table_2(runner, sources, protocol, names, "auroc" if auroc else "auprc")
    if out:
        write_table(table, out)
