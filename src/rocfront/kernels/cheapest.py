"""The cheapest member of a front under each of many conditions."""

import numpy as np

from rocfront.kernels.compiled import kernel, plain_floats
from rocfront.kernels.threads import over_slices
from rocfront.problem.types import Floats, Ints

_TILE = 128


def cheapest(points: Floats, weights: Floats, n_jobs: int | None = None) -> Ints:
    """Return ``(weights @ points.T).argmin(axis=1)``."""
    if points.shape[1] % 2:  # The kernel takes rates two at a time.
        points, weights = (np.pad(each, [(0, 0), (0, 1)]) for each in (points, weights))
    points, weights = plain_floats(points), plain_floats(weights)
    found = np.empty(len(weights), dtype=np.int64)
    least = _TILE * (1 + 200_000 // points.size)
    over_slices(lambda part: _scan(points, weights[part], found[part]), len(found), n_jobs, least)
    return found


@kernel
def _scan(points: Floats, weights: Floats, found: Ints) -> None:
    width = points.shape[1]
    tile = np.zeros((width, _TILE))
    cost, least = np.empty(_TILE), np.empty(_TILE)
    best = np.zeros(_TILE, dtype=np.int64)
    for start in range(0, len(weights), _TILE):
        used = min(_TILE, len(weights) - start)
        for lane in range(used):
            for rate in range(width):
                tile[rate, lane] = weights[start + lane, rate]
        cost[:], least[:] = 0.0, np.inf
        for member in range(len(points)):
            for pair in range(width // 2):
                first, second = points[member, 2 * pair], points[member, 2 * pair + 1]
                for lane in range(tile.shape[1]):
                    cost[lane] += first * tile[2 * pair, lane] + second * tile[2 * pair + 1, lane]
            for lane in range(tile.shape[1]):
                best[lane] = member if cost[lane] < least[lane] else best[lane]
                least[lane] = min(cost[lane], least[lane])
                cost[lane] = 0.0
        for lane in range(used):
            found[start + lane] = best[lane]
