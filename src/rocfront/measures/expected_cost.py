"""The average expected cost: what a front costs, over all conditions, on rows that it never saw."""

import numpy as np
from numpy.typing import ArrayLike

from rocfront.kernels.cheapest import cheapest
from rocfront.measures.cost_curves import cost_curve, with_constants
from rocfront.measures.estimate import Estimate
from rocfront.measures.rates import as_error_rates
from rocfront.problem.errors import InputError
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Floats, Ints

DRAWS = 10_000


def average_expected_cost(
    selection_rates: ArrayLike,
    test_rates: ArrayLike | None = None,
    *,
    constants: bool = True,
    draws: int = DRAWS,
    random_state: RandomState = 0,
) -> Estimate:
    """Select the cheapest member for each condition, pay its test cost, and average."""
    selection = as_error_rates(selection_rates, "selection_rates")
    paid = selection if test_rates is None else as_error_rates(test_rates, "test_rates")
    if paid.shape != selection.shape:
        raise InputError(
            f"There are {len(selection):,} members of {selection.shape[1]} selection rates but "
            f"{len(paid):,} of {paid.shape[1]} test rates. Give both for the same members."
        )
    if selection.shape[1] == 2:
        return Estimate(cost_curve(selection, paid, constants=constants).area)
    if constants:
        selection, paid = with_constants(selection), with_constants(paid)
    weights = condition_draws(selection.shape[1], draws, random_state)
    return mean_cost(weights, paid[cheapest(selection, weights)])


def condition_draws(n_rates: int, draws: int = DRAWS, random_state: RandomState = 0) -> Floats:
    """Draw weights on the error rates from the flat Dirichlet distribution."""
    return generator(random_state).dirichlet(np.ones(n_rates), draws)


def mean_cost(weights: Floats, paid: Floats) -> Estimate:
    """Average, over random conditions, the cost of the error rates paid under each."""
    costs = np.einsum("ij,ij->i", weights, paid)
    return Estimate(float(costs.mean()), float(costs.std(ddof=1) / np.sqrt(len(costs))))


def usage(selection: Floats, draws: int = DRAWS) -> tuple[Ints, Floats]:
    """Return the members that conditions select, and the mean weight that falls on their rates.

    The average expected cost of any test rates is then linear:
    ``(with_constants(test)[members] * weights).sum()``.
    """
    if selection.shape[1] == 2:
        curve = cost_curve(selection, selection)
        spans, middles = np.diff(curve.breaks), (curve.breaks[:-1] + curve.breaks[1:]) / 2
        return curve.members, np.column_stack([spans * (1 - middles), spans * middles])
    weights = condition_draws(selection.shape[1], draws)
    return cheapest(with_constants(selection), weights), weights / draws
