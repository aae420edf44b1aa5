"""The confusion counts of many least-risk rules on the same rows.

Each class's rows go into a k-d tree. A box that one decision wins outright is counted whole.
The leaves that a boundary crosses are decided in float32 lanes, and the few rows that are too
close to call there are decided again in float64. So the counts are exactly those of `least_risk`.
"""

from typing import NamedTuple

import numpy as np

from rocfront.kernels import lanes
from rocfront.kernels.compiled import constant, kernel, plain_floats
from rocfront.kernels.lanes import LANES, Lanes, Tiles
from rocfront.kernels.risk import least_risk
from rocfront.kernels.threads import map_threads, over_slices
from rocfront.kernels.tree import build_tree
from rocfront.problem.rows import whole_weights
from rocfront.problem.types import Floats, Ints

_MOST_CLASSES_IN_LANES = 24
# Boxes settle less as their dimension grows, so leaves grow with the classes.
_LEAF_ROWS_PER_CLASS_SQUARED = 2 * LANES
# Each far above the relative rounding error of a risk: in float64, and in float32.
_MARGIN, _LANE_MARGIN = 1e-13, 1e-5
_TINY = 1e-300
# Smaller factors become 0 in lanes, so that no product is subnormal, which is slow.
_FLUSHED = 1e-18


class _Tree(NamedTuple):
    """One class's rows, in the order of their tree."""

    points: Floats
    weights: Ints
    nodes: Ints
    boxes: Floats
    # The points scaled to at most 1, with shape (tiles, classes, lanes).
    tiles: Tiles
    # The weight of every row, or 0 where they differ.
    common_weight: int
    leaf_rows: int


class RiskCounter:
    """Rows arranged once, to be counted under many loss matrices.

    Parameters
    ----------
    y : ndarray of shape (n,)
        Each row's class.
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
        planted = self._n_classes if self._n_classes <= _MOST_CLASSES_IN_LANES else 0
        self._trees = map_threads(self._plant, range(planted), n_jobs if len(y) > 20_000 else 1)

    def _plant(self, true: int) -> _Tree:
        rows = np.flatnonzero(self._y == true)
        points = np.ascontiguousarray(self._posteriors[rows], dtype=np.float64)
        weights = self._weights[rows]
        leaf_rows = _LEAF_ROWS_PER_CLASS_SQUARED * self._n_classes**2
        nodes, boxes = build_tree(points, weights, leaf_rows)
        common = int(weights[0]) if len(rows) and (weights == weights[0]).all() else 0
        return _Tree(points, weights, nodes, boxes, _as_tiles(points), common, leaf_rows)

    def __call__(self, losses: Floats) -> Floats:
        """Return counts of shape (m, Q, decisions) for losses of that shape."""
        losses = plain_floats(losses)
        counts = np.zeros(losses.shape, dtype=np.int64)

        def count(part: slice) -> None:
            for true, tree in enumerate(self._trees):
                _count_class(constant(self._n_classes), tree, losses[part], true, counts[part])

        if self._trees:
            least = 1 + 20_000_000 // (len(self._y) * self._n_classes + 1_000)
            over_slices(count, len(losses), self._n_jobs, least)
        else:
            for loss, cells in zip(losses, counts, strict=True):
                decisions = least_risk(self._posteriors, loss, self._n_jobs)
                np.add.at(cells, (self._y, decisions), self._weights)
        return counts.astype(np.float64) * self._unit


@kernel
def _as_tiles(points: Floats) -> Tiles:
    """Scale each row to a greatest entry of 1. The last row fills up the last tile.

    A row with a negative entry becomes zeros, which tie, so that it is decided in float64.
    """
    size, width = points.shape
    tiles = lanes.empty_tiles(((size + LANES - 1) // LANES, width))
    for place in range(len(tiles) * LANES):
        row, low, high = min(place, size - 1), np.inf, 0.0
        for k in range(width):
            low, high = min(low, points[row, k]), max(high, points[row, k])
        for k in range(width):
            value = points[row, k] / high if low >= 0 and 1e-100 < high < 1e100 else 0.0
            tiles[place // LANES, k, place % LANES] = value if value > _FLUSHED else 0.0
    return tiles


@kernel
def _count_class(
    static: tuple[int, ...], tree: _Tree, losses: Floats, true: int, counts: Ints
) -> None:
    """Walk the tree for each rule. Leaves go by their bounds: a slice costs two atomic updates."""
    points, weights, nodes, boxes, tiles, common_weight, leaf_rows = tree
    size, n_decisions = len(static), losses.shape[2]
    rivals, won = np.empty(n_decisions, dtype=np.int64), np.empty(n_decisions, dtype=np.int64)
    # A decision's losses, and then its number, which lanes load faster than they convert it.
    scaled = np.empty((n_decisions, size + 1), dtype=np.float32)
    scaled[:, size] = np.arange(n_decisions)
    calls = lanes.empty_tiles((leaf_rows // LANES,))
    for rule in range(len(losses)):
        _scale(losses, rule, scaled)
        won[:], node = 0, 0
        while node < len(nodes):
            n_rivals = _find_rivals(static, boxes, node, losses, rule, rivals)
            start, stop = nodes[node, 0], nodes[node, 1]
            if n_rivals == 1:
                won[rivals[0]] += nodes[node, 2]
            elif nodes[node, 3] == node + 1:
                if _decide_in_lanes(static, tiles, start, stop, scaled, rivals, n_rivals, calls):
                    _settle_ties(points[start:stop], losses[rule], rivals[:n_rivals], calls)
                if common_weight:
                    _add_up(calls, stop - start, common_weight, rivals, n_rivals, won)
                else:
                    for row in range(stop - start):
                        won[int(calls[row // LANES, row % LANES])] += weights[start + row]
            node = nodes[node, 3] if n_rivals == 1 else node + 1
        for j in range(n_decisions):
            counts[rule, true, j] = won[j]


@kernel
def _scale(losses: Floats, rule: int, scaled: Tiles) -> None:
    """Transpose a loss, and bring it within 0 to 1. A constant in a row changes no decision."""
    size, n_decisions = losses.shape[1:]
    largest = 0.0
    for k in range(size):
        for j in range(n_decisions):
            largest = max(largest, abs(losses[rule, k, j]))
    factor = 0.5 / largest if 1e-100 < largest < 1e100 else 0.0
    for k in range(size):
        lowest = 0.0
        for j in range(n_decisions):
            lowest = min(lowest, losses[rule, k, j])
        # Negative losses cancel in float64, so its error is that of the terms, not of the sum.
        for j in range(n_decisions):
            value = (losses[rule, k, j] - lowest * (1 + _LANE_MARGIN)) * factor
            scaled[j, k] = value if value > _FLUSHED else 0.0


@kernel
def _find_rivals(
    static: tuple[int, ...], boxes: Floats, node: int, losses: Floats, rule: int, rivals: Ints
) -> int:
    """List the decisions that the winner at a box's centre does not beat all over the box."""
    size, n_decisions = len(static), losses.shape[2]
    leader, lowest = 0, np.inf
    for j in range(n_decisions):
        risk = 0.0
        for k in range(size):
            risk += (boxes[node, 0, k] + boxes[node, 1, k]) * losses[rule, k, j]
        if risk < lowest:
            leader, lowest = j, risk
    n_rivals = 0
    for j in range(n_decisions):
        lead, scale = 0.0, 0.0
        for k in range(size):
            low, high = boxes[node, 0, k], boxes[node, 1, k]
            own, leaders = losses[rule, k, j], losses[rule, k, leader]
            lead += min((own - leaders) * low, (own - leaders) * high)
            scale += (abs(own) + abs(leaders)) * max(-low, high)
        rivals[n_rivals] = j
        n_rivals += not lead > _MARGIN * scale + _TINY
    return n_rivals


@kernel
def _decide_in_lanes(
    static: tuple[int, ...],
    tiles: Tiles,
    start: int,
    stop: int,
    scaled: Tiles,
    rivals: Ints,
    n_rivals: int,
    calls: Tiles,
) -> bool:
    """Write the call of each row of a leaf, or -1 for a near tie. Tell if there was any."""
    first, lowest = np.uint64(start // LANES), lanes.fill(0)
    for tile in range(first, np.uint64((stop + LANES - 1) // LANES)):
        j = np.uint64(rivals[0])
        least, call = _risks(static, tiles, tile, scaled, j), lanes.fill(scaled[j, len(static)])
        j = np.uint64(rivals[1])
        risk = _risks(static, tiles, tile, scaled, j)
        call = lanes.if_less(risk, least, scaled[j, len(static)], call)
        least, second = lanes.minimum(least, risk), lanes.maximum(least, risk)
        for rival in range(2, n_rivals):
            j = np.uint64(rivals[rival])
            risk = _risks(static, tiles, tile, scaled, j)
            call = lanes.if_less(risk, least, scaled[j, len(static)], call)
            second = lanes.minimum(second, lanes.maximum(least, risk))
            least = lanes.minimum(least, risk)
        reach = lanes.multiply_add(least, 1 + _LANE_MARGIN, 4 * len(static) * _FLUSHED)
        call = lanes.if_less(reach, second, call, -1)
        lanes.store(calls, (tile - first,), call)
        lowest = lanes.minimum(lowest, call)
    return bool(lanes.any_at_most(lowest, -1))


@kernel
def _risks(static: tuple[int, ...], tiles: Tiles, tile: int, scaled: Tiles, j: np.uint64) -> Lanes:
    risk = lanes.load(tiles, (tile, 0)) * scaled[j, 0]
    for k in range(1, len(static)):
        risk = lanes.multiply_add(lanes.load(tiles, (tile, k)), scaled[j, k], risk)
    return risk


@kernel
def _settle_ties(points: Floats, loss: Floats, rivals: Ints, calls: Tiles) -> None:
    for tile in range((len(points) + LANES - 1) // LANES):
        if not lanes.any_at_most(lanes.load(calls, (tile,)), -1):
            continue
        for lane in range(min(LANES, len(points) - tile * LANES)):
            least = np.inf
            for rival in range(len(rivals) if calls[tile, lane] < 0 else 0):
                risk = 0.0
                for k in range(len(loss)):
                    risk += points[tile * LANES + lane, k] * loss[k, rivals[rival]]
                if risk < least or rival == 0:
                    calls[tile, lane], least = rivals[rival], risk


@kernel
def _add_up(calls: Tiles, rows: int, weight: int, rivals: Ints, n_rivals: int, won: Ints) -> None:
    """Add a leaf of equally heavy rows to what each rival has won. The rivals are in order."""
    n_tiles, counted = (rows + LANES - 1) // LANES, 0
    for lane in range(rows - (n_tiles - 1) * LANES, LANES):
        calls[n_tiles - 1, lane] = np.inf
    for rival in range(n_rivals - 1):
        up_to_here, edge = lanes.fill(0), lanes.fill(rivals[rival] + 0.5)
        for tile in range(n_tiles):
            up_to_here = lanes.if_less(lanes.load(calls, (tile,)), edge, up_to_here + 1, up_to_here)
        reached = int(lanes.total(up_to_here))
        won[rivals[rival]] += (reached - counted) * weight
        counted = reached
    won[rivals[n_rivals - 1]] += (rows - counted) * weight
