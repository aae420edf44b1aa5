"""Confusion counts of many candidate classifiers, in float32: the inner loop of evolution.

Rows come in tiles of 32 and tiles in blocks of one true class. A block stays in the cache while
every candidate reads it. Layers of affine units turn a tile into one logit per class, and a
decision stage turns logits into calls.

Counts that are reported never come from here, but from the rules' own float64 arithmetic, which
can differ for a row within rounding error of a boundary.
"""

import numpy as np

from rocfront.kernels.compiled import kernel, subroutine
from rocfront.kernels.lanes import (
    Lanes,
    Tiles,
    empty_tiles,
    fill,
    if_less,
    load,
    maximum,
    minimum,
    multiply_add,
    sqrt,
    store,
    total,
)
from rocfront.problem.types import Floats, Ints

TILES_PER_BLOCK = 32


@subroutine
def _exp(x: Lanes) -> Lanes:
    """Approximate exp to about five digits. The floor keeps clear of slow subnormal numbers."""
    small = maximum(x, -60.0) * (1 / 128)
    power = fill(1.0)
    for term in range(7, 0, -1):
        power = multiply_add(power, small * (1 / term), 1.0)
    for _ in range(7):
        power = power * power
    return power


@subroutine
def _layer(inputs: Tiles, first: int, stop: int, units: Tiles, outputs: Tiles) -> None:
    """Give each output the highest value of its affine units, which lie end to end in ``units``.

    Indices are unsigned, which spares each one a test for counting from the end.
    """
    width, n_outputs = inputs.shape[1], outputs.shape[1]
    stride = n_outputs * (width + 1)
    for tile in range(first, stop):
        for output in range(n_outputs):
            highest = fill(-np.inf)
            start = output * (width + 1)
            # Two units at a time share their loads, and neither waits for the other's sums.
            while start + stride < len(units):
                a, b = np.uint64(start), np.uint64(start + stride)
                sum_a, sum_b = fill(units[a + np.uint64(width)]), fill(units[b + np.uint64(width)])
                for column in range(np.uint64(width)):
                    values = load(inputs, (tile, column))
                    sum_a = multiply_add(values, units[a + column], sum_a)
                    sum_b = multiply_add(values, units[b + column], sum_b)
                highest = maximum(highest, maximum(sum_a, sum_b))
                start += 2 * stride
            if start < len(units):
                a = np.uint64(start)
                sum_a = fill(units[a + np.uint64(width)])
                for column in range(np.uint64(width)):
                    sum_a = multiply_add(load(inputs, (tile, column)), units[a + column], sum_a)
                highest = maximum(highest, sum_a)
            store(outputs, (tile - first, output), highest)


@kernel
def prototype_units(parameters: Floats, width: int) -> Tiles:
    """Make prototypes affine: the nearest p to x has the highest 2 p.x - p.p."""
    n_prototypes = parameters.shape[1] // width
    units = np.empty((len(parameters), n_prototypes * (width + 1)), np.float32)
    for row in range(len(parameters)):
        for prototype in range(n_prototypes):
            squares = 0.0
            for column in range(width):
                coordinate = parameters[row, prototype * width + column]
                units[row, prototype * (width + 1) + column] = 2 * coordinate
                squares += coordinate * coordinate
            units[row, prototype * (width + 1) + width] = -squares
    return units


@subroutine
def _to_distances(tiles: Tiles, first: int, stop: int, logits: Tiles) -> None:
    """Turn 2 p.x - p.p into minus the distance from x to p."""
    for tile in range(first, stop):
        squares = fill(0.0)
        for column in range(tiles.shape[1]):
            value = load(tiles, (tile, column))
            squares = multiply_add(value, value, squares)
        for j in range(logits.shape[1]):
            squared = maximum(squares - load(logits, (tile - first, j)), 0.0)
            store(logits, (tile - first, j), 0.0 - sqrt(squared))


@subroutine
def _tanh(values: Tiles, size: int) -> None:
    for tile in range(size):
        for unit in range(values.shape[1]):
            doubled = minimum(load(values, (tile, unit)) * 2.0, 20.0)
            store(values, (tile, unit), 1.0 - 2.0 / (_exp(doubled) + 1.0))


@subroutine
def _to_odds(logits: Tiles, size: int) -> None:
    """Turn logits into posteriors, up to a factor for each row that no decision depends on."""
    for tile in range(size):
        highest = load(logits, (tile, 0))
        for j in range(1, logits.shape[1]):
            highest = maximum(highest, load(logits, (tile, j)))
        for j in range(logits.shape[1]):
            store(logits, (tile, j), _exp(load(logits, (tile, j)) - highest))


@subroutine
def _call_highest(logits: Tiles, size: int, offsets: Tiles, calls: Tiles) -> None:
    for tile in range(size):
        highest, call = load(logits, (tile, 0)), fill(0.0)
        for j in range(1, logits.shape[1]):
            value = load(logits, (tile, j)) - (offsets[j - 1] if len(offsets) else np.float32(0))
            call = if_less(highest, value, j, call)
            highest = maximum(highest, value)
        store(calls, (tile,), call)


@subroutine
def _call_least_risk(odds: Tiles, size: int, costs: Tiles, calls: Tiles) -> None:
    n_classes = odds.shape[1]
    for tile in range(size):
        least, call = fill(np.inf), fill(0.0)
        for j in range(n_classes):
            risk = fill(0.0)
            for k in range(n_classes):
                if k != j:
                    cost = costs[k * (n_classes - 1) + j - (j > k)]
                    risk = multiply_add(load(odds, (tile, k)), cost, risk)
            call = if_less(risk, least, j, call)
            least = minimum(risk, least)
        store(calls, (tile,), call)


@subroutine
def _tally(calls: Tiles, weights: Tiles, first: int, stop: int, counts: Floats) -> None:
    for j in range(len(counts)):
        called = fill(0.0)
        for tile in range(first, stop):
            gap = load(calls, (tile - first,)) - j
            called = called + if_less(gap * gap, 0.5, load(weights, (tile,)), 0.0)
        counts[j] += total(called)


@kernel
def rate_candidates(
    tiles: Tiles,
    weights: Tiles,
    blocks: Ints,
    hidden_units: Tiles,
    units: Tiles,
    are_prototypes: bool,
    offsets: Tiles,
    costs: Tiles,
    counts: Floats,
) -> None:
    """Add each candidate's weighted confusion counts to ``counts``, of shape (candidates, Q, Q).

    A row of ``blocks`` is a true class and a range of tiles. A candidate is a row of each of the
    next arrays, of which all but ``units`` may have no columns. A unit is its weights and then a
    bias, and unit i of the last layer votes for class i mod Q. ``offsets`` come off the logits of
    classes 1 to Q - 1. With ``costs``, the off-diagonal ones row by row, the least risk is called.
    """
    n_classes, n_hidden = counts.shape[1], hidden_units.shape[1] // (tiles.shape[1] + 1)
    hidden = empty_tiles((TILES_PER_BLOCK, n_hidden))
    logits = empty_tiles((TILES_PER_BLOCK, n_classes))
    calls = empty_tiles((TILES_PER_BLOCK,))
    has_costs = costs.shape[1] > 0
    # A candidate with the units of the one before shares its logits.
    is_new = np.zeros(len(units), np.bool_)
    for layer in (hidden_units, units):
        for row in range(len(layer)):
            for column in range(layer.shape[1]):
                if row == 0 or layer[row, column] != layer[row - 1, column]:
                    is_new[row] = True
                    break
    for block in range(len(blocks)):
        true, first, stop = blocks[block, 0], blocks[block, 1], blocks[block, 2]
        size = stop - first
        for row in range(len(units)):
            if is_new[row]:
                if n_hidden:
                    _layer(tiles, first, stop, hidden_units[row], hidden)
                    _tanh(hidden, size)
                    # A literal 0 would have the layer compiled a second time.
                    _layer(hidden, np.int64(0), size, units[row], logits)  # type: ignore[arg-type]
                else:
                    _layer(tiles, first, stop, units[row], logits)
                if are_prototypes and (has_costs or offsets.shape[1] > 0):
                    _to_distances(tiles, first, stop, logits)
                if has_costs:
                    _to_odds(logits, size)
            if has_costs:
                _call_least_risk(logits, size, costs[row], calls)
            else:
                _call_highest(logits, size, offsets[row], calls)
            _tally(calls, weights, first, stop, counts[row, true])
