"""Which of some files are peak sets, and which are their negatives, genome and motifs."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from explorer.core.errors import InputError
from explorer.core.genome import Genome
from explorer.core.monitor import collected_notes
from explorer.core.motif import Motif
from explorer.core.peaks import MAX_PEAK_LENGTH, PeakSet
from explorer.datasets.peak_files import (
    NEEDS_GENOME,
    NO_PEAKS,
    build_peak_set,
    name_and_side,
)
from explorer.datasets.peak_options import NEGATIVES, PeakOptions
from explorer.datasets.peak_source import PeakSource
from explorer.io.fasta import has_sequence_longer_than, read_genome
from explorer.io.motifs import read_motifs
from explorer.io.names import stem
from explorer.io.peaks import peak_file_kind
from explorer.io.text import FilePath, folder_entries, tell

_MOTIF_FILE = re.compile(r"\.(meme|jaspar|pfm|pwm|motifs?|transfac|homer)(\.txt)?(\.gz)?$", re.IGNORECASE)
_KIND_IN_NAME = re.compile(r"(.+?)_(dinuc|shuffled|full_genomic|genomic|promoters|flanks|gc-matched)")


def _is_motif_file(file: Path) -> bool:
    return bool(_MOTIF_FILE.search(file.name))


def _kinds(files: list[Path], skip_others: bool) -> dict[Path, str]:
    kinds: dict[Path, str] = {}
    for file in files:
        try:
            kind = None if _is_motif_file(file) else peak_file_kind(file)
            if kind is None and not skip_others and not _is_motif_file(file):
                raise InputError.at(file, None, NO_PEAKS)
            if kind:
                is_genome = kind == "sequences" and has_sequence_longer_than(file, MAX_PEAK_LENGTH)
                kinds[file] = "genome" if is_genome else kind
        except InputError as error:
            if not skip_others:
                raise
            tell(f"Skipped {error}")
    return kinds


def sources_in_files(
    files: list[Path], shared: Path | None, options: PeakOptions, skip_others: bool
) -> list[PeakSource]:
    """`shared` holds the negatives of every set. A file that is no peak set is an error, or is skipped."""
    helpers = (shared, options.genome, options.promoters, options.repeats)
    taken = {Path(file).expanduser().resolve() for file in helpers if isinstance(file, str | Path)}
    kinds = _kinds([file for file in dict.fromkeys(files) if file.resolve() not in taken], skip_others)
    if "regions" in kinds.values() and options.genome is None:
        kinds.update(dict.fromkeys(_genome_files(kinds), "genome"))
        if "genome" not in kinds.values():
            regions = [file for file, kind in kinds.items() if kind == "regions"]
            if not skip_others or len(regions) == len(kinds):
                raise InputError.at(regions[0], None, NEEDS_GENOME)
            tell(f"Skipped for want of a genome: {', '.join(file.name for file in regions)}.")
            kinds = {file: kind for file, kind in kinds.items() if kind != "regions"}
    genome = cache(partial(_genome, kinds, options))

    def read(file: Path, negatives: FilePath | None) -> PeakSet:
        needs_genome = kinds[file] == "regions"
        return build_peak_set(file, negatives, replace(options, genome=genome()) if needs_genome else options)

    peak_files = [file for file, kind in kinds.items() if kind != "genome"]
    unbound = _negative_files(peak_files, kinds)
    tables = _tables_by_negatives([file for file in peak_files if kinds[file] == "labelled"])
    motifs_in = cache(_motifs_in)
    sources = []
    for file in peak_files:
        name, own = name_and_side(file)[0], shared or unbound.get(file)
        given: dict[str, Callable[[], PeakSet]] = {}
        if file in unbound.values():
            continue
        if kinds[file] == "labelled":
            name, siblings = tables[file]
            if file != next(iter(siblings.values())):
                continue
            given = {kind: partial(read, sibling, shared) for kind, sibling in siblings.items()}
        elif own:
            given = {"own": partial(read, file, own)}
        possible = NEGATIVES if kinds[file] == "regions" else ["shuffled"]
        made = [kind for kind in possible if kind not in given and (kind != "promoters" or options.promoters)]
        readers = given | {kind: partial(read, file, kind) for kind in made}
        tf = name.split("_")[0] or name
        sources.append(PeakSource(name, tf, readers, tuple(given), _start(motifs_in(file.parent), name, tf)))
    return sources


def _negative_files(files: list[Path], kinds: Mapping[Path, str]) -> dict[Path, Path]:
    """The X.neg.fa of each X.pos.fa or X.fa: among the files, or else beside it."""
    sides = {file: name_and_side(file) for file in files if kinds[file] != "labelled"}
    unbound = {(file.parent, name): file for file, (name, side) in sides.items() if side is False}
    pairs = {}
    for file, (name, side) in sides.items():
        own = unbound.get((file.parent, name))
        if own is None and side:
            own = next((f for f in folder_entries(file.parent) if name_and_side(f) == (name, False)), None)
        if own and side is not False:
            pairs[file] = own
    if alone := [file for file in unbound.values() if file not in pairs.values()]:
        problem = "by its name it holds negatives, of no peaks. Name the pair X.pos.fa and X.neg.fa."
        raise InputError.at(alone[0], None, problem)
    return pairs


def _tables_by_negatives(files: list[Path]) -> dict[Path, tuple[str, dict[str, Path]]]:
    """Each table's set, and that set's tables by kind, as with X_dinuc, X_genomic and X_full_genomic."""
    sets: dict[tuple[Path, str], dict[str, Path]] = {}
    tables = {file: (name_and_side(file)[0], {"own": file}) for file in files}
    for file, (name, _) in tables.items():
        if found := _KIND_IN_NAME.fullmatch(name):
            sets.setdefault((file.parent, found[1]), {})[found[2]] = file
    for (_, name), by_word in sets.items():
        # In DREAM5's files, "genomic" has the CpG content of promoters.
        meanings = {"dinuc": "shuffled", "full_genomic": "genomic"}
        meanings["genomic"] = "promoters" if "full_genomic" in by_word else "genomic"
        by_kind = {meanings.get(word, word): file for word, file in by_word.items()}
        if len(by_kind) == len(by_word) > 1:
            tables |= dict.fromkeys(by_word.values(), (name, by_kind))
    return tables


def _genome_files(kinds: Mapping[Path, str]) -> list[Path]:
    """Beside regions, a FASTA that is named neither peaks nor negatives is a genome, however small."""
    unmarked = [
        file for file, kind in kinds.items() if kind == "sequences" and name_and_side(file)[1] is None
    ]
    return [file for file, kind in kinds.items() if kind == "genome"] or unmarked


def _genome(kinds: Mapping[Path, str], options: PeakOptions) -> Genome | None:
    files = _genome_files(kinds) if options.genome is None else [options.genome]
    if len(files) > 1:
        raise InputError(f"Both {files[0]} and {files[1]} could be the genome. Name one (--genome).")
    return next((file if isinstance(file, Genome) else read_genome(file) for file in files), None)


def _motifs_in(folder: Path) -> list[tuple[str, Motif]]:
    motifs = []
    for file in filter(_is_motif_file, folder_entries(folder)):
        try:
            with collected_notes():
                motifs += [(stem(file), motif) for motif in read_motifs(file)]
        except InputError as error:
            tell(f"Skipped {error}")
    return motifs


def _start(motifs: list[tuple[str, Motif]], name: str, tf: str) -> Motif | None:
    for wanted in (name.casefold(), tf.casefold()):
        by_file = (motif for file, motif in motifs if file.casefold() == wanted)
        by_name = (motif for _, motif in motifs if motif.name.casefold() == wanted)
        if (found := next(by_file, None) or next(by_name, None)) is not None:
            return found
    return None
