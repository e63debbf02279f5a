"""A peak set that is known by name, and not yet read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from explorer.core.errors import InputError
from explorer.core.memo import Memo
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet


@dataclass(frozen=True, eq=False, repr=False)
class PeakSource:
    """A named peak set, which is read when it is first asked for.

    Attributes
    ----------
    readers : by kind of negatives, the default first.
    given : the kinds of negatives that came with the peaks; the others are made.
    start : the motif from a file beside the peaks that bears the set's or the TF's name.
    """

    name: str
    tf: str
    readers: Mapping[str, Callable[[], PeakSet]]
    given: tuple[str, ...] = ()
    start: Motif | None = None
    credit: str = ""
    simulated: bool = False
    memo: Memo = field(default_factory=Memo, init=False)

    def __repr__(self) -> str:
        return f"<PeakSource {self.name}: {', '.join(self.negatives)}{' (simulated)' * self.simulated}>"

    @property
    def negatives(self) -> tuple[str, ...]:
        """Every kind of negatives that `load` takes, the default first."""
        return tuple(self.readers)

    def load(self, negatives: str | None = None) -> PeakSet:
        kind = negatives or self.negatives[0]
        if kind not in self.readers:
            raise InputError(
                f"{self.name} has no negatives {kind!r}. Choose from: {', '.join(self.negatives)}. "
                "Flanks and random regions need BED with a genome, and promoters need start sites."
            )
        return self.memo.get(kind, lambda: self._read(kind))

    def _read(self, kind: str) -> PeakSet:
        peaks = self.readers[kind]()
        # Negatives that came with the peaks may turn out to be shuffles.
        return replace(
            peaks, name=self.name, tf=self.tf, negatives=peaks.negatives if kind == "own" else kind
        )
