"""Three unit Gaussians, scored by an overconfident and biased model, and the truth about them."""

from functools import cache

import numpy as np
from scipy.special import ndtri, softmax
from scipy.stats import qmc

CENTRES, PRIORS = np.array([[0, 0], [2, 0], [1, 1.9]]), np.array([0.6, 0.25, 0.15])
TWO_LIMITS = {(2, "any"): 0.15, (1, 0): 0.10}
# The cheapest rule within them, with the true posteriors and no margin for chance.
BEST_COST = 0.2755


def score(points, size):
    logs = np.log(PRIORS) - ((points[:, None] - CENTRES) ** 2).sum(axis=2) / 2
    return softmax((1.8 * logs + [0.6, 0, -0.5])[:, :size], axis=1)


def draw(rows, size, rng):
    y = rng.choice(size, rows, p=PRIORS[:size] / PRIORS[:size].sum())
    return y, score(CENTRES[y] + rng.standard_normal((rows, 2)), size)


@cache
def population(size):
    """Return each class's scores at Sobol points, which integrate far better than random ones."""
    noise = ndtri(qmc.Sobol(2, seed=0).random_base2(16))
    return [score(centre + noise, size) for centre in CENTRES[:size]]


def true_rates(predict, size, decisions):
    calls = [predict(scores) for scores in population(size)]
    return np.array([[np.mean(called == name) for name in decisions] for called in calls])


def judge(rates, conditions, size):
    """Return the true cost, and whether any limit is truly broken."""
    priors = conditions.priors if conditions.priors_given else PRIORS[:size] / PRIORS[:size].sum()
    joint = priors[:, None] * rates
    ratios = [
        joint[limit.event.mask].sum() / joint[limit.condition.mask].sum()
        for limit in conditions.limits
    ]
    return {"cost": (joint * conditions.costs).sum(), "broken": any(ratios > conditions.caps)}
