"""The factors of the simulated set. Each teaches one thing, and none is a real protein."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.core.motif import Motif
from explorer.core.sequences import BASES
from explorer.models import CombinedModel, MatrixModel, Model, Part, Provenance

_ALLOWED = {"R": "AG", "Y": "CT", "W": "AT", "S": "CG", "K": "GT", "M": "AC", "N": "ACGT"}


@dataclass(frozen=True, eq=False)
class Truth:
    """What was planted.

    Attributes
    ----------
    model : the binding that the probes were given. It has none of the array's effects.
    description : one sentence.
    brightness : the signal of one fully bound site, in units of the unbound probes' signal.
    noise : the standard deviation of the logarithm of a spot's signal.
    """

    model: Model
    description: str
    brightness: float = 25.0
    noise: float = 0.15

    @property
    def motifs(self) -> list[Motif]:
        return self.model.motifs


def _matrix(site: str, mu: float = 0.0) -> MatrixModel:
    """A mismatch costs about 3 kT at a capital letter, and 1 kT at a small one."""
    allowed = np.array([[base in _ALLOWED.get(letter, letter) for base in BASES] for letter in site.upper()])
    costs = np.array([[3.0 if letter.isupper() else 1.0] for letter in site])
    spread = np.random.RandomState(list(site.encode())).uniform(0.7, 1.3, allowed.shape)
    return MatrixModel(np.where(allowed, 0.0, costs * spread), mu=mu)


def _palindrome(site: str) -> MatrixModel:
    energies = _matrix(site).energies
    return MatrixModel((energies + energies[::-1, ::-1]) / 2)


def _dependent() -> MatrixModel:
    model = _matrix("TAATNNGc")
    pairs = np.zeros((model.width - 1, 16))
    pairs[4] = 3.5
    pairs[4, [4 * BASES.index(first) + BASES.index(second) for first, second in ("CC", "TA", "GT")]] = 0.0
    return replace(model, pair_energies=pairs)


def _mixture(*sites: tuple[str, float], mu: float = 0.0) -> CombinedModel:
    return CombinedModel(tuple(Part(_matrix(site, mu), weight) for site, weight in sites))


def build_truth(name: str, seed: int) -> Truth:
    match name:
        case "SimPlain":
            truth = Truth(
                _matrix("aGATAAGa"), "One plain matrix, AGATAAGA, whose positions act independently."
            )
        case "SimPalindrome":
            truth = Truth(_palindrome("cCACGTGg"), "One plain matrix, CCACGTGG, the same on both strands.")
        case "SimLong":
            truth = Truth(
                _matrix("tgCGTGGGCGgt", mu=3.5),
                "One plain matrix of 12 bases, too long for an 8-mer to cover.",
            )
        case "SimDinucleotide":
            truth = Truth(
                _dependent(), "After TAAT come CC, TA or GT but not their mixtures, which no matrix can say."
            )
        case "SimTwoModes":
            truth = Truth(
                _mixture(("GTAAACAa", 1.0), ("GACGCAGt", 0.6)),
                "Two unrelated sites, GTAAACAA and the weaker GACGCAGT, which need two motifs.",
            )
        case "SimGap":
            gaps = {2: 0.6, 3: 1.0, 4: 0.6}
            truth = Truth(
                _mixture(*((f"CGGA{'N' * gap}ACCT", weight) for gap, weight in gaps.items()), mu=1.5),
                "Two half sites, CGGA and ACCT, with a gap of 2, 3 or 4 bases between them.",
            )
        case "SimWeak":
            description = "A plain matrix, AACAATGG, whose signal barely rises above the noise."
            truth = Truth(_matrix("aACAATgg"), description, brightness=2.5, noise=0.3)
        case "SimSaturated":
            description = (
                "A plain matrix, ATGACTCAT, with so much protein that good and best sites look alike."
            )
            truth = Truth(_matrix("aTGACTCAt", mu=4.0), description, brightness=45.0)
        case _:
            site = "".join(np.random.RandomState([seed, *name.encode()]).choice(list(BASES), 8))
            truth = Truth(
                _matrix(site[0].lower() + site[1:-1] + site[-1].lower()), f"One plain matrix, {site}."
            )
    origin = Provenance("planted truth", tf=name, simulated=True)
    return replace(truth, model=replace(truth.model, provenance=origin))
