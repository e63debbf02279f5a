"""What one visitor has running: batches of jobs, and other slow work."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Event, Thread
from typing import Any

from explorer.core.errors import CancelledError, ExplorerError
from explorer.core.monitor import cancelled_by
from explorer.workspace.runner import Batch, Job, Runner

log = logging.getLogger(__name__)

MAX_GUEST_JOBS, MAX_GUEST_CHORES = 200, 8
#: A guest whose queue is full can still have this many clicked cells' runs waiting.
MIN_GUEST_ROOM = 8

#: Slow work calls this with how much is done, and of how much.
Report = Callable[[float, float], None]


@dataclass(frozen=True)
class Progress:
    """`share` is 0 to 1, or None where it is not known."""

    text: str
    share: float | None


@dataclass
class _Chore:
    label: str
    then: Callable[[Any], None]
    outcome: Future = field(default_factory=Future)
    stop: Event = field(default_factory=Event)
    share: float | None = None

    def report(self, done: float, total: float) -> None:
        self.share = done / total if total else None


class Activity:
    """Threads only compute. Whatever touches the page happens in `collect`, on the page's own thread."""

    def __init__(self, runner: Runner, capped: bool = False) -> None:
        """A `capped` visitor shares the machine, and may have only so much waiting."""
        self.runner, self._capped = runner, capped
        self._refusals: list[str] = []
        self._batches: list[Batch] = []
        self._chores: list[_Chore] = []

    def submit(self, jobs: Iterable[Job], urgent: bool = False) -> Batch:
        if self._capped:
            jobs = [job for job in jobs if not self.runner.is_settled(job.key)]
            room = max(MAX_GUEST_JOBS - len(self.pending), MIN_GUEST_ROOM * urgent - self._urgent_jobs, 0)
            if len(jobs) > room:
                self._refusals.append(
                    f"A visitor may have {MAX_GUEST_JOBS} runs waiting, so {len(jobs) - room} were left out. "
                    "Ask again when these have finished."
                )
            jobs = jobs[:room]
        batch = self.runner.submit(jobs, urgent)
        if batch.total:
            self._batches.append(batch)
        return batch

    def start(self, label: str, work: Callable[[Report], Any], then: Callable[[Any], None]) -> None:
        """Run `work` on a thread, where `checkpoint` hears Cancel, and later hand its value to `then`."""
        if self._capped and len(self._chores) >= MAX_GUEST_CHORES:
            self._refusals.append(f"{label} was not started: too much is running. Wait, or press Cancel.")
            return
        chore = _Chore(label, then)

        def run() -> None:
            try:
                with cancelled_by(chore.stop):
                    chore.outcome.set_result(work(chore.report))
            except Exception as error:
                chore.outcome.set_exception(error)

        self._chores.append(chore)
        Thread(target=run, name="tf-explorer chore", daemon=True).start()

    def cancel(self) -> None:
        for batch in self._batches:
            batch.cancel()
        for chore in self._chores:
            chore.stop.set()

    def collect(self) -> list[str]:
        """Deliver finished work. Returns the messages of what failed."""
        errors, self._refusals = self._refusals, []
        if not any(batch.remaining for batch in self._batches):
            errors += [str(batch.error) for batch in self._batches if batch.error][:1]
            self._batches.clear()
        for chore in [chore for chore in self._chores if chore.outcome.done()]:
            self._chores.remove(chore)
            try:
                if not chore.stop.is_set():
                    chore.then(chore.outcome.result())
            except CancelledError:
                pass
            except ExplorerError as error:
                errors.append(str(error))
            except Exception as error:  # The page must say something, and stay usable.
                log.exception("%s failed", chore.label)
                errors.append(f"{chore.label} failed: {type(error).__name__}: {error}")
        return errors

    @property
    def _urgent_jobs(self) -> int:
        return sum(batch.remaining for batch in self._batches if batch.urgent)

    @property
    def pending(self) -> frozenset[str]:
        """The keys of the jobs that wait or run."""
        return frozenset(
            key for batch in self._batches for key in (*batch.waiting.copy(), *batch.running.copy())
        )

    @property
    def progress(self) -> Progress | None:
        """None when nothing runs."""
        if self._chores:
            return Progress(self._chores[-1].label, self._chores[-1].share)
        remaining = sum(batch.remaining for batch in self._batches)
        if not remaining:
            return None
        total = sum(batch.total for batch in self._batches if not batch.stop.is_set())
        if not total:
            return Progress("Stopping", None)
        done = max(total - remaining, 0)
        running = [job.label for batch in self._batches for job in batch.running.copy().values()]
        return Progress(f"{done} of {total}: {running[0] if running else 'waiting for a turn'}", done / total)
