"""How a running job hears that it is cancelled, and tells how it coped with awkward data.

Both travel in context variables, so that no function between the runner and an inner loop carries them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

from explorer.core.errors import CancelledError

_stop: ContextVar[Event | None] = ContextVar("stop", default=None)
_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


@contextmanager
def cancelled_by(stop: Event) -> Iterator[None]:
    """Within the block, `checkpoint` raises once `stop` is set."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


def checkpoint() -> None:
    """Raise `CancelledError` if the job was cancelled. Call it in every loop that takes a while."""
    stop = _stop.get()
    if stop is not None and stop.is_set():
        raise CancelledError("Cancelled.")


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """The list that receives every `note` made within the block."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def note(*sentences: str) -> None:
    """Tell the user of a fallback that was taken. The sentence stays with the model."""
    notes = _notes.get()
    if notes is not None:
        notes.extend(sentence for sentence in sentences if sentence not in notes)
