"""Counting least-risk rules on a tree of one class's rows.

A box that one decision wins outright is counted whole. The tiles that a boundary crosses are
decided in float32 lanes, and the few rows that are too close to call there are decided again in
float64. So the counts are exactly those of `least_risk`.
"""

from typing import TypeAlias

import numpy as np

from rocfront.kernels import lanes
from rocfront.kernels.compiled import kernel, subroutine
from rocfront.kernels.lanes import LANES, Lanes, Tiles
from rocfront.kernels.tree import FLUSHED, Tree
from rocfront.problem.types import Floats, Ints

# Well above the relative error of two risks in float32, of 24 terms each and with their tags.
_MARGIN = 2e-5
_LESS, _MORE = np.float32(1 - _MARGIN), np.float32(1 + _MARGIN)
_MOST_LEVELS = 8

# A size as the length of a tuple, which the compiler knows: it can then unroll loops that long.
_Size: TypeAlias = tuple[int, ...]


def count_on_trees(trees: dict[int, Tree], losses: Floats, counts: Ints) -> None:
    """Add to ``counts``, which has the shape of ``losses``: (rules, classes, decisions)."""
    scaled, (n_classes, n_decisions) = _scaled(losses), losses.shape[1:]
    classes, decisions = (0,) * n_classes, (0,) * n_decisions
    pending, alive = np.empty(_MOST_LEVELS * LANES, np.int64), np.empty(n_decisions, np.int64)
    rival_sets = lanes.empty_tiles((1,))
    for true, tree in trees.items():
        _count(classes, decisions, *tree, losses, scaled, true, counts, pending, alive, rival_sets)


def _scaled(losses: Floats) -> Tiles:
    """Transpose each loss, and bring it within 0 to 1. A constant in a row changes no decision."""
    largest = np.abs(losses).reshape(len(losses), -1).T.copy().max(axis=0)
    divisor = np.where((largest > 1e-100) & (largest < 1e100), largest, np.inf)
    scaled = losses / divisor[:, None, None]
    if scaled.min() < 0:
        # Negative losses cancel in float64, so its error is that of the terms, not of the sum.
        scaled = (scaled - scaled.min(axis=2, keepdims=True, initial=0) * (1 + _MARGIN)) / 2
    single = scaled.swapaxes(1, 2).astype(np.float32, order="C")
    single *= single > FLUSHED
    return single


@kernel
def _count(
    classes: _Size,
    decisions: _Size,
    points: Floats,
    tiles: Tiles,
    weights: Ints,
    common_weight: int,
    boxes: Tiles,
    box_weights: Ints,
    children: Ints,
    n_lowest: int,
    is_sorted: bool,
    losses: Floats,
    scaled: Tiles,
    true: int,
    counts: Ints,
    pending: Ints,
    alive: Ints,
    rival_sets: Tiles,
) -> None:
    """Walk the tree for each rule. The arrays after ``counts`` are room to work in."""
    flushing = 4 * len(classes) * FLUSHED
    for rule in range(len(losses)):
        pending[0], n_pending = len(boxes) - 1, 1
        while n_pending:
            n_pending -= 1
            node = pending[n_pending]

            # A decision stays alive in a box unless another beats it even in its best corner.
            seen, crossed, sets = 0, 0, lanes.fill(0)
            for j in range(len(decisions)):
                worst = lanes.fill(0)
                for other in range(len(decisions) if is_sorted else 0):
                    if other != j:
                        excess = _least_excess(classes, boxes, node, scaled, rule, j, other)
                        worst = lanes.maximum(worst, excess)
                sets = sets + lanes.if_less(flushing, worst, 0, 1 << j)
                alive[j] = lanes.bits_at_most(worst, flushing) & children[node, 1]
                crossed |= seen & alive[j]
                seen |= alive[j]
            lanes.store(rival_sets, (0,), sets)
            for j in range(len(decisions) if seen != crossed else 0):
                won = alive[j] & ~crossed
                counts[rule, true, j] += lanes.sum_at_bits(box_weights, (node,), won)

            while crossed:
                lane = lanes.lowest_bit(crossed)
                crossed &= crossed - 1
                child = children[node, 0] + lane
                if node >= n_lowest:
                    pending[n_pending] = child
                    n_pending += 1
                    continue

                rivals, left = int(rival_sets[0, lane]), len(points) - child * LANES
                least, second = _two_least(classes, tiles, child, scaled, rule, rivals)
                present = (1 << (left if left < LANES else LANES)) - 1
                reach = lanes.multiply_add(least, _MORE, flushing)
                tied = lanes.bits_at_most(second, reach) & present
                for j in range(len(decisions)):
                    won = lanes.bits_tagged(least, j) & present & ~tied
                    counts[rule, true, j] += (
                        common_weight * lanes.count_bits(won)
                        if common_weight
                        else lanes.sum_at_bits(weights, (child,), won)
                    )
                while tied:
                    lane = lanes.lowest_bit(tied)
                    tied &= tied - 1
                    call = _exact_call(points, child * LANES + lane, losses, rule)
                    counts[rule, true, call] += weights[child, lane]


@subroutine
def _least_excess(
    classes: _Size, boxes: Tiles, node: int, scaled: Tiles, rule: int, j: int, other: int
) -> Lanes:
    """Return the least by which one decision's risk exceeds another's in each box, for certain."""
    excess = lanes.fill(0)
    for k in range(len(classes)):
        gap = scaled[rule, j, k] * _LESS - scaled[rule, other, k] * _MORE
        excess = lanes.multiply_add(lanes.load(boxes, (node, gap < 0, k)), gap, excess)
    return excess


@subroutine
def _two_least(
    classes: _Size, tiles: Tiles, tile: int, scaled: Tiles, rule: int, rivals: int
) -> tuple[Lanes, Lanes]:
    """Return each row's two least risks among a set of decisions, tagged with their decisions.

    Rivals go in pairs, since the sums of one alone would wait for each other.
    """
    least = second = lanes.fill(np.inf)
    while rivals:
        one, at = lanes.lowest_bit(rivals), lanes.opaque(tile)
        rivals &= rivals - 1
        risks = others = lanes.fill(FLUSHED)  # A tagged 0 would be subnormal.
        if rivals:
            two = lanes.lowest_bit(rivals)
            rivals &= rivals - 1
            for k in range(len(classes)):
                column = lanes.load(tiles, (at, k))
                risks = lanes.multiply_add(column, scaled[rule, one, k], risks)
                others = lanes.multiply_add(column, scaled[rule, two, k], others)
            risks, others = lanes.tagged(risks, one), lanes.tagged(others, two)
            second = lanes.lesser(second, lanes.greater(risks, others))
            risks = lanes.lesser(risks, others)
        else:
            for k in range(len(classes)):
                risks = lanes.multiply_add(lanes.load(tiles, (at, k)), scaled[rule, one, k], risks)
            risks = lanes.tagged(risks, one)
        second = lanes.lesser(second, lanes.greater(least, risks))
        least = lanes.lesser(least, risks)
    return least, second


@subroutine
def _exact_call(points: Floats, row: int, losses: Floats, rule: int) -> int:
    best, least = 0, np.inf
    for j in range(losses.shape[2]):
        risk = 0.0
        for k in range(losses.shape[1]):
            risk += points[row, k] * losses[rule, k, j]
        if risk < least:
            best, least = j, risk
    return best
