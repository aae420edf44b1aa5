"""A k-d tree over rows."""

import numpy as np

from rocfront.kernels.compiled import kernel
from rocfront.kernels.lanes import LANES
from rocfront.problem.types import Floats, Ints


@kernel
def _partition(points: Floats, weights: Ints, start: int, stop: int, cut: int, axis: int) -> None:
    """Reorder rows so that none before ``cut`` is above any from there on (Hoare's selection)."""
    low, high = start, stop - 1
    while low < high:
        first, second, third = points[low, axis], points[cut, axis], points[high, axis]
        pivot = max(min(first, second), min(max(first, second), third))
        left, right = low, high
        while left <= right:
            while points[left, axis] < pivot:
                left += 1
            while points[right, axis] > pivot:
                right -= 1
            if left <= right:
                for k in range(points.shape[1]):
                    points[left, k], points[right, k] = points[right, k], points[left, k]
                weights[left], weights[right] = weights[right], weights[left]
                left += 1
                right -= 1
        if cut <= right:
            high = right
        elif cut >= left:
            low = left
        else:
            return


@kernel
def build_tree(points: Floats, weights: Ints, leaf_rows: int) -> tuple[Ints, Floats]:
    """Sort the rows, in place, into a tree whose nodes are listed depth first.

    A node is (first row, end row, weight, the node after its subtree); a box is (low, high).
    Every node starts on a multiple of the lanes.
    """
    size, width = points.shape
    most = 1 + 2 * size // (leaf_rows // 2 - LANES)
    nodes = np.zeros((most, 4), dtype=np.int64)
    boxes = np.empty((most, 2, width))
    pending = [(0, size)]
    used = 0
    while size and pending:
        start, stop = pending.pop()
        axis, widest = 0, 0.0
        for k in range(width):
            low = high = points[start, k]
            for row in range(start, stop):
                low, high = min(low, points[row, k]), max(high, points[row, k])
            boxes[used, 0, k], boxes[used, 1, k] = low, high
            if high - low > widest:
                axis, widest = k, high - low
        nodes[used, 0], nodes[used, 1] = start, stop
        for row in range(start, stop):
            nodes[used, 2] += weights[row]
        used += 1
        if stop - start > leaf_rows:
            cut = start + ((stop - start) // (2 * LANES) + (stop - start) // LANES % 2) * LANES
            _partition(points, weights, start, stop, cut, axis)
            pending.append((cut, stop))
            pending.append((start, cut))
    for node in range(used - 1, -1, -1):
        is_leaf = nodes[node, 1] - nodes[node, 0] <= leaf_rows
        nodes[node, 3] = node + 1 if is_leaf else nodes[nodes[node + 1, 3], 3]
    return nodes[:used], boxes[:used]
