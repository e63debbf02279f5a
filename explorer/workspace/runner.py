"""Runs jobs on threads, stores their results, and reports progress."""

import logging
import os
from collections.abc import Callable, Iterable
from threading import Condition, Event, Thread
from typing import Protocol

from explorer.core.errors import CancelledError, ExplorerError, FitError
from explorer.core.monitor import cancelled_by
from explorer.workspace.store import Result, Workspace

log = logging.getLogger(__name__)
#: Parts of every fit hold the GIL, so further threads would only take memory.
MAX_THREADS = 8


class Job(Protocol):
    """`key` stands for everything that the result depends on, and is safe as a file name."""

    @property
    def key(self) -> str: ...

    @property
    def label(self) -> str: ...

    def compute(self) -> Result: ...


class Batch:
    """Jobs that were submitted together, and run in the order given."""

    def __init__(self, jobs: list[Job], urgent: bool, changed: Condition) -> None:
        self.total, self.urgent = len(jobs), urgent
        self.waiting = {job.key: job for job in jobs}
        self.running: dict[str, Job] = {}
        self.stop = Event()
        self._changed = changed

    @property
    def remaining(self) -> int:
        return len(self.waiting) + len(self.running)

    def cancel(self) -> None:
        """Drop the waiting jobs, and stop the running ones at their next checkpoint."""
        with self._changed:
            self.stop.set()
            self.waiting.clear()
            self._changed.notify_all()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the batch ended within `timeout` seconds."""
        with self._changed:
            return self._changed.wait_for(lambda: not self.remaining, timeout)


class Runner:
    """Batches take turns, so one visitor's long batch does not hold up another's click.

    `execute` turns a job into its result; by default on the calling thread.
    """

    def __init__(
        self, workspace: Workspace, threads: int | None = None, execute: Callable[[Job], Result] | None = None
    ) -> None:
        self.workspace = workspace
        self._execute = execute or (lambda job: job.compute())
        self._idle_threads = threads or min(os.cpu_count() or 1, MAX_THREADS)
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
        with self._changed:
            self._batches.insert(0, batch)
            for _ in range(min(self._idle_threads, batch.total)):
                self._idle_threads -= 1
                Thread(target=self._work, name="tf-explorer job", daemon=True).start()
            self._changed.notify_all()
        return batch

    def _work(self) -> None:
        while taken := self._take():
            batch, job = taken
            try:
                with cancelled_by(batch.stop):
                    self._run(job)
            finally:
                with self._changed:
                    del batch.running[job.key]
                    self._changed.notify_all()

    def _take(self) -> tuple[Batch, Job] | None:
        with self._changed:
            while True:
                self._batches = [batch for batch in self._batches if batch.remaining]
                if not any(batch.waiting for batch in self._batches):
                    self._idle_threads += 1
                    return None
                running = {key for batch in self._batches for key in batch.running}
                for batch in sorted(self._batches, key=lambda batch: not batch.urgent):
                    if key := next((key for key in batch.waiting if key not in running), None):
                        batch.running[key] = batch.waiting[key]
                        del batch.waiting[key]
                        self._batches.remove(batch)
                        self._batches.append(batch)
                        return batch, batch.running[key]
                self._changed.wait()

    def _run(self, job: Job) -> None:
        try:
            if not self.is_settled(job.key, look_on_disk=True):
                self.workspace.put(job.key, self._result(job))
        except CancelledError:
            pass
        except ExplorerError as error:
            self.workspace.mark_failed(job.key, str(error))
        except Exception as error:  # A fault in one algorithm, perhaps the user's own, costs one cell.
            log.exception("%s failed", job.label)
            self.workspace.mark_failed(job.key, f"{type(error).__name__}: {error}")

    def _result(self, job: Job) -> Result:
        try:
            return self._execute(job)
        except FitError as error:  # The same data would fail again, so this is a result too.
            return Result({"error": str(error)})
