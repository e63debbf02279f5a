"""Protein binding microarrays, from any table with a sequence and a value for each probe."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from explorer.core.array import SPOT_COLUMNS, PBMArray
from explorer.core.design import Design
from explorer.core.errors import InputError
from explorer.core.sequences import as_bytes
from explorer.io.cells import MISSING, as_label, kind_of
from explorer.io.columns import DREAM5_COLUMNS, NAMES, find_role, sequence_column, value_column, value_columns
from explorer.io.designs import missing_linker, recognise_design
from explorer.io.fasta import is_fasta, read_fasta
from explorer.io.names import Labels, design_name, labels_in_name
from explorer.io.tables import Table, open_table
from explorer.io.text import FilePath, past_limit

MAX_PROBES = 2_000_000
MAX_PROBE_LENGTH = 200
MAX_ARRAYS = 10_000
#: Where this share of the probes have one length, the rest are faults of the design and are left out.
USUAL_LENGTH_SHARE = 0.9
#: The comment by which a simulated array stays labelled in a file.
SIMULATED_MARK = "# Simulated by TF Explorer. These are not measurements."

_MARK_ROLES = ("control", "flagged")
_TEXT_ROLES = ("sequence", "linker", *_MARK_ROLES, *Labels._fields)
_FALSE_WORDS = frozenset({"false", "f", "no", "n", "ok", "good", "pass", *MISSING})
_TRUE_WORDS = frozenset({"true", "t", "yes", "y", "bad", "fail", "flagged", "pos", "neg", "ignore"})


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


def read_probes(path: FilePath, sequence: str | int | None = None) -> Design:
    """The probes of a table that need have no values, or of FASTA, with their linker if that is known."""
    if is_fasta(path):
        letters = as_bytes(text.upper() for text in _fasta_probes(path))
    else:
        table = open_table(path)
        column = sequence_column(table, sequence)
        letters = table.sequences(table.read([column], MAX_PROBES)[column], MAX_PROBE_LENGTH)
    if not len(letters := letters[letters != b""]):
        raise InputError.at(path, None, "the table has no probes. Check that it was saved or copied whole.")
    name = recognise_design(letters) or labels_in_name(path).design
    return Design(letters, name, missing_linker(letters, name) or "")


def _fasta_probes(path: FilePath) -> list[str]:
    sequences = read_fasta(path)[1]
    if max(map(len, sequences)) > MAX_PROBE_LENGTH:
        problem = f"this is past the limit of {MAX_PROBE_LENGTH} bases in a probe. For other DNA, use scan."
        raise InputError.at(path, None, problem)
    return sequences


def each_array(
    path: FilePath,
    sequence: str | int | None = None,
    value: str | int | None = None,
    linker: str | None = None,
) -> Iterator[ReadArray]:
    if linker and set(linker.upper()) - set("ACGT"):
        raise InputError(f"The linker {linker!r} is not DNA. Use the letters A, C, G and T.")
    table = open_table(path)
    roles = _roles(table, sequence, value)
    groups: dict[Labels, _Rows] = {}
    spellings: dict[str, str] = {}
    for chunk in table.chunks([roles[role] for role in _TEXT_ROLES if role in roles]):
        columns = _columns(table, chunk, roles)
        for labels, rows in _by_array(table, chunk, roles, spellings):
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
            _refuse_mixed_arrays(table, roles, found.array)
        yield found


def _refuse_mixed_arrays(table: Table, roles: dict[str, int], array: PBMArray) -> None:
    """Where most probes repeat, once for each label in a column of unknown meaning, arrays were stacked."""
    unknown = [column for column in table.of_kind("text") if column not in roles.values()]
    if not unknown or len(set(array.design.letters.tolist())) > 0.6 * len(array):
        return
    known = [roles[role] for role in ("sequence", *Labels._fields) if role in roles]
    rows = pd.DataFrame()
    for chunk in table.chunks():
        if len(rows := pd.concat([rows, chunk[known + unknown]])) > 2 * len(array):
            break
    for column in unknown:
        is_label = rows[column].nunique() < len(rows) / 100
        if is_label and len(rows[[*known, column]].drop_duplicates()) > 1.5 * len(
            rows[known].drop_duplicates()
        ):
            problem = (
                f"the probes repeat for each name in {table.label(column)}, so these are several arrays."
            )
            raise InputError.at(
                table.path, None, f"{problem} Call that column tf or replicate in the header."
            )


def _roles(table: Table, sequence: str | int | None, value: str | int | None) -> dict[str, int]:
    if not table.has_header and table.kinds == ["text", "text", "dna", *["number"] * 7]:
        table.names, table.titles = list(DREAM5_COLUMNS), [*table.titles, "\t".join(DREAM5_COLUMNS)]
    roles = {"sequence": sequence_column(table, sequence), "value": value_column(table, value)}
    if roles["sequence"] == roles["value"]:
        raise InputError.at(table.path, None, "one column cannot hold both sequences and values. Name two.")
    for text in table.of_kind("text"):  # Whatever its name, a column of HK and ME gives the design.
        if all(design_name(row[text]) in ("HK", "ME") for row in table.sample):
            roles["design"] = text
    if not table.has_header and len(numbers := value_columns(table)) == 2 and numbers[0] == roles["value"]:
        return roles | {"background": numbers[1]}
    for role in NAMES.keys() - roles.keys():
        column = find_role(table, role)
        is_free = column not in (None, roles["sequence"]) and (
            column != roles["value"] or role == "signal_mean"
        )
        if column is not None and is_free and (role in _TEXT_ROLES or table.kinds[column] == "number"):
            roles[role] = column
    if "control" in roles and any("." in row[roles["control"]] for row in table.sample):
        del roles["control"]  # The signal of a control experiment, not a mark on control spots.
    return roles


def _columns(table: Table, chunk: pd.DataFrame, roles: dict[str, int]) -> dict[str, np.ndarray]:
    columns = {role: _marks(table, chunk[column]) for role, column in roles.items() if role in _MARK_ROLES}
    for role, column in roles.items():
        if role in ("sequence", "linker"):
            cells = chunk[column].mask(columns["control"], "") if "control" in columns else chunk[column]
            columns[role] = table.sequences(cells, MAX_PROBE_LENGTH)
        elif role not in _TEXT_ROLES:
            columns[role] = table.numbers(chunk[column])
    return columns


def _marks(table: Table, cells: pd.Series) -> np.ndarray:
    """True for a number other than 0, and for words such as TRUE."""
    codes, words = pd.factorize(cells)
    marks = np.zeros(len(words) + 1, bool)
    for code, word in enumerate(word.strip().lower() for word in words):
        if kind_of(word) == "number":
            marks[code] = bool(word.partition("e")[0].strip("+-0.,"))
        elif word in _TRUE_WORDS or word in _FALSE_WORDS:
            marks[code] = word in _TRUE_WORDS
        else:
            problem = f"{word[:40]!r} is no mark for a spot. Write 0 or FALSE for a good one, else 1 or TRUE."
            raise InputError.at(table.path, cells.index[codes == code][0], problem)
    return marks[codes]


def _by_array(
    table: Table, chunk: pd.DataFrame, roles: dict[str, int], spellings: dict[str, str]
) -> Iterator[tuple[Labels, np.ndarray | slice]]:
    """The rows of each array. Names that differ only in case or a last dot are one, as first spelled."""
    named = labels_in_name(table.path)
    given = [role for role in Labels._fields if role in roles]
    if not given:
        yield named, slice(None)
        return
    group = np.zeros(len(chunk), np.int64)
    texts = {}
    for role in given:
        codes, words = pd.factorize(chunk[roles[role]])
        names = map(design_name if role == "design" else str, map(as_label, words))
        spelled = [spellings.setdefault(f"{role} {name.casefold().rstrip('.')}", name) for name in names]
        tidy, texts[role] = pd.factorize(np.array([*spelled, ""], object))
        texts[role] = texts[role][tidy[codes]]
        group = pd.factorize(group * len(tidy) + tidy[codes])[0]
    order = np.argsort(group, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(group[order])) + 1):
        cells = {role: texts[role][rows[0]] for role in given}
        if cells.get("tf") == "" and any(row[roles["tf"]] for row in table.sample):
            raise InputError.at(table.path, chunk.index[rows[0]], "the row names no TF. Fill in its cell.")
        yield named._replace(**{role: cell for role, cell in cells.items() if cell}), rows


_NO_LINKER = "The probes have no linker and their design is unknown, so sites that run into it are missed."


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
