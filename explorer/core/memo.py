"""Work that several algorithms need from one array, done once."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, Concatenate, Protocol

from explorer.core.monitor import collected_notes, note


class Memo:
    """Values computed on first use. A thread that asks for one in the making waits for it."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, Lock] = {}
        self._values: dict[Hashable, tuple[Any, list[str]]] = {}

    def get[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        with self._locks.setdefault(key, Lock()):
            if key not in self._values:
                with collected_notes() as notes:
                    self._values[key] = compute(), notes
        value, notes = self._values[key]
        note(*notes)  # Every model that uses the value gets its notes, not just the first.
        return value

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Memo, ()  # A copy sent to a worker starts empty.


class HasMemo(Protocol):
    @property
    def memo(self) -> Memo: ...


def shared[Owner: HasMemo, **Arguments, Value](
    function: Callable[Concatenate[Owner, Arguments], Value],
) -> Callable[Concatenate[Owner, Arguments], Value]:
    """Keep a function's results with its first argument, an array. Callers must not change them."""

    @wraps(function)
    def lookup(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        key = (function, args, tuple(sorted(kwargs.items())))
        return owner.memo.get(key, lambda: function(owner, *args, **kwargs))

    return lookup
