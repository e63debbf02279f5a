"""From regions and a genome to a peak set."""

from pathlib import Path

import numpy as np
import pandas as pd

from explorer.core.chromosomes import match_chromosomes, spelling_error
from explorer.core.errors import InputError
from explorer.core.genome import Genome
from explorer.core.intervals import Intervals, overlap_groups
from explorer.core.monitor import note
from explorer.core.peaks import PeakSet, check_size, joined_groups
from explorer.datasets.peak_options import DEFAULT_WIDTH, PeakOptions
from explorer.datasets.random_regions import random_places
from explorer.io.regions import RANKS, read_regions, read_start_sites
from explorer.io.text import FilePath

#: Up to this share of the peaks may lie on sequences that the genome lacks, such as unplaced scaffolds.
MAX_UNPLACED_SHARE = 0.05
#: Overlapping windows share a group, unless that would put more than this share, and 20 rows, into one.
_MAX_GROUP_SHARE = 0.05


def _placed(regions: pd.DataFrame, genome: Genome, path: FilePath, max_unplaced: float) -> pd.DataFrame:
    """The regions in places of the genome, with the `first` place and the `limit` of their chromosome."""
    file = Path(path).name
    numbers = regions["chrom"].map(match_chromosomes(regions["chrom"].unique(), genome.names, file))
    if (unplaced := numbers.isna().to_numpy()).any():
        missing = regions["chrom"][unplaced].unique().tolist()
        if unplaced.mean() > max_unplaced:
            raise spelling_error(missing, genome.names, file)
        note(f"Rows of {file} left out, as the genome lacks {missing[0]} or the like: {unplaced.sum():,}.")
    regions, numbers = regions[~unplaced], numbers[~unplaced].to_numpy(np.int64)
    first, lengths = genome.starts[numbers], genome.lengths[numbers]
    if (beyond := regions["start"].to_numpy() > lengths).any():
        row = int(beyond.argmax())
        size = f"{genome.names[numbers[row]]}, which has {lengths[row]:,} bases"
        problem = f"the region lies beyond the end of {size}. Give the assembly that the file was made for."
        raise InputError.at(path, regions.index[row], problem)
    return regions.assign(
        start=first + regions["start"], end=first + regions["end"], first=first, limit=first + lengths
    )


def _union(regions: pd.DataFrame, starts: pd.Series, ends: pd.Series) -> Intervals:
    inside = (np.clip(places, regions["first"], regions["limit"]).to_numpy() for places in (starts, ends))
    return Intervals.union(*inside)


def _windows(path: FilePath, genome: Genome, options: PeakOptions) -> pd.DataFrame:
    """Every placed region, with its window as `left` and `right`."""
    regions = _placed(read_regions(path), genome, path, MAX_UNPLACED_SHARE)
    if options.whole:
        return regions.assign(left=regions["start"], right=regions["end"])
    lengths, width = regions["end"] - regions["start"], options.width or DEFAULT_WIDTH
    summits = regions["summit"] if "summit" in regions else pd.Series(-1, regions.index)
    if unknown := ((summits < 0) & (lengths > 1)).sum():
        note(f"Regions of {Path(path).name} without a summit, centred on their midpoint: {unknown:,}.")
    left = regions["start"] + summits.where(summits >= 0, lengths // 2) - width // 2
    return regions.assign(left=left, right=left + width)


def _usable(windows: pd.DataFrame, path: FilePath, flank_gap: int | None = None) -> pd.DataFrame:
    """Without the windows that would have to be shifted or cut short."""
    lengths = windows["right"] - windows["left"]
    last = windows["right"] + (0 if flank_gap is None else flank_gap + lengths)
    fits = (windows["left"] >= windows["first"]) & (last <= windows["limit"]) & (lengths > 0)
    what = f"whose window{'' if flank_gap is None else ' or flank'} is empty or passes a chromosome's end"
    if not fits.any():
        raise InputError.at(path, None, f"it has only regions {what}. Choose a smaller width or gap.")
    if not fits.all():
        note(f"Regions of {Path(path).name} {what}, left out: {(~fits).sum():,}.")
    return windows[fits]


def _strongest(windows: pd.DataFrame, top: int | None) -> pd.DataFrame:
    if top is None or top >= len(windows):
        return windows
    ranks = [rank for rank in RANKS if rank in windows and windows[rank].nunique() > 1]
    order = f"by {ranks[0]}" if ranks else "in file order, since no column ranks them"
    note(f"The top {top:,} of {len(windows):,} peaks were taken {order}.")
    return (windows.sort_values(ranks, ascending=False, kind="stable") if ranks else windows).head(top)


def _random_places(
    peaks: list[str], regions: pd.DataFrame, genome: Genome, kind: str, options: PeakOptions
) -> np.ndarray:
    allowed, repeats = Intervals(genome.starts, genome.starts + genome.lengths), None
    if kind == "promoters":
        if options.promoters is None:
            raise InputError("Promoter negatives need start sites. Give a BED or a GTF as the promoters.")
        genes = _placed(read_start_sites(options.promoters), genome, options.promoters, 0.5)
        starts = genes["end"].where(genes["strand"] == "-", genes["start"] - options.upstream)
        allowed = _union(genes, starts, starts + options.upstream)
    if options.repeats is not None:
        masked = _placed(read_regions(options.repeats), genome, options.repeats, 0.5)
        repeats = _union(masked, masked["start"], masked["end"])
    # Peaks below the top are bound too, so no negative comes from any.
    bound = _union(regions, regions[["start", "left"]].min(axis=1), regions[["end", "right"]].max(axis=1))
    return random_places(genome, peaks, allowed, bound, repeats, kind == "gc-matched", options.seed)


def cut_peaks(path: FilePath, genome: Genome, negatives: FilePath | None, options: PeakOptions) -> PeakSet:
    """The peaks, and negatives of a kind that needs the genome, or from a BED. With None, the peaks alone."""
    regions = _windows(path, genome, options)
    windows = _strongest(_usable(regions, path, options.gap if negatives == "flanks" else None), options.top)
    starts, ends = windows["left"].to_numpy(), windows["right"].to_numpy()
    lengths, groups = ends - starts, np.arange(len(windows))
    check_size(2 * len(lengths), int(lengths.max()))
    peaks = genome.windows(starts, lengths)

    if negatives == "flanks":
        other_starts, other_lengths, other_groups = ends + options.gap, lengths, groups
        bound = _union(regions, regions["left"], regions["right"])
        if shared := bound.overlap(other_starts, other_starts + lengths).sum():
            note(f"Flanks that overlap another peak, and were kept: {shared:,}.")
    elif negatives in ("genomic", "promoters", "gc-matched"):
        other_starts = _random_places(peaks, regions, genome, str(negatives), options)
        other_lengths, other_groups = lengths, groups
    else:
        own = windows[:0] if negatives is None else _usable(_windows(negatives, genome, options), negatives)
        other_starts, other_lengths = own["left"].to_numpy(), (own["right"] - own["left"]).to_numpy()
        other_groups = np.arange(len(own)) + (0 if len(own) == len(peaks) else len(peaks))
        check_size(len(peaks) + len(own), int(other_lengths.max(initial=0)))

    starts, ends = np.append(starts, other_starts), np.append(ends, other_starts + other_lengths)
    groups = np.append(groups, other_groups)
    joined = joined_groups(groups, overlap_groups(starts, ends))
    if np.bincount(joined).max() <= max(_MAX_GROUP_SHARE * len(joined), 20):
        groups = joined
    else:
        note("So many windows overlap that folds cannot keep them apart, and test scores may be too high.")
    sequences = peaks + genome.windows(other_starts, other_lengths)
    return PeakSet(sequences, np.arange(len(sequences)) < len(peaks), groups)
