"""The confusion counts of many least-risk rules on the same rows.

Each class's rows go into a k-d tree. A box that one decision wins outright is counted whole;
the leaves that a boundary crosses are counted row by row, in loops that the compiler vectorises.
A risk is always summed in class order, in float64, with no fused multiply-add, and the first
least risk wins. So the counts are exactly those of `least_risk`.
"""

import numpy as np

from rocfront.data.capacity import MAX_SURFACE_CLASSES
from rocfront.data.sample import whole_weights
from rocfront.data.types import Floats, Ints
from rocfront.kernels.compiled import constant, kernel
from rocfront.kernels.threads import map_threads, over_slices

_LEAF_ROWS = 256
# Leaves start on a multiple of this, so that only a class's last leaf ends in scalar code.
_LANES = 32
# Far above the rounding error of a sum of twelve products, relative to their size.
_MARGIN = 1e-13
_TINY = 1e-300
_MANY_CLASSES, _PRODUCT_ROWS = 32, 2_048


def least_risk(posteriors: Floats, loss: Floats, n_jobs: int | None = None) -> Ints:
    """Return ``argmin_j sum_k posteriors[i, k] loss[k, j]`` for each row i."""
    posteriors = np.require(posteriors, np.float64, "CW")
    loss = np.require(loss, np.float64, "CW")
    decisions = np.empty(len(posteriors), dtype=np.int64)
    by_product = len(loss) >= _MANY_CLASSES and min(loss.min(), posteriors.min(initial=0)) >= 0
    decide = _decide_by_product if by_product else _decide
    over_slices(
        lambda rows: decide(posteriors[rows], loss, decisions[rows]),
        len(posteriors),
        n_jobs,
        least=1 + 2_000_000 // loss.size,
    )
    return decisions


def _decide_by_product(posteriors: Floats, loss: Floats, decisions: Ints) -> None:
    """Let BLAS settle the rows that are no near tie, since it rounds in its own way."""
    for start in range(0, len(posteriors), _PRODUCT_ROWS):
        rows = posteriors[start : start + _PRODUCT_ROWS]
        risks = rows @ loss
        best = risks.argmin(axis=1)
        # With no negative term, a sum's relative error is bounded by its length.
        reach = risks.min(axis=1) * (1 + 1e-15 * len(loss)) + _TINY
        close = np.flatnonzero((risks <= reach[:, None]).sum(axis=1) > 1)
        settled = np.empty(len(close), dtype=np.int64)
        _decide(rows[close], loss, settled)
        best[close] = settled
        decisions[start : start + _PRODUCT_ROWS] = best


class RiskCounter:
    """Rows arranged once, to be counted under many loss matrices.

    Parameters
    ----------
    y : ndarray of shape (n,)
        Each row's class, below ``n_classes``.
    posteriors : ndarray of shape (n, Q)
        Finite.
    weights : ndarray of shape (n,), optional
        Positive.
    """

    def __init__(
        self,
        y: Ints,
        posteriors: Floats,
        weights: Floats | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._n_classes, self._n_jobs = posteriors.shape[1], n_jobs
        self._y, self._posteriors = y, posteriors
        self._weights, self._unit = (
            (np.ones(len(y), dtype=np.int64), 1.0) if weights is None else whole_weights(weights)
        )
        planted = self._n_classes if self._n_classes <= MAX_SURFACE_CLASSES else 0
        self._trees = map_threads(self._plant, range(planted), n_jobs if len(y) > 20_000 else 1)

    def _plant(self, true: int) -> tuple[Floats, Ints, Ints, Floats]:
        rows = np.flatnonzero(self._y == true)
        points = np.ascontiguousarray(self._posteriors[rows], dtype=np.float64)
        weights = self._weights[rows]
        nodes, boxes = _build_tree(points, weights)
        return np.ascontiguousarray(points.T), weights, nodes, boxes

    def __call__(self, losses: Floats) -> Floats:
        """Return counts of shape (m, Q, decisions) for losses of that shape."""
        losses = np.require(losses, np.float64, "CW")
        counts = np.zeros(losses.shape, dtype=np.int64)
        static = constant(self._n_classes)

        def count(part: slice) -> None:
            for true, tree in enumerate(self._trees):
                _count_class(static, *tree, losses[part], true, counts[part])

        if self._trees:
            least = 1 + 4_000_000 // (len(self._y) * self._n_classes + 100)
            over_slices(count, len(losses), self._n_jobs, least)
        else:
            for loss, cells in zip(losses, counts, strict=True):
                decisions = least_risk(self._posteriors, loss, self._n_jobs)
                np.add.at(cells, (self._y, decisions), self._weights)
        return counts * self._unit


@kernel
def _decide(posteriors: Floats, loss: Floats, decisions: Ints) -> None:
    risks = np.empty(loss.shape[1])
    for row in range(len(posteriors)):
        risks[:] = 0.0
        for true in range(loss.shape[0]):
            posterior = posteriors[row, true]
            for called in range(loss.shape[1]):
                risks[called] += posterior * loss[true, called]
        best = 0
        for called in range(1, loss.shape[1]):
            if risks[called] < risks[best]:
                best = called
        decisions[row] = best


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
def _build_tree(points: Floats, weights: Ints) -> tuple[Ints, Floats]:
    """Sort the rows, in place, into a tree whose nodes are listed depth first.

    A node is (first row, end row, weight, the node after its subtree); a box is (low, high).
    """
    size, width = points.shape
    most = 1 + 2 * size // (_LEAF_ROWS // 2 - _LANES)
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
        if stop - start > _LEAF_ROWS:
            cut = start + ((stop - start) // (2 * _LANES) + (stop - start) // _LANES % 2) * _LANES
            _partition(points, weights, start, stop, cut, axis)
            pending.append((cut, stop))
            pending.append((start, cut))
    for node in range(used - 1, -1, -1):
        is_leaf = nodes[node, 1] - nodes[node, 0] <= _LEAF_ROWS
        nodes[node, 3] = node + 1 if is_leaf else nodes[nodes[node + 1, 3], 3]
    return nodes[:used], boxes[:used]


@kernel
def _count_class(
    static: tuple[int, ...],
    columns: Floats,
    weights: Ints,
    nodes: Ints,
    boxes: Floats,
    losses: Floats,
    true: int,
    counts: Ints,
) -> None:
    size, n_decisions = len(static), losses.shape[2]
    least = np.empty(_LEAF_ROWS)
    called = np.empty(_LEAF_ROWS, dtype=np.int64)
    rivals = np.empty(n_decisions, dtype=np.int64)
    for rule in range(len(losses)):
        loss = losses[rule]
        node = 0
        while node < len(nodes):
            leader, lowest = 0, np.inf
            for j in range(n_decisions):
                risk = 0.0
                for k in range(size):
                    risk += (boxes[node, 0, k] + boxes[node, 1, k]) * loss[k, j]
                if risk < lowest:
                    leader, lowest = j, risk

            # A decision is out if the leader beats it, beyond rounding, all over the box.
            n_rivals = 0
            for j in range(n_decisions):
                lead, scale = 0.0, 0.0
                for k in range(size):
                    gap = loss[k, j] - loss[k, leader]
                    lead += min(gap * boxes[node, 0, k], gap * boxes[node, 1, k])
                    scale += (abs(loss[k, j]) + abs(loss[k, leader])) * max(
                        -boxes[node, 0, k], boxes[node, 1, k]
                    )
                rivals[n_rivals] = j
                n_rivals += not lead > _MARGIN * scale + _TINY

            if n_rivals == 1:
                counts[rule, true, leader] += nodes[node, 2]
                node = nodes[node, 3]
                continue
            if nodes[node, 3] == node + 1:
                # Unsigned indices spare the test for negative ones, which stops vectorising.
                start = np.uint64(nodes[node, 0])
                rows = np.uint64(nodes[node, 1]) - start
                for rival in range(n_rivals):
                    j = rivals[rival]
                    for row in range(rows):
                        risk = columns[0, start + row] * loss[0, j]
                        for k in range(1, size):
                            risk += columns[k, start + row] * loss[k, j]
                        wins = (rival == 0) | (risk < least[row])
                        called[row] = j if wins else called[row]
                        least[row] = risk if wins else least[row]
                rest = nodes[node, 2]
                for rival in range(1, n_rivals):
                    j, total = rivals[rival], 0
                    for row in range(rows):
                        total += weights[start + row] * (called[row] == j)
                    counts[rule, true, j] += total
                    rest -= total
                counts[rule, true, rivals[0]] += rest
            node += 1
