"""Checking the points that a projection or a plot is given."""

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.problem.errors import InputError
from rocfront.problem.types import Data, Floats


def as_objectives(source: FrontRecord | Data) -> Floats:
    """Return a front's error rates on its selection rows, or a checked array of objectives."""
    if isinstance(source, FrontRecord):
        return source.selection.errors
    try:
        points = np.array(source, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(
            "The objectives are not a table of numbers. Give a Front, or an array with one row "
            "for each member and one column for each objective."
        ) from error
    if points.ndim != 2 or points.shape[0] < 1 or points.shape[1] < 2:
        raise InputError(
            f"The objectives have shape {points.shape}. Give one row for each member and one "
            "column for each of two or more objectives."
        )
    bad = np.argwhere(~np.isfinite(points))
    if len(bad):
        raise InputError(
            f"Objective {bad[0, 1]} of member {bad[0, 0]} is {points[tuple(bad[0])]}. "
            "Leave out members whose objectives are missing or infinite."
        )
    return points
