"""Users' own motifs, saved models and predictions, as rows of the heatmap."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.algorithms.supplied import ANY_TF, Supplied, experiment_key
from explorer.core.errors import InputError
from explorer.core.motif import MAX_MOTIF_WIDTH, Motif
from explorer.datasets.dataset import ArrayRef, Dataset
from explorer.datasets.factors import gene_of
from explorer.datasets.submission import by_position
from explorer.io.cells import as_label
from explorer.io.columns import find_role, prediction_columns, sequence_column
from explorer.io.kinds import identify
from explorer.io.layout import open_table
from explorer.io.motifs import read_motifs
from explorer.io.names import design_name, stem
from explorer.io.spots import MAX_PROBE_LENGTH
from explorer.io.tables import Table
from explorer.io.text import MAX_LINES, FilePath, past_limit, tell
from explorer.models import LookupModel, MatrixModel, Model, load_model

#: Of the heatmap, from one file.
MAX_IMPORTED_ROWS = 100

#: A TF and one of its replicates; all of them if that is empty.
Target = tuple[str, str]


def _row(label: str, models: Mapping[Target, Model], seen: str = "") -> Supplied:
    return Supplied(label, {experiment_key(*target): model for target, model in models.items()}, seen=seen)


class _Matcher:
    """Finds the data set's TFs in the names of motifs, columns and files."""

    def __init__(self, dataset: Dataset, path: FilePath, tf: str | None) -> None:
        self.dataset, self.path = dataset, path
        self.targets: dict[str, Target] = {ref.tf.casefold(): (ref.tf, "") for ref in dataset.arrays}
        for column, (ref, *_) in dataset.experiments.items():
            self.targets.setdefault(column.casefold(), (ref.tf, ref.replicate))
            if gene_of(ref.replicate):
                self.targets[ref.replicate.casefold()] = ref.tf, ref.replicate
        names = "|".join(map(re.escape, sorted(self.targets, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<![^\W_])({names})(?![^\W_])")
        self.chosen = None if tf is None else self.exactly(tf)
        if tf is not None and self.chosen is None:
            raise InputError(f"{dataset.name} has no TF {tf!r}. It has: {', '.join(dataset.columns[:100])}.")

    def exactly(self, name: str) -> Target | None:
        name = name.strip()
        return self.targets.get(name.casefold()) or self.targets.get(gene_of(name).casefold())

    def leading(self, name: str) -> tuple[Target | None, str]:
        """The TF with which a name starts, and the rest of the name. "8mer_max" is not about Max."""
        found = self._pattern.match(name.casefold())
        return (self.targets[found[1]], name[found.end() :].strip("_-.: ")) if found else (None, name)

    def of_file(self) -> Target | None:
        """The one TF that the file's name has, else the one that the user chose."""
        name = stem(self.path)
        found = {self.targets[word] for word in self._pattern.findall(name.casefold())}
        return self.leading(name)[0] or self.chosen or (found.pop() if len(found) == 1 else None)

    def all_arrays(self, target: Target) -> list[ArrayRef]:
        return [
            ref
            for ref in self.dataset.arrays
            if experiment_key(*target) in (experiment_key(ref.tf), experiment_key(ref.tf, ref.replicate))
        ]

    def arrays(self, target: Target, design: str) -> list[ArrayRef]:
        """Those of that design, or of one in the file's name, if there are any."""
        refs = self.all_arrays(target)
        words = [design.casefold()] if design else re.split(r"[\W_]+", stem(self.path).casefold())
        return [ref for ref in refs if ref.design.casefold() in words] or refs


def read_supplied(path: FilePath, dataset: Dataset, tf: str | None = None) -> list[Supplied]:
    """The heatmap rows that a file of motifs, a saved model or a file of predictions gives.

    The TF comes from the names of motifs, columns or the file, else from `tf`. A motif or a model that
    still has none is offered for every TF.
    """
    matcher, kind = _Matcher(dataset, path, tf), identify(path)
    if kind == "model":
        return [_saved_model(matcher)]
    if kind in ("k-mer scores", "sample sheet"):
        raise InputError.at(path, None, f"this file holds {kind}. Give motifs, a saved model or predictions.")
    # A small block of unknown kind is most likely a spoilt matrix, whose reader names the line.
    is_matrix = kind == "motifs" or (kind == "unknown" and _is_block_of_numbers(open_table(path)))
    motifs = read_motifs(path) if is_matrix else None
    if motifs == []:  # All were empty, as the reader has told.
        return []
    rows = _motifs(matcher, motifs) if motifs else _predictions(matcher)
    if not rows:
        tfs = ", ".join(dataset.columns[:20])
        raise InputError.at(path, None, f"nothing in it is for a TF of {dataset.name}. Name one of: {tfs}.")
    if len(rows) > MAX_IMPORTED_ROWS:
        raise past_limit(path, f"{MAX_IMPORTED_ROWS} heatmap rows from one file")
    return [_row(label, models) for label, models in rows.items()]


def _is_block_of_numbers(table: Table) -> bool:
    return not table.of_kind("dna") and len(table.names) > 1 and len(table.sample) <= MAX_MOTIF_WIDTH


def _saved_model(matcher: _Matcher) -> Supplied:
    model = load_model(matcher.path)
    origin = model.provenance
    target = matcher.exactly(origin.tf) or matcher.of_file() or (ANY_TF, "")
    # The array may be open under a fuller name, with its replicate.
    same = (
        ref
        for ref in matcher.dataset.arrays
        if origin.trained_on in (ref.name, replace(ref, replicate="").name)
    )
    seen = next((ref.name for ref in same), "")
    return _row(stem(matcher.path) + " (simulated)" * origin.simulated, {target: model}, seen)


def _place(rows: dict[str, dict[Target, Model]], label: str, target: Target, model: Model) -> None:
    """A second model for one TF goes to a second row."""
    labels = (f"{label} {number}" if number > 1 else label for number in range(1, len(rows) + 2))
    rows.setdefault(next(free for free in labels if target not in rows.get(free, ())), {})[target] = model


def _motifs(matcher: _Matcher, motifs: list[Motif]) -> dict[str, dict[Target, Model]]:
    label = stem(matcher.path)
    named = [matcher.leading(motif.name)[0] for motif in motifs]
    if any(named) and None in named:
        tell(f"{label}: motifs that name no TF of the data set, left out: {named.count(None):,}.")
    fallback = None if any(named) else matcher.of_file() or (ANY_TF, "")
    rows: dict[str, dict[Target, Model]] = {}
    for motif, target in zip(motifs, named, strict=True):
        if (target := target or fallback) and len(rows) <= MAX_IMPORTED_ROWS:
            is_told_apart = fallback and len(motifs) > 1 and not motif.name.startswith(label)
            _place(
                rows,
                f"{label}: {motif.name}" if is_told_apart else label,
                target,
                MatrixModel.from_motif(motif),
            )
    return rows


def _predictions(matcher: _Matcher) -> dict[str, dict[Target, Model]]:
    table, label = open_table(matcher.path), stem(matcher.path)
    has_probes = bool(table.of_kind("dna")) or find_role(table, "sequence") is not None
    if table.has_header and not has_probes:  # A first row without its value must not pass for a title.
        table = open_table(matcher.path, list(filter(None, table.names)))
    dna = sequence_column(table) if has_probes else None
    columns = prediction_columns(table)
    tf_column, design_column = find_role(table, "tf"), find_role(table, "design")
    frame = table.read(
        [column for column in (dna, tf_column, design_column) if column is not None], MAX_LINES
    )
    pieces: dict[tuple[int, Target], list[tuple[np.ndarray, np.ndarray]]] = {}
    strangers: set[str] = set()
    by_name = {column: matcher.leading(table.names[column])[0] for column in columns}
    for name, design, part in _parts(table, frame, tf_column, design_column):
        letters = None if dna is None else table.sequences(part[dna], MAX_PROBE_LENGTH)
        for column in columns:
            if name or any(by_name.values()):
                target = matcher.exactly(name) if name else by_name[column]
            else:
                target = matcher.of_file() or _only_tf(matcher)
            if target is None:
                strangers.add(name or table.label(column))
                continue
            values = table.numbers(part[column])
            if letters is None:
                piece = by_position(table.path, part.index[0], values, matcher.arrays(target, design))
            else:
                piece = letters, values
            pieces.setdefault((column, target), []).append(piece)
    if strangers and pieces:
        tell(f"{label}: not TFs of the data set, and left out: {', '.join(sorted(strangers)[:20])}.")
    rows: dict[str, dict[Target, Model]] = {}
    for (column, target), found in pieces.items():
        probes, values = map(np.concatenate, zip(*found, strict=True))
        known = (probes != b"") & ~np.isnan(values)
        model = matcher.leading(table.names[column])[1] if len(columns) > 1 else ""
        _place(
            rows,
            f"{label}: {model}" if model else label,
            target,
            LookupModel.of(probes[known], values[known]),
        )
    if rows and not any(_predicts_a_probe(matcher, models) for models in rows.values()):
        problem = (
            f"it was taken for predictions, but has no probe of that TF's arrays in {matcher.dataset.name}. "
            "Open the arrays that it is for. If it is itself an array, name its column of values."
        )
        raise InputError.at(matcher.path, None, problem)
    return rows


def _predicts_a_probe(matcher: _Matcher, models: Mapping[Target, Model]) -> bool:
    pairs = ((model, ref) for target, model in models.items() for ref in matcher.all_arrays(target))
    return any(not np.isnan(model.predict(ref.load())).all() for model, ref in pairs)


def _parts(
    table: Table, frame: pd.DataFrame, tf_column: int | None, design_column: int | None
) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The rows of each TF and design. The TF is empty where the table has no such column."""
    if frame.empty:
        raise InputError.at(table.path, None, "the table has no rows. Check that it was saved whole.")

    def labels(column: int | None, tidy: Callable[[str], str]) -> pd.Series:
        cells = pd.Series("", frame.index) if column is None else frame[column].fillna("?")
        spellings: dict[str, str] = {}
        names = {cell: tidy(cell) for cell in cells.unique()}
        return cells.map({cell: spellings.setdefault(name.casefold(), name) for cell, name in names.items()})

    keys = [labels(tf_column, as_label), labels(design_column, design_name)]
    for (tf, design), part in frame.groupby(keys, sort=False):
        yield str(tf), str(design), part


def _only_tf(matcher: _Matcher) -> Target:
    tfs = {ref.tf for ref in matcher.dataset.arrays}
    if len(tfs) > 1:
        problem = "nothing says which TF is predicted. Choose one, or start the file's name with it."
        raise InputError.at(matcher.path, None, problem)
    return tfs.pop(), ""
