"""Rates: their shapes, their order, and which points dominate."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats, Ints


def row_rates(counts: Floats) -> Floats:
    """Divide counts of shape (..., classes, decisions) by their true class's total.

    A class with no rows has NaN for its rates, never 0.
    """
    totals = counts.sum(axis=-1, keepdims=True)
    return np.asarray(counts / np.where(totals > 0, totals, np.nan))


def error_rates(rates: Floats) -> Floats:
    """Return the Q(Q-1) entries off the diagonal of (..., Q, Q) rates, row by row.

    >>> error_rates(np.array([[0.8, 0.2], [0.25, 0.75]])).tolist()
    [0.2, 0.25]
    """
    return np.ascontiguousarray(rates[..., ~np.eye(rates.shape[-1], dtype=bool)])


def as_matrices(vectors: Floats) -> Floats:
    """Put vectors of shape (..., Q(Q-1)) off the diagonals of matrices of zeros."""
    size = class_count(vectors.shape[-1])
    matrices = np.zeros((*vectors.shape[:-1], size, size))
    matrices[..., ~np.eye(size, dtype=bool)] = vectors
    return matrices


def class_count(n_rates: int) -> int:
    """Return the greatest Q for which Q(Q-1) is at most ``n_rates``."""
    return (1 + math.isqrt(1 + 4 * n_rates)) // 2


def constant_points(n_classes: int) -> Floats:
    """Return the error rates of the rules that call every row one class."""
    return error_rates(np.repeat(np.eye(n_classes)[:, None, :], n_classes, axis=1))


def row_keys(matrix: Floats) -> NDArray[np.void]:
    """View each row as one string of bytes, which sorts far faster than its numbers do."""
    rows = np.ascontiguousarray(matrix)
    return rows.view(np.dtype((np.void, rows.shape[1] * rows.itemsize)))[:, 0]


def non_dominated(points: Floats) -> Ints:
    """Return the positions of the points that no other dominates; of equal ones, the first."""
    import moocore  # Slow to load, and only fronts need it.

    first = np.sort(np.unique(row_keys(points), return_index=True)[1])
    kept: Ints = first[moocore.is_nondominated(points[first])]
    return kept


def as_error_rates(rates: ArrayLike, name: str = "rates") -> Floats:
    """Check rates from the user, and return them with shape (members, Q(Q-1))."""
    problem = (
        f"{name} must have shape (members, Q, Q), or (members, Q(Q-1)) for the error rates "
        "alone, with values from 0 to 1"
    )
    try:
        array = np.atleast_2d(np.asarray(rates, dtype=np.float64))
    except (TypeError, ValueError):
        raise InputError(f"{problem}.") from None
    if not array.size or not ((array >= 0) & (array <= 1)).all():
        raise InputError(f"{problem}. Divide counts by the total of their true class.")
    width = array.shape[-1]
    size = class_count(width)
    is_matrix = array.shape[-2] == width > 1 and np.allclose(array.sum(axis=-1), 1, atol=0.02)
    if array.ndim == 2 and size * (size - 1) == width:
        if is_matrix and (array % 1).any():
            raise InputError(
                f"{name} could be one confusion matrix or {width} vectors of error rates. "
                "Give matrices, with shape (members, Q, Q)."
            )
        return np.ascontiguousarray(array)
    if array.ndim > 3 or not is_matrix:
        raise InputError(f"{problem}. Each row of a matrix is a true class, and adds up to 1.")
    return error_rates(array.reshape(-1, width, width))
