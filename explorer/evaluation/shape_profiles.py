"""The mean DNA shape along bound and unbound sites."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.algorithms.peaks.base import fixed_sites
from explorer.core.archive import storable
from explorer.core.monitor import checkpoint
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet
from explorer.core.shape import FEATURES, SHAPE_FLANK, shape_table

#: How many positions are shown on each side of the site.
SHOWN_FLANK = 5
_SITES_AT_A_TIME = 20_000


@storable("shape_profiles")
@dataclass(frozen=True, eq=False)
class ShapeProfiles:
    """The arrays are (bound and unbound, features, positions); `start` is the matrix that chose the sites."""

    start: Motif
    means: np.ndarray
    deviations: np.ndarray
    counts: np.ndarray

    def to_frame(self) -> pd.DataFrame:
        """Columns: sites, feature, position (the site begins at 1; a step is at a half), mean, sd, n."""
        positions = np.arange(self.means.shape[2]) + 1.0 - SHOWN_FLANK
        names = ["sites", "feature", "position"]
        index = pd.MultiIndex.from_product([["bound", "unbound"], list(FEATURES), positions], names=names)
        columns = {"mean": self.means.ravel(), "sd": self.deviations.ravel(), "n": self.counts.ravel()}
        table = pd.DataFrame(columns, index).reset_index()
        table.loc[table["feature"].isin(["HelT", "Roll"]), "position"] += 0.5
        return table


def shape_profiles(peaks: PeakSet, start: Motif) -> ShapeProfiles:
    """Along the fixed sites of the peaks and of the negatives, on the start matrix's strand."""
    table, examples, shown = shape_table(), fixed_sites(peaks, start), len(start) + 2 * SHOWN_FLANK
    sites = examples.regions.best_sites(start.log_odds)
    moments = np.zeros((3, 2, len(FEATURES), shown))
    for side, label in enumerate((True, False)):
        rows = np.flatnonzero(sites.found & (examples.labels == label))
        for first in range(0, len(rows), _SITES_AT_A_TIME):
            checkpoint()
            some = sites.take(rows[first : first + _SITES_AT_A_TIME])
            profiles = table.profiles(examples.regions.read(some, len(start), SHOWN_FLANK + SHAPE_FLANK))
            values = np.stack([values[:, SHAPE_FLANK:][:, :shown] for values in profiles.values()], axis=1)
            moments[:, side] += [np.isfinite(values).sum(0), np.nansum(values, 0), np.nansum(values**2, 0)]
    means, squares = moments[1:] / np.where(moments[0] > 0, moments[0], np.nan)
    return ShapeProfiles(start, means, np.sqrt(np.maximum(squares - means**2, 0)), moments[0].astype(int))
