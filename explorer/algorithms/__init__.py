"""How models are trained: one published method, or family, per file. See `registry`."""

lazy import pandas as pd

lazy from explorer.algorithms.registry import algorithm_table


def algorithms() -> pd.DataFrame:
    """A row per algorithm, indexed by name."""
    return algorithm_table()
