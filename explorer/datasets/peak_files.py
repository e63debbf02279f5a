"""One peak set from the user's files."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.core.errors import InputError
from explorer.core.genome import Genome
from explorer.core.monitor import collected_notes, note
from explorer.core.peaks import PeakSet
from explorer.core.shuffles import dinucleotide_shuffles
from explorer.datasets.peak_cutting import cut_peaks
from explorer.datasets.peak_options import NEGATIVES, PeakOptions
from explorer.io.fasta import read_fasta, read_genome
from explorer.io.names import stem
from explorer.io.peaks import grouped, peak_file_kind, read_fasta_pair, read_labelled
from explorer.io.text import FilePath

NO_PEAKS = "this holds no peaks. Give FASTA, BED, narrowPeak, or a table of sequences and labels."
NEEDS_GENOME = "regions need their genome. Give it as FASTA or 2bit (--genome)."

_ENDING = re.compile(r"\.(fa|fasta|fna|fas|seq|bed|narrowPeak|broadPeak|xls)$", re.IGNORECASE)
_SIDE = re.compile(
    r"(?:^|[._ -])(?:(?P<peaks>pos|positives?|fg|foreground|bound)|neg|negatives?|bg|background|unbound)$",
    re.IGNORECASE,
)


def name_and_side(path: FilePath) -> tuple[str, bool | None]:
    """A set's name, and whether the file's name marks it as the peaks, as in X.pos.fa, or the negatives."""
    name = _ENDING.sub("", stem(path))
    side = _SIDE.search(name)
    if side is None:
        return name, None
    return name[: side.start()] or Path(path).absolute().parent.name or name, bool(side["peaks"])


def read_peaks(peaks: FilePath, negatives: FilePath | None = None, **options: Any) -> PeakSet:
    """A peak set from FASTA, from a table of sequences and labels, or from BED or narrowPeak and a genome.

    Parameters
    ----------
    negatives : a FASTA or BED file, or a kind to make: "flanks", "shuffled", "genomic", "promoters" or
        "gc-matched". By default a table keeps its own, regions get flanks, and sequences get shuffles.
    options : those of `PeakOptions`, such as `genome`, `width`, `top` and `gap`.
    """
    return build_peak_set(peaks, negatives, PeakOptions(**options))


def build_peak_set(path: FilePath, negatives: FilePath | None, options: PeakOptions) -> PeakSet:
    if isinstance(negatives, str) and negatives.lower() in NEGATIVES:
        negatives = negatives.lower()
    elif negatives is not None and not Path(negatives).expanduser().exists():
        raise InputError(
            f"The negatives {str(negatives)!r} are neither a file nor one of {', '.join(NEGATIVES)}."
        )
    with collected_notes() as notices:
        kind = peak_file_kind(path)
        if kind is None:
            raise InputError.at(path, None, NO_PEAKS)
        if kind == "regions":
            peaks = _from_regions(path, negatives or "flanks", options)
        else:
            peaks = _from_sequences(path, kind == "labelled", negatives, options)
    if peaks.labels.all() or not peaks.labels.any():
        lacking = "negatives. Give some, or choose shuffled ones" if peaks.labels.any() else "peaks. Check it"
        raise InputError.at(path, None, f"the set has no {lacking}.")
    name = name_and_side(path)[0]
    return replace(peaks, name=name, tf=name.split("_")[0], notices=tuple(notices))


def _from_regions(path: FilePath, negatives: FilePath, options: PeakOptions) -> PeakSet:
    if options.genome is None:
        raise InputError.at(path, None, NEEDS_GENOME)
    genome = options.genome if isinstance(options.genome, Genome) else read_genome(options.genome)
    if negatives == "shuffled":
        return with_shuffles(cut_peaks(path, genome, None, options), options.seed)
    if negatives in NEGATIVES:
        return replace(cut_peaks(path, genome, negatives, options), negatives=str(negatives))
    if peak_file_kind(negatives) == "regions":
        return cut_peaks(path, genome, negatives, options)
    bound, unbound = cut_peaks(path, genome, None, options), _alone(negatives, False)
    unbound = trimmed(unbound, replace(options, top=None))
    groups = np.append(bound.groups, unbound.groups + len(bound))
    return PeakSet(bound.sequences + unbound.sequences, np.append(bound.labels, unbound.labels), groups)


def _from_sequences(
    path: FilePath, is_labelled: bool, negatives: FilePath | None, options: PeakOptions
) -> PeakSet:
    if negatives == "shuffled" or (negatives is None and not is_labelled):
        if negatives is None:
            note("No negatives were given, so each peak was shuffled, with its adjacent pairs kept.")
        peaks = read_labelled(path) if is_labelled else _alone(path, True)
        return with_shuffles(trimmed(peaks.take(peaks.labels), options), options.seed)
    if negatives is None:
        return trimmed(read_labelled(path), options)
    if negatives in NEGATIVES or peak_file_kind(negatives) == "regions":
        problem = (
            "those negatives need the peaks' places. Give the peaks as BED or narrowPeak, with a genome."
        )
        raise InputError.at(path, None, problem)
    if is_labelled:
        raise InputError.at(
            path, None, "the table has labels, so it takes no file of negatives. Leave that out."
        )
    if Path(path).resolve() == Path(negatives).resolve():
        raise InputError.at(path, None, "the peaks and the negatives are the same file. Give two.")
    return trimmed(read_fasta_pair(path, negatives), options)


def _alone(path: FilePath, label: bool) -> PeakSet:
    sequences = read_fasta(path)[1]
    return grouped(sequences, np.full(len(sequences), label))


def with_shuffles(peaks: PeakSet, seed: int) -> PeakSet:
    """The set's peaks, each with a shuffle for its negative."""
    peaks = peaks.take(peaks.labels)
    sequences = peaks.sequences + dinucleotide_shuffles(peaks.sequences, seed)
    labels, groups = np.arange(len(sequences)) < len(peaks), np.tile(peaks.groups, 2)
    return replace(peaks, sequences=sequences, labels=labels, groups=groups, negatives="shuffled")


def trimmed(peaks: PeakSet, options: PeakOptions) -> PeakSet:
    """Sequences cut to their middle `width` bases; the first `top` peaks, and negatives in proportion."""
    if width := options.width:
        if (short := peaks.lengths < width).all() and len(peaks):
            raise InputError(
                f"No sequence has {width} bases. Choose a width of {peaks.lengths.max()} or less."
            )
        if short.any():
            note(f"Sequences shorter than {width} bases, left out: {short.sum():,}.")
        peaks = peaks.take(~short)
        middles = [text[len(text) // 2 - width // 2 :][:width] for text in peaks.sequences]
        peaks = replace(peaks, sequences=middles)
    bound, unbound = np.flatnonzero(peaks.labels), np.flatnonzero(~peaks.labels)
    if options.top and options.top < len(bound):
        note(f"The top {options.top:,} of {len(bound):,} peaks were taken in file order.")
        own_first = np.argsort(
            ~np.isin(peaks.groups[unbound], peaks.groups[bound[: options.top]]), kind="stable"
        )
        unbound = unbound[own_first[: -(-len(unbound) * options.top // len(bound))]]
        peaks = peaks.take(np.sort(np.append(bound[: options.top], unbound)))
    return peaks
