"""Locally linear embedding (Roweis and Saul, 2000), by scikit-learn."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from rocfront.problem.errors import InputError
from rocfront.problem.types import Data, Floats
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
    objectives : Front or array-like of shape (members, objectives)
    dimensions : {2, 3}
    n_neighbors : int
    sample_size : int
        The most members to fit on. The others are placed as blends of those.
    random_state : int
    """
    from sklearn.manifold import LocallyLinearEmbedding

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
        placed, pieces = np.zeros((len(distinct), 0)), 1
    else:
        model = LocallyLinearEmbedding(
            n_neighbors=count,
            n_components=min(dimensions, points.shape[1], len(rows) - 1),
            reg=_RIDGE,
            eigen_solver="dense",
            neighbors_algorithm="kd_tree",
        ).fit(anchors)
        embedding = signed(model.embedding_)
        placed = in_blocks(lambda block: _blended(block, anchors, embedding, count), distinct)
        placed[rows] = embedding
        pieces, _ = connected_components(model.nbrs_.kneighbors_graph(), directed=False)
    coordinates = padded(placed, dimensions)[copy_of.ravel()]
    faithfulness = {"neighbors_kept": neighbours_kept(points, coordinates)}
    return Projection(
        "LLE", coordinates, faithfulness, warnings=(_IN_PIECES,) if pieces > 1 else ()
    )


def _blended(points: Floats, anchors: Floats, embedding: Floats, count: int) -> Floats:
    """Place points as the model's ``transform`` would, without its Python loop over each."""
    near = np.argpartition(squared_distances(points, anchors), count - 1, axis=1)[:, :count]
    offsets = anchors[near] - points[:, None]
    gram = offsets @ offsets.transpose(0, 2, 1)
    trace = np.trace(gram, axis1=1, axis2=2)
    gram += _RIDGE * np.where(trace > 0, trace, 1)[:, None, None] * np.eye(count)
    weights = np.linalg.solve(gram, np.ones((len(points), count, 1)))
    return np.asarray((weights * embedding[near]).sum(axis=1) / weights.sum(axis=1))
