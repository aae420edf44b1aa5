import numpy as np
import pytest
from numpy.testing import assert_allclose

from rocfront.measures.knees import find_knees, marginal_utility

B = np.array([[0.1, 0.5], [0.2, 0.2], [0.6, 0.1]])
CONSTANTS = np.array([[0.0, 1.0], [1.0, 0.0]])


def test_utility_of_two_objectives_is_exact():
    assert_allclose(marginal_utility(B), [1 / 80, 121 / 3600, 1 / 100])
    assert_allclose(marginal_utility(B, fallbacks=CONSTANTS), [1 / 1200, 121 / 3600, 0], atol=1e-15)


def test_a_member_off_the_hull_has_no_utility_but_lessens_its_neighbours():
    with_concave = np.vstack([B, [0.4, 0.16]])
    utility = marginal_utility(with_concave)
    assert utility[3] == 0
    assert utility[1] < marginal_utility(B)[1]


def test_sampled_utility_is_the_rise_in_mean_least_cost():
    points = np.random.default_rng(0).dirichlet(np.ones(4), 12) ** 2
    costs = np.random.default_rng(1).dirichlet(np.ones(4), 100_000) @ points.T
    rises = [(np.delete(costs, i, axis=1).min(1) - costs.min(1)).mean() for i in range(12)]
    assert_allclose(marginal_utility(points, draws=100_000), rises, atol=5e-5)


def test_a_twin_does_not_hide_a_knee():
    twins = np.array([[0, 0.9], [0.1, 0.101], [0.101, 0.1], [0.9, 0]])
    assert marginal_utility(twins).argmax() in (0, 3)
    assert find_knees(twins, 1).tolist() in ([1], [2])


@pytest.mark.parametrize("size", [3, 6])
def test_knees_are_those_of_plain_backward_elimination(size):
    points = np.random.default_rng(size).dirichlet(np.ones(size), 40) ** 2
    left = np.arange(len(points))
    while len(left) > 4:
        left = np.delete(left, marginal_utility(points[left]).argmin())
    expected = left[np.argsort(-marginal_utility(points[left]))]
    assert find_knees(points, 4).tolist() == expected.tolist()


def test_a_copy_of_a_fallback_is_no_knee():
    assert find_knees(np.vstack([CONSTANTS, B]), 5, fallbacks=CONSTANTS).tolist() == [3, 2]


def test_a_lone_member_is_its_own_knee():
    assert find_knees(np.array([[0.1, 0.2, 0.3]])).tolist() == [0]
