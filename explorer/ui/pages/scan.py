"""Using models on DNA: their sites, mutations and variants, and a whole genome to BED."""

from io import BytesIO
from pathlib import Path
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.core.errors import InputError
from explorer.ui.activity import Report
from explorer.ui.controls import FIELD
from explorer.ui.download import download_button
from explorer.ui.pages import grid
from explorer.ui.scan_state import LISTED_SEQUENCES, ScanState, load
from explorer.ui.state import State
from explorer.ui.text import Text, counted
from explorer.ui.uploads import Upload
from explorer.ui.view import CARD
from explorer.ui.views.scan import MutationsView, SitesView, VariantView
from explorer.workspace.scan_report import example_sequence
from explorer.workspace.scanning import scan_genome

PAGE = "Scan"
#: A download passes through the page's memory.
MAX_BED_BYTES = 100 * 10**6
_WIDE: dict[str, Any] = {"sizing_mode": "stretch_width", "size": "small", "margin": (4, 0)}


def _card(title: str, name: str, *parts: Any) -> pn.Column:
    heading = Text(title, size=14, bold=True, margin=(6, 0))
    return pn.Column(heading, *parts, css_classes=[name], styles=CARD, sizing_mode="stretch_both", margin=0)


def _remark(lines: int) -> Text:
    return Text(size=11, muted=True, lines=lines, height=15 * lines, sizing_mode="stretch_width")


class Inputs(pn.viewable.Viewer):
    """The models and the DNA."""

    def __init__(self, scan: ScanState) -> None:
        super().__init__()
        self.scan, state = scan, scan.state
        self._origin, self._about = _remark(2), _remark(2)
        self._text = pmui.TextAreaInput(
            label="Paste DNA or FASTA",
            rows=4,
            max_length=5_000_000,
            sx={"& textarea": {"fontFamily": "monospace", "wordBreak": "break-all"}},
            **FIELD,
        )
        path = pmui.TextInput(label="Or a file's path on this machine", visible=state.trusted, **FIELD)
        self._sequence = pmui.Select.from_param(scan.param.sequence, css_classes=["sequence"], **FIELD)
        choices = {name: value for name, value in FIELD.items() if name != "size"}
        self._card = _card(
            "Models and DNA",
            "ScanInputs",
            self._origin,
            pmui.MultiChoice.from_param(
                scan.param.models, label="Use only", visual_size="small", searchable=True, **choices
            ),
            Upload(state, "Add saved models or motifs", scan.add_models, **_WIDE),
            pmui.Select.from_param(
                scan.param.p_value, label="Sites with", css_classes=["p-value"], **FIELD | {"margin": (14, 0)}
            ),
            self._text,
            pmui.Button(
                label="Scan the pasted DNA", on_click=lambda _: scan.paste(self._text.value_input), **_WIDE
            ),
            Upload(
                state,
                "Upload FASTA or a genome",
                lambda paths: scan.open_file(paths[0]),
                multiple=False,
                **_WIDE,
            ),
            path,
            self._about,
            self._sequence,
        )
        path.param.watch(self._open_path, "value")
        scan.param.watch(self._describe, ["genome", "findings"])
        self._describe()

    def __panel__(self) -> pn.Column:
        return self._card

    def _open_path(self, event: Any) -> None:
        if self.scan.state.trusted and (path := event.new.strip(" \"'")):
            self.scan.open_file(Path(path))

    def _describe(self, *_: Any) -> None:
        state, genome = self.scan.state, self.scan.genome
        simulated = " (simulated)" * state.dataset.simulated
        self._origin.text = f"Every model trained on {state.run.train.name}{simulated}, and any that you add."
        self._sequence.visible = genome is not None and len(genome) > 1
        if genome is None:
            self._about.text = "Showing a simulated example: random DNA with a site planted on each strand."
        else:
            listed = f" The first {LISTED_SEQUENCES} are listed." * (len(genome) > LISTED_SEQUENCES)
            count = counted(len(genome), "sequence")
            self._about.text = f"{genome.name}: {count}, {genome.lengths.sum():,} bases.{listed}"


class BedExport(pn.viewable.Viewer):
    """Every site in all of the DNA, however much there is."""

    def __init__(self, scan: ScanState) -> None:
        super().__init__()
        self.scan, self._bed = scan, b""
        self._outcome = _remark(3)
        self._outcome.text = "Scans every sequence from end to end. Progress and Cancel are in the sidebar."
        self._download = download_button(
            callback=lambda: BytesIO(self._bed),
            filename="sites.bed",
            label="Download BED",
            disabled=True,
            **_WIDE,
        )
        start = pmui.Button(label="Scan everything", on_click=self._start, **_WIDE)
        self._card = _card("Whole genome to BED", "BedExport", self._outcome, start, self._download)

    def __panel__(self) -> pn.Column:
        return self._card

    def _start(self, _: Any) -> None:
        loaders, genome, p_value = self.scan.loaders(), self.scan.genome, self.scan.p_value

        def work(report: Report) -> tuple[bytes, str]:
            models, bed = load(loaders), BytesIO()

            def progress(share: float) -> None:
                report(share, 1)
                if bed.tell() > MAX_BED_BYTES:
                    raise InputError(
                        f"The sites are past the limit of {MAX_BED_BYTES // 10**6} MB for a download. "
                        "Lower the p-value, or use tf-explorer scan, which has no limit."
                    )

            if not models:
                raise InputError("There is no model yet. Press Train, or add a saved model or motifs.")
            dna = genome or example_sequence(models)
            count = scan_genome(models, dna, bed, p_value, progress=progress)
            found = f"{counted(count, 'site')} of {counted(len(models), 'model')} at p ≤ {p_value:g}"
            return bed.getvalue(), f"Ready: {found} in {dna.name}."

        self.scan.run("Scanning everything to BED", work, self._offer)

    def _offer(self, outcome: tuple[bytes, str]) -> None:
        self._bed, self._outcome.text = outcome
        self._download.disabled = False


def build(state: State) -> pn.Column:
    scan = state.part(ScanState)
    return grid(
        ["inputs sites", "inputs mutations", "bed variant"],
        columns="270px minmax(0, 1fr)",
        rows="minmax(270px, 1fr) 265px minmax(210px, 0.7fr)",
        inputs=Inputs(scan),
        bed=BedExport(scan),
        sites=SitesView(state, PAGE),
        mutations=MutationsView(state, PAGE),
        variant=VariantView(state, PAGE),
    )
