"""Sequences of any lengths with a measured value each, as MITOMI, HiTS-FLIP and genomic PBMs give."""

from pathlib import Path

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.io.columns import sequence_column, value_column
from explorer.io.layout import open_table
from explorer.io.text import FilePath, tell


def read_values(
    path: FilePath, sequence: str | int | None = None, value: str | int | None = None
) -> pd.DataFrame:
    """The columns `sequence` and `value` of a text or xlsx table, in file order.

    Name a column, or give its number from 1, where the table leaves a doubt. Rows that lack either are
    left out, and counted in `.attrs["notices"]`.
    """
    table = open_table(path)
    dna, numbers = sequence_column(table, sequence), value_column(table, value)
    rows = table.read([dna])
    letters, values = table.sequences(rows[dna]), table.numbers(rows[numbers])
    keep = (letters != b"") & ~np.isnan(values)
    if not keep.any():
        raise InputError.at(
            path, table.first_line, "no row has both a sequence and a value. Check the columns."
        )
    frame = pd.DataFrame({"sequence": [text.decode() for text in letters[keep]], "value": values[keep]})
    frame.attrs["notices"] = ()
    if not keep.all():
        frame.attrs["notices"] = (f"Rows with no sequence or no value, left out: {(~keep).sum():,}.",)
        tell(f"{Path(path).name}: {frame.attrs['notices'][0]}")
    return frame
