"""What one cell of a table holds: DNA, a number, nothing, or other text."""

import csv
import re
from collections.abc import Iterable
from typing import Any, Literal

from explorer.core.sequences import DNA_LETTERS

Kind = Literal["dna", "number", "missing", "text"]

#: As a separator, any run of spaces and tabs.
SPACES = " "
#: In lower case. Spreadsheets' error values count, and so does the underscore of Agilent's design files.
MISSING = frozenset(
    {"", "na", "n/a", "nan", "null", "none", "nd", "n.d.", "<na>", "-", "--", "–", "—", "_", ".", "?"}
    | {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "inf", "-inf", "+inf", "infinity", "-infinity"}
)

_NUMBER = re.compile(r"[-+−]?(\d[\d.,'’\xa0\u202f]*|[.,]\d+)([eE][-+−]?\d+)?", re.ASCII)
# Four letters, mostly plain bases: that keeps names such as "TATA-box", "HK" and "Gata" with a digit out.
_DNA = re.compile(rf"(?=.*[ACGT]{{3}})[{DNA_LETTERS}.]{{4,}}", re.IGNORECASE)
_GROUPED = {
    ".": re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+−]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SPACING = str.maketrans({"−": "-", "'": None, "’": None, "\xa0": None, "\u202f": None})
_SPACED_THOUSANDS = re.compile(r"[-+−]?\d{1,3}( \d{3})+([.,]\d*)?")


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


def kind_of(cell: str) -> Kind:
    if _NUMBER.fullmatch(cell) or _SPACED_THOUSANDS.fullmatch(cell):
        return "number"
    if cell.lower() in MISSING:
        return "missing"
    return "dna" if _DNA.fullmatch(cell) else "text"


def is_ruler(cells: list[str]) -> bool:
    """Whether the cells only number the columns, as "PO 1 2 3" and R's "V1 V2" do."""
    cells = cells[1:] if cells and cells[0].lower() in ("po", "p0", "pos", "position", "") else cells
    try:
        numbers = [float(re.sub(r"^[A-Za-z]", "", cell)) for cell in cells]
    except ValueError:
        return False
    return len(numbers) > 1 and any(numbers == list(range(n, n + len(numbers))) for n in (0, 1))


def plain_name(name: str) -> str:
    """A column's name without case, spaces and punctuation, by which names are compared."""
    return re.sub(r"[\W_]", "", name.casefold())


def as_text_cell(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe. Numbers and strands stay."""
    if not isinstance(cell, str):
        return cell
    is_formula = _FORMULA.match(cell) and cell not in ("+", "-") and not _NUMBER.fullmatch(cell)
    return re.sub(r"[\t\r\n]", " ", f"'{cell}" if is_formula else cell)


def from_text_cell(cell: str) -> str:
    """The text that `as_text_cell` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def as_label(cell: str) -> str:
    """A name in a cell, with one plain space between its words."""
    return from_text_cell(" ".join(cell.split()))


def decimal_mark(cells: Iterable[str]) -> str:
    """ "." or ",", from the first number that shows it; empty if none does, as with 12 or 1,234."""
    for cell in cells:
        if ("," in cell or "." in cell) and kind_of(cell) == "number":
            last = max(".,", key=cell.rfind)
            other = ".,".replace(last, "")
            if cell.count(last) > 1:
                if _GROUPED[other].fullmatch(cell):
                    return other
            elif not _GROUPED[other].fullmatch(cell):
                return last
    return ""


def to_number(cell: str, decimal: str) -> float:
    """NaN for a missing value. Raises `ValueError`, with the cause and the remedy, for anything else."""
    cell = cell.strip()
    kind = kind_of(cell)
    if kind == "missing":
        return float("nan")
    if kind == "number":
        if not decimal and "," in cell:
            raise ValueError(
                f"in {cell!r} the comma may mark decimals or thousands. Save numbers with a decimal point."
            )
        digits, decimal = cell.translate(_SPACING).replace(" ", ""), decimal or "."
        grouping = ".,".replace(decimal, "")
        if grouping in digits and not _GROUPED[decimal].fullmatch(digits):
            raise ValueError(f"{cell!r} has another decimal mark than the other numbers. Use one throughout.")
        digits = digits.replace(grouping, "").replace(decimal, ".")
        if digits.count(".") <= 1:
            return float(digits)
    raise ValueError(f"{cell[:40]!r} is not a number. Correct it, or write NA.")
