"""The average expected cost of any classifiers."""

from numpy.typing import ArrayLike

from rocfront.measures import expected_cost as measure
from rocfront.measures.estimate import Estimate
from rocfront.problem.arguments import check_count
from rocfront.problem.splits import RandomState


def average_expected_cost(
    selection_rates: ArrayLike,
    test_rates: ArrayLike | None = None,
    *,
    constants: bool = True,
    draws: int = measure.DRAWS,
    random_state: RandomState = 0,
) -> Estimate:
    """Select the cheapest classifier for each condition, pay its test cost, and average.

    A condition is a set of weights on the error rates that add up to 1. All such sets count
    equally. Lower is better: without a model, two classes score 0.25.

    Parameters
    ----------
    selection_rates : array-like of shape (classifiers, Q, Q) or (classifiers, Q(Q-1))
        The rates on which classifiers are selected: confusion rates with true classes in rows,
        or the error rates alone, row by row.
    test_rates : array-like of the same shape, default None
        The rates that are paid. By default the selection rates, which is optimistic.
    constants : bool, default True
        Whether the rules that call every row one class may be selected too.
    draws : int, default 10_000
        The number of random conditions. Two classes need none: their result is exact.
    random_state : int or Generator, default 0
        Fixes those conditions. Results that are compared should share it.

    Returns
    -------
    Estimate
        The average expected cost (AEC) and its Monte Carlo error.

    See Also
    --------
    gini : The share of outcomes that the classifiers dominate.
    roc_front : Its result's ``aec`` is this figure, for a model's scores.

    Examples
    --------
    One classifier whose two error rates rise from 10% and 20% to 20% and 30% on test rows:

    >>> round(float(average_expected_cost([[0.1, 0.2]], [[0.2, 0.3]], constants=False)), 6)
    0.25
    """
    check_count("number of draws", draws, least=2)
    return measure.average_expected_cost(
        selection_rates, test_rates, constants=constants, draws=draws, random_state=random_state
    )
