"""Negatives drawn at random from a genome."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from explorer.core.errors import InputError
from explorer.core.genome import Genome
from explorer.core.intervals import Intervals
from explorer.core.monitor import checkpoint, note

#: In each round of drawing, a match shares a bin of G and C this wide. Rare peaks settle for less in the end.
_GC_BINS = (0.02,) * 12 + (0.04,) * 4 + (0.08,) * 4 + (0.16, 0.32, 0.64) + (2.0,) * 17
_CLOSE_GC = 0.05


def _gc(sequence: str) -> float:
    return (sequence.count("G") + sequence.count("C")) / max(len(sequence) - sequence.count("N"), 1)


def random_places(
    genome: Genome,
    peaks: Sequence[str],
    allowed: Intervals,
    bound: Intervals,
    repeats: Intervals | None,
    match_gc: bool,
    seed: int,
) -> np.ndarray:
    """(peaks,) the place of a stretch as long as each peak, inside `allowed`, and clear of `bound`.

    It holds only A, C, G and T, and no repeat: neither a soft-masked base nor one in `repeats`.
    """
    random = np.random.default_rng(seed)
    lengths = np.array([len(peak) for peak in peaks])
    wanted_gc = np.array([_gc(peak.upper()) if match_gc else 0.0 for peak in peaks])
    places, found_gc = np.full(len(peaks), -1), np.zeros(len(peaks))
    sample = "".join(genome.windows(random.integers(genome.places, size=2000), np.full(2000, 200)))
    is_masked = any(base in sample for base in "acgt") and any(base in sample for base in "ACGT")
    if repeats is None and not is_masked:
        note("Repeats were not excluded: the genome is not soft-masked, and no BED of repeats was given.")

    for gc_bin in _GC_BINS:
        checkpoint()
        unmatched = np.flatnonzero(places < 0)
        if not len(unmatched):
            break
        waiting: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row in unmatched.tolist():
            waiting[int(lengths[row]), int(wanted_gc[row] / gc_bin)].append(row)
        draws = max(2 * len(unmatched), min(200 * len(unmatched), 4_000_000 // int(lengths.max())))
        sizes = lengths[random.choice(unmatched, draws)]
        starts, usable = allowed.sample(sizes, random)
        for avoided in filter(None, (bound, repeats)):
            usable &= ~avoided.overlap(starts, starts + sizes)
        left = len(unmatched)
        for start, size in zip(starts[usable].tolist(), sizes[usable].tolist(), strict=True):
            letters = genome.read(start, size)
            letters = letters if is_masked else letters.upper()
            gc = _gc(letters.decode()) if match_gc else 0.0
            rows = waiting.get((size, int(gc / gc_bin)))
            if rows and not letters.translate(None, b"ACGT"):
                row = rows.pop()
                places[row], found_gc[row] = start, gc
                if not (left := left - 1):
                    break

    if (places < 0).any():
        raise InputError(
            f"{genome.name} has too little room outside the peaks and repeats: {(places < 0).sum():,} of "
            f"{len(peaks):,} peaks got no negative. Take fewer or narrower peaks, or use shuffled negatives."
        )
    if far := np.count_nonzero(abs(found_gc - wanted_gc) > _CLOSE_GC):
        note(f"Peaks for which no negative within {_CLOSE_GC:.0%} of their GC content was found: {far:,}.")
    return places
