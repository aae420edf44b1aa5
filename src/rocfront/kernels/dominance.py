"""Which member of a front dominates each of many points."""

import numpy as np
from numpy.typing import NDArray

from rocfront.kernels.compiled import plain_floats
from rocfront.kernels.threads import over_slices
from rocfront.problem.types import Floats, Ints

_LEVELS = 128


def first_dominators(points: Floats, members: Floats, n_jobs: int | None = None) -> Ints:
    """Return, for each point, the first member that is nowhere above it, or -1.

    All values lie from 0 to 1. For each axis and each step of a grid, a bit set marks the
    members up to that step. Only members in all of a point's sets are compared with it.
    """
    from rocfront.kernels.front_scans import scan_for_dominators  # Loads Numba.

    points, members = plain_floats(points), plain_floats(members)
    reached, found = _bit_sets(members), np.full(len(points), -1, dtype=np.int64)

    def search(part: slice) -> None:
        candidates = np.empty(reached.shape[2], dtype=np.int64)
        some = points[part]
        scan_for_dominators(some, _levels(some), members, reached, found[part], candidates)

    over_slices(search, len(points), n_jobs, least=2_000)
    return found


def _levels(values: Floats) -> NDArray[np.uint8]:
    # Good rules crowd near 0, so the grid is finest there.
    return np.asarray(np.sqrt(values, dtype=np.float32) * _LEVELS, dtype=np.uint8)


def _bit_sets(members: Floats) -> Ints:
    size, width = members.shape
    words, bits = np.divmod(np.arange(size), 64)
    reached = np.zeros((width, _LEVELS + 1, (size + 63) // 64), dtype=np.int64)
    for sets, levels in zip(reached, _levels(members).T, strict=True):
        np.add.at(sets.ravel(), levels.astype(np.int64) * sets.shape[1] + words, 1 << bits)
    return np.bitwise_or.accumulate(reached, axis=1, out=reached)
