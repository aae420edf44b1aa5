"""Knees: the members that a front would miss most.

A member's expected marginal utility (Branke and others, 2004) is the rise in the front's average
least cost, over evenly drawn weights, when that member is taken away.
"""

import numpy as np

from rocfront.kernels.cheapest import cheapest
from rocfront.measures.cost_curves import cost_curve, lower_hull
from rocfront.measures.expected_cost import condition_draws
from rocfront.problem.types import Floats, Ints

_DRAWS = 2_000


def marginal_utility(
    objectives: Floats, *, fallbacks: Floats | None = None, draws: int = _DRAWS, seed: int = 0
) -> Floats:
    """Return each member's expected marginal utility: exact for two objectives, else sampled.

    ``fallbacks`` are points that are always to be had, such as the constant classifiers.
    A member with no rival at all has infinite utility.
    """
    points = _with_fallbacks(objectives, fallbacks)
    if len(points) == 1:
        return np.array([np.inf])
    if points.shape[1] == 2:
        return _exact_utility(points)[: len(objectives)]
    best, _, lead = _two_cheapest(condition_draws(points.shape[1], draws, seed) @ points.T)
    return np.bincount(best, lead, len(points))[: len(objectives)] / draws


def find_knees(
    objectives: Floats, count: int = 5, *, fallbacks: Floats | None = None, seed: int = 0
) -> Ints:
    """Return the indices of at most ``count`` knees, the most useful first.

    Close neighbours hide each other's utility, so the least useful member is dropped, the rest
    are rated again, and so on. A member that is never cheaper than the fallbacks is no knee.
    """
    points = _with_fallbacks(objectives, fallbacks)
    if len(points) == 1:
        return np.zeros(min(count, 1), dtype=np.int64)
    fixed = len(points) - len(objectives)
    # Fallbacks go first, so that they win ties with their copies among the members.
    points = np.roll(points, fixed, axis=0)
    if points.shape[1] == 2:
        share = (np.arange(_DRAWS) + 0.5) / _DRAWS
        weights = np.column_stack([1 - share, share])
        contenders = np.union1d(np.arange(fixed), lower_hull(points))
    else:
        weights = condition_draws(points.shape[1], _DRAWS, seed)
        contenders = np.arange(len(points))
    kept = np.union1d(np.arange(fixed), contenders[cheapest(points[contenders], weights)])
    knees = (kept[_thin(weights @ points[kept].T, fixed, count)] - fixed).astype(np.int64)
    utility = marginal_utility(objectives[knees], fallbacks=fallbacks, seed=seed)
    return knees[np.argsort(-utility, kind="stable")]


def _thin(costs: Floats, fixed: int, count: int) -> Ints:
    """Drop columns of ``costs`` past the first ``fixed`` until ``count`` of them are left."""
    alive = np.arange(costs.shape[1]) >= fixed
    best, second, lead = _two_cheapest(costs.copy())
    surcharge = np.zeros(len(alive))
    while len(left := np.flatnonzero(alive)) > count:
        weakest = left[np.bincount(best, lead, len(alive))[left].argmin()]
        alive[weakest], surcharge[weakest] = False, np.inf
        stale = np.flatnonzero((best == weakest) | (second == weakest))
        best[stale], second[stale], lead[stale] = _two_cheapest(costs[stale] + surcharge)
    return left


def _two_cheapest(costs: Floats) -> tuple[Ints, Ints, Floats]:
    """Find each row's two least entries and their gap. Overwrites ``costs``."""
    rows = np.arange(len(costs))
    best = costs.argmin(axis=1)
    least = costs[rows, best]
    costs[rows, best] = np.inf
    second = costs.argmin(axis=1)
    return best, second, costs[rows, second] - least


def _with_fallbacks(objectives: Floats, fallbacks: Floats | None) -> Floats:
    points = np.asarray(objectives, dtype=np.float64)
    return points if fallbacks is None else np.concatenate([points, fallbacks])


def _area(points: Floats) -> float:
    return cost_curve(points, points, constants=False).area


def _exact_utility(points: Floats) -> Floats:
    whole = _area(points)
    utility = np.zeros(len(points))
    for vertex in lower_hull(points):
        utility[vertex] = max(0.0, _area(np.delete(points, vertex, axis=0)) - whole)
    return utility
