"""The one way in which kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import ArrayLike

from rocfront.kernels.cache_guard import guard
from rocfront.problem.types import Floats

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile a function: serial, free of the GIL, and cached on disk where that is possible.

    Numba's own ``parallel=True`` can abort a process that has forked or that calls it from
    several threads, so kernels are serial and `rocfront.kernels.threads` spreads them.
    Kernels that call each other must share a file: the cache misses edits to any other, but for
    `rocfront.kernels.lanes`.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # No cache folder is writable.
        return cast(_Function, numba.njit(**options)(function))
    # Numba has no public hook for this. Without these attributes, its cache is left as it is.
    with suppress(AttributeError):
        guard(compiled._cache)
    return cast(_Function, compiled)


def plain_floats(array: ArrayLike) -> Floats:
    """Return a writable float64 array in C order: any other would be compiled for afresh."""
    return np.require(array, np.float64, ["C", "W"])


def constant(size: int) -> tuple[int, ...]:
    """Wrap a small size so that ``len`` of it is a compile-time constant inside a kernel.

    The compiler can then unroll loops of that length and vectorise the loop around them.
    """
    return (0,) * size
