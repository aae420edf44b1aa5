"""Whether intervals, verdicts, standard errors and "beyond chance" hold, on every kind of rows.

Run as ``python -m benchmarks.coverage``. One fixed rule is measured on many fresh samples, with
limits set exactly at its true figures; and two equally good models are compared.
"""

import argparse
import warnings
from dataclasses import replace
from functools import cache

import numpy as np
from joblib import Parallel, delayed
from scipy.special import logit

import rocfront
from benchmarks.worlds import ONE_TO_NINE, SKEWED, THREE, World, one_in_eight_below_half
from rocfront.problem.limits import parse_limits

SHIFTED = {"priors": {2: 0.5}, "trained_priors": dict(enumerate(THREE))}
# The rows, and the conditions of the rule.
ROUTES = {
    "plain": (World(400, THREE), {}),
    "a rare, costly class": (World(800, (0.95, 0.05), (2.6,)), {"costs": {(1, 0): 30}}),
    "50 groups of several classes": (World(50, THREE, sizes=((20,),), mixed=True), {}),
    "100 skewed groups": (World(100, sizes=SKEWED, correlation=0.8), {}),
    "weights, 1 in 8 by score": (World(1_600, gaps=(2.5,), kept=one_in_eight_below_half), {}),
    "priors": (World(400, THREE), SHIFTED),
    "priors and groups": (World(150, THREE, sizes=ONE_TO_NINE, mixed=True), SHIFTED),
    "referral": (World(400, THREE), {"refer": 0.05}),
    "three sites": (World(900, gaps=(2.0,) * 3, chances=(1 / 3,) * 3, sites=True), {}),
}
EQUAL_MODELS = {
    "plain": World(1_000),
    "5,000 rows, 2% positive": World(5_000, (0.98, 0.02)),
    "4 groups": World(4, sizes=((250,),), mixed=True),
    "40 groups": World(40, sizes=((25,),), mixed=True),
    "weights": World(1_000, gaps=(2, 1), chances=(0.9, 0.1), weights=(1, 8)),
}


@cache
def truth(route):
    """Return a rule whose limits are just at its true figures, and the chance of each cell."""
    world, stated = ROUTES[route]
    rule = rocfront.Rule.from_costs(classes=range(len(world.priors)), **stated)
    joint = world.joint(rule).sum(axis=0)
    misses, wrong = joint[1, 0] / joint[1].sum(), joint[rule.decision_set.wrong].sum()
    limits = parse_limits(rule.decision_set, limits={(1, 0): misses, ("any", "any"): wrong})
    return replace(rule, conditions=replace(rule.conditions, limits=limits)), joint


def measured(route, seed, confidence=0.95):
    """Return which of the promises of one `evaluate` failed."""
    rule, joint = truth(route)
    y, scores, sides = ROUTES[route][0].draw(np.random.default_rng(seed))
    with warnings.catch_warnings(action="ignore", category=rocfront.RocfrontWarning):
        result = rule.evaluate(y, scores, **sides, confidence=confidence)
    rates, (_, lower, upper) = joint / joint.sum(axis=1, keepdims=True), result.precision[1]
    off = abs(result.expected_cost - (joint * rule.conditions.costs).sum())
    return {
        "Rate": ((rates < result.lower) | (rates > result.upper)).ravel(),
        "Precision": [not lower <= joint[1, 1] / joint[:, 1].sum() <= upper],
        "False `met`": [limit.verdict == "met" for limit in result.limits],
        "False `broken`": [limit.verdict == "broken" for limit in result.limits],
        "Cost over 3 errors off": [off > 3 * result.expected_cost_error],
    }


def compared(route, seed, confidence=0.95, costs=True):
    """Return which claims one `compare` of two equal models made."""
    rng = np.random.default_rng(seed)
    y, scores, sides = EQUAL_MODELS[route].draw(rng)
    unit = sides.get("groups", np.arange(len(y)))
    # Each model errs in its own way on each unit, and does so by class.
    errors = (3 * rng.standard_normal((unit.max() + 1, 2))[unit, y] for _ in "ab")
    models = {name: logit(scores[:, 1].clip(1e-12, 1 - 1e-12)) + next(errors) for name in "ab"}
    stated = {"costs": {(1, 0): 3}} if costs else {}
    with warnings.catch_warnings(action="ignore", category=rocfront.RocfrontWarning):
        result = rocfront.compare(y, models, **sides, **stated, confidence=confidence, n_jobs=1)
    claims = {"A winner anywhere": [result.best is not None or any(w.clear for w in result.wins)]}
    if costs:
        _, lower, upper = result.cost_difference["a", "b"]
        claims["Cheaper under given costs"] = [not lower <= 0 <= upper]
    return claims


def failures(results):
    """Count each promise's failures; of several cells or limits, the worst one's."""
    return {key: int(np.sum([each[key] for each in results], axis=0).max()) for key in results[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1_000)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    for run, routes in ((measured, ROUTES), (compared, EQUAL_MODELS)):
        for position, route in enumerate(routes):
            found = failures(
                Parallel(options.jobs)(delayed(run)(route, s) for s in range(options.trials))
            )
            if not position:
                print(f"\n| Rows | {' | '.join(found)} |\n|---|{'--:|' * len(found)}")
            print(f"| {route} | {' | '.join(map(str, found.values()))} |", flush=True)


if __name__ == "__main__":
    main()
