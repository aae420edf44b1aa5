"""Which member of a front dominates each of many points."""

import numpy as np
from numpy.typing import NDArray

from rocfront.kernels.compiled import kernel, plain_floats
from rocfront.kernels.threads import over_slices
from rocfront.problem.types import Floats, Ints

_LEVELS = 128


def first_dominators(points: Floats, members: Floats, n_jobs: int | None = None) -> Ints:
    """Return, for each point, the first member that is nowhere above it, or -1.

    All values lie from 0 to 1. For each axis and each step of a grid, a bit set marks the
    members up to that step. Only members in all of a point's sets are compared with it.
    """
    points, members = plain_floats(points), plain_floats(members)
    reached = _bit_sets(members)
    found = np.empty(len(points), dtype=np.int64)
    over_slices(
        lambda part: _search(points[part], members, reached, found[part]),
        len(points),
        n_jobs,
        least=2_000,
    )
    return found


@kernel
def _level(value: float) -> int:
    # Good rules crowd near 0, so the grid is finest there.
    return int(np.sqrt(value) * _LEVELS)


@kernel
def _bit_sets(members: Floats) -> NDArray[np.uint64]:
    size, width = members.shape
    reached = np.zeros((width, _LEVELS + 1, (size + 63) // 64), dtype=np.uint64)
    for axis in range(width):
        for member in range(size):
            bit = np.uint64(1) << np.uint64(member % 64)
            reached[axis, _level(members[member, axis]), member // 64] |= bit
        for level in range(_LEVELS):
            for word in range(reached.shape[2]):
                reached[axis, level + 1, word] |= reached[axis, level, word]
    return reached


@kernel
def _search(points: Floats, members: Floats, reached: NDArray[np.uint64], found: Ints) -> None:
    width, _, words = reached.shape
    candidates = np.empty(words, dtype=np.uint64)
    for point in range(len(points)):
        candidates[:] = ~np.uint64(0)
        for axis in range(width):
            level, left = _level(points[point, axis]), np.uint64(0)
            for word in range(words):
                candidates[word] &= reached[axis, level, word]
                left |= candidates[word]
            if left == 0:
                break
        found[point] = -1
        for word in range(words):
            bits, member = candidates[word], 64 * word
            while bits != 0 and found[point] < 0:
                if bits & np.uint64(1):
                    axis = 0
                    while axis < width and members[member, axis] <= points[point, axis]:
                        axis += 1
                    if axis == width:
                        found[point] = member
                bits >>= np.uint64(1)
                member += 1
            if found[point] >= 0:
                break
