"""The ROC curve of two classes."""

from dataclasses import dataclass

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.measures.cost_curves import lower_hull, with_constants
from rocfront.problem.types import Floats, Ints
from rocfront.rules.score_model import ScoreModel


@dataclass(frozen=True, eq=False)
class RocCurve:
    """Points as (false positive rate, false negative rate).

    Attributes
    ----------
    selection, reported : ndarray of shape (members, 2)
    sweep : ndarray of shape (members,)
        The members, by rising false positive rate.
    hull : ndarray of shape (vertices, 2)
        The convex hull of the selection points and the two constant rules, from (0, 1) to (1, 0).
    """

    selection: Floats
    reported: Floats
    sweep: Ints
    hull: Floats


def positive_class(front: FrontRecord) -> int:
    """Return the class that a front's lone score speaks for; failing that, the second."""
    model = None if front.rules is None else front.rules.template.model
    return model.favoured if isinstance(model, ScoreModel) else 1


def roc_of(selection: Floats, reported: Floats, positive: int = 1) -> RocCurve:
    """Arrange two classes' error rates for drawing."""
    selection, reported = (
        selection[:, [1 - positive, positive]],
        reported[:, [1 - positive, positive]],
    )
    points = with_constants(selection)
    hull = np.vstack([[0, 1], points[lower_hull(points)], [1, 0]])
    return RocCurve(selection, reported, np.argsort(selection[:, 0], kind="stable"), hull)
