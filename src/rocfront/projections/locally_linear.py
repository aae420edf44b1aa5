"""Locally linear embedding (Roweis and Saul, 2000).

The tests hold this to scikit-learn's results; importing that would slow every report.
"""

import numpy as np

from rocfront.data.errors import InputError
from rocfront.data.types import Bools, Data, Floats, Ints
from rocfront.projections.geometry import (
    check_dimensions,
    padded,
    sample,
    signed,
    squared_distances,
)
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection, neighbours_kept

_RIDGE = 1e-3
_ROWS_AT_ONCE = 1_000


def lle(
    objectives: Data,
    dimensions: int = 2,
    *,
    n_neighbors: int = 12,
    sample_size: int = 1_500,
    random_state: int = 0,
) -> Projection:
    """Unroll the front so that each member stays the same blend of its neighbours.

    Parameters
    ----------
    objectives : Front or array-like of shape (members, objectives)
    dimensions : {2, 3}
    n_neighbors : int
    sample_size : int
        The most members to fit on. The others are placed as blends of those.
    random_state : int
    """
    check_dimensions(dimensions)
    if n_neighbors < 1:
        raise InputError(f"The number of neighbours is {n_neighbors}. Give 1 or more.")
    points = as_objectives(objectives)
    points = points - points.mean(axis=0)
    rows = sample(len(points), sample_size, random_state)
    anchors, count = points[rows], min(n_neighbors, len(rows) - 1)
    coordinates = np.zeros((len(points), dimensions))
    if count == 0:
        return Projection("LLE", coordinates, {"neighbors_kept": 1.0})

    squared = squared_distances(anchors, anchors)
    np.fill_diagonal(squared, np.inf)
    near, weights = _blends(anchors, anchors, squared, count)
    residual = np.eye(len(rows))
    np.put_along_axis(residual, near, -weights, axis=1)
    vectors = np.linalg.eigh(residual.T @ residual)[1][:, 1 : dimensions + 1]
    placed = padded(signed(vectors), dimensions)
    for start in range(0, len(points), _ROWS_AT_ONCE):
        block = points[start : start + _ROWS_AT_ONCE]
        near, weights = _blends(block, anchors, squared_distances(block, anchors), count)
        coordinates[start : start + len(block)] = np.einsum("ik,ikd->id", weights, placed[near])
    coordinates[rows] = placed

    split = (
        "The front falls into separate pieces, whose places relative to each other mean nothing."
    )
    return Projection(
        "LLE",
        coordinates,
        {"neighbors_kept": neighbours_kept(points, coordinates)},
        warnings=() if _connected(residual != 0) else (split,),
    )


def _blends(points: Floats, anchors: Floats, squared: Floats, count: int) -> tuple[Ints, Floats]:
    """Find each point's nearest anchors, and the weights on them that best rebuild it."""
    near = np.argpartition(squared, count - 1, axis=1)[:, :count]
    offsets = anchors[near] - points[:, None]
    gram = offsets @ offsets.transpose(0, 2, 1)
    trace = np.trace(gram, axis1=1, axis2=2)
    gram += _RIDGE * np.where(trace > 0, trace, 1)[:, None, None] * np.eye(count)
    weights = np.linalg.solve(gram, np.ones((len(points), count, 1)))[..., 0]
    return near, weights / weights.sum(axis=1, keepdims=True)


def _connected(links: Bools) -> bool:
    links = links | links.T
    reached = links[0]
    while (wider := links[reached].any(axis=0)).sum() > reached.sum():
        reached = wider
    return bool(reached.all())
