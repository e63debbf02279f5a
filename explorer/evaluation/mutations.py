"""What a change of DNA does to a model's score.

Only the bases that a window over the change can reach are scored, so a strong site far off hides nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from explorer.core.chromosomes import match_chromosomes
from explorer.core.errors import InputError
from explorer.core.genome import Genome
from explorer.core.monitor import checkpoint
from explorer.core.sequences import BASES, encode
from explorer.evaluation.scanners import Scanner, Stretch, window_width
from explorer.models import Model

#: For the map of all mutations, over all its sequences.
MAX_MAPPED_BASES = 1_000_000
_BATCH = 2**12
_ALLELE = r"[ACGT]+|-"
_SPELLINGS = (
    rf"(?:(?P<sequence>.+?)[:\s]+)?(?:g\.)?(?P<position>\d[\d,]{{0,14}})[:\s]*(?P<reference>{_ALLELE})"
    rf"\s*[>/:\s]\s*(?P<alternative>{_ALLELE})",
    r"(?:(?P<sequence>.+?)[:\s]+)?(?P<reference>[ACGT])(?P<position>\d{1,12})(?P<alternative>[ACGT])",
)


@dataclass(frozen=True)
class Variant:
    """`reference` stands from `position` on, counted from 1. If it is empty, bases go in before that one."""

    sequence: str
    position: int
    reference: str
    alternative: str

    @classmethod
    def parse(cls, text: str) -> Variant:
        """From `A12G`, `12:A>G`, `chr1:12:AT>A` or `chr1 12 A G`."""
        for spelling in _SPELLINGS:
            if len(text) < 10_000 and (
                found := re.fullmatch(spelling, " ".join(text.split()), re.IGNORECASE)
            ):
                alleles = (found[name].upper().strip("-") for name in ("reference", "alternative"))
                return cls(found["sequence"] or "", int(found["position"].replace(",", "")), *alleles)
        raise InputError(
            f"{text[:60]!r} is not a variant. Write it as A12G, 12:A>G or chr1:12:AT>A, counting from 1."
        )

    def __str__(self) -> str:
        change = f"{self.position}:{self.reference or '-'}>{self.alternative or '-'}"
        return f"{self.sequence}:{change}" if self.sequence else change


def locate(variants: Sequence[Variant], genome: Genome) -> list[int]:
    """The number of each variant's sequence, once its reference bases are found there."""
    named = match_chromosomes(
        filter(None, (v.sequence for v in variants)), genome.labels.tolist(), "The list of variants"
    )
    numbers = []
    for variant in variants:
        if variant.sequence not in named and (variant.sequence or len(genome) > 1):
            raise InputError(
                f"The variant {variant} names none of the sequences. Start it as in {genome.names[0]}:."
            )
        number, start = named.get(variant.sequence, 0), variant.position - 1
        name, length = genome.names[number], genome.lengths[number]
        if not 0 <= start <= length - len(variant.reference):
            raise InputError(f"The variant {variant} lies outside {name}, whose bases are 1 to {length:,}.")
        if (
            found := genome.fetch(number, start, start + len(variant.reference)).upper()
        ) != variant.reference:
            raise InputError(
                f"The variant {variant} does not fit: {name} has {found} at {variant.position}. "
                "Count bases from 1, on the strand that is given."
            )
        numbers.append(number)
    return numbers


def variant_scores(
    model: Model, scanner: Scanner, genome: Genome, variants: Sequence[Variant], numbers: Sequence[int]
) -> pd.DataFrame:
    """A row per variant: each allele's score, their difference, and the p-value of each one's best site."""
    reach = window_width(model) - 1
    references, alternatives = [], []
    for variant, number in zip(variants, numbers, strict=True):
        start, end = variant.position - 1, variant.position - 1 + len(variant.reference)
        before, after = genome.fetch(number, start - reach, start), genome.fetch(number, end, end + reach)
        references.append(before + variant.reference + after)
        alternatives.append(before + variant.alternative + after)
    old, new = model.score(references), model.score(alternatives)
    return pd.DataFrame(
        {
            "reference_score": old,
            "variant_score": new,
            "change": new - old,
            "reference_p_value": _best_p_values(scanner, references),
            "variant_p_value": _best_p_values(scanner, alternatives),
        }
    )


def _best_p_values(scanner: Scanner, sequences: list[str]) -> np.ndarray:
    """1 for a sequence with no readable window."""
    sites = scanner.find(Stretch(encode(["N".join(sequences)])[0]))
    ends = np.cumsum([len(sequence) + 1 for sequence in sequences])
    best = np.ones(len(sequences))
    np.minimum.at(best, np.searchsorted(ends, sites.starts, side="right"), scanner.p_values(sites.scores))
    return best


def single_mutations(model: Model, sequences: Sequence[str]) -> np.ndarray:
    """(all bases, ACGT) the change in score when that base is put there; 0 for the base that is there."""
    reach, changes = window_width(model) - 1, [np.empty((0, 4))]
    contexts = (
        sequence[max(place - reach, 0) : place] + base + sequence[place + 1 : place + 1 + reach]
        for sequence in sequences
        for place, present in enumerate(sequence)
        for base in present + BASES
    )
    while batch := list(islice(contexts, 5 * _BATCH)):
        checkpoint()
        scores = model.score(batch).reshape(-1, 5)
        changes.append(scores[:, 1:] - scores[:, :1])
    return np.concatenate(changes)
