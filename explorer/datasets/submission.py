"""Predictions that go by position and not by sequence, as in the DREAM5 submission."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.datasets.dataset import ArrayRef
from explorer.datasets.factors import gene_of
from explorer.io.text import FilePath
from explorer.io.writing import Destination, write_table
from explorer.models import Model

COLUMNS = ["TF_Id", "ArrayType", "Signal_Mean"]


def by_position(
    path: FilePath, line: int, values: np.ndarray, refs: list[ArrayRef]
) -> tuple[np.ndarray, np.ndarray]:
    """The probes of the one array among `refs` that has a row for each value, and their values.

    Rows that were left out on reading the array may have values too.
    """
    sizes = {ref: len(ref.load()) for ref in refs}
    fitting = [ref for ref, size in sizes.items() if len(values) in (size, size + len(ref.left_out))]
    if len(fitting) != 1:
        rows = ", ".join(f"{ref.name} has {size + len(ref.left_out):,}" for ref, size in sizes.items())
        problem = (
            f"{len(values):,} values without sequences go by position, so one array must have as many "
            f"rows; {rows}. Add a column of sequences."
        )
        raise InputError.at(path, line, problem)
    ref = fitting[0]
    return ref.load().design.letters, values if len(values) == sizes[ref] else np.delete(values, ref.left_out)


def write_submission(
    models: Mapping[ArrayRef, Model] | Iterable[tuple[ArrayRef, Model]], destination: Destination
) -> None:
    """Write each model's predictions for its test array as DREAM5 took them. A path ending in .gz is gzipped.

    There is a row for each row of the test array's file, in its order. One that was left out on reading, or
    that the model cannot predict, gets the median prediction.
    """
    frames = []
    for ref, model in models.items() if isinstance(models, Mapping) else models:
        predictions = model.predict(ref.load())
        if np.isnan(predictions).all():
            raise InputError(f"The model predicts no probe of {ref.name}. Give it the array that it is for.")
        values = np.full(len(predictions) + len(ref.left_out), np.nan)
        values[np.delete(np.arange(len(values)), ref.left_out)] = predictions
        name = ref.replicate if gene_of(ref.replicate) else ref.tf
        cells = name, ref.design, np.where(np.isnan(values), np.nanmedian(values), values)
        frames.append(pd.DataFrame(dict(zip(COLUMNS, cells, strict=True))))
    if not frames:
        raise InputError("A submission needs at least one test array and its model.")
    write_table(pd.concat(frames), destination, float_format="%.6f")
