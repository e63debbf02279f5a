"""`tf-explorer train`: fit one algorithm to one array."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.arrays import (
    ArrayArgument,
    DesignOption,
    SequenceOption,
    TfOption,
    ValueOption,
    read_array,
)
from explorer.cli.common import AlgorithmOptions, check_holds_no_data, check_output, messages, parse_options
from explorer.core.errors import InputError
lazy from explorer.algorithms.registry import make_algorithm
lazy from explorer.datasets.opening import open_dataset
lazy from explorer.io import motif_writers, safe_file_name, write_motifs


def train(
    algorithm: Annotated[str, typer.Argument(help="A name from `tf-explorer algorithms`.")],
    array: ArrayArgument,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The model file; by default, ARRAY_ALGORITHM.npz here.")
    ] = None,
    option: AlgorithmOptions = None,
    motifs: Annotated[Path | None, typer.Option(help="Also write the model's motifs to this file.")] = None,
    motif_format: Annotated[
        str | None,
        typer.Option(
            "--format", help="meme, jaspar, transfac, homer or cisbp; by default, as --motifs ends."
        ),
    ] = None,
    others: Annotated[
        list[str] | None, typer.Option(help="Other TFs' arrays, for methods that use them. May be repeated.")
    ] = None,
    sequence: SequenceOption = None,
    value: ValueOption = None,
    tf: TfOption = None,
    design: DesignOption = None,
) -> None:
    """Train an algorithm on one array, and save the model."""
    method = make_algorithm(algorithm, **parse_options(option))
    if method.data != "array":
        raise InputError(f"{method.about.name} trains on peaks, not on arrays. Use the peaks command.")
    motif_format = motif_format and motif_writers.motif_format(motif_format)
    data = read_array(array, sequence, value, tf, design)
    out = out or Path(f"{safe_file_name(f'{data.name}_{method.about.name}')}.npz")
    for target in (out, motifs):
        check_output(target, array, *(others or []))
    check_holds_no_data(out)
    if motifs and motifs.resolve() == out.resolve():
        raise InputError(f"The model and its motifs cannot both go to {out}. Give two names.")
    dataset = open_dataset([data, *(others or [])])
    model = method.train(data, [ref.load() for ref in dataset.others(dataset.select_columns([data.tf])[0])])
    for sentence in model.provenance.notes:
        messages.print(sentence)
    model.save(out)
    typer.echo(f"Trained {method.about.name} on {data.name}{' (simulated)' * data.simulated}. Saved {out}")
    for motif in model.motifs:
        typer.echo(f"{motif.name}: {motif.consensus}, {motif.total_bits:.1f} bits")
    if motifs and not model.motifs:
        raise InputError(
            f"{method.about.name} makes no matrix, so {motifs} was not written. Choose a PWM method."
        )
    if motifs:
        write_motifs(model.motifs, motifs, motif_format)
