import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from rocfront import InputError, average_expected_cost
from rocfront.measures.cost_curves import cost_curve, lower_hull, with_constants
from rocfront.measures.expected_cost import usage
from rocfront.measures.rates import constant_points

A = np.array([[0.25, 0.35], [0.35, 0.25]])
B = np.array([[0.1, 0.5], [0.2, 0.2], [0.6, 0.1]])
B_ON_TEST = np.array([[0.15, 0.55], [0.25, 0.3], [0.6, 0.15]])


@pytest.mark.parametrize(
    ("selection", "test", "without_constants", "expected"),
    [
        (constant_points(2), None, 1 / 4, 1 / 4),
        ([[0.1, 0.2]], None, 0.15, 25 / 198),
        (A, A, 0.275, 37 / 180),
        (A, A[::-1], 0.325, 349 / 1620),
        (B, B, 0.1775, 191 / 1200),
        (B, B_ON_TEST, 0.2409375, 9853 / 48000),
    ],
)
def test_two_classes_are_exact(selection, test, without_constants, expected):
    assert float(average_expected_cost(selection, test)) == pytest.approx(expected, abs=1e-12)
    bare = average_expected_cost(selection, test, constants=False)
    assert (bare.value, bare.monte_carlo_error) == pytest.approx((without_constants, 0))


def test_where_members_switch():
    assert_allclose(cost_curve(B, B, constants=False).breaks, [0, 1 / 4, 4 / 5, 1])
    curve = cost_curve(B, B)
    assert_allclose(curve.breaks, [0, 1 / 6, 1 / 4, 4 / 5, 1])
    assert 2 not in curve.members  # It lies on the line from (.2, .2) to a constant rule.


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([[0.1, 0.05, 0.2, 0, 0.15, 0.3]], 0.8 / 6),
        (constant_points(3), 13 / 81),
        ([[0.2, 0.2, 0.2, 0, 0, 0], [0, 0, 0, 0.2, 0.2, 0.2]], 0.06875),
    ],
)
def test_three_classes(points, expected):
    found = average_expected_cost(points, constants=False, draws=200_000)
    assert 0 < found.monte_carlo_error < 3e-4
    assert found.value == pytest.approx(expected, abs=3 * found.monte_carlo_error)


@given(seed=st.integers(0, 2**32), members=st.integers(1, 30), rate=st.integers(0, 5))
def test_a_cost_curve_is_what_the_cheapest_member_pays(seed, members, rate):
    selection, paid = np.random.default_rng(seed).uniform(0, 0.5, (2, members, 6))
    x = np.linspace(0.001, 0.999, 49) + 1e-5
    weights = np.repeat((1 - x)[:, None] / 5, 6, axis=1)
    weights[:, rate] = x
    chosen = (weights @ with_constants(selection).T).argmin(axis=1)
    expected = (weights * with_constants(paid)[chosen]).sum(axis=1)
    assert_allclose(cost_curve(selection, paid, rate)(x), expected)


@pytest.mark.parametrize("width", [2, 6])
def test_usage_makes_the_cost_linear_in_the_test_rates(width):
    selection, paid = np.random.default_rng(0).uniform(0, 0.4, (2, 25, width))
    members, weights = usage(selection)
    linear = (with_constants(paid)[members] * weights).sum()
    assert linear == pytest.approx(average_expected_cost(selection, paid).value)


@given(seed=st.integers(0, 2**32))
def test_the_hull_holds_just_the_points_that_some_cost_needs(seed):
    points = np.random.default_rng(seed).integers(8, size=(12, 2)) / 7
    x = np.linspace(0, 1, 2001)[1:-1]
    costs = np.column_stack([1 - x, x]) @ np.unique(points, axis=0).T
    clear = np.diff(np.sort(costs)[:, :2])[:, 0] > 1e-9
    needed = np.unique(points, axis=0)[np.unique(costs.argmin(axis=1)[clear])]
    assert_allclose(points[lower_hull(points)], needed)


def test_rates_of_other_members_are_refused():
    with pytest.raises(InputError, match="for the same members"):
        average_expected_cost(A, B)
