"""`tf-explorer kmers`: the 8-mer table of an array."""

import sys
from typing import Annotated

import typer

from explorer.cli.arrays import (
    ArrayArgument,
    DesignOption,
    SequenceOption,
    TableOption,
    TfOption,
    ValueOption,
    read_array,
)
from explorer.cli.common import check_output
lazy from explorer.core.kmers import kmer_table
lazy from explorer.io import write_kmer_scores


def kmers(
    array: ArrayArgument,
    out: TableOption = None,
    pattern: Annotated[
        str, typer.Option(help="1 for a base and . for a gap, as in 1111..1111.")
    ] = "11111111",
    top: Annotated[int | None, typer.Option(min=1, help="Only so many words, highest E-score first.")] = None,
    sequence: SequenceOption = None,
    value: ValueOption = None,
    tf: TfOption = None,
    design: DesignOption = None,
) -> None:
    """Write each 8-mer's E-score, median and Z-score, in UniPROBE's layout."""
    check_output(out, array)
    table = kmer_table(read_array(array, sequence, value, tf, design), pattern)
    write_kmer_scores(table if top is None else table.nlargest(top, "e_score"), out or sys.stdout)
