"""DNA shape from the pentamer table of DNAshape (Zhou et al. 2013)."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from explorer.core.archive import storable
from explorer.core.errors import InputError
from explorer.core.folders import data_folders
from explorer.core.sequences import OTHER, encode, pad
from explorer.core.words import reverse_words, word_numbers

#: Each feature's name and unit. HelT and Roll belong to the step from a base to the next.
FEATURES = {
    "HelT": "Helix twist (°)",
    "ProT": "Propeller twist (°)",
    "MGW": "Minor groove width (Å)",
    "Roll": "Roll (°)",
}
#: How many bases on each side of a site its features depend on.
SHAPE_FLANK = 3

_PENTAMER = "11111"
_IS_STEP = np.array([True, False, False, True])
#: The file's fields for each feature, before and after a pentamer's middle base.
_FIELDS = (22, 25, 7, 7, 1, 1, 16, 19)


@storable("shape_table")
@dataclass(frozen=True, eq=False, repr=False)
class ShapeTable:
    """`values` is (pentamers, features, 2): the step before the middle base and after, or its value twice."""

    values: np.ndarray

    def profiles(self, codes: np.ndarray) -> dict[str, np.ndarray]:
        """Each feature by base, or by step, as DNAshape gives it: NaN at the ends and at other letters."""
        unknown = np.full((1, *self.values.shape[1:]), np.nan)
        values = np.concatenate([self.values, unknown])[word_numbers(pad(codes, 2, 2), _PENTAMER)]
        first, second = values[:, :-1, :, 1], values[:, 1:, :, 0]
        steps = (np.fmin(first, second) + np.fmax(first, second)) / 2  # One of the two may be missing.
        return {
            name: steps[..., index] if _IS_STEP[index] else values[..., index, 0]
            for index, name in enumerate(FEATURES)
        }

    def site_features(self, codes: np.ndarray) -> np.ndarray:
        """(sites, 8 * width) from sites with `SHAPE_FLANK` bases on each side: four features, then products.

        Values are scaled to the table's extremes. A base has the step that follows it. A second-order
        value is the product of a base's and the next one's, or of the two steps beside a base.
        """
        count, length = codes.shape
        words = np.zeros((count, length - 4), np.intp)
        for place in range(5):
            words = words * (OTHER + 1) + codes[:, place : length - 4 + place]
        features = np.empty((count, 2, len(FEATURES), length - 2 * SHAPE_FLANK), np.float32)
        for index, (before, after) in enumerate(self._scaled):
            if _IS_STEP[index]:
                values = (after[words[:, :-1]] + before[words[:, 1:]]) / 2
                features[:, 0, index] = values[:, 1:]
            else:
                values = before[words[:, 1:]]
                features[:, 0, index] = values[:, :-1]
            features[:, 1, index] = values[:, :-1] * values[:, 1:]
        return features.reshape(count, 2 * len(FEATURES) * features.shape[-1])

    @cached_property
    def _scaled(self) -> np.ndarray:
        """(features, 2, words of five letters), where an unknown base gives the mean of the four."""
        least, most = self.values.min(axis=(0, 2), keepdims=True), self.values.max(axis=(0, 2), keepdims=True)
        scaled = ((self.values - least) / (most - least + 1e-6)).reshape((4,) * 5 + (-1,))
        for axis in range(5):
            scaled = np.concatenate([scaled, scaled.mean(axis=axis, keepdims=True)], axis=axis)
        return np.ascontiguousarray(scaled.reshape(-1, len(FEATURES), 2).transpose(1, 2, 0), np.float32)


def shape_table() -> ShapeTable:
    """The catalogue's table. It has a licence of its own, so it is downloaded and never shipped."""
    for folder in data_folders():
        if (path := folder / "shape" / "QueryTable.dat").is_file():
            return _read_table(path)
    raise InputError("DNA shape needs the pentamer table. Download it with: tf-explorer fetch shape")


@cache
def _read_table(path: Path) -> ShapeTable:
    """The file lists one pentamer of each reverse-complement pair."""
    values = np.full((4**5, len(FEATURES), 2), np.nan)
    try:
        fields = np.loadtxt(path, str, usecols=(0, *_FIELDS), ndmin=2)
        words = word_numbers(encode(fields[:, 0]), _PENTAMER)[:, 0]
        values[words] = fields[:, 1:].astype(float).reshape(len(words), -1, 2)
        values[reverse_words(5)[words]] = values[words, :, ::-1]
        if np.isnan(values).any():
            raise ValueError("some pentamers are missing")
    except (OSError, ValueError, IndexError) as error:
        raise InputError(f"{path} is damaged ({error}). Run again: tf-explorer fetch shape") from error
    return ShapeTable(values)
