"""Finding peak sets: in files, in folders, in the catalogue, and in the simulator."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from explorer.core.errors import InputError
from explorer.core.genome import distinct_names
from explorer.core.motif import Motif
from explorer.core.peaks import PeakSet
from explorer.datasets import peak_simulator
from explorer.datasets.catalogue import CATALOGUE, fetch
from explorer.datasets.dataset import Dataset
from explorer.datasets.opening import open_dataset
from explorer.datasets.peak_files import with_shuffles
from explorer.datasets.peak_folders import sources_in_files
from explorer.datasets.peak_options import NEGATIVES, PeakOptions
from explorer.datasets.peak_source import PeakSource
from explorer.datasets.simulator import planted_truth
from explorer.io.fasta import is_two_bit
from explorer.io.kinds import identify
from explorer.io.text import FilePath, folder_entries

#: The catalogue's entries that hold peaks.
PUBLIC_PEAKS = (*(name for name, entry in CATALOGUE.items() if entry.kind == "peaks"), "pho4")
#: Factors of the simulated arrays that have simulated peaks too.
PLANTED_PEAKS = ("SimPlain", "SimPalindrome", "SimLong")


def open_peak_sets(
    sources: FilePath | Iterable[FilePath], negatives: FilePath | None = None, **options: Any
) -> dict[str, PeakSource]:
    """The peak sets in files, folders, catalogue entries and "simulated", by name.

    X.pos.fa goes with X.neg.fa, and regions go with a genome that is among the files.

    Parameters
    ----------
    negatives : the kind that every set loads by default, or one file of negatives for all.
    options : those of `PeakOptions`, such as `genome`, `width`, `top` and `gap`.
    """
    settings = PeakOptions(**options)
    found: list[PeakSource] = []
    files: list[Path] = []
    is_kind = isinstance(negatives, str) and negatives.lower() in (*NEGATIVES, "own")
    shared = None if is_kind or negatives is None else Path(negatives)
    for source in [sources] if isinstance(sources, str | Path) else sources:
        path = Path(source).expanduser()
        if path.is_dir():
            found += _in_folder(path, shared, settings)
        elif path.exists():
            files.append(path)
        elif str(source).lower() == "simulated":
            found += _simulated(settings)
        elif source in PLANTED_PEAKS:
            found.append(_planted(str(source), planted_truth(str(source)).motifs[0], None, settings))
        elif str(source).lower() in PUBLIC_PEAKS:
            found += _in_folder(fetch(str(source)), shared, settings)
        else:
            choices = ", ".join([*PUBLIC_PEAKS, "simulated"])
            raise InputError(f"{source} is no file or folder, and none of {choices}. Check the path.")
    found += sources_in_files(files, shared, settings, skip_others=False)
    if not found:
        raise InputError(
            "No peaks were found. Give FASTA, BED, narrowPeak, or tables of sequences and labels."
        )
    if is_kind:
        found = [_preferring(source, str(negatives).lower()) for source in found]
    names = distinct_names((source.name for source in found), "{} ({})")
    return {name: replace(source, name=name) for name, source in zip(names, found, strict=True)}


def open_with_peaks(sources: Iterable[Any]) -> Dataset:
    """As `open_dataset`, but sources that hold peaks and no arrays become its `peak_sources`."""
    arrays, peaks = [], []
    for source in sources:
        if isinstance(source, str | Path) and _holds_only_peaks(source):
            path = Path(source).expanduser()
            peaks.append(str(path.absolute()) if path.exists() else str(source).lower())
        else:
            arrays.append(source)
    dataset = open_dataset(arrays)
    return replace(dataset, peak_sources=tuple(peaks)) if peaks else dataset


def _holds_only_peaks(source: FilePath) -> bool:
    has_peaks = False
    try:
        if not (path := Path(source).expanduser()).exists():
            return (entry := CATALOGUE.get(str(source).lower())) is not None and entry.kind == "peaks"
        for file in _files_in(path) if path.is_dir() else [path]:
            with suppress(InputError):
                kind = "peaks" if is_two_bit(file) else identify(file)
                if kind in ("arrays", "sample sheet"):
                    return False
                has_peaks |= kind == "peaks"
    except OSError, RuntimeError, InputError:  # `open_dataset` says what is wrong with the path.
        return False
    return has_peaks


def _preferring(source: PeakSource, kind: str) -> PeakSource:
    if kind not in source.readers:
        source.load(kind)  # Says what is lacking.
    return replace(source, readers={kind: source.readers[kind], **source.readers})


def _simulated(options: PeakOptions) -> list[PeakSource]:
    sources = []
    for number, (name, site) in enumerate(peak_simulator.SIMULATED_SITES.items()):
        # As a database's motif might be, the start is too sure of the weak positions.
        start = peak_simulator.motif_of_site(f"{name} (simulated)", site, strong=0.85, weak=0.85)
        truth = peak_simulator.motif_of_site(name, site)
        sources.append(_planted(name, truth, start, replace(options, seed=options.seed + number)))
    return sources


def _planted(name: str, truth: Motif, start: Motif | None, options: PeakOptions) -> PeakSource:
    def read(shuffled: bool) -> PeakSet:
        count, width = options.top or 1000, options.width or 100
        peaks = peak_simulator.simulate_peaks(truth, count, width, seed=options.seed)
        return with_shuffles(peaks, options.seed) if shuffled else peaks

    readers = {kind: partial(read, kind == "shuffled") for kind in ("flanks", "shuffled")}
    return PeakSource(name, name, readers, ("flanks",), start, peak_simulator.CREDIT, True)


def _files_in(folder: Path) -> list[Path]:
    return list(filter(Path.is_file, folder_entries(folder)))


def _in_folder(folder: Path, shared: Path | None, options: PeakOptions) -> list[PeakSource]:
    files = _files_in(folder)
    found = sources_in_files(files, shared, options, skip_others=True)
    if not found:
        problem = "this folder holds no peaks. Give FASTA, BED, narrowPeak, or tables with labels."
        raise InputError.at(folder, None, problem)
    entry = CATALOGUE.get(folder.resolve().name)
    is_public = entry and {Path(file.path).name for file in entry.files} >= {file.name for file in files}
    return [replace(source, credit=entry.credit) for source in found] if entry and is_public else found
