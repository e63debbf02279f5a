"""Which TF, design and replicate each array is, in a table that can be edited."""

from functools import partial
from typing import Any

import pandas as pd
import panel as pn
import panel_material_ui as pmui

from explorer.core.errors import InputError
from explorer.io import write_table
from explorer.ui.controls import Pager
from explorer.ui.download import Download
from explorer.ui.state import Notice, State
from explorer.ui.text import Text
from explorer.ui.view import View

ROWS = 6
EDITABLE = ("tf", "design", "replicate")
_COLUMNS = {
    "display": "grid",
    "grid-template-columns": "3fr 2fr 1.2fr 1.2fr",
    "gap": "4px 8px",
}
_CELL = {
    "size": "small",
    "margin": 0,
    "sizing_mode": "stretch_width",
    "sx": {"& input": {"padding": "4px 8px"}},
}


class PairingView(View):
    title = "Pairing"
    help = (
        "Arrays with the same TF and replicate are one experiment: a model trains on each, and is tested on "
        "the others. Saved beside the arrays, the sample sheet restores this table whenever they are opened."
    )
    watches = ("dataset", "tf")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._dataset, self._rows = state.dataset, range(0)
        #: The table with the edits that are not yet applied.
        self.draft = state.dataset.pairing()
        self._pager, self.download = Pager(self._turn), Download(state, "Sample sheet")
        self._files = [
            Text(lines=1, sizing_mode="stretch_width", styles={"align-self": "center"}) for _ in range(ROWS)
        ]
        self._fields = [[self._field(row, name) for name in EDITABLE] for row in range(ROWS)]
        cells = [
            cell for file, fields in zip(self._files, self._fields, strict=True) for cell in (file, *fields)
        ]
        titles = [Text(name, bold=True) for name in ("file", *EDITABLE)]
        self._apply = pmui.Button(label="Apply", size="small", margin=0, on_click=lambda _: self.apply())
        self._undo = pmui.Button(
            label="Discard edits", variant="text", size="small", margin=0, on_click=self._discard
        )
        self.arrange(
            pn.Column(*titles, *cells, styles=_COLUMNS, sizing_mode="stretch_width", margin=0),
            pn.Row(self._apply, self._undo, self.download, styles={"gap": "8px"}, margin=(8, 0, 2, 0)),
            controls=(self._pager,),
        )

    def _field(self, row: int, name: str) -> pmui.TextInput:
        field = pmui.TextInput(css_classes=[f"pairing-{name}"], max_length=200, **_CELL)
        field.param.watch(partial(self._edit, row, name), "value_input")
        return field

    def update(self) -> None:
        dataset = self.state.dataset
        if dataset is not self._dataset:
            self._dataset, self.draft = dataset, dataset.pairing()
        alone = sum(len(refs) == 1 for refs in dataset.experiments.values())
        self.caption.text = (
            f"{len(dataset.arrays)} {'simulated ' * dataset.simulated}arrays in {len(dataset.columns)} "
            f"experiments. {f'With one array, and so tested on held-out probes: {alone}. ' * bool(alone)}"
            "Edits last for this visit; the sample sheet keeps them."
        )
        has_files = all(ref.file for ref in dataset.arrays)
        self.download.offer("samples", ".tsv", partial(write_table, dataset.pairing()) if has_files else None)
        self._turn()

    @pn.io.hold()
    def _turn(self) -> None:
        refs = self._dataset.arrays
        selected = refs.index(self._dataset.experiments[self.state.tf][0])
        window = self._pager.window([str(number) for number in range(len(refs))], ROWS, str(selected))
        rows, self._rows = range(len(refs))[window], range(0)  # Filling the fields is no edit.
        for place, (file, fields) in enumerate(zip(self._files, self._fields, strict=True)):
            file.visible = is_used = place < len(rows)
            file.text = refs[rows[place]].file or "(no file)" if is_used else ""
            for name, field in zip(EDITABLE, fields, strict=True):
                text = self.draft.loc[rows[place], name] if is_used else ""
                field.param.update(value=text, visible=is_used)
        self._rows = rows
        self._enable()

    def _edit(self, row: int, name: str, event: Any) -> None:
        if row < len(self._rows):
            self.draft.loc[self._rows[row], name] = event.new
            self._enable()

    def _enable(self) -> None:
        self._apply.disabled = self._undo.disabled = self.draft.equals(self._dataset.pairing())

    def _discard(self, _: Any) -> None:
        self.draft = self._dataset.pairing()
        self._turn()

    def apply(self) -> None:
        """Pair the arrays as `draft` says. Training starts anew only for the runs that change."""
        try:
            self.state.dataset = self._dataset.with_pairing(self.draft)
        except InputError as error:
            self.state.notice = Notice(str(error), "error")

    def table(self) -> pd.DataFrame:
        return self.state.dataset.pairing()

    def code(self) -> str:
        return "pairing = dataset.pairing()  # Edit it, and then:\ndataset = dataset.with_pairing(pairing)"
