"""Lists of variants: VCF, or one to a line."""

import re
from pathlib import Path

from explorer.core.errors import InputError
from explorer.evaluation.mutations import Variant
from explorer.io.text import FilePath, numbered_lines, past_limit, tell

MAX_VARIANTS = 5_000_000


def read_variants(path: FilePath) -> list[Variant]:
    """Each alternative allele of a VCF row is a variant. Other lines go to `Variant.parse`."""
    variants: list[Variant] = []
    skipped = 0
    for number, line in numbered_lines(path):
        if line.lstrip().startswith("#"):
            continue
        texts = [line]
        if len(cells := line.split(None, 5)) >= 5 and cells[1].isdecimal():
            alleles = cells[4].split(",")
            spelled = [a for a in alleles if re.fullmatch("[ACGT]+", cells[3] + a, re.IGNORECASE)]
            texts = [f"{cells[0]}:{cells[1]}:{cells[3]}>{allele}" for allele in spelled]
            skipped += len(alleles) - len(spelled)
        try:
            variants += map(Variant.parse, texts)
        except InputError as error:
            raise InputError.at(path, number, str(error)) from None
        if len(variants) > MAX_VARIANTS:
            raise past_limit(path, f"{MAX_VARIANTS:,} variants")
    if skipped:
        tell(f"Alleles of {Path(path).name} left out for not being plain bases: {skipped:,}.")
    if not variants:
        raise InputError.at(path, None, "there is no variant. Give VCF, or lines such as chr1:12:A>G.")
    return variants
