"""One protein binding microarray experiment."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from explorer.core.archive import digest
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.core.memo import Memo

#: What else a file may say of each spot. `intensities` is the median signal where a file has both.
SPOT_COLUMNS = ("background", "signal_mean", "background_mean", "flagged", "row", "column")


@dataclass(frozen=True, eq=False, repr=False)
class PBMArray:
    """The intensity of each probe of a design, in file order.

    Attributes
    ----------
    intensities : (probes,) finite values.
    spots : further (probes,) columns, named as in `SPOT_COLUMNS`. `flagged` is true for a bad spot.
    notices : what was left out or assumed on reading, a sentence each.
    """

    design: Design
    intensities: np.ndarray
    tf: str = ""
    replicate: str = ""
    file: str = ""
    spots: Mapping[str, np.ndarray] = field(default_factory=dict)
    simulated: bool = False
    notices: tuple[str, ...] = ()
    memo: Memo = field(default_factory=Memo, init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "intensities", np.ascontiguousarray(self.intensities, np.float64))
        for name, values in {"intensities": self.intensities, **self.spots}.items():
            if values.shape != (len(self.design),):
                raise InputError(f"{len(self.design)} probes need one value each in {name}: {values.shape}.")
        if not np.isfinite(self.intensities).all():
            raise InputError("Intensities must be finite numbers. Leave out the probes that have none.")

    def __len__(self) -> int:
        return len(self.intensities)

    def __repr__(self) -> str:
        return f"<PBMArray {self.name}: {len(self):,} probes{', simulated' * self.simulated}>"

    @property
    def name(self) -> str:
        return "_".join(filter(None, (self.tf, self.replicate, self.design.name))) or "array"

    @property
    def sequences(self) -> list[str]:
        return self.design.sequences

    @cached_property
    def digest(self) -> str:
        """Identifies the content, whatever the file and the TF are called."""
        return digest((self.design.letters, self.design.linker, self.intensities, dict(self.spots)))

    @cached_property
    def brightest_first(self) -> np.ndarray:
        """Row numbers by falling intensity. Ties go by sequence, so row order never matters."""
        by_sequence = np.argsort(self.design.letters, kind="stable")
        return by_sequence[np.argsort(-self.intensities[by_sequence], kind="stable")]

    @cached_property
    def good(self) -> np.ndarray:
        """(probes,) true where the spot is not flagged."""
        return ~self.spots["flagged"].astype(bool) if "flagged" in self.spots else np.ones(len(self), bool)

    def unflagged(self) -> PBMArray:
        return self if self.good.all() else self.memo.get("unflagged", lambda: self.take(self.good))

    def take(self, rows: np.ndarray) -> PBMArray:
        """The array of those rows, given as numbers or as a mask."""
        spots = {name: values[rows] for name, values in self.spots.items()}
        return replace(self, design=self.design.take(rows), intensities=self.intensities[rows], spots=spots)

    def with_intensities(self, intensities: np.ndarray) -> PBMArray:
        return replace(self, intensities=intensities)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"sequence": self.sequences, "intensity": self.intensities, **self.spots})
