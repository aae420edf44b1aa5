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
        some, tile = points[part], np.empty((1, reached.shape[-1]), np.float32)
        words = tile.view(np.uint32)[0]
        scan_for_dominators(some, _levels(some), members, reached, found[part], tile, words)

    over_slices(search, len(points), n_jobs, least=20_000)
    return found


def _levels(values: Floats) -> NDArray[np.uint8]:
    # Good rules crowd near 0, so the grid is finest there.
    return np.asarray(np.sqrt(values, dtype=np.float32) * _LEVELS, dtype=np.uint8)


def _bit_sets(members: Floats) -> NDArray[np.float32]:
    """Return tiles of shape (blocks, axes, levels, lanes), whose lanes hold 32 members each."""
    from rocfront.kernels.lanes import LANES, empty_tiles

    size, width = members.shape
    tiles = empty_tiles((-(-size // (32 * LANES)), width, _LEVELS + 1))
    words = tiles.view(np.uint32)
    words[:] = 0
    block, lane, bit = np.unravel_index(np.arange(size), (len(tiles) or 1, LANES, 32))
    first, masks = block * words[:1].size + lane, (1 << bit).astype(np.uint32)
    for axis, levels in enumerate(_levels(members).T.astype(np.int64)):
        np.add.at(words.ravel(), first + (axis * (_LEVELS + 1) + levels) * LANES, masks)
    for level in range(_LEVELS):
        words[:, :, level + 1] |= words[:, :, level]
    return tiles
