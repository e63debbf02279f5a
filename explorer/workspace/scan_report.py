"""Sites, mutations and a variant around one place of a sequence, as a page shows them together."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.genome import Genome
from explorer.core.sequences import BASES, decode, reverse_complement
from explorer.evaluation.mutations import Variant, locate
from explorer.evaluation.scanners import window_width
from explorer.models import Model
from explorer.workspace.scanning import mutation_map, scan, variant_effect

#: Of a longer sequence, so many bases around the place are scanned.
SHOWN_BASES = 100_000
MAPPED_BASES = 60
EXAMPLE = "simulated_example"


@dataclass(frozen=True, eq=False)
class Findings:
    """Places count from 0.

    Attributes
    ----------
    span, sites : the places that were scanned, and the sites there.
    selected, focus, mutations : the model and the places of the mutation map, and the map.
    variant, effects : the variant and its effects; or None, and why.
    """

    models: list[str]
    sequence: str
    length: int
    p_value: float
    span: range
    sites: pd.DataFrame
    selected: str
    focus: range
    mutations: pd.DataFrame
    variant: Variant | None
    effects: pd.DataFrame | str


def example_sequence(models: Mapping[str, Model]) -> Genome:
    """Random DNA with a model's best site planted on each strand."""
    motif = next((motif for model in models.values() for motif in model.motifs), None)
    site = motif.consensus if motif else next(iter(models.values())).top_words(1).index[0]
    first, second, third = decode(np.random.default_rng(1).integers(4, size=(3, 80)))
    return Genome([(EXAMPLE, (first + site + second + reverse_complement(site) + third).encode())], EXAMPLE)


def _around(place: int, count: int, length: int) -> range:
    start = max(min(place - count // 2, length - count), 0)
    return range(start, min(start + count, length))


def examine(
    models: Mapping[str, Model],
    genome: Genome,
    sequence: str,
    p_value: float,
    selected: str,
    place: int | None,
    typed: str,
) -> Findings:
    """Look at the `typed` variant if there is one, else at `place`, else at the best site."""
    labels = genome.labels.tolist()
    number = labels.index(sequence) if sequence in labels else 0
    selected = selected if selected in models else next(iter(models))
    variant, problem = None, "This sequence has no A, C, G or T to mutate."
    if typed:
        try:
            variant = Variant.parse(typed)
            number = locate([variant], genome)[0] if variant.sequence else number
            variant = replace(variant, sequence=labels[number])
            locate([variant], genome)
            is_in_view = place is not None and variant.position - 1 in _around(
                place, MAPPED_BASES, genome.lengths[number]
            )
            place = place if is_in_view else variant.position - 1
        except InputError as error:
            variant, problem = None, str(error)
    name, length = labels[number], int(genome.lengths[number])
    if not length:
        raise InputError(f"{name} is empty. Choose another sequence.")

    span = _around(place or 0, SHOWN_BASES, length)
    sites = scan(models, {name: genome.fetch(number, span.start, span.stop)}, p_value)
    sites[["start", "end"]] += span.start
    if place is None:
        own = sites[sites["model"] == selected]
        best = (own if len(own) else sites).nsmallest(1, "p_value")
        place = int((best["start"] + best["end"]).sum() // 2)

    focus, reach = _around(place, MAPPED_BASES, length), window_width(models[selected])
    first = max(focus.start - reach, 0)
    mutations = mutation_map(
        {selected: models[selected]}, {name: genome.fetch(number, first, focus.stop + reach)}
    )
    mutations["position"] += first
    mutations = mutations[mutations["position"].between(focus.start + 1, focus.stop)]
    if not typed:
        variant = _most_harmful(mutations)
    effects = variant_effect(models, genome, [variant]) if variant else problem
    return Findings(
        list(models), name, length, p_value, span, sites, selected, focus, mutations, variant, effects
    )


def _most_harmful(mutations: pd.DataFrame) -> Variant | None:
    bases = mutations[mutations["reference"].isin(list(BASES))]
    if bases.empty:
        return None
    is_present = bases["reference"].to_numpy(object)[:, None] == list(BASES)
    row, base = divmod(int(np.where(is_present, np.inf, bases[list(BASES)]).argmin()), 4)
    return Variant(
        bases["sequence"].iloc[0], int(bases["position"].iloc[row]), bases["reference"].iloc[row], BASES[base]
    )
