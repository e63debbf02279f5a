"""Runs array jobs on Dask distributed. Workers get arrays' content, and send back the files to store."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any, cast

lazy from distributed import KilledWorker

from explorer.core.errors import ExplorerError, InputError
from explorer.datasets.dataset import ArrayRef
from explorer.workspace.array_jobs import FitJob
from explorer.workspace.remote import ClusterError, Order, Parcel, fulfil
from explorer.workspace.runner import Batch, Runner
from explorer.workspace.store import Workspace

log = logging.getLogger(__name__)
CONNECT_SECONDS = 10
#: A worker gets the next experiment once it has fewer jobs than this for each thread.
JOBS_AHEAD = 2
#: How often to ask which workers there are.
_ROLL_CALL_SECONDS = 1.0
_REMEDY = (
    "Check that the scheduler runs, and that TF Explorer is installed there and on every worker. "
    "What had finished is kept."
)

Tell = Callable[[str], None]


@contextmanager
def open_runner(
    workspace: Workspace, scheduler: str | None = None, tell: Tell = log.warning
) -> Iterator[Runner]:
    """A runner on this machine's threads or, given its address, on a Dask scheduler's workers."""
    if scheduler is None:
        yield Runner(workspace)
        return
    with _connect(scheduler) as client:
        runner = ClusterRunner(workspace, client, tell)
        try:
            yield runner
        finally:
            runner.stop()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask. Install it with: pip install 'tf-explorer[dask]'") from None
    if not address.rpartition(":")[2].isdigit():
        raise InputError(f"{address!r} is not a scheduler's address. Write it as tcp://HOST:PORT.")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, OverflowError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, or check the address."
        ) from error


class ClusterRunner(Runner):
    """Takes `FitJob`s. Only this process touches the data files and the workspace."""

    def __init__(self, workspace: Workspace, client: Any, tell: Tell = log.warning) -> None:
        super().__init__(workspace)
        self.client, self.tell = client, tell
        self._threads: dict[Batch, Thread] = {}

    def _start(self, batch: Batch) -> None:
        self._threads[batch] = Thread(target=_Dispatch(self, batch).run, name="tf-explorer dask", daemon=True)
        self._threads[batch].start()

    def stop(self) -> None:
        """Cancel everything, and let go of the client."""
        for batch, thread in self._threads.items():
            batch.cancel()
            thread.join(CONNECT_SECONDS)


class _Dispatch:
    """One batch on its way through the workers.

    An experiment's jobs go to one worker, which so does their shared work once; Dask moves some only if
    another is idle or this one dies. Few experiments are out at a time, which bounds everyone's memory.
    """

    def __init__(self, runner: ClusterRunner, batch: Batch) -> None:
        self.runner, self.client, self.batch = runner, runner.client, batch
        jobs = cast(list[FitJob], list(batch.waiting.values()))
        by_column: dict[str, list[FitJob]] = {}
        for job in jobs:
            by_column.setdefault(job.run.column, []).append(job)
        self.experiments = deque(by_column.values())
        self.uses_left = Counter(ref for job in jobs for ref in job.arrays)
        self.parcels: dict[ArrayRef, Any] = {}
        #: The job and the worker of each future.
        self.sent: dict[Any, tuple[FitJob, str]] = {}
        self.finished: SimpleQueue[Any] = SimpleQueue()
        self.backlog: Counter[str] = Counter()
        self.threads_of: dict[str, int] | None = None
        self.next_roll_call = 0.0

    def run(self) -> None:
        try:
            while self.batch.remaining and not self.batch.stop.is_set():
                if self.experiments and (worker := self._hungry_worker()):
                    for job in self.experiments.popleft():
                        self._send(job, worker)
                    continue
                with suppress(Empty):
                    self._receive(self.finished.get(timeout=0.1))
                self._roll_call()
        except ExplorerError as error:
            self.batch.fail(error)
        except BaseException as error:  # Jobs report their own faults, so this one is the cluster's.
            self.batch.fail(
                ClusterError(f"The Dask cluster failed ({type(error).__name__}: {error}). {_REMEDY}")
            )
        finally:
            for future in (*self.sent, *self.parcels.values()):
                future.release()
            for key in list(self.batch.running):
                self.batch.end(key)

    def _roll_call(self) -> dict[str, int]:
        """Each worker's number of threads."""
        if self.threads_of is None or monotonic() >= self.next_roll_call:
            before, self.threads_of = self.threads_of, dict(self.client.nthreads())
            self.next_roll_call = monotonic() + _ROLL_CALL_SECONDS
            if not self.threads_of and before != {}:
                self.runner.tell("The scheduler has no workers. Waiting for one; Ctrl-C stops.")
        return self.threads_of

    def _hungry_worker(self) -> str | None:
        loads = [(self.backlog[worker] / threads, worker) for worker, threads in self._roll_call().items()]
        return min(loads)[1] if loads and min(loads)[0] < JOBS_AHEAD else None

    def _submit(self, worker: str, function: Callable[..., Any], *arguments: Any) -> Any:
        return self.client.submit(
            function, *arguments, pure=False, workers=[worker], allow_other_workers=True
        )

    def _send(self, job: FitJob, worker: str) -> None:
        if not self.batch.begin(job.key):
            return
        if self.runner.is_settled(job.key, look_on_disk=True):
            self._end(job)
            return
        try:
            order = Order.of(job)
            contents = {ref: Parcel.pack(ref.load()) for ref in job.arrays if ref not in self.parcels}
        except ExplorerError as error:
            self.runner.keep(self.batch, job, str(error))
            self._end(job)
            return
        # As a task, and not scattered, an array can be sent again by the scheduler if its worker dies.
        self.parcels |= {ref: self._submit(worker, Parcel, content) for ref, content in contents.items()}
        future = self._submit(worker, fulfil, order, *(self.parcels[ref] for ref in job.arrays))
        self.sent[future] = job, worker
        self.backlog[worker] += 1
        future.add_done_callback(self.finished.put)

    def _receive(self, future: Any) -> None:
        try:
            result = future.result()
        except KilledWorker:
            result = "Its workers died, one after another. Give them more memory, and run it again."
        job, worker = self.sent.pop(future)
        future.release()
        self.backlog[worker] -= 1
        self.runner.keep(self.batch, job, result)
        self._end(job)

    def _end(self, job: FitJob) -> None:
        for ref in job.arrays:
            self.uses_left[ref] -= 1
            if not self.uses_left[ref] and ref in self.parcels:
                self.parcels.pop(ref).release()
        self.batch.end(job.key)
