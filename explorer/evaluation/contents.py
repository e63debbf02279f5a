"""What a model holds, however deeply it is combined."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from explorer.core.sequences import BASES
from explorer.models import CombinedModel, KmerModel, LookupModel, MatrixModel, Model

#: Kinds of model, simplest first.
COMPLEXITY = (
    "one matrix",
    "a matrix with dinucleotides",
    "several matrices",
    "a table of words",
    "a mixed model",
    "a model with a term for each probe",
)
_PAIRS = ["".join(pair) for pair in product(BASES, repeat=2)]


@dataclass(frozen=True, eq=False)
class Component:
    """One part of a model. What it lacks is None.

    Attributes
    ----------
    array_only : it describes the array, and not the TF.
    energies : positions by bases, in kT from each position's mean; lower binds better.
    pair_energies : first positions by the 16 adjacent pairs, in kT beyond what the single bases explain.
    position_weights : windows, from the probe's free end, by strands.
    """

    name: str
    array_only: bool
    energies: pd.DataFrame | None = None
    pair_energies: pd.DataFrame | None = None
    position_weights: pd.DataFrame | None = None


def _leaves(model: Model, array_only: bool = False) -> Iterator[tuple[Model, bool]]:
    if isinstance(model, CombinedModel):
        for part in model.parts:
            yield from _leaves(part.model, array_only or part.array_only)
    else:
        yield model, array_only


def model_kind(model: Model) -> str:
    """Its place in `COMPLEXITY`, by all that its predictions rest on."""
    leaves = [leaf for leaf, _ in _leaves(model)]
    matrices = [leaf for leaf in leaves if isinstance(leaf, MatrixModel)]
    if len(matrices) == len(leaves):
        return COMPLEXITY[2 if len(matrices) > 1 else int(matrices[0].pair_energies is not None)]
    if all(isinstance(leaf, KmerModel) for leaf in leaves):
        return COMPLEXITY[3]
    return COMPLEXITY[5 if any(isinstance(leaf, LookupModel) for leaf in leaves) else 4]


def model_contents(model: Model) -> list[Component]:
    """The model's parts, those that describe the TF first. For its best 8-mers, see `Model.top_words`."""
    leaves = sorted(_leaves(model), key=lambda leaf: leaf[1])
    return [_component(number, *leaf) for number, leaf in enumerate(leaves, 1)]


def _component(number: int, model: Model, array_only: bool) -> Component:
    if isinstance(model, KmerModel):
        weights = _position_weights(model.position_weights, model.skipped_bases)
        return Component(f"{number}: words", array_only, position_weights=weights)
    if not isinstance(model, MatrixModel):
        return Component(f"{number}: {'probe effects' if array_only else 'other terms'}", array_only)
    energies, pairs = model.energies.astype(np.float64), None
    if model.pair_energies is not None:
        # A pair table's row and column means are single bases' energies, and belong in the logo.
        tables = model.pair_energies.reshape(-1, 4, 4)
        tables = tables - tables.mean(axis=(1, 2), keepdims=True)
        first, second = tables.mean(axis=2), tables.mean(axis=1)
        energies[:-1] += first
        energies[1:] += second
        pairs = _by_position((tables - first[:, :, None] - second[:, None]).reshape(-1, 16), _PAIRS)
    return Component(
        f"{number}: matrix",
        array_only,
        _by_position(energies - energies.mean(axis=1, keepdims=True), list(BASES)),
        pairs,
        _position_weights(model.effects.position_weights, -model.effects.overhang),
    )


def _position_weights(weights: np.ndarray | None, offset: int) -> pd.DataFrame | None:
    if weights is None:
        return None
    weights = weights.reshape(len(weights), -1)
    return _by_position(weights, ["forward", "reverse"] if weights.shape[1] == 2 else ["weight"], offset)


def _by_position(values: np.ndarray, columns: list[str], offset: int = 0) -> pd.DataFrame:
    return pd.DataFrame(values, pd.RangeIndex(1 + offset, 1 + offset + len(values), name="position"), columns)
