"""One class's rows, in a tree of boxes with a child in each lane."""

from typing import NamedTuple

import numpy as np

from rocfront.kernels.lanes import LANES, Tiles, empty_tiles
from rocfront.problem.types import Floats, Ints

# Smaller factors become 0 in lanes, so that no product is subnormal, which is slow.
FLUSHED = 1e-18
# So many rows of a box are looked at to find its widest side.
_SAMPLED_ROWS = 16


class Tree(NamedTuple):
    """Rows in tiles, under nodes that are listed level by level, from the lowest to the root.

    Attributes
    ----------
    points : ndarray of shape (rows, classes)
    tiles : ndarray of shape (tiles, classes, lanes)
        The points, each scaled to a sum of 1. The last row fills up the last tile.
    weights : ndarray of shape (tiles, lanes)
    common_weight : int
        The weight of every row, or 0 where they differ.
    boxes : ndarray of shape (nodes, 2, classes, lanes)
        The low and the high corner of each child.
    box_weights : ndarray of shape (nodes, lanes)
    children : ndarray of shape (nodes, 2)
        Each node's first child, and the set of lanes that hold one.
    n_lowest : int
        The number of nodes whose children are tiles.
    is_sorted : bool
        Whether near rows share a box. If not, the boxes are too wide to be worth testing.
    """

    points: Floats
    tiles: Tiles
    weights: Ints
    common_weight: int
    boxes: Tiles
    box_weights: Ints
    children: Ints
    n_lowest: int
    is_sorted: bool


def build_tree(points: Floats, weights: Ints) -> Tree:
    """Arrange one row or more."""
    size, width = points.shape
    columns = _scaled_columns(points)
    # A box narrows only once most of its sides have been halved.
    is_sorted = size > LANES * 2 ** (width - 2)
    if is_sorted:
        order = _kd_order(columns)
        points, weights, columns = points.take(order, 0), weights[order], columns.take(order, 1)
    common = int(weights[0]) if (weights == weights[0]).all() else 0
    tiles, weights = _in_lanes(columns), _weights_in_lanes(weights)
    low, high, below = tiles, tiles, weights
    boxes, box_weights, first_children = list[Tiles](), list[Ints](), list[Ints]()
    while not boxes or len(below) > 1:
        low, high = _in_lanes(low.T.copy().min(axis=0)), _in_lanes(high.T.copy().max(axis=0))
        below = _weights_in_lanes(below.sum(axis=1))
        first_children.append(sum(map(len, boxes[:-1])) + LANES * np.arange(len(below)))
        boxes.append(np.stack([low, high], axis=1))
        box_weights.append(below)
    corners = np.concatenate(boxes, out=empty_tiles((sum(map(len, boxes)), 2, width)))
    held = np.concatenate(box_weights)
    children = np.column_stack([np.concatenate(first_children), (held > 0) @ 2 ** np.arange(LANES)])
    return Tree(points, tiles, weights, common, corners, held, children, len(boxes[0]), is_sorted)


def _scaled_columns(points: Floats) -> Tiles:
    """Transpose and scale. A row with a negative entry becomes zeros, on which all risks tie."""
    columns = points.T.copy()
    total = columns.sum(axis=0)
    is_plain = (columns.min(axis=0) >= 0) & (total > 1e-100) & (total < 1e100)
    columns /= np.where(is_plain, total, np.inf)
    return np.where(columns > FLUSHED, columns, 0).astype(np.float32)


def _kd_order(columns: Tiles) -> Ints:
    """Halve every run of rows along its widest side, until the runs are tiles."""
    size = columns.shape[1]
    # Row ``size`` fills up the last run, and sorts last.
    keys = np.append(columns, np.full((len(columns), 1), np.inf, np.float32), axis=1)
    order, run = np.arange(size), 1 << (size - 1).bit_length()
    while run > LANES:
        runs = np.append(order[:size], np.full(-size % run, size)).reshape(-1, run)
        sampled = runs[:, :: run // _SAMPLED_ROWS].T
        sides = np.ptp(columns.take(np.where(sampled < size, sampled, sampled[0]), 1), axis=1)
        along = keys.take(runs + (sides.argmax(axis=0) * (size + 1))[:, None])
        halves = along.argpartition(run // 2, axis=1)
        order = runs.take(halves + run * np.arange(len(runs))[:, None]).ravel()
        order, run = order[order < size], run // 2
    return order


def _in_lanes(columns: Tiles) -> Tiles:
    filled = np.append(columns, columns[:, -1:].repeat(-columns.shape[1] % LANES, axis=1), axis=1)
    tiles = empty_tiles((filled.shape[1] // LANES, len(filled)))
    tiles[:] = filled.reshape(len(filled), -1, LANES).swapaxes(0, 1)
    return tiles


def _weights_in_lanes(weights: Ints) -> Ints:
    return np.append(weights, np.zeros(-len(weights) % LANES, np.int64)).reshape(-1, LANES)
