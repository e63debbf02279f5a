"""Tables of k-mer scores: UniPROBE's 8-mer tables and CIS-BP's E-scores."""

import re

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.sequences import reverse_complement
from explorer.io.cells import plain_name
from explorer.io.columns import value_columns
from explorer.io.layout import open_table
from explorer.io.tables import Table
from explorer.io.text import FilePath
from explorer.io.writing import Destination, write_table

#: Each score's title and decimals in UniPROBE's tables, in their order.
_UNIPROBE = {"e_score": ("E-score", 5), "median": ("Median", 2), "z_score": ("Z-score", 4)}
_SCORE_OF_NAME = {plain_name(name): name for name in _UNIPROBE} | {"enrichmentscore": "e_score"}
_WORD = re.compile(r"[ACGT][ACGT.]{0,30}[ACGT]")


def holds_kmer_scores(table: Table) -> bool:
    words = table.of_kind("dna")
    if not words or not table.sample or len(table.sample[-1][words[0]]) > 16:
        return False
    first, *second = (table.sample[-1][column] for column in words[:2])
    return (bool(first) and second == [reverse_complement(first)]) or table.find(
        "joinID", "e_score", "z_score"
    ) is not None


def read_kmer_scores(path: FilePath) -> pd.DataFrame:
    """A row per word, indexed by it as the file spells it.

    A UniPROBE table gives `e_score`, `median` and `z_score`, as `kmer_table` does. A CIS-BP table gives a
    column per experiment.
    """
    table = open_table(path)
    columns, words = value_columns(table), table.of_kind("dna")
    if not words or not columns:
        raise InputError.at(path, table.first_line, "a table of k-mers needs a column of words, and scores.")
    names = [_SCORE_OF_NAME.get(plain_name(table.names[column]), table.label(column)) for column in columns]
    if not table.has_header and len(words) == 2 and len(columns) <= len(_UNIPROBE):
        names = list(_UNIPROBE)[: len(columns)]
    rows = table.read(words)
    words.sort(key=lambda column: [row[column] for row in table.sample])  # The strand that sorts first.
    spelled = rows[words[0]].fillna("").str.strip().str.upper()
    if len(wrong := spelled[~spelled.str.fullmatch(_WORD).astype(bool)]):
        problem = f"{wrong.iloc[0][:40]!r} is not a k-mer. Use A, C, G and T, with dots for gaps."
        raise InputError.at(path, wrong.index[0], problem)
    scores = np.column_stack([table.numbers(rows[column]) for column in columns])
    size = len(spelled.iloc[0].replace(".", "")) if len(spelled) else 0
    return pd.DataFrame(scores, pd.Index(spelled.tolist(), name=f"{size}-mer"), names)


def write_kmer_scores(scores: pd.DataFrame, destination: Destination) -> None:
    """Write a `kmer_table` as UniPROBE does: both strands, E-score, median and Z-score."""
    columns = [scores.index.tolist(), [reverse_complement(word) for word in scores.index]]
    for name, (_, decimals) in _UNIPROBE.items():
        columns.append(["NA" if np.isnan(value) else f"{value:.{decimals}f}" for value in scores[name]])
    titles = [scores.index.name, scores.index.name, *(title for title, _ in _UNIPROBE.values())]
    write_table(pd.DataFrame(dict(enumerate(columns))).set_axis(titles, axis=1), destination)
