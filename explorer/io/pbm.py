"""Protein binding microarrays, from any table with a sequence and a value for each probe."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from explorer.core.array import SPOT_COLUMNS, PBMArray
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.io.designs import missing_linker, recognise_design
from explorer.io.layout import open_table
from explorer.io.names import Labels, design_name
from explorer.io.spots import (
    MAX_PROBES,
    TEXT_ROLES,
    column_roles,
    refuse_mixed_arrays,
    rows_by_array,
    spot_columns,
)
from explorer.io.tables import Table
from explorer.io.text import FilePath, past_limit

MAX_ARRAYS = 10_000
#: Where this share of the probes have one length, the rest are faults of the design and are left out.
USUAL_LENGTH_SHARE = 0.9
#: The comment by which a simulated array stays labelled in a file.
SIMULATED_MARK = "# Simulated by TF Explorer. These are not measurements."

_NO_LINKER = "The probes have no linker and their design is unknown, so sites that run into it are missed."


@dataclass(frozen=True)
class ReadArray:
    """`left_out` are the positions, among this array's rows in the file, of those that it lacks."""

    array: PBMArray
    left_out: tuple[int, ...]


@dataclass
class _Rows:
    """The rows of one array, as they come in."""

    first_line: int
    count: int = 0
    pieces: list[dict[str, np.ndarray]] = field(default_factory=list)
    linkers: Counter[bytes] = field(default_factory=Counter)


def read_pbm(
    path: FilePath,
    sequence: str | int | None = None,
    value: str | int | None = None,
    *,
    tf: str | None = None,
    design: str | None = None,
    linker: str | None = None,
) -> PBMArray:
    """One array, with its probes in file order. Its `notices` count whatever was left out.

    Parameters
    ----------
    sequence, value : the columns to read, by name or by number from 1, where the table leaves a doubt.
    tf, design : choose one array of a table that holds several, or name the only one.
    linker : the bases between the probes and the glass, where the file lacks them.
    """
    arrays = read_arrays(path, sequence, value, linker=linker)
    if len(arrays) == 1:
        array = arrays[0]
        name = array.design.name if design is None else design_name(design)
        linker = array.design.linker or missing_linker(array.design.letters, name) or ""
        notices = tuple(notice for notice in array.notices if not (linker and notice == _NO_LINKER))
        probes = Design(array.design.letters, name, linker)
        return replace(array, design=probes, tf=tf or array.tf, notices=notices)
    chosen = [
        array
        for array in arrays
        if (tf or array.tf).casefold() == array.tf.casefold()
        and design_name(design or array.design.name).casefold() == array.design.name.casefold()
    ]
    if len(chosen) != 1:
        names = ", ".join(array.name for array in arrays[:8]) + ", …" * (len(arrays) > 8)
        problem = f"the table holds {len(arrays)} arrays ({names}). Choose one by its tf and design."
        raise InputError.at(path, None, problem)
    return chosen[0]


def read_arrays(
    path: FilePath,
    sequence: str | int | None = None,
    value: str | int | None = None,
    *,
    linker: str | None = None,
) -> list[PBMArray]:
    """Every array of a table, in the order in which they first appear. The options are `read_pbm`'s."""
    return [found.array for found in each_array(path, sequence, value, linker)]


def each_array(
    path: FilePath,
    sequence: str | int | None = None,
    value: str | int | None = None,
    linker: str | None = None,
) -> Iterator[ReadArray]:
    if linker and set(linker.upper()) - set("ACGT"):
        raise InputError(f"The linker {linker!r} is not DNA. Use the letters A, C, G and T.")
    table = open_table(path)
    roles = column_roles(table, sequence, value)
    groups: dict[Labels, _Rows] = {}
    spellings: dict[str, str] = {}
    for chunk in table.chunks([roles[role] for role in TEXT_ROLES if role in roles]):
        columns = spot_columns(table, chunk, roles)
        for labels, rows in rows_by_array(table, chunk, roles, spellings):
            group = groups.setdefault(labels, _Rows(chunk.index[rows][0]))
            piece = {role: values[rows] for role, values in columns.items()}
            if "linker" in piece:
                group.linkers.update(piece.pop("linker").tolist())
            group.pieces.append(piece)
            group.count += len(piece["value"])
            if group.count > MAX_PROBES:
                raise past_limit(path, f"{MAX_PROBES:,} probes on an array")
            if len(groups) > MAX_ARRAYS:
                raise past_limit(path, f"{MAX_ARRAYS:,} arrays in a table")
    if not groups:
        raise InputError.at(path, None, "the table has no rows. Check that it was saved or copied whole.")
    for number, labels in enumerate(list(groups)):
        found = _assemble(table, labels, groups.pop(labels), linker)
        if number == 0:
            refuse_mixed_arrays(table, roles, found.array)
        yield found


def _assemble(table: Table, labels: Labels, rows: _Rows, linker: str | None) -> ReadArray:
    columns = {role: np.concatenate([piece[role] for piece in rows.pieces]) for role in rows.pieces[0]}
    keep, notices = _usable(columns)
    if not keep.any():
        problem = f"no row of {labels.tf} has both a sequence and a value. Check the columns."
        raise InputError.at(table.path, rows.first_line, problem)
    if not keep.all():
        columns = {role: values[keep] for role, values in columns.items()}
    letters = columns["sequence"].astype(f"S{np.strings.str_len(columns['sequence']).max()}")
    if repeats := len(letters) - len(set(letters.tolist())):
        notices.append(f"Rows that repeat an earlier probe, kept as spots of their own: {repeats:,}.")
    if flagged := int(columns["flagged"].sum()) if "flagged" in columns else 0:
        notices.append(f"Flagged spots, marked and left out of scoring: {flagged:,}.")

    recognised = recognise_design(letters)
    del rows.linkers[b""]
    if linker is None and rows.linkers:
        common = max(sorted(rows.linkers), key=rows.linkers.__getitem__)
        linker = "" if np.strings.endswith(letters, common).all() else common.decode()
        if len(rows.linkers) > 1:
            notices.append(
                f"Of {len(rows.linkers):,} different linkers, the commonest is used for all probes."
            )
    if linker is None and (linker := missing_linker(letters, recognised or labels.design)) is None:
        notices.append(_NO_LINKER)
    array = PBMArray(
        Design(letters, labels.design or recognised, (linker or "").upper()),
        columns["value"],
        labels.tf,
        labels.replicate,
        Path(table.path).name,
        {name: columns[name] for name in SPOT_COLUMNS if name in columns},
        any(SIMULATED_MARK[2:26] in title for title in table.titles),
        tuple(notices),
    )
    return ReadArray(array, tuple(np.flatnonzero(~keep).tolist()))


def _usable(columns: dict[str, np.ndarray]) -> tuple[np.ndarray, list[str]]:
    """Which rows to keep, and a sentence for each reason to leave some out."""
    lengths = np.strings.str_len(columns["sequence"])
    keep, notices = np.ones(len(lengths), bool), []

    def leave_out(rows: np.ndarray, what: str) -> None:
        if count := int((keep & rows).sum()):
            notices.append(f"{what}, left out: {count:,}.")
            keep[rows] = False

    leave_out(columns.get("control", ~keep), "Control spots")
    leave_out(lengths == 0, "Rows with no sequence")
    leave_out(np.isnan(columns["value"]), "Rows with no intensity")
    tally = np.bincount(lengths[keep], minlength=1)
    if tally.max() >= USUAL_LENGTH_SHARE * keep.sum():
        leave_out(
            lengths != tally.argmax(), f"Probes shorter or longer than the usual {tally.argmax()} bases"
        )
    return keep, notices
