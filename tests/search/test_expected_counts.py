import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from rocfront.search.expected_counts import expected_counts
from rocfront.search.losses import seed_losses
from rocfront.search.typed_costs import typed_costs


def test_expected_counts_sum_the_posteriors_of_each_decision():
    rng = np.random.default_rng(0)
    posteriors = np.vstack([rng.dirichlet(np.ones(4), 300), np.eye(4)])
    weights = rng.random(len(posteriors))
    losses = np.concatenate([rng.random((200, 4, 4)), seed_losses(np.full(4, 0.25))[:10]])
    plain = [
        (posteriors * weights[:, None]).T @ np.eye(4)[(posteriors @ loss).argmin(axis=1)]
        for loss in losses
    ]
    assert_allclose(expected_counts(posteriors, weights, losses), plain)


def test_typed_costs_hold_every_mistake_made_costly_and_no_repeats():
    costs = typed_costs(5, 300, np.random.default_rng(0))
    assert len(np.unique(costs, axis=0)) == len(costs)
    assert_array_equal(costs[0], 1 - np.eye(5))
    alone = costs[(costs == 10).any(axis=(1, 2)) & ((costs > 1).sum(axis=(1, 2)) == 1)]
    assert_array_equal((alone == 10).sum(axis=0), 1 - np.eye(5))
