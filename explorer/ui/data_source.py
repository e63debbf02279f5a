"""Choosing a data set, and bringing in more: by upload, by path or from the catalogue."""

import os
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.algorithms.supplied import Supplied
from explorer.core.archive import replacing
from explorer.core.monitor import collected_notes
from explorer.datasets.catalogue import CATALOGUE, PublicSet, cached_folder, fetch
from explorer.datasets.dataset import Dataset
from explorer.datasets.importing import read_supplied
from explorer.datasets.opening import Column, open_dataset
from explorer.io import identify, read_arrays, write_arrays
from explorer.io.columns import predicted_columns
from explorer.io.layout import open_table
from explorer.ui.activity import Report
from explorer.ui.controls import FIELD, dialog, heading
from explorer.ui.state import Notice, State
from explorer.ui.text import Text, counted
from explorer.ui.uploads import Upload

_ARRAY_SETS = [public for public in CATALOGUE.values() if public.kind == "arrays"]
_WIDE = {"sizing_mode": "stretch_width", "size": "small", "margin": (2, 0)}


class DataSource(pn.viewable.Viewer):
    """Every data set that was opened stays in the menu, so that opening another loses nothing."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._opened: dict[str, Dataset] = {}
        #: The names of the data sets that were made of single files, even if those are copies of public ones.
        self._assembled: set[str] = set()
        self._kept = state.runner.workspace.folder / "uploads"
        self._menu = pmui.Select(label="Data set", css_classes=["dataset"], **FIELD)
        self._menu.param.watch(self._choose, "value")
        self._credit = Text(size=11, muted=True, lines=3, margin=(0, 0, 4, 0), sizing_mode="stretch_width")
        real = CATALOGUE["dream5"]
        self._download = pmui.Button(on_click=lambda _: self._fetch(real), **_WIDE)
        self._dialog = dialog("Add data")
        add = pmui.Button(
            label="Add data", icon="add", variant="outlined", on_click=self._open_dialog, **_WIDE
        )
        parts = self._menu, self._credit, self._download, add, self._dialog
        self._column = pn.Column(*parts, sizing_mode="stretch_width", margin=0)
        state.param.watch(self._describe, "dataset", precedence=5)
        self._describe()

    def __panel__(self) -> pn.Column:
        return self._column

    def _describe(self, *_: Any) -> None:
        dataset = self.state.dataset
        self._opened[dataset.name] = dataset
        earlier = [self._kept.name] if self.state.trusted and self._kept.is_dir() else []
        self._menu.param.update(options=list(dict.fromkeys([*self._opened, *earlier])), value=dataset.name)
        size = counted(len(dataset.arrays), f"{'simulated ' * dataset.simulated}array") + "."
        self._credit.text = f"{size} {dataset.credit}"
        self._download.visible = dataset.simulated
        if dataset.simulated:
            self._download.label = _action(CATALOGUE["dream5"])

    def _choose(self, event: Any) -> None:
        if event.new not in self._opened:
            self._start("Reading the uploads", lambda _: (open_dataset(self._kept), []))
        elif self._opened[event.new] is not self.state.dataset:
            self.state.dataset = self._opened[event.new]

    def _open_dialog(self, _: Any) -> None:
        if not self._dialog.objects:
            self._dialog.objects = [self._form()]
        self._dialog.open = True

    def _form(self) -> pn.Column:
        predictions = pmui.Checkbox(
            label="The values are a model's predictions, not measurements", size="small"
        )
        sequence, value = (
            pmui.TextInput(label=f"Column of {role}", size="small", width=190, margin=0)
            for role in ("sequences", "values")
        )

        def add(paths: Sequence[Path], keep: bool = False) -> None:
            columns = (field.value_input.strip() or None for field in (sequence, value))
            self._add(paths, predictions.value, *columns, keep=keep)

        own = [Upload(self.state, "Upload files", lambda paths: add(paths, keep=self.state.trusted))]
        if self.state.trusted:
            path = pmui.TextInput(label="File or folder on this computer", size="small", width=380, margin=0)

            def open_path(_: Any) -> None:
                if text := path.value_input.strip().strip("\"'"):
                    add([Path(os.path.expanduser(text))])  # noqa: PTH111  (Path's raises for an unknown ~name)

            path.param.watch(open_path, "enter_pressed")
            own += [path, pmui.Button(label="Open", size="small", margin=0, on_click=open_path)]
        spaced = {"gap": "10px", "align-items": "center"}
        public = [
            pn.Row(
                pmui.Button(
                    label=_action(each), variant="text", width=220, on_click=lambda _, s=each: self._fetch(s)
                ),
                Text(f"{each.description}\n{each.credit}", width=420),
                styles=spaced,
            )
            for each in _ARRAY_SETS
        ]
        explanation = (
            "Arrays become columns, paired by names such as Egr2_HK and Egr2_ME. "
            "Motifs, saved models and predictions become rows."
        )
        naming = "A name or a number. Needed only where an array's table leaves a doubt."
        return pn.Column(
            heading("Your own files"),
            Text(explanation, muted=True, width=640, margin=(0, 0, 10, 0)),
            pn.Row(*own, styles=spaced, margin=0),
            predictions,
            pn.Row(sequence, value, Text(naming, muted=True, width=240, margin=0), styles=spaced, margin=0),
            heading("Public arrays"),
            *public,
        )

    def _fetch(self, public: PublicSet) -> None:
        def download(report: Any) -> tuple[Dataset, list[Supplied]]:
            return open_dataset(fetch(public.name, report)), []

        self._start(f"Fetching {public.name}", download)

    def _add(
        self, paths: Sequence[Path], are_predictions: bool, sequence: Column, value: Column, *, keep: bool
    ) -> None:
        current, tf = self.state.dataset, self.state.run.tf
        # Own arrays join own arrays; they never mix with a public or a simulated set.
        own = [
            dataset
            for name, dataset in self._opened.items()
            if name in self._assembled or not (dataset.simulated or dataset.credit)
        ]
        base = current if current in own else next(iter(own), None)

        def read(_: Any) -> tuple[Dataset, list[Supplied]]:
            models = [path for path in paths if _holds_models(path, are_predictions, value)]
            dataset = current
            if arrays := [path for path in paths if path not in models]:
                dataset = open_dataset([base, *arrays] if base else arrays, sequence=sequence, value=value)
                if all(path.is_file() for path in arrays):
                    self._assembled.add(dataset.name)
            fallback = tf if any(ref.tf == tf for ref in dataset.arrays) else None
            rows = [
                row for path in models for row in read_supplied(path, dataset, _fallback_tf(path, fallback))
            ]
            for path in arrays if keep else ():
                self._keep(path, sequence, value)
            return dataset, rows

        self._start("Reading the files", read)

    def _keep(self, path: Path, sequence: Column, value: Column) -> None:
        """For a later visit. Of a table whose columns were named, only those are kept."""
        self._kept.mkdir(exist_ok=True)
        if (earlier := self._kept / path.name).exists():
            digest = sha256(earlier.read_bytes()).hexdigest()
            shelf = self._kept.with_name("replaced-uploads") / digest[:16]
            shelf.mkdir(parents=True, exist_ok=True)
            earlier.replace(shelf / path.name)
        if (sequence or value) and identify(path) != "sample sheet":
            write_arrays(read_arrays(path, sequence, value), self._kept / path.name)
            return
        with replacing(self._kept / path.name) as copy:
            copy.write(path.read_bytes())

    def _start(self, label: str, work: Callable[[Report], tuple[Dataset, list[Supplied]]]) -> None:
        def noted(report: Report) -> tuple[Dataset, list[Supplied], list[str]]:
            with collected_notes() as notes:
                return *work(report), notes

        self._dialog.open, self.state.notice = False, None
        self.state.activity.start(label, noted, lambda loaded: self._show(*loaded))
        self.state.refresh()

    def _show(self, dataset: Dataset, rows: list[Supplied], notes: list[str]) -> None:
        state = self.state
        told = [f"Added {', '.join(row.about.name for row in rows[:10])} to the heatmap."] if rows else []
        if dataset is not state.dataset:
            state.dataset = dataset
            told += [f"Opened {counted(len(dataset.arrays), 'array')}. {dataset.credit}", *dataset.notices]
        if rows:
            state.add_rows(rows)
            state.select(rows[0].about.name)
        state.notice = (
            Notice("\n".join([*told, *notes]), "success" if told else "warning") if told or notes else None
        )


def _action(public: PublicSet) -> str:
    return (
        f"Open {public.name}"
        if cached_folder(public.name)
        else f"Download {public.name} ({public.bytes / 1e6:.0f} MB)"
    )


def _fallback_tf(path: Path, selected: str | None) -> str | None:
    """Unnamed predictions are for the selected TF. An unnamed motif is tried on every TF."""
    return None if identify(path) in ("motifs", "model") else selected


def _holds_models(path: Path, are_predictions: bool, value: Column) -> bool:
    """A table whose column of values is named is an array, unless the box or its header says otherwise."""
    if are_predictions or not path.is_file():
        return are_predictions
    if (kind := identify(path)) == "predictions" and value:
        return bool(predicted_columns(open_table(path)))
    return kind in ("motifs", "model", "predictions")
