"""Locally linear embedding (Roweis and Saul, 2000)."""

import numpy as np

from rocfront.problem.errors import InputError
from rocfront.problem.types import Data, Floats, Ints
from rocfront.projections.geometry import (
    check_dimensions,
    in_blocks,
    padded,
    sample,
    signed,
    squared_distances,
)
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection, neighbours_kept

_RIDGE = 1e-3
_IN_PIECES = (
    "The front falls into separate pieces, whose places relative to each other mean nothing."
)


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
    objectives : Front, or array-like of shape (members, objectives)
        A front gives its error rates on the selection rows.
    dimensions : {2, 3}, default 2
        Of the picture.
    n_neighbors : int, default 12
        The neighbours that each member is a blend of. If they leave the front in separate pieces,
        the result's ``warnings`` say so.
    sample_size : int, default 1500
        The most distinct members to fit on. The others are placed as blends of those.
    random_state : int, default 0
        Fixes the sample of members, and any random start.

    Returns
    -------
    Projection
        The members' coordinates, and how faithful they are.

    See Also
    --------
    gtm : Another map that keeps neighbours.
    rocfront.plots.projection : Draw the result.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1, 1], 60)
    >>> lle(designs).coordinates.shape
    (60, 2)
    """
    check_dimensions(dimensions)
    if n_neighbors < 1:
        raise InputError(f"The number of neighbours is {n_neighbors}. Give 1 or more.")
    points = as_objectives(objectives)
    points = points - points.mean(axis=0)
    # Copies of a member would be each other's only neighbours, and so cut off from the rest.
    distinct, copy_of = np.unique(points, axis=0, return_inverse=True)
    rows = sample(len(distinct), sample_size, random_state)
    anchors, count = distinct[rows], min(n_neighbors, len(rows) - 1)
    if count == 0:
        placed, is_whole = np.zeros((len(distinct), 0)), True
    else:
        apart = squared_distances(anchors, anchors) + np.diag(np.full(len(rows), np.inf))
        near = _nearest(apart, count)
        residual = np.eye(len(rows))
        np.put_along_axis(residual, near, -_blends(anchors, anchors[near]), axis=1)
        # The first eigenvector is constant.
        vectors = np.linalg.eigh(residual.T @ residual)[1][:, 1:]
        embedding = signed(vectors[:, : min(dimensions, points.shape[1])])
        placed = in_blocks(lambda block: _blended(block, anchors, embedding, count), distinct)
        placed[rows] = embedding
        is_whole = _is_connected(near)
    coordinates = padded(placed, dimensions)[copy_of.ravel()]
    faithfulness = {"neighbors_kept": neighbours_kept(points, coordinates)}
    return Projection("LLE", coordinates, faithfulness, warnings=() if is_whole else (_IN_PIECES,))


def _nearest(apart: Floats, count: int) -> Ints:
    return np.argpartition(apart, count - 1, axis=1)[:, :count]


def _blends(points: Floats, neighbours: Floats) -> Floats:
    """Return the weights, adding up to 1, with which each point's neighbours best rebuild it."""
    offsets, count = neighbours - points[:, None], neighbours.shape[1]
    gram = offsets @ offsets.transpose(0, 2, 1)
    trace = np.trace(gram, axis1=1, axis2=2)
    gram += _RIDGE * np.where(trace > 0, trace, 1)[:, None, None] * np.eye(count)
    weights = np.linalg.solve(gram, np.ones((len(points), count, 1)))[..., 0]
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _blended(points: Floats, anchors: Floats, embedding: Floats, count: int) -> Floats:
    near = _nearest(squared_distances(points, anchors), count)
    return np.asarray(np.einsum("ik,ikd->id", _blends(points, anchors[near]), embedding[near]))


def _is_connected(near: Ints) -> bool:
    reached = np.arange(len(near)) == 0
    while True:
        grown = reached | reached[near].any(axis=1)
        grown[near[reached]] = True
        if (grown == reached).all():
            return bool(reached.all())
        reached = grown
