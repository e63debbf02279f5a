"""From files, folders and catalogue names to a data set."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from explorer.core.array import PBMArray
from explorer.core.errors import InputError
from explorer.core.monitor import checkpoint
from explorer.datasets.array_cache import ArrayFile, trim_cache
from explorer.datasets.catalogue import CATALOGUE, cached_folder
from explorer.datasets.dataset import ArrayRef, Dataset
from explorer.datasets.factors import family_of, named_by_gene
from explorer.datasets.sheets import listed_files, relabelled
from explorer.datasets.simulator import simulate
from explorer.io.columns import is_bare_pair, predicted_columns
from explorer.io.kinds import identify
from explorer.io.layout import open_table
from explorer.io.names import stem
from explorer.io.text import LimitError, folder_entries

Source = str | Path | PBMArray | Dataset
Column = str | int | None

SIMULATED = "simulated"
#: The TF and design of the public files whose names do not give them.
_PUBLIC_LABELS = {
    "pho4/Pho4_deBruijn.txt": ("Pho4", "universal"),
    "pho4/Pho4_gcPBM.xlsx": ("Pho4", "genomic"),
}
_WHY_SKIPPED = {
    "unknown": "it has no table of sequences and values",
    "predictions": "it holds predictions, or several columns of values of which none is called 'signal'",
    "model": "it is a saved model",
}
_HOW_TO_IMPORT = "import it as predictions (read_supplied, --import, or the box in the upload form)"


def open_dataset(
    sources: Source | Iterable[Source] | None = None,
    sample_sheet: str | Path | None = None,
    *,
    sequence: Column = None,
    value: Column = None,
) -> Dataset:
    """Open arrays, and pair them by TF. An array is loaded only when it is needed.

    Parameters
    ----------
    sources : files, folders, names from the catalogue or "simulated", arrays and data sets. With none,
        the DREAM5 arrays if they have been fetched, and else the simulated set.
    sample_sheet : overrides the TF, design and replicate of the files that it lists. One among the sources,
        or in a folder, is found without this.
    sequence, value : the columns to read, as for `read_pbm`.
    """
    listed = _as_list(sources)
    if not listed and sample_sheet is None:
        listed = ["dream5" if cached_folder("dream5") else SIMULATED]
    if len(listed) == 1 and isinstance(listed[0], Dataset) and sample_sheet is None:
        return listed[0]
    collection = _Collection(sequence, value, sheets=[] if sample_sheet is None else [_path(sample_sheet)])
    for source in listed:
        collection.add(source)
    given = [*listed, *([] if sample_sheet is None else [sample_sheet])]
    return replace(collection.finish(), sources=tuple(name for source in given for name in _names_of(source)))


def _as_list(sources: Source | Iterable[Source] | None) -> list[Source]:
    return [] if sources is None else [sources] if isinstance(sources, Source) else list(sources)


def _names_of(source: Source) -> tuple[str, ...]:
    if isinstance(source, PBMArray | Dataset):
        return getattr(source, "sources", ())
    return (str(_path(source).absolute()) if os.path.lexists(_path(source)) else str(source),)


def _path(source: object) -> Path:
    if not isinstance(source, str | os.PathLike) or source == "":
        raise InputError(
            f"{source!r:.60} is no source of arrays. Give a file, a folder or a public set's name."
        )
    return Path(os.path.expanduser(source))  # noqa: PTH111  (unlike Path's, it lets an unknown ~name pass)


@dataclass
class _Collection:
    """A data set in the making."""

    sequence: Column
    value: Column
    sheets: list[Path]
    refs: list[ArrayRef] = field(default_factory=list)
    #: The folder of each array that was read from a file, by its place in `refs`.
    folders: dict[int, str] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)
    families: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    #: The places in `refs` of the arrays whose files could as well hold predictions.
    doubtful: list[int] = field(default_factory=list)
    has_parsed: bool = False

    def add(self, source: Source) -> None:
        if isinstance(source, PBMArray):
            self.refs.append(ArrayRef.of(source if source.tf else replace(source, tf="unnamed")))
            self.notices += [f"{source.name}: {notice}" for notice in source.notices]
        elif isinstance(source, Dataset):
            self.refs += source.arrays
            self.names.append(source.name)
            self.credits.append(source.credit)
            self.families |= source.families
            self.notices += source.notices
        elif os.path.isdir(path := _path(source)):  # noqa: PTH112  (unlike Path's, it never raises)
            self._add_folder(path)
        elif os.path.lexists(path) or not isinstance(source, str) or not source.replace("-", "").isalnum():
            self._add_file(path, in_folder=False)
        else:
            self.add(_public(source))

    def _add_folder(self, folder: Path) -> None:
        before, notices_before = (len(self.refs), len(self.sheets)), len(self.notices)
        for path in folder_entries(folder):
            if path.is_file():
                self._add_file(path, in_folder=True)
            else:
                self.notices.append(f"{path.name} was skipped: folders within a folder are not searched.")
        if (len(self.refs), len(self.sheets)) == before:
            reasons = " ".join(self.notices[notices_before:][:3])
            raise InputError.at(
                folder, None, f"the folder holds no arrays. Give one that does. {reasons}".strip()
            )
        self.names.append(folder.resolve().name)

    def _add_file(self, path: Path, in_folder: bool) -> None:
        checkpoint()
        try:
            file = ArrayFile.at(path, self.sequence, self.value)
            arrays = file.remembered()
            kind = "arrays" if arrays else identify(path)
        except LimitError as error:
            if not in_folder:
                raise
            self.notices.append(f"Skipped {error}")
            return
        if kind == "sample sheet":
            self.sheets.insert(0, path)  # One that the user named comes last, and so has the last word.
            return
        if kind == "predictions" and not (in_folder or self.value) and predicted_columns(open_table(path)):
            problem = f"its header or name says that it holds predictions, so {_HOW_TO_IMPORT}."
            raise InputError.at(path, None, f"{problem} If it is an array, name its column of values.")
        # A file that was asked for by name is tried, so that its error tells just what it lacks.
        is_tried = kind in ("unknown", "predictions") and (
            not in_folder or (kind != "unknown" and self.value)
        )
        if kind != "arrays" and not is_tried:
            why = _WHY_SKIPPED.get(kind, f"it holds {kind}")
            if not in_folder:
                raise InputError.at(
                    path, None, f"this is not an array: {why}. Give a table of probes and signals."
                )
            self.notices.append(f"{path.name} was skipped: {why}.")
            return
        self.has_parsed |= not arrays
        arrays = arrays or file.parse()
        is_vouched_for = self.value or file.sha256 in _public_files()
        if not is_vouched_for and len(arrays) == 1 and is_bare_pair(open_table(path)):
            self.doubtful.append(len(self.refs))
        for ref, notices in arrays:
            self.folders[len(self.refs)] = file.path.parent.name
            self.refs.append(named_by_gene(self._credited(ref, file.sha256)))
            self.notices += [f"{path.name if len(arrays) == 1 else ref.name}: {notice}" for notice in notices]
        if not in_folder:
            self.names.append(stem(path) if len(arrays) > 1 else "")

    def _credited(self, ref: ArrayRef, sha256: str) -> ArrayRef:
        if sha256 not in _public_files():
            return ref
        path, credit = _public_files()[sha256]
        self.credits.append(credit)
        tf, design = _PUBLIC_LABELS.get(path, (ref.tf, ref.design))
        return replace(ref, tf=tf, design=design)

    def finish(self) -> Dataset:
        if not self.refs:
            for path in [path for sheet in self.sheets for path in listed_files(sheet)]:
                self._add_file(path, in_folder=False)
        if self.has_parsed:
            trim_cache()
        refs = self._told_apart()
        for sheet in self.sheets:
            refs = relabelled(refs, sheet)
        if not refs:
            raise InputError.at(self.sheets[0], None, "the sample sheet lists no files. Add a row for each.")
        if self.doubtful and not self.sheets:
            self._tell_of_doubts()
        distinct: dict[tuple[str, ...], ArrayRef] = {}
        for ref in refs:
            first = distinct.setdefault((ref.tf.casefold(), ref.design, ref.replicate, ref.digest), ref)
            if first is not ref:
                self.notices.append(f"{ref.file or ref.name} was skipped: the same array is open already.")
        known = {ref.tf: family_of(ref.tf) for ref in refs if family_of(ref.tf)}
        return Dataset(
            self._name(),
            tuple(distinct.values()),
            any(ref.simulated for ref in refs),
            "; ".join(dict.fromkeys(filter(None, self.credits))),
            known | self.families,
            tuple(dict.fromkeys(self.notices)),
        )

    def _tell_of_doubts(self) -> None:
        """A bare table with another array's labels is most likely predictions for it, and is refused."""
        by_name: dict[str, list[ArrayRef]] = {}
        for ref in self.refs:
            by_name.setdefault(ref.name.casefold(), []).append(ref)
        doubtful = [self.refs[place] for place in self.doubtful]
        for ref in reversed(doubtful):
            for twin in by_name[ref.name.casefold()]:
                if twin.digest != ref.digest and twin.file != ref.file:
                    problem = (
                        f"it has no header, and {twin.file or twin.name} is {ref.name} too, so this may be "
                        f"predictions for that array. If so, {_HOW_TO_IMPORT}. If it is a second array, "
                        "give it the header 'sequence signal', or list it in a sample sheet."
                    )
                    raise InputError.at(ref.file, None, problem)
        names = ", ".join(ref.file for ref in doubtful[:5]) + ", …" * (len(doubtful) > 5)
        self.notices.append(
            f"Taken for measurements, since no header says what the values are: {names}. "
            f"If a file holds a model's values, {_HOW_TO_IMPORT}."
        )

    def _name(self) -> str:
        names = list(dict.fromkeys(name or "My arrays" for name in self.names))
        return " + ".join(names) if 0 < len(names) <= 3 else "My arrays"

    def _told_apart(self) -> list[ArrayRef]:
        """Files of one name in different folders are called by folder and name."""
        homes = Counter(
            file for file, _ in {(self.refs[n].file, folder) for n, folder in self.folders.items()}
        )
        return [
            replace(ref, file=f"{self.folders[n]}/{ref.file}")
            if homes[ref.file] > 1 and n in self.folders
            else ref
            for n, ref in enumerate(self.refs)
        ]


def _public_files() -> dict[str, tuple[str, str]]:
    """The path and the credit of each, by its SHA-256."""
    return {file.sha256: (file.path, public.credit) for public in CATALOGUE.values() for file in public.files}


def _public(name: str) -> Path | Dataset:
    if name.casefold() == SIMULATED:
        return simulate()
    choices = [known for known, public in CATALOGUE.items() if public.kind == "arrays"]
    if name.casefold() not in choices:
        names = ", ".join([*choices, SIMULATED])
        raise InputError(
            f"{name}: no file, folder or public set of arrays has this name. The sets are: {names}."
        )
    if (folder := cached_folder(name)) is None:
        raise InputError(
            f"{name} is not downloaded yet, or is damaged. Run: tf-explorer fetch {name.casefold()}"
        )
    return folder
