"""The logits of stacks of learned models, and their counts, in float64.

Every sum runs in the order of its terms, with no fused operations, so a row gets the same logits
alone or in any batch. A matrix product would not promise that. Arrays have a column for each row
of data, which lets the compiler vectorise over rows.
"""

import numpy as np

from rocfront.kernels.compiled import kernel
from rocfront.problem.types import Floats, Ints

_ROWS_AT_ONCE = 512


def class_distances(columns: Floats, prototypes: Floats, n_classes: int) -> Floats:
    """Return each row's distance to the nearest prototype of each class: (models, Q, rows)."""
    nearest = np.full((len(prototypes), n_classes, columns.shape[1]), np.inf)
    _lower_to_nearest(columns, prototypes, nearest, np.zeros(_ROWS_AT_ONCE))
    return np.asarray(np.sqrt(nearest, out=nearest))


@kernel
def _lower_to_nearest(
    columns: Floats, prototypes: Floats, nearest: Floats, squares: Floats
) -> None:
    (width, n_rows), n_classes = columns.shape, nearest.shape[1]
    for start in range(0, n_rows, _ROWS_AT_ONCE):
        for model, prototype in np.ndindex(prototypes.shape[:2]):
            for column in range(width):
                values = columns[column, start : start + _ROWS_AT_ONCE]
                coordinate = prototypes[model, prototype, column]
                for row in range(len(values)):
                    gap = values[row] - coordinate
                    squares[row] += gap * gap
            least = nearest[model, prototype % n_classes, start : start + _ROWS_AT_ONCE]
            for row in range(len(least)):
                least[row] = squares[row] if squares[row] < least[row] else least[row]
                squares[row] = 0.0


@kernel
def affine(columns: Floats, units: Floats) -> Floats:
    """Apply units, each a row of weights and then a bias: (models, units, rows).

    ``columns`` holds the inputs of each model, or one set for them all.
    """
    width, n_rows = columns.shape[1:]
    outputs = np.empty((len(units), units.shape[1], n_rows))
    for start in range(0, n_rows, _ROWS_AT_ONCE):
        for model, unit in np.ndindex(units.shape[:2]):
            sums = outputs[model, unit, start : start + _ROWS_AT_ONCE]
            sums[:] = units[model, unit, width]
            for column in range(width):
                values = columns[model % len(columns), column, start : start + _ROWS_AT_ONCE]
                weight = units[model, unit, column]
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


def count_calls(scores: Floats, models: Ints, settings: Floats, y: Ints, weights: Floats) -> Floats:
    """Count the calls of members that each use one of the models: (members, Q, Q).

    ``scores`` has shape (models, Q, rows). Where ``settings`` has shape (members, 1, Q), they are
    logits, and a member calls the highest after its offsets. Where it has shape (members, Q, Q),
    they are posteriors, and a member makes the call of least risk under its loss matrix.
    """
    n_classes, n_rows = scores.shape[1:]
    counts = np.zeros((len(models), n_classes, n_classes))
    (risks, least), calls = np.zeros((2, n_rows)), np.zeros(n_rows, np.int64)
    _add_calls(scores, models, settings, y, weights, counts, risks, least, calls)
    return counts


@kernel
def _add_calls(
    scores: Floats,
    models: Ints,
    settings: Floats,
    y: Ints,
    weights: Floats,
    counts: Floats,
    risks: Floats,
    least: Floats,
    calls: Ints,
) -> None:
    n_classes, n_rows = scores.shape[1], scores.shape[2]
    for member in range(len(models)):
        model = models[member]
        for row in range(n_rows):
            least[row], calls[row] = np.inf, 0
        for j in range(n_classes):
            if settings.shape[1] == 1:
                offset = settings[member, 0, j]
                for row in range(n_rows):
                    risks[row] = offset - scores[model, j, row]
            else:
                for k in range(n_classes):
                    loss = settings[member, k, j]
                    for row in range(n_rows):
                        risks[row] += scores[model, k, row] * loss
            for row in range(n_rows):
                is_less = risks[row] < least[row]
                calls[row] = j if is_less else calls[row]
                least[row] = risks[row] if is_less else least[row]
                risks[row] = 0.0
        for row in range(n_rows):
            counts[member, y[row], calls[row]] += weights[row]
