"""What the rows of an array's table say of each spot, and to which array each belongs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from explorer.core.array import PBMArray
from explorer.core.errors import InputError
from explorer.io.cells import MISSING, as_label, kind_of
from explorer.io.columns import DREAM5_COLUMNS, NAMES, find_role, sequence_column, value_column, value_columns
from explorer.io.names import Labels, design_name, labels_in_name
from explorer.io.tables import Table

MAX_PROBES = 2_000_000
MAX_PROBE_LENGTH = 200

_MARK_ROLES = ("control", "flagged")
TEXT_ROLES = ("sequence", "linker", *_MARK_ROLES, *Labels._fields)
_FALSE_WORDS = frozenset({"false", "f", "no", "n", "ok", "good", "pass", *MISSING})
_TRUE_WORDS = frozenset({"true", "t", "yes", "y", "bad", "fail", "flagged", "pos", "neg", "ignore"})


def column_roles(table: Table, sequence: str | int | None, value: str | int | None) -> dict[str, int]:
    if not table.has_header and table.kinds == ["text", "text", "dna", *["number"] * 7]:
        table.names, table.titles = list(DREAM5_COLUMNS), [*table.titles, "\t".join(DREAM5_COLUMNS)]
    roles = {"sequence": sequence_column(table, sequence), "value": value_column(table, value)}
    if roles["sequence"] == roles["value"]:
        raise InputError.at(table.path, None, "one column cannot hold both sequences and values. Name two.")
    for text in table.of_kind("text"):  # Whatever its name, a column of HK and ME gives the design.
        if all(design_name(row[text]) in ("HK", "ME") for row in table.sample):
            roles["design"] = text
    if not table.has_header and len(numbers := value_columns(table)) == 2 and numbers[0] == roles["value"]:
        return roles | {"background": numbers[1]}
    for role in NAMES.keys() - roles.keys():
        column = find_role(table, role)
        is_free = column not in (None, roles["sequence"]) and (
            column != roles["value"] or role == "signal_mean"
        )
        if column is not None and is_free and (role in TEXT_ROLES or table.kinds[column] == "number"):
            roles[role] = column
    if "control" in roles and any("." in row[roles["control"]] for row in table.sample):
        del roles["control"]  # The signal of a control experiment, not a mark on control spots.
    return roles


def spot_columns(table: Table, chunk: pd.DataFrame, roles: dict[str, int]) -> dict[str, np.ndarray]:
    columns = {role: _marks(table, chunk[column]) for role, column in roles.items() if role in _MARK_ROLES}
    for role, column in roles.items():
        if role in ("sequence", "linker"):
            cells = chunk[column].mask(columns["control"], "") if "control" in columns else chunk[column]
            columns[role] = table.sequences(cells, MAX_PROBE_LENGTH)
        elif role not in TEXT_ROLES:
            columns[role] = table.numbers(chunk[column])
    return columns


def _marks(table: Table, cells: pd.Series) -> np.ndarray:
    """True for a number other than 0, and for words such as TRUE."""
    codes, words = pd.factorize(cells)
    marks = np.zeros(len(words) + 1, bool)
    for code, word in enumerate(word.strip().lower() for word in words):
        if kind_of(word) == "number":
            marks[code] = bool(word.partition("e")[0].strip("+-0.,"))
        elif word in _TRUE_WORDS or word in _FALSE_WORDS:
            marks[code] = word in _TRUE_WORDS
        else:
            problem = f"{word[:40]!r} is no mark for a spot. Write 0 or FALSE for a good one, else 1 or TRUE."
            raise InputError.at(table.path, cells.index[codes == code][0], problem)
    return marks[codes]


def rows_by_array(
    table: Table, chunk: pd.DataFrame, roles: dict[str, int], spellings: dict[str, str]
) -> Iterator[tuple[Labels, np.ndarray | slice]]:
    """The rows of each array. Names that differ only in case or a last dot are one, as first spelled."""
    named = labels_in_name(table.path)
    given = [role for role in Labels._fields if role in roles]
    if not given:
        yield named, slice(None)
        return
    group = np.zeros(len(chunk), np.int64)
    texts = {}
    for role in given:
        codes, words = pd.factorize(chunk[roles[role]])
        names = map(design_name if role == "design" else str, map(as_label, words))
        spelled = [spellings.setdefault(f"{role} {name.casefold().rstrip('.')}", name) for name in names]
        tidy, texts[role] = pd.factorize(np.array([*spelled, ""], object))
        texts[role] = texts[role][tidy[codes]]
        group = pd.factorize(group * len(tidy) + tidy[codes])[0]
    order = np.argsort(group, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(group[order])) + 1):
        cells = {role: texts[role][rows[0]] for role in given}
        if cells.get("tf") == "" and any(row[roles["tf"]] for row in table.sample):
            raise InputError.at(table.path, chunk.index[rows[0]], "the row names no TF. Fill in its cell.")
        yield named._replace(**{role: cell for role, cell in cells.items() if cell}), rows


def refuse_mixed_arrays(table: Table, roles: dict[str, int], array: PBMArray) -> None:
    """Where most probes repeat, once for each label in a column of unknown meaning, arrays were stacked."""
    unknown = [column for column in table.of_kind("text") if column not in roles.values()]
    if not unknown or len(set(array.design.letters.tolist())) > 0.6 * len(array):
        return
    known = [roles[role] for role in ("sequence", *Labels._fields) if role in roles]
    rows = pd.DataFrame()
    for chunk in table.chunks():
        if len(rows := pd.concat([rows, chunk[known + unknown]])) > 2 * len(array):
            break
    for column in unknown:
        is_label = rows[column].nunique() < len(rows) / 100
        if is_label and len(rows[[*known, column]].drop_duplicates()) > 1.5 * len(
            rows[known].drop_duplicates()
        ):
            problem = (
                f"the probes repeat for each name in {table.label(column)}, so these are several arrays."
            )
            raise InputError.at(
                table.path, None, f"{problem} Call that column tf or replicate in the header."
            )
