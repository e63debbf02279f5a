"""`tf-explorer scan`: models' sites in DNA, the effects of variants, and maps of mutations."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.common import check_output, comma_list, messages, progress_bar
from explorer.core.errors import InputError
from explorer.core.monitor import collected_notes
lazy from explorer.evaluation.mutations import Variant
lazy from explorer.io.fasta import as_genome
lazy from explorer.io.models import open_models
lazy from explorer.io.variants import read_variants
lazy from explorer.io.writing import write_table
lazy from explorer.models import Model
lazy from explorer.workspace import scanning
lazy from explorer.workspace.scanning import named_models


def scan(
    models: Annotated[list[Path], typer.Argument(help="Saved models, or motif files.")],
    sequences: Annotated[str, typer.Argument(help="A FASTA or 2bit file, a whole genome too, or typed DNA.")],
    p_value: Annotated[float, typer.Option("--p-value", "-p", help="The largest p-value of a site.")] = 1e-4,
    gc: Annotated[float, typer.Option(help="The share of G and C that p-values assume.")] = 0.5,
    only: Annotated[str | None, typer.Option(help="Names or accessions of the motifs to use: A,B.")] = None,
    variant: Annotated[
        list[str] | None, typer.Option(help="Score a variant: A12G or 'chr1:12:AT>A'. May be repeated.")
    ] = None,
    variants: Annotated[
        Path | None, typer.Option(help="Score the variants of a VCF, a table, or one to a line.")
    ] = None,
    mutations: Annotated[bool, typer.Option("--mutations", help="Map all single mutations.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", help="A table; or, if named .bed or .bed.gz, any number of sites as BED."
        ),
    ] = None,
) -> None:
    """Find models' sites on both strands, or score variants and mutations."""
    wants_variants = bool(variant or variants)
    is_bed = out is not None and out.name.lower().endswith((".bed", ".bed.gz"))
    if wants_variants + mutations + is_bed > 1:
        raise InputError("Sites as BED, variants and --mutations are separate runs. Choose one.")
    check_output(out, *models, sequences, variants)
    chosen = _chosen(models, comma_list(only))
    with collected_notes() as notices:
        genome = as_genome(sequences)
        if out and is_bed:
            with progress_bar("Scanning") as show:
                count = scanning.scan_genome(chosen, genome, out, p_value, gc, lambda share: show(share, 1))
        else:
            if wants_variants:
                listed = [*map(Variant.parse, variant or []), *(read_variants(variants) if variants else [])]
                table = scanning.variant_effect(chosen, genome, listed, gc)
            else:
                table = (
                    scanning.mutation_map(chosen, genome)
                    if mutations
                    else scanning.scan(chosen, genome, p_value, gc)
                )
            write_table(table, out or sys.stdout, "%.6g")
            count = len(table)
    for notice in notices:
        messages.print(notice)
    if not (wants_variants or mutations):
        messages.print(
            f"{count:,} site{'s' * (count != 1)} at p <= {p_value:g} in {genome.lengths.sum():,} bases."
        )


def _chosen(files: list[Path], only: list[str] | None) -> dict[str, Model]:
    models = named_models([model for file in files for model in open_models(file)])
    chosen = {} if only else models
    for wanted in only or []:
        found = {
            name: model
            for name, model in models.items()
            if f" {wanted} ".casefold() in f" {name} ".casefold()
        }
        if not found:
            raise InputError(f"No model is called {wanted!r}. Choose from: {', '.join(list(models)[:20])}.")
        chosen |= found
    return chosen
