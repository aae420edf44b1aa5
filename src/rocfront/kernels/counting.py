"""The confusion counts of many least-risk rules on the same rows.

Each class's rows go into a k-d tree. A box that one decision wins outright is counted whole.
The leaves that a boundary crosses are decided in float32 lanes, and the few rows that are too
close to call there are decided again in float64. So the counts are exactly those of `least_risk`.
"""

from typing import NamedTuple

import numpy as np

from rocfront.data.sample import whole_weights
from rocfront.data.types import Floats, Ints
from rocfront.kernels import lanes
from rocfront.kernels.compiled import constant, kernel, plain_floats
from rocfront.kernels.lanes import LANES, Tiles
from rocfront.kernels.risk import least_risk
from rocfront.kernels.threads import map_threads, over_slices
from rocfront.kernels.tree import build_tree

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
    points, weights, nodes, boxes, tiles, common_weight, leaf_rows = tree
    size, n_decisions = len(static), losses.shape[2]
    rivals = np.empty(n_decisions, dtype=np.int64)
    scaled = np.empty((n_decisions, size), dtype=np.float32)
    places = lanes.empty_tiles((leaf_rows // LANES,))
    for rule in range(len(losses)):
        _scale(losses, rule, scaled)
        node = 0
        while node < len(nodes):
            n_rivals = _find_rivals(boxes, node, losses, rule, rivals)
            start, stop = nodes[node, 0], nodes[node, 1]
            if n_rivals == 1:
                counts[rule, true, rivals[0]] += nodes[node, 2]
            elif nodes[node, 3] == node + 1:
                leaf, own = tiles[start // LANES : (stop + LANES - 1) // LANES], rivals[:n_rivals]
                if _decide_in_lanes(static, leaf, scaled, own, places):
                    _settle_ties(points[start:stop], losses[rule], own, places)
                _add_up(weights[start:stop], common_weight, own, places, counts[rule, true])
            node = nodes[node, 3] if n_rivals == 1 else node + 1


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
def _find_rivals(boxes: Floats, node: int, losses: Floats, rule: int, rivals: Ints) -> int:
    """List the decisions that the winner at a box's centre does not beat all over the box."""
    size, n_decisions = losses.shape[1:]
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
    static: tuple[int, ...], tiles: Tiles, scaled: Tiles, rivals: Ints, places: Tiles
) -> bool:
    """Write each row's place among the rivals, or -1 for a near tie. Tell if there was any."""
    lowest = lanes.fill(0)
    for tile in range(len(tiles)):
        least, second, place = lanes.fill(np.inf), lanes.fill(np.inf), lanes.fill(0)
        for rival in range(len(rivals)):
            j = np.uint64(rivals[rival])
            risk = lanes.load(tiles, (tile, 0)) * scaled[j, 0]
            for k in range(1, len(static)):
                risk = lanes.multiply_add(lanes.load(tiles, (tile, k)), scaled[j, k], risk)
            place = lanes.if_less(risk, least, rival, place)
            second = lanes.minimum(second, lanes.maximum(least, risk))
            least = lanes.minimum(least, risk)
        reach = lanes.multiply_add(least, 1 + _LANE_MARGIN, 4 * len(static) * _FLUSHED)
        place = lanes.if_less(reach, second, place, -1)
        lanes.store(places, (tile,), place)
        lowest = lanes.minimum(lowest, place)
    return bool(lanes.any_at_most(lowest, -1))


@kernel
def _settle_ties(points: Floats, loss: Floats, rivals: Ints, places: Tiles) -> None:
    for tile in range((len(points) + LANES - 1) // LANES):
        if not lanes.any_at_most(lanes.load(places, (tile,)), -1):
            continue
        for lane in range(min(LANES, len(points) - tile * LANES)):
            least = np.inf
            for place in range(len(rivals) if places[tile, lane] < 0 else 0):
                risk = 0.0
                for k in range(len(loss)):
                    risk += points[tile * LANES + lane, k] * loss[k, rivals[place]]
                if risk < least or place == 0:
                    places[tile, lane], least = place, risk


@kernel
def _add_up(weights: Ints, common_weight: int, rivals: Ints, places: Tiles, counts: Ints) -> None:
    rows = len(weights)
    if not common_weight:
        for row in range(rows):
            counts[rivals[int(places[row // LANES, row % LANES])]] += weights[row]
        return
    n_tiles, counted = (rows + LANES - 1) // LANES, 0
    for lane in range(rows - (n_tiles - 1) * LANES, LANES):
        places[n_tiles - 1, lane] = np.inf
    for place in range(len(rivals) - 1):
        up_to_here = lanes.fill(0)
        for tile in range(n_tiles):
            up_to_here = up_to_here + lanes.if_less(lanes.load(places, (tile,)), place + 0.5, 1, 0)
        reached = int(lanes.total(up_to_here))
        counts[rivals[place]] += (reached - counted) * common_weight
        counted = reached
    counts[rivals[-1]] += (rows - counted) * common_weight
