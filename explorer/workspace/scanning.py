"""Using models on new DNA: their sites, a variant's effect, and the map of all single mutations."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.genome import Genome, distinct_names
from explorer.core.monitor import checkpoint, collected_notes, note
from explorer.core.motif import Motif
from explorer.core.sequences import BASES, reverse_complement_codes
from explorer.core.site_search import codes_of_letters
from explorer.evaluation import mutations
from explorer.evaluation.scanners import STRANDS, Scanner, Stretch, scanner_of
from explorer.io.fasta import Sequences, as_genome
from explorer.io.regions import bed_lines
from explorer.io.writing import Destination, refuse_overwriting, writing
from explorer.models import MatrixModel, Model
from explorer.models.sites import NO_AFFINITY_SCALE

type Models = Model | Motif | Iterable[Model | Motif] | Mapping[str, Model | Motif]

#: `scan` holds no more sites than this in memory; `scan_genome` writes any number.
MAX_SITES = 10_000_000
#: A stretch of this many bases stays in the processor's cache while every model reads it.
_STRETCH = 2**19
_SITES_AT_ONCE = 100_000


def named_models(models: Models) -> dict[str, Model]:
    """Each model under a name of its own. A motif becomes a matrix model."""
    if isinstance(models, Model | Motif | str):
        models = [models]
    if not isinstance(models, Mapping):
        listed = list(models)
        models = dict(zip(distinct_names(map(_name, listed), "{} ({})"), listed, strict=True))
    if not models:
        raise InputError("Choose at least one model or motif.")
    return {name: MatrixModel.from_motif(m) if isinstance(m, Motif) else m for name, m in models.items()}


def _name(model: Model | Motif) -> str:
    if isinstance(model, Motif):
        is_repeated = model.identifier == model.name.replace(" ", "_")
        return " ".join(filter(None, ("" if is_repeated else model.identifier, model.name))) or "motif"
    if not isinstance(model, Model):
        raise TypeError(f"{model!r} is no model. Open a file with load_model or read_motifs first.")
    origin = model.provenance
    return (f"{origin.tf} {origin.algorithm}".strip() or "model") + " (simulated)" * origin.simulated


def _usable(models: Models) -> dict[str, Model]:
    """`named_models`, with a note on each whose scores could be mistaken for energies."""
    named = named_models(models)
    if ranking := [name for name, model in named.items() if getattr(model, "ranks_only", False)]:
        note(f"{', '.join(ranking)}: {NO_AFFINITY_SCALE}")
    return named


def _scanners(models: Models, p_value: float, gc: float) -> dict[str, Scanner]:
    scanners = {name: scanner_of(model, p_value, gc) for name, model in _usable(models).items()}
    blind = {name: s.least_p_value for name, s in scanners.items() if s.least_p_value > p_value}
    if blind:
        names = ", ".join(list(blind)[:5]) + f" and {len(blind) - 5} more" * (len(blind) > 5)
        note(
            f"Even the best site of {names} has a p-value above {p_value:g}, so none is found. "
            f"Raise the p-value above {max(blind.values()):.2g}."
        )
    return scanners


def _site_tables(
    scanners: dict[str, Scanner], genome: Genome, p_value: float
) -> Iterator[tuple[dict[str, np.ndarray], float]]:
    """The sites of one stretch after another, each with the share of the genome that is done."""
    widest = max(scanner.width for scanner in scanners.values())
    size = int(np.clip(_SITES_AT_ONCE / (2 * p_value * len(scanners)), 256, _STRETCH))
    names, widths = np.array(list(scanners), object), np.array([s.width for s in scanners.values()])
    sequence_names, strand_names = genome.labels, np.array(STRANDS, object)
    for place in range(0, genome.places, size):
        letters = genome.read(place, size + widest - 1)
        stretch, found = Stretch(codes_of_letters(np.frombuffer(letters, np.uint8))), []
        for number, scanner in enumerate(scanners.values()):
            checkpoint()
            sites = scanner.find(stretch)
            found.append((*sites, scanner.p_values(sites.scores), np.full(len(sites.starts), number)))
        columns = [np.concatenate(column) for column in zip(*found, strict=True)]
        # Sites that start in the overlap belong to the next stretch.
        order = np.argsort(columns[0], kind="stable")[: np.count_nonzero(columns[0] < size)]
        starts, strands, scores, p_values, model = (column[order] for column in columns)
        places = place + starts.astype(np.int64)
        sequence = genome.sequence_at(places)
        places -= genome.starts[sequence]
        table = {
            "model": names[model],
            "sequence": sequence_names[sequence],
            "start": places,
            "end": places + widths[model],
            "strand": strand_names[strands],
            "score": scores,
            "p_value": p_values,
            "site": _spell(stretch.codes, starts, widths[model], strands == STRANDS.index("-")),
        }
        yield table, min((place + size) / genome.places, 1.0)


def _spell(codes: np.ndarray, starts: np.ndarray, widths: np.ndarray, reverse: np.ndarray) -> np.ndarray:
    sites = np.empty(len(starts), object)
    for width in np.unique(widths).tolist():
        rows = np.flatnonzero(widths == width)
        windows = codes[starts[rows, None] + np.arange(width)]
        windows[reverse[rows]] = reverse_complement_codes(windows[reverse[rows]])
        sites[rows] = np.array(list(BASES))[windows].view(f"U{width}")[:, 0]
    return sites


def scan(models: Models, sequences: Sequences, p_value: float = 1e-4, gc: float = 0.5) -> pd.DataFrame:
    """Every model's sites on both strands, in the order of the sequences.

    Parameters
    ----------
    models : one or several models or motifs, or a mapping that names them.
    sequences : DNA, FASTA text, a list or a mapping of sequences, a FASTA or 2bit file, or a `Genome`.
    p_value : a site scores as only this share of the windows of random DNA do.
    gc : the share of G and C in that random DNA.

    Returns
    -------
    A row per site: `model`, `sequence`, `start` and `end` (as in BED), `strand`, `score`, `p_value`, and
    `site` as it reads on its strand. `.attrs["notices"]` says what was assumed.
    """
    with collected_notes() as notices:
        scanners, genome = _scanners(models, p_value, gc), as_genome(sequences)
    note(*notices)
    tables, count = [], 0
    for table, _ in _site_tables(scanners, genome, p_value):
        tables.append(table)
        if (count := count + len(table["start"])) > MAX_SITES:
            raise InputError(
                f"The sites are past the limit of {MAX_SITES:,}. Lower the p-value, or write them to BED."
            )
    sites = pd.DataFrame({name: np.concatenate([table[name] for table in tables]) for name in tables[0]})
    sites.attrs["notices"] = tuple(notices)
    return sites


def scan_genome(
    models: Models,
    genome: Sequences,
    out: Destination,
    p_value: float = 1e-4,
    gc: float = 0.5,
    progress: Callable[[float], object] | None = None,
) -> int:
    """Write the sites that `scan` finds to a BED file, in constant memory, and return their number.

    `progress` hears the share that is done. The file appears only once it is complete.
    """
    refuse_overwriting(out, [genome])
    scanners, count = _scanners(models, p_value, gc), 0
    with writing(out) as file:
        for table, share in _site_tables(scanners, as_genome(genome), p_value):
            file.write(bed_lines(table))
            count += len(table["start"])
            if progress:
                progress(share)
    return count


def variant_effect(
    models: Models, sequences: Sequences, variants: str | Iterable[str | mutations.Variant], gc: float = 0.5
) -> pd.DataFrame:
    """How each variant changes each model's score of the bases around it.

    A variant is written `A12G`, `12:A>G` or `chr1:12:AT>A`, with bases counted from 1.

    Returns
    -------
    A row per model and variant: `reference_score`, `variant_score`, their `change`, and the p-value of the
    best site over each allele.
    """
    named, genome = _usable(models), as_genome(sequences)
    listed = [variants] if isinstance(variants, str) else variants
    parsed = [mutations.Variant.parse(v) if isinstance(v, str) else v for v in listed]
    numbers, tables = mutations.locate(parsed, genome), []
    for name, model in named.items():
        scores = mutations.variant_scores(model, scanner_of(model, 1.0, gc), genome, parsed, numbers)
        tables.append(pd.DataFrame({"model": name, "variant": list(map(str, parsed)), **scores}))
    return pd.concat(tables, ignore_index=True)


def mutation_map(models: Models, sequences: Sequences) -> pd.DataFrame:
    """The change in score by every single mutation, as `variant_effect` has it.

    Returns
    -------
    A row per model and base: `model`, `sequence`, `position` (from 1), `reference`, and a column for each
    of A, C, G and T.
    """
    named, genome = _usable(models), as_genome(sequences)
    if genome.lengths.sum() * len(named) > mutations.MAX_MAPPED_BASES:
        raise InputError(
            f"{genome.lengths.sum():,} bases by {len(named):,} models are past the limit of "
            f"{mutations.MAX_MAPPED_BASES:,} for a map of mutations. Give just the region of interest."
        )
    texts = [genome.fetch(number).upper() for number in range(len(genome))]
    bases = {
        "sequence": np.repeat(genome.labels, genome.lengths),
        "position": np.concatenate([np.arange(1, length + 1) for length in genome.lengths]),
        "reference": list("".join(texts)),
    }
    tables = []
    for name, model in named.items():
        changes = mutations.single_mutations(model, texts)
        tables.append(pd.DataFrame({"model": name, **bases, **dict(zip(BASES, changes.T, strict=True))}))
    return pd.concat(tables, ignore_index=True)
