"""Every motif format is blocks of numbers under lines of text. This finds the blocks."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from explorer.core.errors import InputError
from explorer.core.motif import MAX_MOTIF_WIDTH
from explorer.io.cells import is_ruler, kind_of
from explorer.io.text import FilePath, numbered_lines, past_limit

#: Ten thousand motifs take about 10 MB and 200,000 lines.
MAX_MOTIF_FILE_BYTES = 64 * 2**20
MAX_MOTIF_FILE_LINES = 1_000_000

_SEPARATOR = re.compile(r"[\s;|\[\]()]+|,(?=\s|$)")
_LABEL = re.compile(r"([ACGTU]{1,2})[:=]?", re.I)
_MAX_HEADING_LINES = 200


@dataclass
class Block:
    """`heading` is the text above it, `bases` the order that a line such as "Pos A C G T" gave."""

    heading: list[str] = field(default_factory=list)
    bases: str = ""
    lines: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def _cells(line: str) -> list[str]:
    cells = [cell for cell in _SEPARATOR.split(line) if cell]
    if len(cells) <= 2 and "," in line and len(line) < csv.field_size_limit():
        line = re.sub(r"^\s*([ACGT])[:\s]+", r"\1,", line)
        cells = [cell.strip(" []") for cell in next(csv.reader([line]))]
    return [cell for cell in (cell.strip('"') for cell in cells) if cell]


def _base_order(cells: list[str]) -> str:
    letters = "".join(cell.rstrip(":") for cell in cells[-4:]).upper().replace("U", "T")
    return letters if 4 <= len(cells) <= 5 and sorted(letters) == list("ACGT") else ""


def motif_blocks(path: FilePath, lines: Iterable[tuple[int, str]] | None = None) -> Iterator[Block]:
    """The blocks in order. One with a heading and no rows may come too. `lines` are read in place of all."""
    block, in_meme = Block(), False
    for number, line in numbered_lines(path, MAX_MOTIF_FILE_BYTES) if lines is None else lines:
        if number > MAX_MOTIF_FILE_LINES:
            raise past_limit(path, f"{MAX_MOTIF_FILE_LINES:,} lines in a motif file")
        if not (cells := _cells(line)):
            continue
        in_meme = in_meme or line.lstrip('" ').startswith(("MEME version", "letter-probability"))
        label = found[1].upper().replace("U", "T") if (found := _LABEL.fullmatch(cells[0])) else ""
        numbers = cells[bool(label) :]
        if len(numbers) == 6 and not label and numbers[-1].isalpha() and numbers[0].isdecimal():
            numbers = numbers[:-1]  # TRANSFAC ends a row with its consensus letter.
        is_number = [kind_of(cell) == "number" for cell in numbers]
        # MEME's own output has other tables too.
        in_matrix = not in_meme or bool(block.heading and re.search("matrix:", block.heading[-1]))
        if in_matrix and numbers and all(is_number) and (len(label) < 2 or any(block.labels)):
            if label and len(block.rows) == 1 and not block.labels[0] and is_ruler(block.rows[0]):
                block = Block(block.heading)
            if label and label in block.labels:
                yield block
                block = Block()
            block.lines.append(number)
            block.labels.append(label)
            block.rows.append(numbers)
            if max(len(block.rows), len(numbers)) > MAX_MOTIF_WIDTH + 1:
                raise past_limit(path, f"{MAX_MOTIF_WIDTH} positions in a motif", number)
        elif in_matrix and not _is_remark(cells[0]) and _is_broken_row(block, label, numbers, is_number):
            wrong = numbers[is_number.index(False)]
            raise InputError.at(path, number, f"{wrong[:40]!r} is not a number. Correct the matrix.")
        elif line.lstrip().startswith("#") and block.rows and set(block.labels) < set("ACGT"):
            continue
        else:
            if block.rows or (block.bases and cells[0] != "XX"):
                yield block
                block = Block()
            if order := _base_order(cells):
                block.bases = order
            elif not is_ruler(cells) and (not in_meme or cells[0] == "MOTIF" or "matrix:" in line):
                block.heading = [*block.heading[-_MAX_HEADING_LINES:], line.strip().strip('"').rstrip(",;")]
    if block.rows or block.heading or block.bases:
        yield block


def _is_remark(first_cell: str) -> bool:
    """A spreadsheet's #N/A is a cell, not a comment."""
    return first_cell[0] in ">#" and kind_of(first_cell) != "missing"


def _is_broken_row(block: Block, label: str, numbers: list[str], is_number: list[bool]) -> bool:
    """Mostly numbers where a row is due. Taking it for text would cut the motif short without a word."""
    if all(is_number) or sum(is_number) < max(len(numbers) / 2, 2):
        return False
    if label:
        return len(label) == 1
    if block.rows or block.bases:
        return sum(is_number) >= 3 and len(numbers) <= (len(block.rows[-1]) if block.rows else 6)
    if is_number == [False, True, True, True, True]:
        return not is_ruler(numbers[1:])
    return sum(is_number) >= 3 and len(numbers) <= 5 - (not is_number[0])
