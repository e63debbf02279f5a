"""The table that says which TF, design and replicate each file holds."""

import pandas as pd

from explorer.core.errors import InputError
from explorer.io.cells import as_label
from explorer.io.columns import NAMES
from explorer.io.layout import open_table
from explorer.io.tables import Table
from explorer.io.text import FilePath

FILE_NAMES = ("file", "file_name", "path")
_NAMES = {"file": FILE_NAMES, "tf": (*NAMES["tf"], "gene")} | {
    role: NAMES[role] for role in ("design", "replicate")
}
_MAX_ROWS = 100_000


def is_sample_sheet(table: Table) -> bool:
    found = [role for role, names in _NAMES.items() if table.find(*names) is not None]
    return len(found) > 1 and found[0] == "file" and table.find(*NAMES["sequence"]) is None


def read_sample_sheet(path: FilePath) -> pd.DataFrame:
    """`file`, and those of `tf`, `design` and `replicate` that the sheet has, as text by line number."""
    table = open_table(path, FILE_NAMES)
    if not is_sample_sheet(table):
        raise InputError.at(path, None, "a sample sheet needs the header: file, tf, design, replicate.")
    rows = table.read(max_rows=_MAX_ROWS).fillna("")
    columns = {role: table.find(*names) for role, names in _NAMES.items()}
    sheet = pd.DataFrame({role: rows[column] for role, column in columns.items() if column is not None})
    return sheet.map(as_label)
