"""The one list of algorithms, from which widgets, help and tables are made."""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.algorithms.base import Algorithm, is_built_in
from explorer.core.errors import InputError
from explorer.models import Model

_BY_NAME: dict[str, type[Algorithm]] = {}


def register[Registered: type[Algorithm]](algorithm: Registered) -> Registered:
    """Class decorator that offers an algorithm everywhere. Registering your own again replaces it."""
    name = algorithm.about.name
    if not is_built_in(algorithm):
        _import_built_in()
    taken = _BY_NAME.get(name.casefold())
    if taken and is_built_in(taken):
        raise InputError(f"{name} is a built-in algorithm. Give yours another name.")
    _BY_NAME[name.casefold()] = algorithm
    return algorithm


@cache
def _import_built_in() -> None:
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}."):
        import_module(module.name)


def registered(data: str | None = None) -> list[type[Algorithm]]:
    """All algorithms by name, or those that train on "array" or on "peaks"."""
    _import_built_in()
    return [algorithm for _, algorithm in sorted(_BY_NAME.items()) if data in (None, algorithm.data)]


def make_algorithm(name: str, /, **options: Any) -> Any:
    """The algorithm of that name, in any letter case, with those options."""
    _import_built_in()
    algorithm = _BY_NAME.get(name.strip().casefold())
    if algorithm is None:
        names = ", ".join(known.about.name for known in registered())
        raise InputError(f"No algorithm is called {name!r}. Choose from: {names}.")
    return algorithm(**options)


def train(name: str, data: Any, /, others: Any = None, **options: Any) -> Model:
    """Train the named algorithm on an array or a peak set. Options are keywords.

    `others` are arrays of other TFs, for the methods and pre-processing steps that use them.
    """
    algorithm = make_algorithm(name, **options)
    return algorithm.train(data) if others is None else algorithm.train(data, others)


def algorithm_table() -> pd.DataFrame:
    """A row per algorithm, indexed by name."""
    rows = {
        algorithm.about.name: {
            "data": algorithm.data,
            "model_type": algorithm.about.model_type,
            "source": algorithm.about.source,
            "fidelity": algorithm.about.fidelity,
            "uses_other_arrays": getattr(algorithm(), "uses_other_arrays", False),
            "summary": algorithm.about.summary,
            "options": algorithm().options,
        }
        for algorithm in registered()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("name")
