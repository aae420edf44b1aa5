"""What is known of the scores behind a front, apart from its members."""

from dataclasses import dataclass

import numpy as np

from rocfront.measures.estimate import Estimate
from rocfront.problem.classes import Classes
from rocfront.problem.types import Floats, Ints
from rocfront.rules.rule import RuleRecord

# The conditions at which the raw Bayes rule's cost curves are kept.
CURVE_GRID = np.linspace(0, 1, 101)


@dataclass(frozen=True, eq=False)
class Overview:
    """Figures on all classes, and the plain ways of deciding that a front has to beat.

    Attributes
    ----------
    classes : Classes
        All of them, before any were pooled.
    support : ndarray of shape (all classes,)
        The rows of each, selection and held-out together.
    auc : float
        On all rows; Hand and Till's M past two classes.
    confusion : ndarray of shape (all classes, all classes), or None
        The counts of argmax on all rows. One plain score has no argmax.
    argmax : ndarray of shape (Q, Q), or None
        Its counts on the front's classes and reported rows.
    raw_bayes_aec : Estimate or None
        What the Bayes rule on the uncalibrated scores costs on the reported rows.
    raw_bayes_curves : ndarray of shape (Q(Q-1), len(CURVE_GRID)), or None
        Its cost curve for each rate.
    refitted : Rule or None
        The Bayes rule for equal costs as `pick` makes it, calibrated on all rows but test rows.
        Nothing counts it, but with other costs it usually beats the members, which saw fewer rows.
    """

    classes: Classes
    support: Ints
    auc: float
    confusion: Floats | None = None
    argmax: Floats | None = None
    raw_bayes_aec: Estimate | None = None
    raw_bayes_curves: Floats | None = None
    refitted: RuleRecord | None = None
