"""Choosing among rules by their rates. The explorer does the same, step for step."""

import numpy as np

from rocfront.data.conditions import Conditions
from rocfront.data.limits import SLACK
from rocfront.data.types import Bools, Floats


def within_limits(rates: Floats, conditions: Conditions) -> Bools:
    """Mark the rules, with rates of shape (m, classes, decisions), that meet every limit."""
    allowed = np.ones(len(rates), dtype=bool)
    for limit in conditions.limits:
        allowed &= limit.ratio(rates, conditions.priors) <= limit.cap + SLACK
    return allowed


def cheapest_member(rates: Floats, conditions: Conditions, allowed: Bools) -> int | None:
    """Return the first allowed rule whose cost is the least, give or take rounding."""
    if not allowed.any():
        return None
    costs = np.where(allowed, conditions.expected_cost(rates), np.inf)
    return int(np.argmax(costs <= costs.min() * (1 + SLACK)))
