"""Choosing a data set, and bringing in more: by upload, by path or from the catalogue."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.algorithms.supplied import Supplied
from explorer.core.archive import replacing
from explorer.datasets.catalogue import CATALOGUE, PublicSet, cached_folder, fetch
from explorer.datasets.dataset import Dataset
from explorer.datasets.importing import read_supplied
from explorer.datasets.opening import add_arrays, open_dataset
from explorer.io import identify
from explorer.ui.controls import FIELD, heading
from explorer.ui.state import Notice, State
from explorer.ui.text import Text
from explorer.ui.uploads import Upload

_ARRAY_SETS = [public for public in CATALOGUE.values() if public.kind == "arrays"]
_WIDE = {"sizing_mode": "stretch_width", "size": "small", "margin": (2, 0)}


class DataSource(pn.viewable.Viewer):
    """Every data set that was opened stays in the menu, so that opening another loses nothing."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._opened: dict[str, Dataset] = {}
        self._kept = state.runner.workspace.folder / "uploads"
        self._menu = pmui.Select(label="Data set", css_classes=["dataset"], **FIELD)
        self._menu.param.watch(self._choose, "value")
        self._credit = Text(size=11, muted=True, lines=3, margin=(0, 0, 4, 0), sizing_mode="stretch_width")
        real = CATALOGUE["dream5"]
        self._download = pmui.Button(on_click=lambda _: self._fetch(real), **_WIDE)
        self._dialog = pmui.Dialog(title="Add data", show_close_button=True, width_option="md")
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
        size = f"{len(dataset.arrays)} {'simulated ' * dataset.simulated}arrays."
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
        upload = Upload(
            self.state,
            "Upload files",
            lambda paths: self._add(paths, predictions.value, keep=self.state.trusted),
        )
        own = [upload]
        if self.state.trusted:
            path = pmui.TextInput(label="File or folder on this computer", size="small", width=380, margin=0)

            def open_path(_: Any) -> None:
                if text := path.value_input.strip().strip("\"'"):
                    self._add([Path(text).expanduser()], predictions.value)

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
        return pn.Column(
            heading("Your own files"),
            Text(explanation, muted=True, width=640, margin=(0, 0, 10, 0)),
            pn.Row(*own, styles=spaced, margin=0),
            predictions,
            heading("Public arrays"),
            *public,
        )

    def _fetch(self, public: PublicSet) -> None:
        def download(report: Any) -> tuple[Dataset, list[Supplied]]:
            return open_dataset(fetch(public.name, report)), []

        self._start(f"Fetching {public.name}", download)

    def _add(self, paths: Sequence[Path], are_predictions: bool, keep: bool = False) -> None:
        current, tf = self.state.dataset, self.state.run.tf
        # Own arrays join own arrays; they never mix with a public or a simulated set.
        own = [dataset for dataset in self._opened.values() if not (dataset.simulated or dataset.credit)]
        base = current if current in own else next(iter(own), None)

        def read(_: Any) -> tuple[Dataset, list[Supplied]]:
            models = [path for path in paths if are_predictions or _holds_models(path)]
            dataset = current
            if arrays := [path for path in paths if path not in models]:
                dataset = add_arrays(base, arrays) if base else open_dataset(arrays)
                for path in arrays if keep else ():
                    self._kept.mkdir(exist_ok=True)
                    with replacing(self._kept / path.name) as copy:
                        copy.write(path.read_bytes())
            return dataset, [
                row for path in models for row in read_supplied(path, dataset, _fallback_tf(path, tf))
            ]

        self._start("Reading the files", read)

    def _start(self, label: str, work: Any) -> None:
        self._dialog.open, self.state.notice = False, None
        self.state.activity.start(label, work, self._show)
        self.state.refresh()

    def _show(self, loaded: tuple[Dataset, list[Supplied]]) -> None:
        state, (dataset, rows) = self.state, loaded
        told = [f"Added {', '.join(row.about.name for row in rows[:10])} to the heatmap."] if rows else []
        if dataset is not state.dataset:
            state.dataset = dataset
            told += [f"Opened {len(dataset.arrays)} arrays. {dataset.credit}", *dataset.notices]
        if rows:
            state.add_rows(rows)
            state.select(rows[0].about.name)
        state.notice = Notice("\n".join(told), "success")


def _action(public: PublicSet) -> str:
    return (
        f"Open {public.name}"
        if cached_folder(public.name)
        else f"Download {public.name} ({public.bytes / 1e6:.0f} MB)"
    )


def _fallback_tf(path: Path, selected: str) -> str | None:
    """Unnamed predictions are for the selected TF. An unnamed motif is tried on every TF."""
    return None if identify(path) in ("motifs", "model") else selected


def _holds_models(path: Path) -> bool:
    return path.is_file() and identify(path) in ("motifs", "predictions", "model")
