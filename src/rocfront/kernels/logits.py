"""The logits of learned models, in float64.

Every sum runs in the order of its terms, with no fused operations, so a row gets the same logits
alone or in any batch. A matrix product would not promise that. Arrays have a column for each row
of data, which lets the compiler vectorise over rows.
"""

import numpy as np

from rocfront.data.types import Floats, Ints
from rocfront.kernels.compiled import kernel

_ROWS_AT_ONCE = 512


@kernel
def class_distances(columns: Floats, prototypes: Floats, n_classes: int) -> Floats:
    """Return the distance from each row to the nearest prototype of each class: (Q, rows)."""
    width, n_rows = columns.shape
    nearest = np.full((n_classes, n_rows), np.inf)
    squares = np.empty(_ROWS_AT_ONCE)
    for start in range(0, n_rows, _ROWS_AT_ONCE):
        for prototype in range(len(prototypes)):
            squares[:] = 0.0
            for column in range(width):
                values = columns[column, start : start + _ROWS_AT_ONCE]
                coordinate = prototypes[prototype, column]
                for row in range(len(values)):
                    gap = values[row] - coordinate
                    squares[row] += gap * gap
            least = nearest[prototype % n_classes, start : start + _ROWS_AT_ONCE]
            for row in range(len(least)):
                least[row] = min(least[row], squares[row])
    for j in range(n_classes):
        for row in range(n_rows):
            nearest[j, row] = np.sqrt(nearest[j, row])
    return nearest


@kernel
def affine(columns: Floats, units: Floats) -> Floats:
    """Apply units, each a row of weights and then a bias: (units, rows)."""
    width, n_rows = columns.shape
    outputs = np.empty((len(units), n_rows))
    for start in range(0, n_rows, _ROWS_AT_ONCE):
        for unit in range(len(units)):
            sums = outputs[unit, start : start + _ROWS_AT_ONCE]
            sums[:] = units[unit, width]
            for column in range(width):
                values, weight = columns[column, start : start + _ROWS_AT_ONCE], units[unit, column]
                for row in range(len(sums)):
                    sums[row] += weight * values[row]
    return outputs


@kernel
def nearest_rows(rows: Floats, known: Floats, k: int, own: Ints, known_groups: Ints) -> Ints:
    """Find the k nearest known rows, nearest first and the earlier of equals first: (rows, k).

    ``known`` has a column for each known row. Row i never gets one whose group is ``own[i]``.
    """
    width, n_known = known.shape
    neighbours = np.zeros((len(rows), k), np.int64)
    squares, least = np.empty(n_known), np.empty(k)
    for row in range(len(rows)):
        squares[:] = 0.0
        for column in range(width):
            value = rows[row, column]
            for other in range(n_known):
                gap = known[column, other] - value
                squares[other] += gap * gap
        least[:] = np.inf
        for other in range(n_known):
            if squares[other] < least[k - 1] and known_groups[other] != own[row]:
                place = k - 1
                while place and least[place - 1] > squares[other]:
                    least[place] = least[place - 1]
                    neighbours[row, place] = neighbours[row, place - 1]
                    place -= 1
                least[place], neighbours[row, place] = squares[other], other
    return neighbours


@kernel
def count_highest(logits: Floats, offsets: Floats, y: Ints, weights: Floats) -> Floats:
    """Count the calls ``argmax(logits - offsets[i])`` for each row of offsets: (m, Q, Q)."""
    n_classes, n_rows = logits.shape
    counts = np.zeros((len(offsets), n_classes, n_classes))
    highest, calls = np.empty(n_rows), np.empty(n_rows, np.int64)
    for member in range(len(offsets)):
        highest[:], calls[:] = -np.inf, 0
        for j in range(n_classes):
            offset = offsets[member, j]
            for row in range(n_rows):
                value = logits[j, row] - offset
                calls[row] = j if value > highest[row] else calls[row]
                highest[row] = max(highest[row], value)
        for row in range(n_rows):
            counts[member, y[row], calls[row]] += weights[row]
    return counts
