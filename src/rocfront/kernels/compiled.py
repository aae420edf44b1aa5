"""The one way in which kernels are compiled.

Compiling is most of a first run, so a kernel should be plain loops over arrays that its caller
made: each NumPy function, slice assignment or allocation in it is compiled too.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import update_wrapper
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from rocfront.problem.types import Floats

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile a function: serial, free of the GIL, and cached on disk where that is possible.

    Numba's own ``parallel=True`` can abort a process that has forked or that calls it from
    several threads, so kernels are serial and `rocfront.kernels.threads` spreads them.
    Kernels that call each other must share a file: the cache misses edits to any other, but for
    `rocfront.kernels.lanes`.
    """
    return cast(_Function, _Compiled(function, nogil=True, cache=True))


def subroutine(function: _Function) -> _Function:
    """Compile a function into the kernels that call it. Python cannot call it."""
    return cast(_Function, _Compiled(function, no_cpython_wrapper=True, forceinline=True))


def interpreted(compiled: _Function) -> _Function:
    """Return a kernel as plain Python, for work that takes less time than loading Numba."""
    return cast(_Function, cast(Any, compiled).__wrapped__)


def plain_floats(array: ArrayLike) -> Floats:
    """Return a writable float64 array in C order: any other would be compiled for afresh."""
    return np.require(array, np.float64, ["C", "W"])


class _Compiled:
    """A function that loads Numba only when Python or a kernel first calls it."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        update_wrapper(self, function)
        self._function, self._options = function, options

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)

    @property
    def dispatcher(self) -> Any:
        # Threads that arrive together must end up with the same one, or each would compile.
        return vars(self).get("_made") or vars(self).setdefault("_made", self._make())

    @property
    def _numba_type_(self) -> Any:
        return self.dispatcher._numba_type_

    def _make(self) -> Any:
        import numba

        from rocfront.kernels.cache_guard import guard

        options = {"error_model": "numpy", "no_cfunc_wrapper": True, **self._options}
        try:
            dispatcher = numba.njit(**options)(self._function)
        except RuntimeError:  # No cache folder is writable.
            return numba.njit(**options | {"cache": False})(self._function)
        # Numba has no public hook for this. Without these attributes, its cache is left as it is.
        with suppress(AttributeError):
            guard(dispatcher._cache)
        return dispatcher
