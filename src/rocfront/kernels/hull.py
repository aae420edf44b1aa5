"""The lower convex hull of a two-class front."""

import numpy as np

from rocfront.kernels.compiled import interpreted, kernel, plain_floats
from rocfront.problem.types import Floats, Ints

# Rates are rounded, so a turn smaller than this, per unit of length, is a straight line.
_STRAIGHT = 4e-16
_FEW_POINTS = 2_000


def convex_chain(x: Floats, y: Floats) -> Ints:
    """Return the vertices among points with rising x and falling y, without collinear ones."""
    chain = np.empty(len(x), dtype=np.int64)
    link = _link if len(x) > _FEW_POINTS else interpreted(_link)
    return chain[: link(plain_floats(x), plain_floats(y), chain)]


@kernel
def _link(x: Floats, y: Floats, chain: Ints) -> int:
    size = 0
    for point in range(len(x)):
        while size >= 2:
            first, middle = chain[size - 2], chain[size - 1]
            run, drop = x[middle] - x[first], y[first] - y[middle]
            next_run, next_drop = x[point] - x[middle], y[middle] - y[point]
            if drop * next_run - next_drop * run > _STRAIGHT * (run + drop + next_run + next_drop):
                break
            size -= 1
        chain[size] = point
        size += 1
    return size
