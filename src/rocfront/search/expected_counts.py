"""The counts that least-risk rules would have if each row's class were drawn from its posterior.

They use no labels, so no rule can be lucky in them: for any costs, the rule that is cheapest by
expected counts is the one whose decisions are nearest to the Bayes rule's.
"""

from dataclasses import replace

import numpy as np

from rocfront.kernels.counting import RiskCounter
from rocfront.measures.rates import row_rates
from rocfront.problem.rows import Rows
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats
from rocfront.rules.calibration.maps import softmax

_POINTS = 2_000
# The standard deviation of the noise on each log probability.
_JITTER = 0.5
# Products of smaller probabilities with small losses would be subnormal, which is slow.
_LEAST_PROBABILITY = 1e-100


def smoothed_expected_counts(
    scored: Rows, losses: Floats, rng: np.random.Generator, n_jobs: int | None = None
) -> Floats:
    """Return expected counts, with the class totals of rows whose inputs are posteriors.

    They are summed over jittered copies of the rows. On a few rows as they are, rules that are far
    apart would often decide alike, and so could not be told apart.
    """
    some = thinned(replace(scored, groups=None), _POINTS, rng)
    copies = np.tile(np.arange(len(some)), max(1, round(_POINTS / len(some))))
    logs = np.log(some.inputs[copies] + _LEAST_PROBABILITY)
    posteriors = softmax(logs + _JITTER * rng.standard_normal(logs.shape))
    weights = None if some.weights is None else some.weights[copies]
    return row_rates(expected_counts(posteriors, weights, losses, n_jobs)) * scored.totals[:, None]


def expected_counts(
    posteriors: Floats, weights: Floats | None, losses: Floats, n_jobs: int | None = None
) -> Floats:
    """Sum the posteriors of the rows that get each decision, for losses of shape (m, Q, D).

    >>> posteriors, equal_costs = np.array([[0.75, 0.25], [0.5, 0.5], [0, 1]]), 1 - np.eye(2)
    >>> expected_counts(posteriors, None, equal_costs[None]).tolist()
    [[[1.25, 0.0], [0.75, 1.0]]]
    """
    shares = posteriors if weights is None else posteriors * weights[:, None]
    # Each row stands in every class, with its share of that class as its weight.
    rows, classes = np.nonzero(shares)
    return RiskCounter(classes, posteriors[rows], shares[rows, classes], n_jobs)(losses)
