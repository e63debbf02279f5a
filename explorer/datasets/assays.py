"""Tables of sequences and values on which to score models: the catalogue's, and a simulated one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.core.sequences import decode
from explorer.datasets.catalogue import Progress, fetch
from explorer.datasets.simulator import planted_truth
from explorer.io.values import read_values


@dataclass(frozen=True)
class KnownAssay:
    """A column of a file of a catalogue entry. With no entry, it is simulated."""

    tf: str
    higher_is_stronger: bool
    entry: str = ""
    file: str = ""
    value: str = ""

    def read(self, progress: Progress | None = None) -> pd.DataFrame:
        if not self.entry:
            return simulate_assay(self.tf)
        return read_values(fetch(self.entry, progress) / self.file, value=self.value)


KNOWN_ASSAYS = {
    "Max, MITOMI": KnownAssay("Max", False, "mitomi", "Max_Pho4_ddG.csv", "MAX_ddG_mean"),
    "Pho4, MITOMI": KnownAssay("Pho4", False, "mitomi", "Max_Pho4_ddG.csv", "Pho4_ddG_mean"),
    "Pho4, genomic-context PBM": KnownAssay("Pho4", True, "pho4", "Pho4_gcPBM.xlsx", "Alexa488Adjusted"),
    "SimPlain (simulated)": KnownAssay("SimPlain", False),
}


def simulate_assay(tf: str, count: int = 200, noise: float = 0.4) -> pd.DataFrame:
    """Binding energies in kT, with noise, of a simulated factor's mutated sites in random flanks."""
    truth, random = planted_truth(tf), np.random.default_rng(0)
    site = truth.motifs[0].probabilities.argmax(axis=1)
    codes = random.integers(4, size=(count, len(site) + 12))
    codes[:, 6:-6] = np.where(random.random((count, len(site))) < 0.2, codes[:, 6:-6], site)
    sequences = decode(codes)
    energies = -np.log(truth.model.score(sequences)) + random.normal(0, noise, count)
    return pd.DataFrame({"sequence": sequences, "value": energies})
