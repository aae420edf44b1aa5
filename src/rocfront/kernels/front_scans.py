"""The compiled loops of `cheapest` and `first_dominators`."""

import numpy as np
from numpy.typing import NDArray

from rocfront.kernels import lanes
from rocfront.kernels.compiled import kernel
from rocfront.kernels.lanes import LANES, Tiles
from rocfront.problem.types import Floats, Ints


@kernel
def scan_for_cheapest(
    points: Floats,
    rough: NDArray[np.float32],
    weights: Floats,
    scales: Floats,
    found: Ints,
    tile: Tiles,
    least: Floats,
) -> None:
    """With a condition in each lane, price in float64 only the members that come near its best.

    ``tile`` has room for the weights, and then for the rough cost that counts as near.
    """
    size, width = points.shape
    margin, last = 2.4e-7 * (width + 2), len(weights) - 1
    for start in range(0, len(weights), LANES):
        for lane in range(LANES):
            row = start + lane if start + lane < last else last
            for rate in range(width):
                tile[rate, lane] = weights[row, rate] / scales[row]
            least[lane], tile[width, lane] = np.inf, np.inf if start + lane == row else -np.inf
        for one in range(0, size, 2):
            # Two sums at once keep the multipliers busy.
            two, first, second = one + (one + 1 < size), lanes.fill(0), lanes.fill(0)
            for rate in range(width):
                column = lanes.load(tile, (rate,))
                first = lanes.multiply_add(column, rough[np.uint64(one), rate], first)
                second = lanes.multiply_add(column, rough[np.uint64(two), rate], second)
            lower, reach = lanes.minimum(first, second), lanes.load(tile, (width,))
            near = lanes.bits_at_most(lower, reach)
            if near:
                lanes.store(tile, (width,), lanes.minimum(reach, lower + margin))
            while near:
                lane = lanes.lowest_bit(near)
                near &= near - 1
                for member in range(one, two + 1):
                    cost = 0.0
                    for rate in range(width):
                        cost += weights[start + lane, rate] * points[member, rate]
                    if cost < least[lane]:
                        least[lane], found[start + lane] = cost, member


@kernel
def scan_for_dominators(
    points: Floats,
    levels: NDArray[np.uint8],
    members: Floats,
    reached: Tiles,
    found: Ints,
    tile: Tiles,
    words: NDArray[np.uint32],
) -> None:
    """Intersect the sets that each point's levels reach, and compare it with what is left.

    One block of members stays in the cache while all points pass. ``words`` views ``tile``.
    """
    width = points.shape[1]
    for block in range(len(reached)):
        for point in range(len(points)):
            if found[point] >= 0:
                continue
            left = lanes.load(reached, (block, 0, levels[point, 0]))
            for axis in range(1, width):
                left = lanes.intersection(
                    left, lanes.load(reached, (block, axis, levels[point, axis]))
                )
                if axis & 7 == 7 and not lanes.bits_not_empty(left):
                    break
            lanes.store(tile, (0,), left)
            filled = lanes.bits_not_empty(left)
            while filled:
                lane = lanes.lowest_bit(filled)
                filled &= filled - 1
                bits = np.int64(words[lane])
                while bits:
                    member, axis = 32 * (block * LANES + lane) + lanes.lowest_bit(bits), 0
                    bits &= bits - 1
                    while axis < width and members[member, axis] <= points[point, axis]:
                        axis += 1
                    if axis == width:
                        found[point], filled = member, 0
                        break
