"""The dialogs in which peak sets, the start matrix and the protocol are chosen."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import panel as pn
import panel_material_ui as pmui

from explorer.algorithms.peaks.start import DE_NOVO, as_start, jaspar_motif
from explorer.algorithms.supplied import Supplied
from explorer.core.errors import ExplorerError, InputError
from explorer.datasets.catalogue import CATALOGUE, cached_folder
from explorer.datasets.peak_options import NEGATIVES
from explorer.datasets.peak_sets import PLANTED_PEAKS, PUBLIC_PEAKS
from explorer.datasets.start_matrices import start_matrix
from explorer.ui.controls import dialog, heading, refusal
from explorer.ui.options import OptionFields
from explorer.ui.state import State
from explorer.ui.text import Text
from explorer.ui.uploads import Upload
from explorer.ui.views.in_vivo.base import PROTOCOL_OPTIONS
from explorer.ui.views.in_vivo.opening import OpenSets, PeakRequest, public_name
from explorer.ui.views.in_vivo.peak_state import PeakState, Start
from explorer.ui.views.lab.base import button, group

_FIELD: dict[str, Any] = {"size": "small", "margin": 0, "width": 250}
_OWN_FILES, _USUAL = "my own files", "the usual"
MAX_FOLDS = 20


def _row(*controls: Any, help: str = "") -> pn.Row:
    explained = [Text(help, muted=True, styles={"flex": "1 1 0"})] if help else []
    row = group("", *controls, *explained)
    row.param.update(width=760, margin=(7, 0), styles={"gap": "12px"})
    return row


def _number(label: str) -> pmui.TextInput:
    """Unlike an `IntInput`, it can be left empty."""
    return pmui.TextInput(label=label, **_FIELD | {"width": 119})


def _typed_number(field: pmui.TextInput) -> int | None:
    text = field.value_input.strip().replace(",", "")
    if text and not (text.isdecimal() and len(text) < 12):
        raise InputError(f"{field.label} must be a whole number, not {text!r:.30}.")
    return int(text) if text else None


class FileField(pn.viewable.Viewer):
    """Uploads or, for a trusted visitor, a path. Whichever came last counts."""

    def __init__(self, state: State, what: str, multiple: bool = False, on_change: Any = None) -> None:
        super().__init__()
        self._state, self._on_change = state, on_change or (lambda: None)
        self._uploads: list[Path] = []
        self._upload = Upload(state, f"Upload {what}", self.take, multiple=multiple, width=250)
        self._path = pmui.TextInput(label=f"Or the path of {what}", visible=state.trusted, **_FIELD)
        self._path.param.watch(lambda event: self.take([]) if event.new else None, "value_input")
        self._names = Text(size=11, lines=2, styles={"flex": "1 1 0"})
        self._clear = button("Clear", lambda: self.take([]), visible=False)
        self.row = _row(self._upload, self._path, self._names, self._clear)
        self.row.css_classes = [what.replace(" ", "-")]

    def __panel__(self) -> pn.Row:
        return self.row

    @property
    def paths(self) -> list[Path]:
        typed = self._path.value_input.strip(" \"'") if self._state.trusted else ""
        return self._uploads or ([Path(typed)] if typed else [])

    @property
    def path(self) -> Path | None:
        return next(iter(self.paths), None)

    def take(self, paths: list[Path]) -> None:
        self._uploads, self._clear.visible = paths, bool(paths)
        self._names.text = ", ".join(path.name for path in paths)
        if paths:
            self._path.value = ""
            self._path.param.trigger("value")  # Text that is still being typed goes too.
        if self.paths:
            self._on_change()


class Form(pn.viewable.Viewer):
    """A button that opens a dialog. A refused choice leaves it open, with the reason."""

    title: ClassVar[str]

    def __init__(self) -> None:
        super().__init__()
        self._dialog = dialog(self.title)
        self._refusal = refusal()
        self._holder = pn.Row(button(self.title, self.open), self._dialog, margin=0)

    def __panel__(self) -> pn.Row:
        return self._holder

    def fields(self) -> list[Any]:
        """Called once, when the dialog is first opened."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Called whenever it is opened."""

    def apply(self) -> None:
        raise NotImplementedError

    def open(self) -> None:
        if not self._dialog.objects:
            confirm = pmui.Button(label="Apply", margin=0, on_click=self._confirm)
            self._dialog.objects = [pn.Column(*self.fields(), _row(confirm, self._refusal), margin=0)]
        self.refresh()
        self._refusal.text, self._dialog.open = "", True

    def _confirm(self, _: Any) -> None:
        try:
            self.apply()
            self._dialog.open = False
        except ExplorerError as error:
            self._refusal.text = str(error)


class PeakSetsForm(Form):
    title = "Peak sets"

    def __init__(self, sets: OpenSets) -> None:
        super().__init__()
        self.sets = sets

    def fields(self) -> list[Any]:
        state = self.sets.state
        self._requests = {f"{request.title} (given at the start)": request for request in self.sets.given}
        for name in PUBLIC_PEAKS:
            download = "" if cached_folder(name) else f" (download {CATALOGUE[name].bytes / 1e6:.1f} MB)"
            self._requests[name + download] = PeakRequest((name,))
        self._requests["simulated"] = PeakRequest(("simulated",))
        self._requests["simulated, with arrays"] = PeakRequest(PLANTED_PEAKS)
        current = (label for label, known in self._requests.items() if known == self.sets.request)
        self._source = pmui.Select(
            label="Source",
            options=[*self._requests, _OWN_FILES],
            value=next(current, _OWN_FILES),
            css_classes=["source"],
            **_FIELD,
        )
        self._about = Text(muted=True, styles={"flex": "1 1 0"})
        self._source.param.watch(self._describe, "value")
        self.files = FileField(state, "peaks", True, lambda: self._source.param.update(value=_OWN_FILES))
        self._genome, self._promoters = FileField(state, "a genome"), FileField(state, "promoters")
        self._own_negatives = FileField(state, "negatives")
        self.width, self.top, self.gap = _number("Width"), _number("Top peaks"), _number("Gap")
        self._whole = pmui.Checkbox(label="Keep regions whole", **_FIELD | {"width": 160})
        self._negatives = pmui.Select(
            label="Negatives", options=[_USUAL, *NEGATIVES, _OWN_FILES], css_classes=["negatives"], **_FIELD
        )
        self._meaning = Text(muted=True, styles={"flex": "1 1 0"})
        self._negatives.param.watch(self._describe, "value")
        self._describe()
        return [
            _row(self._source, self._about),
            self.files,
            self._genome,
            heading("Cutting"),
            _row(
                self.width,
                self.top,
                self._whole,
                help="The bases around each summit (100 for regions), and how many of the strongest to keep.",
            ),
            _row(self._negatives, self.gap, self._meaning),
            self._promoters,
            self._own_negatives,
        ]

    def apply(self) -> None:
        kind = self._negatives.value
        if (request := self._requests.get(self._source.value)) is None:
            if not self.files.paths:
                raise InputError("Upload the peaks first, or choose another source.")
            request = PeakRequest(tuple(map(str, self.files.paths)), is_shared=False)
        if kind == _OWN_FILES and not self._own_negatives.path:
            raise InputError("Upload the negatives first, or choose a kind to make.")
        self.sets.open(
            request.with_options(
                genome=self._genome.path,
                promoters=self._promoters.path if self._promoters.row.visible else None,
                width=_typed_number(self.width),
                top=_typed_number(self.top),
                gap=_typed_number(self.gap),
                whole=self._whole.value,
                negatives={_USUAL: None, _OWN_FILES: self._own_negatives.path}.get(kind, kind),
            )
        )

    def _describe(self, *_: Any) -> None:
        request, kind = self._requests.get(self._source.value), self._negatives.value
        if request is None:
            about = (
                "X.pos.fa with X.neg.fa, tables of sequences and labels, or BED with a genome. "
                "X.jaspar or X.meme among them is the start matrix of X."
            )
        elif entry := CATALOGUE.get(request.sources[0]):
            about = f"{entry.description}. {entry.credit}."
        else:
            about = "" if request in self.sets.given else "Invented TFs with planted sites; not measurements."
        meanings = NEGATIVES | {
            _USUAL: "Those that came with the peaks; else flanks or shuffles. The gap is 100 by default",
            _OWN_FILES: "One FASTA or BED file for all sets",
        }
        self._about.text, self._meaning.text = about, f"{meanings[kind]}."
        self._promoters.row.visible = kind in (_USUAL, "promoters")
        self._own_negatives.row.visible = kind == _OWN_FILES


class StartForm(Form):
    title = "Start matrix"
    _KINDS: ClassVar[dict[str, str]] = {
        "the set's own": "The motif file that came with the peaks. Without one, de novo.",
        "JASPAR": "By name or id. Left empty, each set's own TF is looked up.",
        "a file": "A motif file or a saved model. Of several motifs, each set takes the one named as its TF.",
        "the array model": "The motif of the sidebar's algorithm, trained on the sidebar's TF.",
        DE_NOVO: "Discovered in the training peaks of each fold.",
    }

    def __init__(self, peaks: PeakState) -> None:
        super().__init__()
        self.peaks, self.state = peaks, peaks.state

    def fields(self) -> list[Any]:
        self.kind = pmui.Select(label="From", options=list(self._KINDS), css_classes=["start"], **_FIELD)
        self._about = Text(muted=True, styles={"flex": "1 1 0"})
        self._jaspar = pmui.TextInput(label="Name or id, such as MA0605.1", **_FIELD)
        self._file = FileField(self.state, "a matrix")
        self._everywhere = pmui.Checkbox(label="For every open set, not just the selected one", size="small")
        self.kind.param.watch(lambda _: self.refresh(), "value")
        return [_row(self.kind, self._about), self._jaspar, self._file, self._everywhere]

    def refresh(self) -> None:
        kind, state = self.kind.value, self.state
        selected = f" Now: {state.algorithm} on {state.run.train.name}." * (kind == "the array model")
        self._about.text = self._KINDS[kind] + selected
        self._jaspar.visible, self._file.row.visible = kind == "JASPAR", kind == "a file"

    def apply(self) -> None:
        peaks = self.peaks
        if not peaks.sources:
            raise InputError("Open some peak sets first.")
        start_of, sources = self._finder(), peaks.sources
        names = list(sources) if self._everywhere.value else [peaks.peak_set]
        peaks.run(
            "Reading the start matrix",
            lambda _: {name: start_of(sources[name].tf) for name in names},
            peaks.set_protocol,
        )

    def _finder(self) -> Callable[[str], Start | None]:
        """From a set's TF to its start."""
        kind, state, typed, path = (
            self.kind.value,
            self.state,
            self._jaspar.value_input.strip(),
            self._file.path,
        )
        if kind == "JASPAR":
            return lambda tf: Start(
                motif := jaspar_motif(typed or tf), f"ex.start_matrix({motif.identifier!r})"
            )
        if kind == "a file":
            if path is None:
                raise InputError("Upload a motif file or a saved model first.")
            name = public_name(path, state.trusted)
            return lambda tf: Start(start_matrix(path, tf), f"ex.start_matrix({name!r}, {tf!r})", False)
        if kind == "the array model":
            return dict.fromkeys(
                (source.tf for source in self.peaks.sources.values()), self._from_array()
            ).get
        return lambda _: Start(DE_NOVO, repr(DE_NOVO)) if kind == DE_NOVO else None

    def _from_array(self) -> Start:
        state, run, method = self.state, self.state.run, self.state.method
        if state.study.summary(run, method) is None:
            raise InputError(
                f"{state.algorithm} is not trained on {run.train.name} yet. Press Train, and wait."
            )
        is_supplied = isinstance(method, Supplied)
        array = f"dataset.runs[{state.tf!r}][{state.dataset.runs[state.tf].index(run)}].train.load()"
        trained = f"ex.train({state.algorithm!r}, {array}, **{method.changed_options!r}).motifs[0]"
        code = f"ex.start_matrix({state.algorithm!r})" if is_supplied else trained
        return Start(as_start(state.model), code, state.is_shared(state.dataset) and not is_supplied)


class ProtocolForm(Form):
    title = "Protocol"

    def __init__(self, peaks: PeakState) -> None:
        super().__init__()
        self.peaks = peaks

    def fields(self) -> list[Any]:
        sites = {"fixed": "fixed", "whole sequences": "rescan"}
        self._sites = pmui.Select(label="Sites", options=sites, css_classes=["sites"], **_FIELD)
        self._folds, self._options = _number("Folds"), pn.Column(width=760, margin=0)
        self._small = pmui.Checkbox(label="Small training", **_FIELD)
        return [
            _row(self._sites, help="Keep the start matrix's best sites, as the paper does, or choose anew."),
            _row(self._folds, help="Each fold is held out in turn. The paper has ten."),
            _row(self._small, help="Train on one fold only, as in the paper's variant."),
            self._options,
        ]

    def refresh(self) -> None:
        protocol, method = self.peaks.protocol, self.peaks.as_edited()
        self._sites.value, self._small.value = protocol.sites, protocol.small_training
        self._folds.value = str(protocol.folds)
        self._fields, about, names = OptionFields(method), method.about, method.option_names()
        self._options.objects = [
            heading(f"Options of {about.name}"),
            Text(f"{about.summary} {about.source}; {about.fidelity}.", muted=True, margin=(0, 0, 8, 0)),
            *self._fields.rows([name for name in names if name not in PROTOCOL_OPTIONS]),
        ]

    def apply(self) -> None:
        if not 2 <= (folds := _typed_number(self._folds) or 0) <= MAX_FOLDS:
            raise InputError(f"The page takes 2 to {MAX_FOLDS} folds, not {folds}.")
        options = self._fields.read()
        with pn.io.hold():
            self.peaks.set_protocol(sites=self._sites.value, folds=folds, small_training=self._small.value)
            self.peaks.set_options(self._fields.algorithm.about.name, **options)
