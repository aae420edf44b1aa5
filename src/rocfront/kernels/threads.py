"""Spreading kernels over threads."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from numbers import Integral
from typing import TypeVar

from threadpoolctl import threadpool_limits

from rocfront.problem.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Several slices a thread even out their unequal cost.
_SLICES_PER_THREAD = 4


def thread_count(n_jobs: int | None) -> int:
    """Resolve ``n_jobs``: None or -1 is every usable core, -2 all but one, and so on."""
    if n_jobs is None:
        return _usable_cores()
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"The number of jobs is {n_jobs!r}. Give 1 or more, or -1 for all cores.")
    return int(n_jobs) if n_jobs > 0 else max(1, _usable_cores() + 1 + int(n_jobs))


@cache
def _usable_cores() -> int:
    """Count cores within a container's quota."""
    from joblib import cpu_count  # Slow to load.

    return int(cpu_count())


def map_threads(
    work: Callable[[_Item], _Result], items: Sequence[_Item], n_jobs: int | None
) -> list[_Result]:
    """Apply ``work`` to each item, keeping their order."""
    threads = min(thread_count(n_jobs), len(items)) if len(items) > 1 or n_jobs is not None else 1
    if threads <= 1:
        return [work(item) for item in items]
    # A pool that outlived the call would have no threads after a fork.
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def over_slices(
    work: Callable[[slice], object], size: int, n_jobs: int | None, least: int = 1
) -> None:
    """Call ``work`` on slices that together cover ``range(size)``, each at least ``least`` long."""
    if size <= least and n_jobs is None:  # Spares counting the cores.
        n_jobs = 1
    step = max(least, -(-size // (thread_count(n_jobs) * _SLICES_PER_THREAD)))
    map_threads(work, [slice(start, start + step) for start in range(0, size, step)], n_jobs)


class _SerialBlas:
    """Holds BLAS to one thread while any caller is inside, and then restores its setting.

    On small matrices its threads only get in the way of each other, and of ours.
    """

    def __init__(self) -> None:
        self._lock, self._callers, self._limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            self._callers += 1
            if self._callers == 1:
                self._limit.enter_context(threadpool_limits(1, user_api="blas"))

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.close()

    def unlock(self) -> None:
        """Free the lock in a forked child, where the thread that held it does not exist."""
        self._lock = threading.Lock()


serial_blas = _SerialBlas()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=serial_blas.unlock)
