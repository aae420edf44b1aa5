"""The Gini coefficient of any classifiers."""

from numpy.typing import ArrayLike

from rocfront.measures import gini as measure
from rocfront.measures.estimate import Estimate
from rocfront.problem.arguments import check_count
from rocfront.problem.splits import RandomState


def gini(
    rates: ArrayLike, *, draws: int = measure.DRAWS, random_state: RandomState = 0
) -> Estimate:
    """Find the share of better-than-random operating points that some classifier dominates.

    It is 1 for a perfect classifier and 0 for a constant one. It falls steeply with the number
    of classes, so compare it only on the same classes.

    Parameters
    ----------
    rates : array-like of shape (classifiers, Q, Q) or (classifiers, Q(Q-1))
        Confusion rates with true classes in rows, or the error rates alone, row by row.
        Q is at most 12.
    draws : int, default 100_000
        The number of random points. Two classes need none: their result is exact.
    random_state : int or Generator, default 0
        Fixes those points.

    Returns
    -------
    Estimate
        The coefficient and its Monte Carlo error. Past about six classes it is below resolution.

    See Also
    --------
    average_expected_cost : A measure that can be had for any number of classes.
    roc_front : Its result's ``gini`` is this figure, for a model's scores.

    References
    ----------
    Everson and Fieldsend (2006). Multi-class ROC analysis from a multi-objective optimisation
    perspective.

    Examples
    --------
    One classifier with 10% false positives and 20% false negatives:

    >>> round(float(gini([[[0.9, 0.1], [0.2, 0.8]]])), 6)
    0.49
    """
    check_count("number of draws", draws, least=2)
    return measure.gini(rates, draws=draws, random_state=random_state)
