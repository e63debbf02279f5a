"""Simulated arrays with a known answer. They are labelled as simulated wherever they go."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache, partial
from math import ceil, gcd, isqrt

import numpy as np

from explorer.core.archive import digest
from explorer.core.array import PBMArray
from explorer.core.design import DREAM5_LINKER, Design
from explorer.core.errors import InputError
from explorer.datasets.dataset import ArrayRef, Dataset
from explorer.io.pbm import MAX_ARRAYS
from explorer.io.spots import MAX_PROBES
lazy from explorer.datasets.planted import (
    Truth,
    build_truth,  # Models need Numba, which opening a set does not.
)
lazy from explorer.models import ArrayEffects, CombinedModel, MatrixModel, Model

#: Part of every array's digest. Raise it whenever the simulated values change.
SIMULATOR_VERSION = 1
#: The factors, each with what stands for its family.
PLANTED = {
    "SimPlain": "plain matrix",
    "SimTwoModes": "two modes",
    "SimDinucleotide": "dinucleotide",
    "SimGap": "variable gap",
    "SimPalindrome": "plain matrix",
    "SimLong": "plain matrix",
    "SimWeak": "weak",
    "SimSaturated": "saturated",
}
DESIGNS = ("A", "B")
WORD, BASES_PER_PROBE = 10, 35
_STEP = BASES_PER_PROBE - WORD + 1
#: So many probes hold every 10-mer.
FULL_DESIGN = ceil(4**WORD / _STEP)
UNBOUND_SIGNAL, SCANNER_MAXIMUM = 1500.0, 65535.0
#: Sites may run this far into the linker, and the last counts for this share of the first.
_BASES_READ, _WEIGHT_AT_GLASS = 40, 0.4


def simulate(tfs: int | Iterable[str] = len(PLANTED), probes: int = FULL_DESIGN, seed: int = 0) -> Dataset:
    """Planted factors on two de Bruijn designs. An array is computed only when it is needed.

    Parameters
    ----------
    tfs : names from `PLANTED`, or how many. Those past the eighth are random plain matrices.
    probes : on each design. With fewer than `FULL_DESIGN`, some 10-mers are missing.
    """
    if not 1 <= probes <= MAX_PROBES or not 0 <= seed < 2**32:
        raise InputError(f"A simulation needs 1 to {MAX_PROBES:,} probes and a seed of 0 or more.")
    if isinstance(tfs, int):
        if not 1 <= tfs <= MAX_ARRAYS:
            raise InputError(f"A simulation needs 1 to {MAX_ARRAYS:,} TFs, not {tfs}.")
        tfs = [*PLANTED, *(f"Sim{number:04}" for number in range(len(PLANTED) + 1, tfs + 1))][:tfs]
    names = list(dict.fromkeys(map(_known_name, [tfs] if isinstance(tfs, str) else tfs)))
    recipes = [(tf, design, probes, seed) for tf in names for design in DESIGNS]
    refs = tuple(
        ArrayRef("", *recipe[:2], "", digest((SIMULATOR_VERSION, recipe)), partial(_array, *recipe), True)
        for recipe in recipes
    )
    families = {tf: PLANTED.get(tf, "plain matrix") for tf in names}
    return Dataset("Simulated", refs, True, "Simulated by TF Explorer; not measurements", families)


def planted_truth(tf: str, seed: int = 0) -> Truth:
    """The `model`, `motifs` and `description` of a simulated factor."""
    return build_truth(_known_name(tf), seed)


def _known_name(tf: str) -> str:
    name = next((name for name in PLANTED if name.casefold() == tf.casefold()), tf)
    if name not in PLANTED and not re.fullmatch(r"Sim\d{4,5}", name):
        raise InputError(f"{tf!r} is not a simulated factor. Choose from: {', '.join(PLANTED)}.")
    return name


@cache
def _shift_register_bits() -> np.ndarray:
    """One period of the recurrence of x^20 + x^3 + 1, in which each run of 20 bits but zeros comes once."""
    bits, known = np.ones(4**WORD - 1, np.uint8), 2 * WORD
    while known < len(bits):
        # The recurrence also holds with both lags doubled, so ever longer stretches follow at once.
        scale = 1 << (known // 20).bit_length() - 1
        count = min(17 * scale, len(bits) - known)
        bits[known : known + count] = bits[known - 17 * scale :][:count] ^ bits[known - 20 * scale :][:count]
        known += count
    return bits


def de_bruijn(random: np.random.RandomState) -> np.ndarray:
    """A cycle of 4**10 base codes that holds each 10-mer once."""
    bits = _shift_register_bits()
    # Every n-th bit is another such sequence, if n shares no factor with the period.
    while gcd(stride := random.randint(1000, len(bits)), len(bits)) != 1:
        pass
    pairs = np.tile(bits[np.arange(len(bits), dtype=np.int64) * stride % len(bits)], 2)
    cycle = 2 * pairs[::2] + pairs[1::2]
    longest_run = np.append(cycle, cycle[:WORD]).tobytes().find(bytes(WORD - 1))
    return random.permutation(4).astype(np.uint8)[np.insert(cycle, longest_run, 0)]


@lru_cache(4)
def _design(name: str, probes: int, seed: int) -> tuple[Design, np.ndarray, np.ndarray]:
    """The probes, the factor by which each shines whatever the TF, and their (row, column) on the slide."""
    random = np.random.RandomState([seed, *name.encode()])
    cycles = [
        np.pad(de_bruijn(random), (0, BASES_PER_PROBE), "wrap") for _ in range(ceil(probes / FULL_DESIGN))
    ]
    windows = [np.lib.stride_tricks.sliding_window_view(cycle, BASES_PER_PROBE) for cycle in cycles]
    codes = np.vstack([window[::_STEP][:FULL_DESIGN] for window in windows])[:probes]
    letters = np.frombuffer(b"ACGT", np.uint8)[codes].view(f"S{BASES_PER_PROBE}")[:, 0]
    # Part of the bias follows the bases, and so carries over to the other design. The rest does not.
    bias = np.exp(1.2 * ((codes == 2).mean(axis=1) - 0.25) + random.normal(0, 0.12, probes))
    places = np.array(np.divmod(random.permutation(probes), isqrt(probes - 1) + 1), np.float64) + 1
    return Design(letters, name, DREAM5_LINKER), bias, places


def _on_array(model: Model) -> Model:
    """The model with sites counting for less the nearer they are to the glass."""
    if isinstance(model, CombinedModel):
        return replace(model, parts=tuple(replace(part, model=_on_array(part.model)) for part in model.parts))
    assert isinstance(model, MatrixModel)
    weights = np.linspace(1, _WEIGHT_AT_GLASS, _BASES_READ - model.width + 1)
    return replace(model, effects=ArrayEffects(_BASES_READ, np.column_stack([weights, weights])))


def _array(tf: str, design_name: str, probes: int, seed: int) -> PBMArray:
    design, bias, (row, column) = _design(design_name, probes, seed)
    truth = planted_truth(tf, seed)
    random = np.random.RandomState([seed, *f"{tf} {design_name}".encode()])
    tilt = random.uniform(-0.15, 0.15, 2)
    shading = np.exp(tilt[0] * (row / row.max() - 0.5) + tilt[1] * (column / column.max() - 0.5))
    bound = truth.brightness * _on_array(truth.model).predict(design)
    signal = UNBOUND_SIGNAL * (1 + bound) * bias * shading * random.lognormal(0, truth.noise, probes)
    background = 300 * shading * random.lognormal(0, 0.1, probes)
    spots = {"background": background.round(), "row": row, "column": column}
    return PBMArray(design, np.minimum(signal, SCANNER_MAXIMUM).round(1), tf, spots=spots, simulated=True)
