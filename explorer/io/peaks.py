"""Peaks that come as sequences: a pair of FASTA files, or a table with labels."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.genome import MAX_GENOME_BASES
from explorer.core.monitor import note
from explorer.core.peaks import MAX_PEAK_LENGTH, MAX_SEQUENCES, PeakSet
from explorer.core.shuffles import dinucleotide_keys
from explorer.io.cells import MISSING
from explorer.io.columns import sequence_column
from explorer.io.fasta import is_two_bit, read_fasta
from explorer.io.layout import open_table
from explorer.io.regions import has_coordinates
from explorer.io.tables import Table
from explorer.io.text import FilePath, open_text

PeakFile = Literal["sequences", "labelled", "regions"]

_LABEL_NAMES = ("label", "labels", "bound", "class", "is_peak", "y", "target")
_PEAK = ("1", "+1", "true", "yes", "pos", "positive", "bound", "peak", "foreground")
_NEGATIVE = ("0", "-1", "false", "no", "neg", "negative", "unbound", "background")
_LABELS = dict.fromkeys(_PEAK, True) | dict.fromkeys(_NEGATIVE, False)


def peak_file_kind(path: FilePath) -> PeakFile | None:
    """What a file holds, by its first lines; None if it is neither sequences nor regions."""
    if is_two_bit(path):
        return "sequences"
    with open_text(path, MAX_GENOME_BASES) as text:
        start = text.read(2**16)
    if header := re.search(r'^[ \t"]*>.*\n\s*(?:[;#].*\n\s*)*(.{0,200})', start, re.MULTILINE):
        return None if re.search(r"\d\s+[\[\d]|\d\.\d", header[1]) and header[1][0] != ">" else "sequences"
    table = open_table(path)
    if table.of_kind("dna") and _label_columns(table):
        return "labelled"
    if has_coordinates(table):
        return "regions"
    return "sequences" if table.kinds == ["dna"] else None


def _plain_label(cell: str) -> str:
    """In lower case, and without the zeros of 1.0 or 1.000e+00."""
    return re.sub(r"^([-+]?[01])([.,]0*)?(e[-+]?0+)?$", r"\1", cell.strip().lower())


def _label_columns(table: Table) -> list[int]:
    if (named := table.find(*_LABEL_NAMES)) is not None:
        return [named]
    if has_coordinates(table):
        return []
    columns = ([_plain_label(row[column]) for row in table.sample] for column in range(len(table.names)))
    return [c for c, cells in enumerate(columns) if sum(cell in _LABELS for cell in cells) > 0.7 * len(cells)]


def read_labelled(path: FilePath) -> PeakSet:
    """A table with a column of sequences and one of labels."""
    table = open_table(path)
    sequence, candidates = sequence_column(table), _label_columns(table)
    if len(candidates) != 1:
        count = "several columns" if candidates else "no column"
        problem = f"{count} could hold the labels. Call one 'label', with 1 for a peak and 0 for a negative."
        raise InputError.at(path, None, problem)
    rows = table.read(max_rows=MAX_SEQUENCES)
    cells = rows[candidates[0]].fillna("").astype(str)
    cells = cells.map({cell: _plain_label(cell) for cell in cells.unique()})
    if (unknown := ~cells.isin(_LABELS.keys() | MISSING)).any():
        problem = f"{cells[unknown].iloc[0][:40]!r} is not a label. Write 1 for a peak and 0 for a negative."
        raise InputError.at(path, unknown.idxmax(), problem)
    if {"0", "-1"} <= set(cells.unique()):
        problem = "the labels hold both 0 and -1, so it is unclear which are the negatives. Keep one."
        raise InputError.at(path, (cells == "-1").idxmax(), problem)
    sequences = [
        letters.decode()
        for first in range(0, len(rows), 1000)
        for letters in table.sequences(rows[sequence].iloc[first : first + 1000], MAX_PEAK_LENGTH).tolist()
    ]
    labelled = cells.isin(_LABELS.keys()).to_numpy()
    if not labelled.all():
        note(f"Rows of {Path(path).name} left out for having no label: {(~labelled).sum():,}.")
    sequences = [text for text, keep in zip(sequences, labelled, strict=True) if keep]
    return grouped(sequences, cells[labelled].map(_LABELS).to_numpy(bool))


def read_fasta_pair(peaks: FilePath, negatives: FilePath) -> PeakSet:
    (names, bound), (negative_names, unbound) = read_fasta(peaks), read_fasta(negatives)
    return grouped(bound + unbound, np.arange(len(bound) + len(unbound)) < len(bound), names + negative_names)


def grouped(sequences: list[str], labels: np.ndarray, names: Sequence[str] = ()) -> PeakSet:
    """The set in which each peak is grouped with its own negative, without the empty sequences.

    Shuffles are known by their counts of adjacent bases, and flanks by their names or else by their order.
    """
    keys = dinucleotide_keys(sequences)
    if is_shuffled := _mostly_matched(keys, labels):
        groups = pd.factorize(keys)[0]
    elif names and _mostly_matched(stems := _name_stems(names), labels):
        groups = stems
    elif 2 * labels.sum() == len(labels):
        groups = np.where(labels, labels.cumsum(), (~labels).cumsum()) - 1
    else:
        groups = np.arange(len(labels))
    peaks = PeakSet(sequences, labels, groups, negatives="shuffled" if is_shuffled else "own")
    if empty := np.count_nonzero(peaks.lengths == 0):
        note(f"Empty sequences left out: {empty:,}.")
    return peaks.take(peaks.lengths > 0) if empty else peaks


def _mostly_matched(keys: np.ndarray, labels: np.ndarray) -> bool:
    """Whether most negatives share a key with a peak, and few peaks share one with each other."""
    are_distinct = 2 * len(pd.unique(keys[labels])) > labels.sum()
    return bool(are_distinct and 2 * np.isin(keys[~labels], keys[labels]).sum() > (~labels).sum())


def _name_stems(names: Sequence[str]) -> np.ndarray:
    """Numbers shared by x and x_flank, and by x_peak and x_flank."""
    stems = [re.sub(r"([_.|-][A-Za-z]+)+$", "", name[-200:]) for name in names]
    return pd.factorize(np.array(stems, object))[0]
