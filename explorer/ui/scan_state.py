"""What the Scan page has been given, and what was found in it. The finding is done off the page's thread."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import param

from explorer.core.errors import CancelledError, ExplorerError
from explorer.core.genome import MAX_GENOME_BASES, Genome
from explorer.io.fasta import read_genome, typed_sequences
from explorer.io.models import open_models
from explorer.models import LookupModel, Model
from explorer.ui.noting import start_noted
from explorer.ui.state import State
from explorer.ui.uploads import MAX_GUEST_BASES
from explorer.workspace.scan_report import Findings, examine, example_sequence
from explorer.workspace.scanning import named_models

#: The menu lists so many sequences. A variant can name any.
LISTED_SEQUENCES = 500
_WAIT_SECONDS = 0.08
Loaders = dict[str, Callable[[], Model]]


def load(loaders: Loaders) -> dict[str, Model]:
    """The models that can score DNA, which imported predictions cannot."""
    return {name: model for name, read in loaders.items() if not isinstance(model := read(), LookupModel)}


class ScanState(param.Parameterized):
    models = param.ListSelector(default=[], objects=[], doc="The models in use; all, if none is named.")
    p_value = param.Selector(default=1e-3, objects={f"p ≤ 1e-{n}": float(f"1e-{n}") for n in range(2, 7)})
    genome = param.ClassSelector(class_=Genome, doc="The sequences; None for a simulated example.")
    sequence = param.Selector(objects=[""], doc="The sequence in view.")
    place = param.Integer(default=None, doc="The middle of the mutation map; by default, the best site.")
    variant = param.String(default="", doc="By default, the most harmful mutation in the map.")
    selected = param.String(default="", doc="The model whose mutations are mapped.")

    findings = param.ClassSelector(class_=Findings)
    problem = param.String(default="Scanning…", doc="Why there are no findings.")

    def __init__(self, state: State) -> None:
        super().__init__(selected=state.algorithm)
        self.state = state
        self._uploaded: dict[str, Model] = {}
        self._trained: dict[str, Callable[[], Model]] = {}
        self._asked: tuple[Any, ...] = ()
        state.param.watch(lambda event: self.param.update(selected=event.new), "algorithm", precedence=4)

    def loaders(self) -> Loaders:
        """The models in use: those trained on the selected array, and the uploaded ones."""
        study, run = self.state.study, self.state.run
        trained, self._trained, offered = self._trained, {}, {}
        for method in self.state.rows:
            if (summary := study.summary(run, method)) and "error" not in summary:
                key, result = study.key(run, method), partial(study.result, run, method)
                # The same object each time, so that its scanner is built once.
                self._trained[key] = trained.get(key) or cache(partial(lambda read: read().model, result))
                offered[method.about.name] = self._trained[key]
        offered |= {name: partial(self._uploaded.__getitem__, name) for name in self._uploaded}
        if list(offered) != list(self.param.models.objects):
            self.param.models.objects = list(offered)
            self.models = [name for name in self.models if name in offered]
        return {name: offered[name] for name in self.models or offered}

    def refresh(self) -> None:
        """Start on new findings if anything has changed. Views call this while they are in view."""
        loaders = self.loaders()
        request = self.genome, self.sequence, self.p_value, self.selected, self.place, self.variant.strip()
        asked = (*request, tuple(loaders), tuple(self._trained), tuple(self._uploaded.values()))
        if asked == self._asked:
            return
        self._asked = asked

        def work() -> Findings | str:
            try:
                if models := load(loaders):
                    return examine(models, request[0] or example_sequence(models), *request[1:])
                return "No model is trained on this array yet. Press Train, or upload a model or motifs."
            except CancelledError:
                self._asked = ()  # So that the next redraw asks again.
                raise
            except ExplorerError as error:
                return str(error)

        def show(outcome: Findings | str) -> None:
            if asked is self._asked and outcome is not self.findings:
                is_found = isinstance(outcome, Findings)
                self.param.update(findings=outcome if is_found else None, problem="" if is_found else outcome)

        early: Future[Findings | str] = Future()

        def run(_: Any) -> Findings | str:
            early.set_result(work())
            return early.result()

        self.state.activity.start("Scanning", run, show)
        with suppress(TimeoutError):  # Most findings come so soon that the click itself can show them.
            show(early.result(_WAIT_SECONDS))

    def select(self, model: str, place: int | None = None) -> None:
        """Map this model's mutations, around a place if one is given."""
        self.param.update(selected=model, **{} if place is None else {"place": place, "variant": ""})
        if model in self.state.methods:
            self.state.select(model)

    def paste(self, text: str) -> None:
        self._open(lambda: typed_sequences(text, "The pasted text") if text.strip() else None)

    def open_file(self, path: Path) -> None:
        self._open(partial(read_genome, path, MAX_GENOME_BASES if self.state.trusted else MAX_GUEST_BASES))

    def add_models(self, paths: list[Path]) -> None:
        def add(models: dict[str, Model]) -> None:
            models = {
                name + " (uploaded)" * (name in self.state.methods): model for name, model in models.items()
            }
            self._uploaded |= models
            self.loaders()
            self.param.update(
                models=self.models and [*dict.fromkeys([*self.models, *models])], selected=next(iter(models))
            )
            self.refresh()

        self.run(
            "Reading models", lambda _: named_models(m for path in paths for m in open_models(path)), add
        )

    def run(self, label: str, work: Callable[[Any], Any], then: Callable[[Any], None]) -> None:
        start_noted(self.state, label, work, then)

    def _open(self, read: Callable[[], Genome | None]) -> None:
        def use(genome: Genome | None) -> None:
            names = genome.labels[:LISTED_SEQUENCES].tolist() if genome else [""]
            with param.parameterized.batch_call_watchers(self):
                self.param.sequence.objects = names
                self.param.update(genome=genome, sequence=names[0], place=None, variant="")

        self.run("Reading sequences", lambda _: read(), use)
