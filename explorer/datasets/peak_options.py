"""How a peak set is cut, and where its negatives come from."""

from dataclasses import dataclass
from numbers import Integral

from explorer.core.errors import InputError
from explorer.core.genome import Genome
from explorer.core.peaks import MAX_PEAK_LENGTH
from explorer.io.text import FilePath

DEFAULT_WIDTH = 100
#: The kinds of negatives that can be made.
NEGATIVES = {
    "flanks": "The stretch that follows each peak, after a gap",
    "shuffled": "Each peak, shuffled with its adjacent pairs kept",
    "genomic": "Random regions without repeats",
    "promoters": "Random promoter regions without repeats",
    "gc-matched": "Random regions without repeats, each with the GC content of a peak",
}


@dataclass(frozen=True)
class PeakOptions:
    """The keywords of `read_peaks` and `open_peak_sets`.

    Attributes
    ----------
    genome : FASTA, compressed FASTA or 2bit, for peaks that are given as BED or narrowPeak.
    width : the bases around each summit or middle. By default 100 for regions, and all of a sequence.
    whole : keep each region as it is, as for ChIP-exo.
    top : keep only so many of the strongest peaks.
    gap : the bases between a peak and its flank.
    promoters, upstream : a BED of start sites or a GTF, and how far upstream of each a promoter reaches.
    repeats : a BED of repeats, which random negatives avoid as they do soft-masked bases.
    """

    genome: FilePath | Genome | None = None
    width: int | None = None
    whole: bool = False
    top: int | None = None
    gap: int = 100
    promoters: FilePath | None = None
    upstream: int = 5000
    repeats: FilePath | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {"width": (1, MAX_PEAK_LENGTH), "top": (1, 10**9), "upstream": (1, 10**9)}
        for name, (least, most) in (limits | {"gap": (0, 10**9), "seed": (0, 2**63)}).items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and least <= int(value) <= most):
                raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
        if self.whole and self.width:
            raise InputError("Whole regions keep their own widths. Give either whole or width.")
