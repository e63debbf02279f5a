"""Places in a genome: BED, narrowPeak and MACS tables, start sites from GTF, and sites written as BED."""

import csv
import re
from collections.abc import Mapping
from itertools import chain, islice
from pathlib import Path
from statistics import mode

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.monitor import note
from explorer.io.cells import Kind, kind_of
from explorer.io.layout import open_table
from explorer.io.tables import Table
from explorer.io.text import FilePath, numbered_lines, past_limit
from explorer.io.writing import as_text_cell

#: All repeats of the human genome are 6 million.
MAX_REGIONS = 10_000_000
MAX_ANNOTATION_BYTES = 8 * 2**30
#: The columns that rank peaks, best first. Higher is stronger in each.
RANKS = ("signalValue", "pValue", "qValue", "score")

_NAMES = {
    "chrom": ("chrom", "chr", "chromosome", "seqnames", "seqname", "contig", "genoName"),
    "start": ("chromStart", "start", "genoStart", "txStart"),
    "end": ("chromEnd", "end", "stop", "genoEnd", "txEnd"),
    "score": ("score",),
    "strand": ("strand",),
    "signalValue": ("signalValue", "fold_enrichment", "signal"),
    "pValue": ("-log10(pvalue)", "pValue"),
    "qValue": ("-log10(qvalue)", "qValue"),
    "summit": ("abs_summit", "peak", "summit"),
}
_BED_COLUMNS = (
    "chrom",
    "start",
    "end",
    "name",
    "score",
    "strand",
    "signalValue",
    "pValue",
    "qValue",
    "summit",
)
_BED_ROW = re.compile(r'\s*"?[^\s#,;"]+"?([\t,;]| +)"?\d[\d.,eE+]{0,15}?"?\1"?\d[\d.,eE+]{0,15}?"?(\1|\s*$)')
_GTF_ROW = re.compile(r"[^\t#]+\t[^\t]*\t[^\t]+\t\d{1,12}\t\d{1,12}\t[^\t]*\t[-+.?]\t")
_PARENT = re.compile(r'(?:transcript_id|Parent)[ =]"?([^";]+)')


def _named_columns(table: Table) -> dict[str, int]:
    columns = {role: found for role, names in _NAMES.items() if (found := table.find(*names)) is not None}
    return columns if {"chrom", "start", "end"} <= columns.keys() else {}


def _bare_table(path: FilePath) -> Table | None:
    """BED's rows are known by their form: a track line may look like a row, and a row on X like a header."""
    found = [(n, row) for n, line in islice(numbered_lines(path), 400) if (row := _BED_ROW.match(line))]
    if not found:
        return None
    separator = found[0][1][1][0]
    rows = list(
        csv.reader(
            (row.string[:10_000].strip() for _, row in found), delimiter=separator, skipinitialspace=True
        )
    )
    width = max(map(len, rows))
    sample = [(row + [""] * width)[:width] for row in rows]
    kinds: list[Kind] = [
        "number" if mode(map(kind_of, cells)) == "number" else "text" for cells in zip(*sample, strict=True)
    ]
    return Table(path, separator, found[0][0], [""] * width, kinds, sample, [])


def has_coordinates(table: Table) -> bool:
    """Whether the table lists regions."""
    return bool(_named_columns(table)) or (table.kinds[:1] != ["dna"] and _bare_table(table.path) is not None)


def _layout(path: FilePath) -> tuple[Table, dict[str, int]]:
    if columns := _named_columns(headed := open_table(path)):
        # A first row with a mistyped number must be reported, and not skipped as a title.
        return open_table(path, [headed.names[columns["start"]]]), columns
    if (table := _bare_table(path)) is None:
        problem = "this is not BED. Each row needs a chromosome, a start and an end."
        raise InputError.at(path, headed.first_line, problem)
    # Columns 7 to 10 mean other things in BED9, whose seventh is a place, and in BED12, which counts blocks.
    width, rows = len(table.names), table.sample
    is_bed9 = width == 9 and all(row[6].isdecimal() and len(row[6]) >= len(row[1]) for row in rows)
    is_bed12 = width >= 12 and all(row[9] == str(len(row[10].strip(",").split(","))) for row in rows)
    is_peak = (width == 10 or table.kinds[6:9] == ["number"] * 3) and not (is_bed9 or is_bed12)
    roles = _BED_COLUMNS[: width if is_peak else min(width, 6)]
    # A row with a mistyped number must be reported, even as the first.
    for number, line in islice(numbered_lines(path), 400):
        cells = line.split(table.separator)
        if not line.startswith("#") and len(cells) == width and "number" in map(kind_of, cells[1:3]):
            table.first_line = min(table.first_line, number)
    return table, {role: column for column, role in enumerate(roles) if role != "name"}


def read_regions(path: FilePath) -> pd.DataFrame:
    """Regions by line number: `chrom`, `start` and `end` as in BED, and what else the file has.

    That may be `strand`, the columns in `RANKS`, and `summit`: an offset from the start, or -1 for none.
    """
    table, columns = _layout(path)
    columns = {
        role: column
        for role, column in columns.items()
        if role in ("chrom", "start", "end", "strand") or table.kinds[column] == "number"
    }
    parts, rows = [], 0
    for chunk in table.chunks([columns["chrom"], columns.get("strand", columns["chrom"])]):
        names = chunk[columns["chrom"]].fillna("").str.strip()
        is_region = ~names.str.match(r"(track|browser)(\s|$)")
        part = pd.DataFrame({"chrom": names[is_region]})
        for role, column in columns.items():
            if role != "chrom":
                cells = chunk[column][is_region]
                part[role] = cells.fillna(".").str.strip() if role == "strand" else table.numbers(cells)
        parts.append(part)
        if (rows := rows + len(part)) > MAX_REGIONS:
            raise past_limit(path, f"{MAX_REGIONS:,} regions")
    if not rows:
        raise InputError.at(path, None, "there is no region. Check that the file was copied whole.")
    regions = pd.concat(parts)
    if table.find("abs_summit") is not None:  # MACS counts from 1 in its own table.
        regions["summit"] -= regions["start"]
    if table.find("abs_summit", "seqnames") is not None:
        regions["start"] -= 1
        note(f"{Path(path).name} has the columns of MACS or Bioconductor, so its bases were counted from 1.")
    return _checked(regions, path)


def _checked(regions: pd.DataFrame, path: FilePath) -> pd.DataFrame:
    start, end = regions["start"], regions["end"]
    problems = {
        "the row needs a chromosome, and whole numbers from 0 for its start and end. Correct it.": (
            (regions["chrom"] == "") | ~((start % 1 == 0) & (end % 1 == 0) & (start >= 0) & (end < 2**40))
        ),
        "the region ends before it starts. Swap the two numbers.": end < start,
    }
    whole = ["start", "end"]
    if "summit" in regions:
        regions["summit"] = summit = regions["summit"].fillna(-1)
        problem = "the summit lies outside the peak. Give its offset from the start, or -1 for none."
        problems[problem] = (summit < -1) | (summit > end - start)
        whole.append("summit")
    for problem, wrong in problems.items():
        if wrong.any():
            raise InputError.at(path, wrong.idxmax(), problem)
    return regions.astype(dict.fromkeys(whole, np.int64))


def read_start_sites(path: FilePath) -> pd.DataFrame:
    """Genes or transcripts from BED, GTF or GFF, as `read_regions` gives them, and always with `strand`."""
    lines = (pair for pair in numbered_lines(path, MAX_ANNOTATION_BYTES) if not pair[1].startswith("#"))
    first = list(islice(lines, 5))
    if not any(_GTF_ROW.match(line) for _, line in first):
        regions = read_regions(path)
        strands = regions["strand"] if "strand" in regions else pd.Series(".", regions.index)
        if unknown := (~strands.isin(["+", "-"])).sum():
            note(f"Start sites without a strand, taken to be on the + strand: {unknown:,}.")
        return regions.assign(strand=strands)
    # Some annotations list only exons, so a transcript is whatever its rows cover.
    transcripts: dict[tuple[str, str, str], list[int]] = {}
    for number, line in chain(first, lines):
        if line.startswith(">"):  # GFF may end with the genome.
            break
        if line.startswith(("track", "browser")):
            continue
        if not _GTF_ROW.match(line):
            raise InputError.at(
                path, number, "this is not a row of GTF or GFF. It needs 9 cells between tabs."
            )
        chrom, _, feature, start, end, _, strand, attributes = line.split("\t", 7)
        if feature in ("gene", "transcript", "mRNA", "exon"):
            parent = _PARENT.search(attributes) if feature == "exon" else None
            key = chrom, strand, parent[1] if parent else f"line {number}"
            span = transcripts.setdefault(key, [number, int(start) - 1, int(end)])
            span[1:] = min(span[1], int(start) - 1), max(span[2], int(end))
    if not transcripts:
        raise InputError.at(path, None, "there is no gene, transcript or exon. Give a gene annotation.")
    rows = [(chrom, strand, *span) for (chrom, strand, _), span in transcripts.items()]
    return _checked(
        pd.DataFrame(rows, columns=["chrom", "strand", "line", "start", "end"]).set_index("line"), path
    )


def bed_lines(sites: Mapping[str, np.ndarray] | pd.DataFrame) -> str:
    """Six BED columns, with -100 log10 p as the score; then the site's own score, p-value and bases."""
    texts = {name: sites[name].tolist() for name in ("sequence", "model")}
    safe = {text: as_text_cell(text).replace(" ", "_") for text in {*texts["sequence"], *texts["model"]}}
    shades = np.rint(-100 * np.log10(np.maximum(sites["p_value"], 1e-10))).astype(int).tolist()
    others = (sites[name].tolist() for name in ("start", "end", "strand", "score", "p_value", "site"))
    return "".join(
        f"{safe[sequence]}\t{start}\t{end}\t{safe[model]}\t{shade}\t{strand}"
        f"\t{score:.5g}\t{p_value:.3g}\t{site}\n"
        for sequence, model, shade, start, end, strand, score, p_value, site in zip(
            *texts.values(), shades, *others, strict=True
        )
    )
