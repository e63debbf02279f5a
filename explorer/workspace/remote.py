"""What travels to a Dask worker, and what it does there.

Dask pickles whatever it sends, so a cluster must be one's own or trusted. No file is ever unpickled.
"""

import pickle
import zlib
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version

lazy import cloudpickle  # It also carries an algorithm that was written in a notebook.

from explorer.core.archive import FORMAT_VERSION
from explorer.core.array import PBMArray
from explorer.core.design import Design
from explorer.core.errors import ExplorerError, InputError
from explorer.core.memo import Memo
from explorer.workspace.array_jobs import SCORING_VERSION, FitJob, fit_and_score
from explorer.workspace.runner import outcome
from explorer.workspace.store import Result


class ClusterError(ExplorerError):
    """The scheduler or its workers cannot be used."""


class Parcel:
    """An array's content. The jobs on one worker share the opened array, and so the work done on it."""

    def __init__(self, content: bytes) -> None:
        self.content, self._opened = content, Memo()

    @staticmethod
    def pack(array: PBMArray) -> bytes:
        """Without the file's name, or anything that was computed from the array."""
        design = Design(array.design.letters, array.design.name, array.design.linker)
        return zlib.compress(pickle.dumps(replace(array, design=design, file="", notices=())), 1)

    def open(self) -> PBMArray:
        return self._opened.get("array", lambda: pickle.loads(zlib.decompress(self.content)))

    def __sizeof__(self) -> int:
        return len(self.content)  # Dask weighs the cost of moving a job by this.


@cache
def _versions() -> tuple[str, int, int]:
    return version("tf-explorer"), SCORING_VERSION, FORMAT_VERSION


@dataclass(frozen=True)
class Order:
    """A job without its arrays. The method stays pickled, so that only the worker needs its code."""

    label: str
    method: bytes
    method_version: int
    versions: tuple[str, int, int]

    @classmethod
    def of(cls, job: FitJob) -> Order:
        try:
            method = cloudpickle.dumps(job.method)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"{job.method.about.name} cannot be sent to a worker: {error}.") from error
        return cls(job.label, method, job.method.about.version, _versions())


def fulfil(order: Order, *parcels: Parcel) -> Result | str:
    """Other code than the sender's would store other results under the same key, and so is refused."""
    if order.versions != _versions():
        raise ClusterError(
            f"A worker has another version of TF Explorer ({_versions()[0]}) than this machine "
            f"({order.versions[0]}). Install the same everywhere, and restart the workers."
        )

    def compute() -> Result:
        method = pickle.loads(order.method)
        if method.about.version != order.method_version:
            raise ClusterError(
                f"The worker has another version of {method.about.name}. Install this one there."
            )
        return fit_and_score(method, *(parcel.open() for parcel in parcels))

    return outcome(compute, order.label)
