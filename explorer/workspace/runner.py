"""Runs jobs on threads, stores their results, and reports progress."""

import atexit
import logging
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Condition, Event, Thread
from time import monotonic
from typing import Protocol
from weakref import WeakSet

from explorer.core.archive import WriteError
from explorer.core.compiled import one_blas_thread
from explorer.core.errors import CancelledError, ExplorerError, FitError
from explorer.core.monitor import cancelled_by
from explorer.workspace.store import Result, Workspace

log = logging.getLogger(__name__)
#: Parts of every fit hold the GIL, so further threads would only take memory.
MAX_THREADS = 8
#: How long an exit waits for running jobs to reach a checkpoint.
EXIT_SECONDS = 10


class Job(Protocol):
    """`key` stands for everything that the result depends on, and is safe as a file name."""

    @property
    def key(self) -> str: ...

    @property
    def label(self) -> str: ...

    def compute(self) -> Result: ...


class Batch:
    """Jobs that were submitted together, and run in the order given.

    `error` is what stopped it early, such as a full disk.
    """

    def __init__(self, jobs: list[Job], urgent: bool, changed: Condition) -> None:
        self.total, self.urgent = len(jobs), urgent
        self.waiting = {job.key: job for job in jobs}
        self.running: dict[str, Job] = {}
        self.stop = Event()
        self.error: ExplorerError | None = None
        self._changed = changed
        _all_batches.add(self)

    @property
    def remaining(self) -> int:
        return len(self.waiting) + len(self.running)

    def cancel(self) -> None:
        """Drop the waiting jobs, and stop the running ones at their next checkpoint."""
        with self._changed:
            self.stop.set()
            self.waiting.clear()
            self._changed.notify_all()

    def fail(self, error: ExplorerError) -> None:
        """Cancel, because no further job could succeed."""
        self.error = self.error or error
        self.cancel()

    def begin(self, key: str) -> bool:
        """Count a job as running. False if it no longer waits."""
        with self._changed:
            if is_waiting := key in self.waiting:
                self.running[key] = self.waiting[key]
                del self.waiting[key]
            return is_waiting

    def end(self, key: str) -> None:
        with self._changed:
            del self.running[key]
            self._changed.notify_all()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the batch ended within `timeout` seconds."""
        with self._changed:
            return self._changed.wait_for(lambda: not self.remaining, timeout)

    def finish(self, report: Callable[[int], None] = lambda done: None) -> None:
        """Wait for the end, telling `report` how many jobs are done. Ctrl-C cancels; `error` is raised."""
        try:
            while not self.wait(0.2):
                report(self.total - self.remaining)
        finally:
            self.cancel()
        if self.error:
            raise self.error


_all_batches: WeakSet[Batch] = WeakSet()


@atexit.register
def _stop_all() -> None:
    """A thread that is still in compiled code when Python shuts down can crash the process."""
    batches, deadline = list(_all_batches), monotonic() + EXIT_SECONDS
    for batch in batches:
        batch.cancel()
    for batch in batches:
        batch.wait(max(deadline - monotonic(), 0))


def outcome(compute: Callable[[], Result], label: str) -> Result | str:
    """The result to store, with its parts packed, or the reason for a failure that need not happen again."""
    try:
        with one_blas_thread():
            return compute().packed()
    except CancelledError:
        raise
    except FitError as error:  # The same data would fail again, so this is a result too.
        return Result({"error": str(error)})
    except ExplorerError as error:
        return str(error)
    except (
        Exception,
        SystemExit,
    ) as error:  # A fault in one algorithm, perhaps the user's own, costs one cell.
        log.exception("%s failed", label)
        return f"{type(error).__name__}: {error}"


class Runner:
    """Batches take turns, so one visitor's long batch does not hold up another's click."""

    def __init__(self, workspace: Workspace, threads: int | None = None) -> None:
        self.workspace = workspace
        self.threads, self._working = threads or min(os.cpu_count() or 1, MAX_THREADS), 0
        self._changed = Condition()
        self._batches: list[Batch] = []

    def is_settled(self, key: str, look_on_disk: bool = False) -> bool:
        """Whether running the job again would give nothing new."""
        summary = self.workspace.summary(key, look_on_disk)
        return summary is not None and not summary.get("retry")

    def submit(self, jobs: Iterable[Job], urgent: bool = False) -> Batch:
        """Start the jobs that have no stored result. Urgent batches go before all others."""
        needed = {job.key: job for job in jobs if not self.is_settled(job.key)}
        batch = Batch(list(needed.values()), urgent, self._changed)
        self._start(batch)
        return batch

    def _start(self, batch: Batch) -> None:
        with self._changed:
            self._batches.insert(0, batch)
            for _ in range(min(self.threads - self._working, batch.total)):
                self._working += 1
                Thread(target=self._work, name="tf-explorer job", daemon=True).start()
            self._changed.notify_all()

    def _work(self) -> None:
        while taken := self._take():
            batch, job = taken
            try:
                with cancelled_by(batch.stop), suppress(CancelledError):
                    if not self.is_settled(job.key, look_on_disk=True):
                        self.keep(batch, job, outcome(job.compute, job.label))
            finally:
                batch.end(job.key)

    def _take(self) -> tuple[Batch, Job] | None:
        with self._changed:
            while True:
                self._batches = [batch for batch in self._batches if batch.remaining]
                if not any(batch.waiting for batch in self._batches):
                    self._working -= 1
                    return None
                running = {key for batch in self._batches for key in batch.running}
                for batch in sorted(self._batches, key=lambda batch: not batch.urgent):
                    if key := next((key for key in batch.waiting if key not in running), None):
                        batch.begin(key)
                        self._batches.remove(batch)
                        self._batches.append(batch)
                        return batch, batch.running[key]
                self._changed.wait()

    def keep(self, batch: Batch, job: Job, result: Result | str) -> None:
        """Store or show what `outcome` gave."""
        if isinstance(result, str):
            self.workspace.mark_failed(job.key, result)
            return
        try:
            self.workspace.put(job.key, result)
        except WriteError as error:
            self.workspace.mark_failed(job.key, str(error))
            batch.fail(WriteError(f"{error} Training has stopped; what had finished is kept."))
        except (TypeError, ValueError) as error:
            self.workspace.mark_failed(job.key, f"The summary cannot be stored: {error}")
