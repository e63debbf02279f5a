"""How models are trained: one published method, or family, per file. See `registry`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def algorithms() -> "pd.DataFrame":
    """A row per algorithm, indexed by name."""
    from explorer.algorithms.registry import algorithm_table

    return algorithm_table()
