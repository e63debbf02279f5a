"""Which peak sets a visitor asked for, and reading them, which is done off the page's thread."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import param

from explorer.core.errors import InputError
from explorer.core.monitor import checkpoint, note
from explorer.datasets.catalogue import fetch
from explorer.datasets.peak_sets import PUBLIC_PEAKS, open_peak_sets
from explorer.datasets.peak_source import PeakSource
from explorer.io.fasta import read_genome
from explorer.io.peaks import peak_file_kind
from explorer.ui.activity import Report
from explorer.ui.noting import start_noted
from explorer.ui.state import UPLOAD_PREFIX, State
from explorer.ui.uploads import MAX_GUEST_BASES

Sources = Mapping[str, PeakSource]
#: The simulator makes as many peaks as it is asked for, in memory that a class shares.
GUEST_LIMITS = {"top": 50_000, "width": 500}
#: So many sets are trained on unasked.
STARTER_SETS = 12
_READING = "Reading the peak sets"


@dataclass(frozen=True)
class PeakRequest:
    """The arguments of `open_peak_sets`. `is_shared` sources are the server's own, which any visitor sees."""

    sources: tuple[str, ...]
    is_shared: bool = True
    options: tuple[tuple[str, Any], ...] = ()

    @property
    def title(self) -> str:
        names = [Path(source).resolve().name for source in self.sources]
        return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)

    def with_options(self, **options: Any) -> PeakRequest:
        """With just those that are set. Any of them makes the sets the visitor's own."""
        given = {name: value for name, value in options.items() if value is not None and value is not False}
        return replace(self, is_shared=self.is_shared and not given, options=tuple(given.items()))

    def find(self) -> Sources:
        """The sets, not yet read. Visitors who ask for the same shared ones get one copy."""
        return _find_once(self) if self.is_shared else _find(self)

    def code(self, trusted: bool) -> str:
        arguments = [repr([public_name(source, trusted) for source in self.sources])]
        for name, value in self.options:
            shown = public_name(value, trusted) if isinstance(value, Path) else value
            arguments.append(f"{name}={shown!r}")
        return f"sets = ex.open_peak_sets({', '.join(arguments)})"


def _find(request: PeakRequest) -> Sources:
    return open_peak_sets(request.sources, **dict(request.options))


_find_once = lru_cache(4)(_find)


def public_name(path: str | Path, trusted: bool) -> str:
    """Uploads go by their names, and so does everything for a guest, who is not told the server's paths."""
    return str(path) if trusted and UPLOAD_PREFIX not in str(path) else Path(path).name


class OpenSets(param.Parameterized):
    """Some peak sets, of which one is selected. Subclasses write `default_request` and `use`."""

    peak_set = param.Selector(objects=[""], check_on_set=True, doc="The selected column.")
    sources = param.Dict(default={}, doc="The open sets by name; empty until some are read.")
    problem = param.String(default=f"{_READING}…", doc="Why there are none.")

    def __init__(self, state: State) -> None:
        """Nothing is read or trained until `go_live`."""
        super().__init__()
        self.state, self.request = state, PeakRequest(())
        #: What the app was started with, if anything.
        self.given = [PeakRequest(state.peak_sources)] if state.peak_sources else []
        self._asked: object = None
        state.param.watch(self._notice_stop, "progress")

    @property
    def source(self) -> PeakSource:
        return self.sources[self.peak_set]

    def default_request(self) -> PeakRequest:
        """Called off the page's thread."""
        raise NotImplementedError

    def negatives(self, source: PeakSource, request: PeakRequest) -> Iterable[str]:
        """The kinds to read beforehand."""
        return source.negatives[:1]

    def prepare(self) -> None:
        """Any other slow work that `use` needs. Called off the page's thread."""

    def use(self, before: PeakRequest) -> None:
        """Called when other sets have been opened, before any view hears of it."""
        raise NotImplementedError

    def go_live(self) -> None:
        """Called when a view is shown."""
        if self._asked is None:
            self.open()

    def open(self, request: PeakRequest | None = None) -> None:
        """Read in the background. What is open stays so if that fails."""
        self._asked = ticket = object()

        def read(report: Report) -> tuple[PeakRequest, Sources]:
            self.prepare()
            chosen = request or self.default_request()
            return chosen, self._read(chosen, report)

        def show(outcome: tuple[PeakRequest, Sources]) -> None:
            if ticket is self._asked:
                before, (self.request, sources) = self.request, outcome
                chosen = self.peak_set if self.peak_set in sources else next(iter(sources))
                with param.parameterized.batch_call_watchers(self):
                    self.param.peak_set.objects = list(sources)
                    self.param.update(peak_set=chosen, sources=dict(sources))
                    self.use(before)

        self.run(_READING, read, show)

    def run(self, label: str, work: Callable[[Report], Any], then: Callable[[Any], None]) -> None:
        start_noted(self.state, label, work, then)
        self.state.progress = self.state.activity.progress

    def _read(self, request: PeakRequest, report: Report) -> Sources:
        """Every set that can be read. Those that cannot are noted."""
        is_limited = not self.state.trusted and not request.is_shared
        if is_limited:
            _check_guest_limits(request)
        for name in request.sources:
            if name in PUBLIC_PEAKS:
                fetch(name, report)
        sources, readable, problems = request.find(), {}, []
        for done, (name, source) in enumerate(sources.items()):
            checkpoint()
            report(done, len(sources))
            try:
                kinds = [source.load(kind) for kind in self.negatives(source, request)]
            except InputError as error:
                problems.append(f"{name} was left out. {error}")
                continue
            if is_limited and kinds[0].lengths.sum() > MAX_GUEST_BASES:
                raise InputError(
                    f"{name} is past a visitor's limit of {MAX_GUEST_BASES:,} bases. Take the top peaks."
                )
            if all(peaks.digest for peaks in kinds):  # Worked out here, since every key needs it.
                readable[name] = source
            if not request.is_shared:
                note(*(f"{name}: {notice}" for peaks in kinds for notice in peaks.notices))
        if not readable:
            raise InputError(problems[0])
        note(*problems)
        return readable

    def _notice_stop(self, event: param.parameterized.Event) -> None:
        if event.new is None and self._asked and not self.sources:
            self.problem = "No peak set is open. Press Peak sets, and choose some."


def _check_guest_limits(request: PeakRequest) -> None:
    options = dict(request.options)
    for name, most in GUEST_LIMITS.items():
        if options.get(name, 0) > most:
            raise InputError(f"A visitor may set {name} to {most:,} at most, not {options[name]:,}.")
    for path in map(str, (*request.sources, *options.values())):
        if UPLOAD_PREFIX in path and _holds_sequences(path):  # A small upload can unpack to a large genome.
            read_genome(path, MAX_GUEST_BASES)


def _holds_sequences(path: str) -> bool:
    try:
        return peak_file_kind(path) == "sequences"
    except InputError:  # It may be a motif file.
        return False
