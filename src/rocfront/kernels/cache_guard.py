"""Making Numba's cache safe to trust: whatever is amiss, the kernel is compiled again.

Numba writes an index and then a numbered file of code, with no lock. After a kill or a full disk
between the two, or when two processes pick one number, the index points at other code, which
Numba would run. So each file of code also says what it was compiled from.
"""

import zlib
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

import numba
from numba.core.runtime import rtsys

# Every kernel may depend on these, yet Numba looks only at the kernel's own file.
_SHARED_SOURCES = ("compiled.py", "lanes.py")


def guard(numba_cache: Any) -> None:
    """Check what a kernel's cache loads, and go on without it where it cannot save."""
    save, load = numba_cache.save_overload, numba_cache._load_overload

    def load_without_compiler(signature: Any, context: Any) -> Any:
        # Numba would first import all that it can compile, which finished code does not need.
        rtsys.initialize(context)
        return load(signature, context)

    def try_to_save(*compilation: Any) -> None:
        with suppress(OSError):
            save(*compilation)

    numba_cache._cache_file = _LabelledFiles(numba_cache._cache_file)
    numba_cache.save_overload, numba_cache.load_overload = try_to_save, load_without_compiler


class _LabelledFiles:
    """Stands in for Numba's index and files of code."""

    def __init__(self, stored: Any) -> None:
        self._load, self._save, self.flush = stored.load, stored.save, stored.flush
        self._origin = numba.__version__, stored._source_stamp, _shared_checksums()

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # There is no entry, or a damaged pickle, which raises anything.
            label, code = self._load(key)
            if label == (self._origin, key):
                return code
        return None

    def save(self, key: Any, code: Any) -> None:
        entry = (self._origin, key), code
        try:
            self._save(key, entry)
        except Exception:  # The index may be damaged.
            self.flush()
            self._save(key, entry)


@cache
def _shared_checksums() -> list[int]:
    folder = files(__package__)
    return [zlib.crc32(folder.joinpath(name).read_bytes()) for name in _SHARED_SOURCES]
