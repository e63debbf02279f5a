"""The one way in which kernels are compiled, and the thread limit under which fits run."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

import numba
from threadpoolctl import ThreadpoolController


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL: jobs, not loops, run in parallel."""
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a small helper into the kernels that call it."""
    return numba.njit(inline="always", error_model="numpy")(function)


_lock = Lock()
_limit = ExitStack()
_users = 0


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (SciPy brings a BLAS of its own, which must be loaded to be found)

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Sum in one fixed order, so that results do not depend on the core count.

    The limit is the whole process's, so it is lifted only when the last thread leaves the block.
    """
    global _users
    with _lock:
        if _users == 0:
            _limit.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.close()
