"""The knees of any front."""

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.measures.knees import find_knees
from rocfront.measures.rates import constant_points
from rocfront.problem.errors import InputError
from rocfront.problem.types import Data, Floats, Ints
from rocfront.projections.objectives import as_objectives


def knees(objectives: Data, count: int = 5, *, random_state: int = 0) -> Ints:
    """Return the few members that, between them, serve almost any weighting of the objectives.

    Parameters
    ----------
    objectives : Front, or array-like of shape (members, objectives)
        All are minimised. The columns of an array are first scaled to their range. For a front, a
        member that never beats calling every row one class is no knee.
    count : int, default 5
        The most knees to return.
    random_state : int, default 0
        Fixes the random weightings.

    Returns
    -------
    ndarray of int
        Indices of members, the one that would be missed most first.

    See Also
    --------
    rocfront.plots.shortlist : Draw the knees side by side.

    Examples
    --------
    >>> knees([[0, 10], [1, 1], [0.5, 8], [10, 0]], count=1).tolist()
    [1]
    """
    if count < 1:
        raise InputError(f"The number of knees is {count}. Give 1 or more.")
    points = as_objectives(objectives)
    if isinstance(objectives, FrontRecord):
        fallbacks = constant_points(len(objectives.classes))
        return find_knees(points, count, fallbacks=fallbacks, seed=random_state)
    return find_knees(unit_scaled(points, points), count, seed=random_state)


def unit_scaled(vectors: Floats, points: Floats) -> Floats:
    """Scale objectives so that ``points`` run from 0 to 1 on each."""
    span = np.ptp(points, axis=0)
    return np.asarray((vectors - points.min(axis=0)) / np.where(span > 0, span, 1))
