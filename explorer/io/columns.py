"""Which column of a table holds what."""

import re

from explorer.core.errors import InputError
from explorer.io.cells import plain_name
from explorer.io.names import stem
from explorer.io.tables import Table

#: Each role's names, best first. Case, spaces and punctuation do not count.
NAMES = {
    "sequence": ("pbm_sequence", "sequence", "seq", "probe_sequence", "probe_seq", "probe", "oligo"),
    "value": (
        *("signal_median", "median_signal", "median_signal_intensity", "signal_mean", "mean_signal"),
        *("mean_signal_intensity", "signal", "intensity", "signal_intensity", "alexa488_adjusted", "value"),
    ),
    "signal_mean": ("signal_mean", "mean_signal", "mean_signal_intensity"),
    "background": (
        *("background_median", "median_background", "median_background_intensity", "background", "bg"),
        *("background_mean", "mean_background", "mean_background_intensity", "background_intensity"),
    ),
    "background_mean": ("background_mean", "mean_background", "mean_background_intensity"),
    "flagged": ("flag", "flags", "flagged", "alexa488_flags"),
    "row": ("row",),
    "column": ("col", "column"),
    "control": ("control", "is_control"),
    "linker": ("linker_sequence", "linker"),
    "tf": ("tf_id", "tf", "tf_name", "protein", "factor"),
    "design": ("array_type", "design", "array_design"),
    "replicate": ("replicate", "rep"),
}
_NEVER_VALUES = {
    plain_name(name)
    for role, names in NAMES.items()
    if role not in ("value", "signal_mean")
    for name in names
} | {"id", "idspot", "idprobe", "probeid", "spotid", "idref", "index", "unnamed0"}
_PREDICTED = re.compile(r"predict|(^|[\W_])pred($|[\W_])", re.IGNORECASE)
DREAM5_COLUMNS = (
    *("TF_Id", "ArrayType", "Sequence", "Signal_Mean", "Background_Mean"),
    *("Signal_Median", "Background_Median", "Signal_Std", "Background_Std", "Flag"),
)


def find_role(table: Table, role: str) -> int | None:
    return table.find(*NAMES[role])


def sequence_column(table: Table, wanted: str | int | None = None) -> int:
    if wanted is not None:
        return table.column(wanted)
    found = [column for column in table.of_kind("dna") if column != find_role(table, "linker")]
    named = find_role(table, "sequence")
    if named is not None and (named in found or not found):
        return named
    if len(found) > 1:  # A constant column is a linker, or a name that happens to spell DNA.
        found = [column for column in found if len({row[column] for row in table.sample}) > 1] or found
    if not found:
        problem = "no column holds DNA. A table needs a column of sequences and one of values."
        raise InputError.at(table.path, table.first_line, problem)
    if len(found) > 1:
        raise _several(table, found, "sequence")
    return found[0]


def value_columns(table: Table) -> list[int]:
    """The columns of numbers that are neither row numbers nor facts about a spot."""
    found = [c for c in table.of_kind("number") if plain_name(table.names[c]) not in _NEVER_VALUES]
    return found[1:] if len(found) > 1 and _is_index(table, found[0]) else found


def value_column(table: Table, wanted: str | int | None = None) -> int:
    if wanted is not None:
        return table.column(wanted)
    filled = [name for name in NAMES["value"] if table.find(name) in table.of_kind("number")]
    if (named := table.find(*filled, *NAMES["value"])) is not None:
        return named
    found = value_columns(table)
    if not found:
        problem = "no column holds values. A table needs a column of sequences and one of numbers."
        raise InputError.at(table.path, table.first_line, problem)
    if len(found) > (1 if table.has_header else 2):  # Without a header, the second is the background.
        raise _several(table, found, "value")
    return found[0]


def is_bare_pair(table: Table) -> bool:
    """A sequence and a value with no header, which may as well be predicted as measured."""
    return not table.has_header and table.kinds == ["dna", "number"]


def predicted_columns(table: Table) -> list[int]:
    """The columns whose names speak of predictions. Without a header, the file's name stands in."""
    if is_bare_pair(table) and _PREDICTED.search(stem(table.path)):
        return value_columns(table)
    return [column for column in value_columns(table) if _PREDICTED.search(table.names[column])]


def prediction_columns(table: Table) -> list[int]:
    """A column for each model in a file of predictions."""
    is_wide = table.has_header and find_role(table, "value") is None
    return predicted_columns(table) or (value_columns(table) if is_wide else []) or [value_column(table)]


def _is_index(table: Table, column: int) -> bool:
    cells = [row[column] for row in table.sample]
    if column or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    numbers = list(map(int, cells))
    # Row names need not be in order once a table is sorted, but they have no name above them.
    counts_up = numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return counts_up or (table.has_header and not table.names[0])


def _several(table: Table, columns: list[int], role: str) -> InputError:
    choices = ", ".join(table.names[column] or str(column + 1) for column in columns[:12])
    return InputError.at(
        table.path,
        None,
        f"several columns could hold the {role}s: {choices}{', …' * (len(columns) > 12)}. "
        f"Name one ({role}=, --{role}, or in the upload form), or call it {role!r} in the header.",
    )
