"""A set of arrays, and how they pair up into training and test runs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import permutations

import numpy as np
import pandas as pd

from explorer.core.archive import digest
from explorer.core.array import PBMArray
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.io.names import design_name

ARRAYS_IN_MEMORY = 100
#: Probe bias needs no more arrays of a design than this, and a job's cost must not grow with the collection.
OTHER_ARRAYS_PER_DESIGN = 24
#: One in this many probes is held out for testing where a TF has one array.
HELD_OUT_ONE_IN = 3


@dataclass(frozen=True)
class ArrayRef:
    """What is known of an array without holding it in memory.

    Attributes
    ----------
    digest : identifies its content.
    left_out : the positions of the rows of its file that it lacks, for files that go by position.
    """

    file: str
    tf: str
    design: str
    replicate: str
    digest: str
    read: Callable[[], PBMArray] = field(compare=False, repr=False)
    simulated: bool = False
    left_out: tuple[int, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def of(cls, array: PBMArray) -> ArrayRef:
        """For an array that stays in memory."""
        labels = array.file, array.tf, array.design.name, array.replicate
        return cls(*labels, array.digest, lambda: array, array.simulated)

    @property
    def name(self) -> str:
        return "_".join(filter(None, (self.tf, self.replicate, self.design)))

    def load(self) -> PBMArray:
        return _load(self)


@lru_cache(ARRAYS_IN_MEMORY)
def _load(ref: ArrayRef) -> PBMArray:
    array = ref.read()
    design = Design(array.design.letters, ref.design, array.design.linker)
    return replace(array, design=design, tf=ref.tf, replicate=ref.replicate, file=ref.file)


def forget_loaded_arrays() -> None:
    """Free their memory. Any that is needed again is read again."""
    _load.cache_clear()


@dataclass(frozen=True)
class Run:
    """Train on one array and test on another. `column` is the experiment's label in the heatmap."""

    column: str
    train: ArrayRef
    test: ArrayRef
    direction: str

    @property
    def tf(self) -> str:
        return self.train.tf


@dataclass(frozen=True, eq=False)
class Dataset:
    """Arrays with the same TF and replicate are one experiment, and one column of the heatmap.

    Attributes
    ----------
    families : the structural family of each TF, where it is known.
    notices : what was left out or assumed on opening, a sentence each.
    sources : the paths and catalogue names that open it again.
    peak_sources : those of the peak sets that were given with it, for the app's In vivo page.
    """

    name: str
    arrays: tuple[ArrayRef, ...]
    simulated: bool = False
    credit: str = ""
    families: Mapping[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    peak_sources: tuple[str, ...] = ()

    @classmethod
    def of(cls, arrays: Iterable[PBMArray], name: str = "My arrays") -> Dataset:
        arrays = list(arrays)
        return cls(name, tuple(map(ArrayRef.of, arrays)), any(array.simulated for array in arrays))

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self.arrays)} arrays, {len(self.columns)} experiments>"

    @cached_property
    def experiments(self) -> dict[str, list[ArrayRef]]:
        """The arrays of each column."""
        by_tf: dict[str, dict[str, list[ArrayRef]]] = {}
        for ref in sorted(
            self.arrays, key=lambda ref: (ref.tf.casefold(), ref.replicate, ref.design, ref.file)
        ):
            by_tf.setdefault(ref.tf.casefold(), {}).setdefault(ref.replicate, []).append(ref)
        return {
            f"{refs[0].tf} {replicate}".strip() if len(replicates) > 1 else refs[0].tf: refs
            for replicates in by_tf.values()
            for replicate, refs in replicates.items()
        }

    @property
    def columns(self) -> list[str]:
        return list(self.experiments)

    @cached_property
    def runs(self) -> dict[str, list[Run]]:
        """Each column's runs: every array against every other, or one array against its held-out probes."""
        return {column: _runs(column, refs) for column, refs in self.experiments.items()}

    def select_columns(self, names: Iterable[str]) -> list[str]:
        """The columns with those labels, TFs or replicates (such as DREAM5 ids), in any letter case."""
        chosen: list[str] = []
        for name in [names] if isinstance(names, str) else names:
            wanted = name.strip().casefold()
            found = [
                c
                for c, refs in self.experiments.items()
                if wanted and wanted in map(str.casefold, (c, refs[0].tf, refs[0].replicate))
            ]
            if not found:
                raise InputError(f"{self.name} has no TF {name!r}. It has: {', '.join(self.columns[:100])}.")
            chosen += found
        return list(dict.fromkeys(chosen))

    def family(self, column: str) -> str:
        return self.families.get(self.experiments[column][0].tf, "")

    def others(self, column: str) -> tuple[ArrayRef, ...]:
        """Arrays of other TFs on this column's designs, from which probe bias may be learned."""
        own = self.experiments[column]
        chosen: list[ArrayRef] = []
        for design in sorted({ref.design for ref in own}):
            others = (
                ref for ref in self._by_design[design] if not any(_same_source(ref, mine) for mine in own)
            )
            chosen += [ref for _, ref in zip(range(OTHER_ARRAYS_PER_DESIGN), others, strict=False)]
        return tuple(chosen)

    @cached_property
    def _by_design(self) -> dict[str, list[ArrayRef]]:
        groups: dict[str, list[ArrayRef]] = {}
        for ref in sorted(self.arrays, key=lambda ref: (ref.tf.casefold(), ref.replicate, ref.file)):
            groups.setdefault(ref.design, []).append(ref)
        return groups

    def pairing(self) -> pd.DataFrame:
        """A row per array, with the columns of a sample sheet: `file`, `tf`, `design`, `replicate`."""
        rows = [(ref.file, ref.tf, ref.design, ref.replicate) for ref in self.arrays]
        return pd.DataFrame(rows, columns=["file", "tf", "design", "replicate"])

    def with_pairing(self, pairing: pd.DataFrame) -> Dataset:
        """The data set after an edit of its `pairing` table, whose rows must stay in their order."""
        cells = pairing[["tf", "design", "replicate"]].fillna("").astype(str).map(str.strip)
        cells["design"] = cells["design"].map(design_name)
        if len(cells) != len(self.arrays) or (cells["tf"] == "").any():
            raise InputError("The pairing needs one row for each array, and a TF in every row.")
        edited = zip(self.arrays, cells.to_dict("records"), strict=True)
        return replace(self, arrays=tuple(replace(ref, **row) for ref, row in edited))


def _same_source(first: ArrayRef, second: ArrayRef) -> bool:
    return first.tf.casefold() == second.tf.casefold() or first.digest == second.digest


def _runs(column: str, refs: list[ArrayRef]) -> list[Run]:
    if len(refs) == 1:
        return [Run(column, _share(refs[0], False), _share(refs[0], True), "held-out probes of one array")]
    designs = [ref.design for ref in refs]
    if not all(designs) or len(set(designs)) < len(designs):
        refs = [replace(ref, design=f"{ref.design} #{number}".strip()) for number, ref in enumerate(refs, 1)]
    return [
        Run(column, train, test, f"{train.design} → {test.design}") for train, test in permutations(refs, 2)
    ]


def _share(ref: ArrayRef, held_out: bool) -> ArrayRef:
    design = f"{ref.design} ({'held-out' if held_out else 'training'} probes)".strip()
    key = digest((ref.digest, HELD_OUT_ONE_IN, held_out))
    return replace(ref, design=design, digest=key, read=partial(_read_share, ref, held_out), left_out=())


def _read_share(ref: ArrayRef, held_out: bool) -> PBMArray:
    """The split goes by sequence, so repeats of a probe stay together and row order does not matter."""
    array = ref.load()
    distinct, probe = np.unique(array.design.letters, return_inverse=True)
    tested = np.random.RandomState(0).permutation(len(distinct)) % HELD_OUT_ONE_IN == 0
    return array.take(tested[probe] == held_out)
