"""Lists of variants: VCF, a table, or one to a line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from explorer.core.errors import InputError
from explorer.evaluation.mutations import Variant
from explorer.io.cells import SPACES, plain_name, split_cells
from explorer.io.text import FilePath, numbered_lines, past_limit, tell

MAX_VARIANTS = 5_000_000

_SEPARATORS = ("\t", ";", ",", SPACES)
#: A VCF row goes on for thousands of samples, of which nothing is needed.
_READ_OF_LINE = 20_000
_POSITION = re.compile(r"(\d+|\d{1,3}(?:[,\s]\d{3})+)(?:\.0)?")
_BASES = re.compile("[ACGT-]+", re.IGNORECASE)
_NAMES = (
    ("chrom", "chr", "chromosome", "seqnames", "contig"),
    ("pos", "position"),
    ("ref", "reference", "refallele", "referenceallele"),
    ("alt", "alternative", "alternate", "altallele", "alternativeallele", "alternateallele"),
)


class _Header(NamedTuple):
    """`columns` are those of chromosome, position, reference and alternative. The first may be None."""

    separator: str
    columns: list[int | None]


def read_variants(path: FilePath) -> list[Variant]:
    """Each alternative allele of a row is a variant. A line that is no row goes to `Variant.parse`."""
    variants: list[Variant] = []
    header, unread, skipped = None, None, 0
    for number, line in _lines(path):
        if found := re.search("pos", line[:1000], re.IGNORECASE) and _as_header(line):
            header, unread = found, None  # What stood above it was a title.
        if found or line.lstrip('" ').startswith("#"):
            continue
        texts, left_out = _spellings(line, header)
        try:
            variants += map(Variant.parse, texts)
        except InputError as error:
            unread = unread or InputError.at(path, number, str(error))
        if unread and (variants or header or number > 100):
            raise unread
        skipped += left_out
        if len(variants) > MAX_VARIANTS:
            raise past_limit(path, f"{MAX_VARIANTS:,} variants")
    if skipped:
        tell(f"Alleles of {Path(path).name} left out for not being plain bases: {skipped:,}.")
    if not variants:
        problem = "there is no variant. Give VCF, or lines such as chr1:12:A>G."
        raise unread or InputError.at(path, None, problem)
    return variants


def _lines(path: FilePath) -> Iterator[tuple[int, str]]:
    return ((number, line[:_READ_OF_LINE]) for number, line in numbered_lines(path) if line.strip('\t ,;"'))


def _as_header(line: str) -> _Header | None:
    for separator in _SEPARATORS:
        cells = list(map(plain_name, split_cells(line, separator)))
        columns = [next((cells.index(name) for name in names if name in cells), None) for names in _NAMES]
        if None not in columns[1:] and not line.startswith("##"):
            return _Header(separator, columns)
    return None


def _rows(line: str, header: _Header | None) -> Iterator[list[str]]:
    """Each way to read the line as chromosome, position, reference and alternative."""
    if header:
        cells = dict(enumerate(split_cells(line, header.separator)))
        yield [cells.get(column, "") if column is not None else "" for column in header.columns]
    # VCF has an id before the alleles, and is often typed with spaces under a header with tabs.
    for separator in _SEPARATORS:
        if len(row := split_cells(line, separator)) >= 4:
            has_id = len(row) > 4 and (not _BASES.fullmatch(row[2]) or _BASES.fullmatch(row[4]))
            yield [*row[:2], *row[3:5]] if has_id else row[:4]


def _spellings(line: str, header: _Header | None) -> tuple[list[str], int]:
    """The line's variants as text, and how many of its alleles are not plain bases."""
    for sequence, position, reference, alternatives in _rows(line, header):
        if (found := _POSITION.fullmatch(position)) and reference and alternatives:
            place = f"{sequence}:" * bool(sequence) + "".join(found[1].split())
            alleles = alternatives.split(",")
            plain = [a for a in alleles if _BASES.fullmatch(reference + a)]
            return [f"{place}:{reference}>{allele}" for allele in plain], len(alleles) - len(plain)
    return [line.strip('\t ,;"')], 0
