"""Motif files: MEME, JASPAR, TRANSFAC, HOMER, CIS-BP, UniPROBE, BEEML, DAMO and bare matrices."""

import re
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from explorer.core.errors import InputError
from explorer.core.motif import Motif
from explorer.core.sequences import BASES
from explorer.io.cells import decimal_mark, from_text_cell, to_number
from explorer.io.matrices import Rows, Values, has_alike_totals, proportions, rows_of_square, values_of
from explorer.io.motif_blocks import Block, motif_blocks
from explorer.io.names import stem
from explorer.io.text import FilePath, tell

#: The blocks that Seed-and-Wobble writes beside each probability matrix.
_OTHER_VIEW = re.compile(r"enrichment score matrix|matrix for enoLOGOS", re.I)
_FIELD = re.compile(r"(AC|ID|NA|DE|TF Name|Motif)[\s,;\"]+(.+)")
_SEED = re.compile(r"#?\s*\d+[\s,;\"]+(?:Motif:\s*)?([ACGT.]{5,})\b")
_HOMER = re.compile(r">[A-Za-z]+\t([^\t]+)\t-?\d")


def read_motifs(path: FilePath, values: Values | None = None, rows: Rows | None = None) -> list[Motif]:
    """Every motif of a file, in order. The format is told from the content.

    Parameters
    ----------
    values : what the numbers are, where the content misleads. "weights" are natural logarithms in which
        higher binds better, as DAMO writes; "energies" are the reverse; "log_odds" are in bits.
    rows : whether a row of an unlabelled 4 x 4 matrix is a position or a base.
    """
    for given, choices in ((values, get_args(Values)), (rows, get_args(Rows))):
        if given not in (None, *choices):
            raise InputError(f"{given!r} is none of {', '.join(choices)}.")
    blocks = _main_blocks(path)
    if not blocks:
        problem = "no matrix was found. Give MEME, JASPAR, TRANSFAC, HOMER, CIS-BP or four rows of numbers."
        raise InputError.at(path, None, problem)
    motifs = []
    for number, block in enumerate(blocks, 1):
        name, identifier = map(from_text_cell, _names(block.heading, stem(path)))
        name = name or stem(path) + f" {number}" * (len(blocks) > 1)
        if block.rows:
            motifs.append(_motif(path, block, name, identifier, values, rows))
        else:
            tell(f"{Path(path).name}: the motif {identifier or name} has no rows, and was skipped.")
    return motifs


def _main_blocks(path: FilePath) -> list[Block]:
    """One block for each motif, under all of that motif's heading."""
    blocks: list[Block] = []
    carried: list[str] = []
    for block in motif_blocks(path):
        last = block.heading[-1] if block.heading else ""
        if _OTHER_VIEW.search(last):
            carried += block.heading[:-1]
            continue
        if last.startswith("letter-probability") and blocks and not _names(block.heading, "")[0]:
            before = blocks[-1].heading
            if before and before[-1].startswith("log-odds"):  # MEME gives a motif both ways.
                carried = blocks.pop().heading[:-1]
        titles = [line for line in block.heading if line.startswith((">", "MOTIF"))]
        blocks += [Block([title]) for title in titles[: -1 if block.rows else None]]
        if block.rows or (block.bases and not titles):
            blocks.append(replace(block, heading=carried + block.heading))
        carried = []
    return blocks if any(block.rows or block.bases for block in blocks) else []


def _names(heading: list[str], file_stem: str) -> tuple[str, str]:
    """The name and the accession; either may be empty."""
    for line in reversed(heading):
        if homer := _HOMER.match(line):
            return homer[1].strip(), ""
        if title := re.match(r"(?:>|MOTIF\b)[\s,;\"]*([^\s\"]+)[\s\"]*(.*)", line):
            first, rest = title.groups()
            rest = re.split(r"\s*\b(?:width|w|sites|nsites)\s*=|\t|\s[-+][\d.]+$", rest)[0].strip()
            return (rest, first) if rest else (first, "")
        if protein := re.match(r"Protein:\s*(.+?)(?:[\s,;\"]+Seed|$)", line):
            return protein[1], ""
        if seed := _SEED.match(line):
            return f"{file_stem} {seed[1]}", ""
    fields = {found[1]: found[2].strip() for line in heading if (found := _FIELD.match(line))}
    identifier = fields.get("AC") or fields.get("Motif") or (fields.get("ID", "") if "NA" in fields else "")
    names = (fields.get(key) for key in ("TF Name", "NA", "ID", "DE"))
    return next(filter(None, names), identifier), identifier


def _stated(heading: list[str], key: str) -> float | None:
    found = re.search(rf"\b{key}\s*=\s*(\d{{1,15}}(\.\d+)?(e[-+]?\d\d?)?)", heading[-1]) if heading else None
    return float(found[1]) if found else None


def _motif(
    path: FilePath, block: Block, name: str, identifier: str, values: Values | None, rows: Rows | None
) -> Motif:
    line, heading = block.lines[0], "\n".join(block.heading)
    if _stated(block.heading, "alength") not in (None, 4):
        raise InputError.at(path, line, "the motif's alphabet is not A, C, G, T. Give a DNA motif.")
    is_meme = bool(re.search(r"(probability|log-odds) matrix:", heading))
    matrix = _matrix(path, block, "positions" if is_meme or _HOMER.search(heading) else rows)
    if (width := _stated(block.heading, "w")) not in (None, len(matrix)):
        problem = f"the motif has {len(matrix)} rows, but w= says {width:g}. Check that the file is whole."
        raise InputError.at(path, line, problem)
    if values is None:
        has_title = bool(re.search(r"^(>|MOTIF|AC\s|ID\s|DE\s|XX|TF Name)", heading, re.M))
        values = values_of(matrix, may_be_energies=not has_title)
        if (
            values != "probabilities"
            and not has_title
            and re.search(r"\benerg(y|ies)\b|\bddG\b", heading, re.I)
        ):
            values = "energies"
        elif values == "energies":
            tell(f"{Path(path).name} was read as energies in kT, in which lower binds better.")
        if values == "weights" and "log-odds matrix:" in heading:
            matrix, values = matrix / 100, "log_odds"
        elif values == "weights":
            tell(f"{Path(path).name} was read as natural-log weights, in which higher binds better.")
    sites = float(matrix.sum(axis=1).max()) if values == "counts" else _stated(block.heading, "nsites")
    try:
        return Motif(name, proportions(matrix, values), identifier, sites or None)
    except InputError as error:
        raise InputError.at(path, line, str(error)) from None


def _matrix(path: FilePath, block: Block, rows: Rows | None) -> np.ndarray:
    """(positions, ACGT)."""
    if any(len(label) == 2 for label in block.labels):
        tell(f"{Path(path).name}: a motif holds single bases only, so the rows for pairs were left out.")
    kept = [row for row, label in enumerate(block.labels) if len(label) < 2]
    labels, first = "".join(block.labels[row] for row in kept), block.lines[0]
    decimal = decimal_mark(cell for row in block.rows for cell in row)
    numbers = []
    for row in kept:
        try:
            if len(block.rows[row]) != len(block.rows[0]):
                counts = f"{len(block.rows[row])} numbers, and the first has {len(block.rows[0])}"
                raise ValueError(f"the row has {counts}. Complete the matrix.")
            numbers.append([to_number(cell, decimal) for cell in block.rows[row]])
            if max(map(abs, numbers[-1])) > 1e15:
                raise ValueError("a number is too large for a matrix. Correct it.")
        except ValueError as error:
            raise InputError.at(path, block.lines[row], str(error)) from None
    matrix = np.array(numbers)
    if labels:
        if sorted(labels) != list(BASES) or len(kept) != 4:
            raise InputError.at(path, first, "the matrix needs one row for each of A, C, G and T.")
        return matrix[[labels.index(base) for base in BASES]].T
    counts_up = matrix[0, 0] in (0, 1) and (np.diff(matrix[:, 0]) == 1).all()
    if counts_up and matrix.shape[1] == 4 and len(matrix) > 4 and not has_alike_totals(matrix):
        problem = "the first column numbers the positions, which leaves three bases. Add the fourth."
        raise InputError.at(path, first, problem)
    is_numbered = counts_up and matrix.shape[1] == 5
    if is_numbered and (block.bases or len(matrix) != 4 or not np.ptp(matrix[:, 1:].sum(axis=1)) > 0.03):
        matrix, rows = matrix[:, 1:], "positions"
    if block.bases and matrix.shape[1] == 5:
        raise InputError.at(path, first, "the positions are not numbered in order. Look for a missing row.")
    gaps = np.flatnonzero(np.diff(block.lines) > 1)
    if not (block.heading or is_numbered) and len(gaps) not in (0, len(matrix) - 1):
        problem = "a blank line may or may not end the matrix. Delete it, or put >name above each motif."
        raise InputError.at(path, block.lines[gaps[0]] + 1, problem)
    if matrix.shape == (4, 4) and not block.bases and not (rows := rows or rows_of_square(matrix)):
        problem = (
            "the rows of this 4 x 4 matrix may be positions or bases. Label them A, C, G, T, or say rows=."
        )
        raise InputError.at(path, first, problem)
    if matrix.shape[1] == 4 and (block.bases or len(matrix) != 4 or rows == "positions"):
        return matrix[:, [(block.bases or BASES).index(base) for base in BASES]]
    if len(matrix) == 4 and not block.bases:
        return matrix.T
    shape = f"{len(matrix)} rows of {matrix.shape[1]}"
    raise InputError.at(path, first, f"the matrix has {shape} numbers. It needs 4 rows or 4 columns, A to T.")
