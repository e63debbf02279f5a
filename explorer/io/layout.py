"""What the first lines of a table show: its separator, its header and where its rows start."""

import csv
import re
from collections import Counter
from collections.abc import Collection

from explorer.io.cells import Kind, is_ruler, kind_of, plain_name

#: As a separator, any run of spaces and tabs.
SPACES = " "
_HEADER_WORD = re.compile(r"seq|probe|mer$|signal|intensity|^chr(om)?$|^tf", re.IGNORECASE)


def split_cells(line: str, separator: str) -> list[str]:
    """The cells of a line, without the empty ones at its end."""
    if '"' in line and len(line) < csv.field_size_limit():
        line = line.replace("\t", " ").strip() if separator == SPACES else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    else:
        cells = line.split(None if separator == SPACES else separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_separator(lines: list[str]) -> str:
    """Tabs if most lines have one. Else what splits most lines, and into the most numbers and sequences."""

    def splits(separator: str) -> bool:
        return 2 * sum(separator in line.strip(" ") for line in lines) >= len(lines)

    def clean_cells(separator: str) -> int:
        cells = (cell for line in lines for cell in split_cells(line, separator)[:50])
        return sum(kind_of(cell) in ("dna", "number") for cell in cells)

    return "\t" if splits("\t") else max(filter(splits, (";", ",", SPACES)), key=clean_cells, default="\t")


def common_kind(cells: Collection[str]) -> Kind:
    tally = Counter(map(kind_of, cells))
    # In a short table the header is among the cells, so DNA and numbers win a tie with text.
    order: tuple[Kind, ...] = ("dna", "number", "text")
    best = max(order, key=lambda kind: tally[kind] - (kind == "text" and tally[kind] > 1))
    return best if tally[best] else "missing"


def is_data(row: list[str], kinds: list[Kind]) -> bool:
    pairs = list(zip(row + [""] * len(kinds), kinds, strict=False))
    sequences = [cell for cell, kind in pairs if kind == "dna"]
    # A sequence with a wrong letter is still a row, which must be reported and not taken for the header.
    if any(kind_of(cell) == "dna" or re.search("[ACGTacgt]{9}", cell) for cell in sequences):
        return True
    numbers = {kind_of(cell) for cell, kind in pairs if kind == "number"} - {"missing"}
    return numbers == {"number"} and all(kind_of(cell) == "missing" for cell in sequences)


def is_spoilt_row(row: list[str], kinds: list[Kind]) -> bool:
    """Whether it has the numbers of a row of data, though not its sequence."""
    numbers = [cell for cell, kind in zip(row, kinds, strict=False) if kind == "number"]
    has_numbers = len(row) == len(kinds) and set(map(kind_of, numbers)) == {"number"}
    is_header = is_ruler(row) or any(plain_name(cell) in ("sequence", "seq", "probe") for cell in row)
    return has_numbers and not is_header


def header_among(rows: list[list[str]], is_body: list[bool], width: int) -> int | None:
    """The last of the rows that is about as wide as the data, by preference one with a usual name."""
    wide = [i for i, row in enumerate(rows) if sum(map(bool, row)) >= max(width - 1, min(width, 2))]
    usual = [i for i in wide if any(_HEADER_WORD.search(name) for name in rows[i])]
    plain = [i for i in wide if is_body[i] and len(rows[i]) <= width + 1]
    return max(usual or plain, default=None)
