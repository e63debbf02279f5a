"""What the first lines of a table show: its separator, its header and where its rows start."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import islice, zip_longest

from explorer.core.errors import InputError
from explorer.io.cells import SPACES, Kind, decimal_mark, is_ruler, kind_of, plain_name, split_cells
from explorer.io.tables import COMMENT, Table
from explorer.io.text import FilePath, numbered_lines, past_limit

MAX_COLUMNS = 5_000
_SAMPLE_LINES, _TYPED_LINES = 400, 30
_HEADER_WORD = re.compile(r"seq|probe|mer$|signal|intensity|^chr(om)?$|^tf", re.IGNORECASE)


def open_table(path: FilePath, header_has: Collection[str] = ()) -> Table:
    """Find a table's separator, header and kinds of column.

    The header is the line above the first row of data, or the first that has a name in `header_has`.
    """
    lines = [(n, line) for n, line in islice(numbered_lines(path), _SAMPLE_LINES) if line.strip('\t ,;"')]
    body = [line for _, line in lines if not COMMENT.match(line)]
    if not body:
        raise InputError.at(path, None, "the file has no rows. Check that it was saved or copied whole.")
    wanted = set(map(plain_name, header_has))
    separator = _find_separator(body[-_TYPED_LINES:])
    for other in (separator, "\t", ";", ",") if wanted else ():
        cells = (cell for _, line in lines if other in line for cell in split_cells(line, other))
        if wanted.intersection(map(plain_name, cells)):
            separator = other
            break
    rows = [split_cells(line, separator) for _, line in lines]
    typed = [split_cells(line, separator) for line in body[-_TYPED_LINES:]]
    kinds = [_common_kind(cells) for cells in islice(zip_longest(*typed, fillvalue=""), MAX_COLUMNS + 1)]

    is_body = [not COMMENT.match(line) for _, line in lines]
    header = next((i for i, row in enumerate(rows) if wanted and wanted & set(map(plain_name, row))), None)
    if header is None:
        start = next((i for i, row in enumerate(rows) if is_body[i] and _is_data(row, kinds)), 0)
        while start and is_body[start - 1] and _is_spoilt_row(rows[start - 1], kinds):
            start -= 1
        header = _header_among(rows[:start], is_body, len(rows[start]))
    else:
        start = header + 1
    sample = [row for row, keep in zip(rows[start:], is_body[start:], strict=True) if keep]
    names = [] if header is None else [rows[header][0].lstrip("# "), *rows[header][1:]]
    if header is not None and not is_body[header] and not names[0] and separator == SPACES:
        names = names[1:]
    usual = Counter(map(len, sample)).most_common(1)[0][0] if sample else 0
    if names and usual == len(names) + 1 and all(len(row) == usual for row in sample):
        names = ["", *names]  # R writes no name above its row names.
    # Under a header every cell has a name. Without one, rows may end in empty cells, but few are too long.
    lengths = sorted(map(len, sample))
    width = max(len(names), usual) if names else lengths[-1 - len(lengths) // 10] if lengths else 1
    if width > MAX_COLUMNS:
        raise past_limit(path, f"{MAX_COLUMNS:,} columns")
    sample = [(row + [""] * width)[:width] for row in sample]
    kinds = [_common_kind([row[column] for row in sample[-_TYPED_LINES:]]) for column in range(width)]
    for column in (column for column in range(width) if kinds[column] == "missing"):
        kinds[column] = _common_kind([row[column] for row in sample])
    numbers = (row[column] for row in sample for column in range(width) if kinds[column] == "number")
    return Table(
        path,
        separator,
        lines[start][0] if start < len(lines) else lines[-1][0] + 1,
        (names + [""] * width)[:width],
        kinds,
        sample,
        [line for _, line in lines[:start]],
        decimal_mark(numbers),
    )


def _find_separator(lines: list[str]) -> str:
    """Tabs if most lines have one. Else what splits most lines, and into the most numbers and sequences."""

    def splits(separator: str) -> bool:
        return 2 * sum(separator in line.strip(" ") for line in lines) >= len(lines)

    def clean_cells(separator: str) -> int:
        cells = (cell for line in lines for cell in split_cells(line, separator)[:50])
        return sum(kind_of(cell) in ("dna", "number") for cell in cells)

    return "\t" if splits("\t") else max(filter(splits, (";", ",", SPACES)), key=clean_cells, default="\t")


def _common_kind(cells: Collection[str]) -> Kind:
    tally = Counter(map(kind_of, cells))
    # In a short table the header is among the cells, so DNA and numbers win a tie with text.
    order: tuple[Kind, ...] = ("dna", "number", "text")
    best = max(order, key=lambda kind: tally[kind] - (kind == "text" and tally[kind] > 1))
    return best if tally[best] else "missing"


def _is_data(row: list[str], kinds: list[Kind]) -> bool:
    pairs = list(zip(row + [""] * len(kinds), kinds, strict=False))
    sequences = [cell for cell, kind in pairs if kind == "dna"]
    # A sequence with a wrong letter is still a row, which must be reported and not taken for the header.
    if any(kind_of(cell) == "dna" or re.search("[ACGTacgt]{9}", cell) for cell in sequences):
        return True
    numbers = {kind_of(cell) for cell, kind in pairs if kind == "number"} - {"missing"}
    return numbers == {"number"} and all(kind_of(cell) == "missing" for cell in sequences)


def _is_spoilt_row(row: list[str], kinds: list[Kind]) -> bool:
    """Whether it has the numbers of a row of data, though not its sequence."""
    numbers = [cell for cell, kind in zip(row, kinds, strict=False) if kind == "number"]
    has_numbers = len(row) == len(kinds) and set(map(kind_of, numbers)) == {"number"}
    is_header = is_ruler(row) or any(plain_name(cell) in ("sequence", "seq", "probe") for cell in row)
    return has_numbers and not is_header


def _header_among(rows: list[list[str]], is_body: list[bool], width: int) -> int | None:
    """The last of the rows that is about as wide as the data, by preference one with a usual name."""
    wide = [i for i, row in enumerate(rows) if sum(map(bool, row)) >= max(width - 1, min(width, 2))]
    usual = [i for i in wide if any(_HEADER_WORD.search(name) for name in rows[i])]
    plain = [i for i in wide if is_body[i] and len(rows[i]) <= width + 1]
    return max(usual or plain, default=None)
