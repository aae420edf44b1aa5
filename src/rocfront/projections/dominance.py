"""The dominance distance (Walker, Everson and Fieldsend, 2013), and the map that keeps it."""

from typing import Any

import numpy as np

from rocfront.problem.types import Data, Floats, Ints
from rocfront.projections.geometry import check_dimensions, distances, sample, top_eigenpairs
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection, neighbours_kept, relative_stress

_CHECKED = 300


def dominance_map(
    objectives: Data, dimensions: int = 2, *, sample_size: int = 500, random_state: int = 0
) -> Projection:
    """Place members close together if they beat, and lose to, the same others.

    The dominance distance of two members is the share of (member, objective) pairs on which they
    compare differently. It ignores any monotone rescaling of an objective, so it suits objectives
    in unlike units. It is embedded by classical scaling.

    Parameters
    ----------
    objectives : Front, or array-like of shape (members, objectives)
        A front gives its error rates on the selection rows.
    dimensions : {2, 3}, default 2
        Of the picture.
    sample_size : int, default 500
        The most members to fit on. The others are placed by their distances to those.
    random_state : int, default 0
        Fixes the sample of members, and any random start.

    Returns
    -------
    Projection
        The members' coordinates, and how faithful they are.

    See Also
    --------
    neuroscale : With ``distance="dominance"``, a nonlinear map of the same distance.
    rocfront.plots.projection : Draw the result.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1, 1], 60)
    >>> dominance_map(designs).coordinates.shape
    (60, 2)
    """
    check_dimensions(dimensions)
    points = as_objectives(objectives)
    anchors = sample(len(points), sample_size, random_state)
    reach = dominance_distances(points, np.arange(len(points)), anchors)
    coordinates = classical_scaling(reach[anchors], reach, dimensions)
    checked = sample(len(points), _CHECKED, random_state + 1)
    truth = dominance_distances(points, checked, checked)
    faithfulness = {
        "stress": relative_stress(truth, distances(coordinates[checked])),
        "neighbors_kept": neighbours_kept(points, coordinates),
    }
    return Projection("Dominance map", coordinates, faithfulness)


def dominance_distances(points: Floats, rows: Ints, columns: Ints) -> Floats:
    """Return the dominance distance from each member in ``rows`` to each in ``columns``."""
    narrow: type[np.signedinteger[Any]] = np.int16 if len(points) < 2**15 else np.int32
    total = np.zeros((len(columns), len(rows)), dtype=np.int32 if points.size < 2**31 else np.int64)
    for values in points.T:
        _, level, ties = np.unique(values, return_inverse=True, return_counts=True)
        through = np.cumsum(ties).astype(narrow)[level]
        below = through - ties.astype(narrow)[level]
        # The members in the closed interval between two values are those that tell them apart.
        between = np.maximum.outer(through[columns], through[rows])
        between -= np.minimum.outer(below[columns], below[rows])
        between *= np.not_equal.outer(below[columns], below[rows])
        total += between
    return total.T / points.size


def classical_scaling(among_anchors: Floats, to_anchors: Floats, dimensions: int) -> Floats:
    """Embed the anchors by their distances, and place each row of ``to_anchors`` among them."""
    squared = among_anchors**2
    means = squared.mean(axis=0)
    inner = (means + means[:, None] - means.mean() - squared) / 2
    values, vectors = top_eigenpairs(inner, dimensions)
    return np.asarray((means - to_anchors**2) @ vectors / (2 * np.sqrt(values + (values == 0))))
