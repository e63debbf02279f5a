"""Telling from its content what a file holds."""

import re
from itertools import islice
from typing import Literal

from explorer.core.errors import InputError
from explorer.io.columns import find_role, predicted_columns, value_column, value_columns
from explorer.io.kmer_scores import holds_kmer_scores
from explorer.io.layout import open_table
from explorer.io.motif_blocks import motif_blocks
from explorer.io.regions import has_coordinates
from explorer.io.sample_sheet import FILE_NAMES, is_sample_sheet
from explorer.io.tables import Table
from explorer.io.text import FilePath, NotTextError, is_saved_model, numbered_lines

FileKind = Literal[
    "arrays", "motifs", "predictions", "k-mer scores", "sample sheet", "model", "peaks", "unknown"
]

_MOTIF_LINE = re.compile(
    r"\W*(MEME version|MOTIF\s|letter-probability|P[O0]\W+A\W+C|Pos\W+A\W+C|Enrichment score m)"
)
_FASTA_LINE = re.compile(r"\s*[A-Za-z]{10,}\s*$")


def identify(path: FilePath) -> FileKind:
    """What the first lines show. A file that cannot be opened raises `InputError`.

    Nothing in a sequence and a value tells a measurement from a prediction. Such a table is "arrays",
    unless its header speaks of predictions, or it has several columns of values and none is the signal.
    """
    if is_saved_model(path):
        return "model"
    try:
        lines = [line for _, line in islice(numbered_lines(path), 60)]
    except NotTextError:
        return "unknown"
    if any(map(_MOTIF_LINE.match, lines)):
        return "motifs"
    if any(line.startswith(">") for line in lines):
        return "peaks" if any(map(_FASTA_LINE.match, lines)) else _motifs_or_unknown(path)
    if all(line.startswith("#") or not line.strip('\t ,;"') for line in lines) and len(lines) < 60:
        return "unknown"
    if any(re.search("file|path", line, re.I) for line in lines) and is_sample_sheet(
        open_table(path, FILE_NAMES)
    ):
        return "sample sheet"
    return _kind_of_table(open_table(path))


def _is_submission(table: Table) -> bool:
    """The DREAM5 submission: TF, design and value, with no sequence."""
    has_roles = all(find_role(table, role) is not None for role in ("tf", "value"))
    return has_roles and not table.of_kind("dna") and find_role(table, "sequence") is None


def _is_bed(table: Table) -> bool:
    """A matrix of counts has columns of whole numbers too, but they do not rise in every row."""
    if not has_coordinates(table):
        return False
    if table.kinds[1:] != ["number"] * (len(table.kinds) - 1) or len(table.kinds) < 4:
        return True
    names = {row[0].upper().strip(":") for row in table.sample}
    spans = (row[1:3] for row in table.sample)
    return names != set("ACGT") and all(a.isdecimal() and b.isdecimal() and int(a) < int(b) for a, b in spans)


def _kind_of_table(table: Table) -> FileKind:
    if _is_submission(table) or predicted_columns(table):
        return "arrays" if find_role(table, "value") is not None and table.of_kind("dna") else "predictions"
    if not table.of_kind("dna") and find_role(table, "sequence") is None:
        return "peaks" if _is_bed(table) else _motifs_or_unknown(table.path)
    if holds_kmer_scores(table):
        return "k-mer scores"
    if find_role(table, "value") is not None:
        return "arrays"
    if not (numbers := value_columns(table)):
        return "unknown"
    if len(numbers) == 1 and {row[numbers[0]] for row in table.sample} <= {"0", "1", "-1"}:
        return "peaks"
    try:
        value_column(table)
    except InputError:
        return "predictions" if table.has_header else "arrays"
    return "arrays"


def _motifs_or_unknown(path: FilePath) -> FileKind:
    try:
        blocks = motif_blocks(path, islice(numbered_lines(path), 300))
        rows: list[list[str]] = next((block.rows for block in blocks if block.rows), [[]])
    except InputError:
        return "unknown"
    return "motifs" if len(rows) in (4, 20) or len(rows[0]) in (4, 5) else "unknown"
