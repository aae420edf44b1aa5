from itertools import combinations
from math import comb, factorial

import moocore
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import rocfront
from rocfront.measures.gini import deltas, region_points
from rocfront.measures.rates import constant_points


def volume(size):
    width = size * (size - 1)
    terms = ((-1) ** i * comb(width, i) * (size - 1 - i) ** width for i in range(size - 1))
    return sum(terms) / factorial(width)


def gini_of_one_point(point, size):
    """Inclusion and exclusion over the faces of the unit cube."""
    width, room = len(point), size - 1 - sum(point)
    terms = (
        (-1) ** count * max(0, room - sum(1 - rate for rate in subset)) ** width
        for count in range(size - 1)
        for subset in combinations(point, count)
    )
    return sum(terms) / factorial(width) / volume(size)


@pytest.mark.parametrize(
    ("size", "expected"), [(2, 1 / 2), (3, 58 / 720), (4, 482355 / factorial(12))]
)
def test_the_oracles_volumes(size, expected):
    assert volume(size) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("point", "size", "expected"),
    [
        ([0.1, 0.2], 2, 0.49),
        ([0.1, 0.1], 2, 0.64),
        ([0.3, 0.05], 2, 0.4225),
        ([0.05] * 6, 3, 0.397753),
        ([0.1] * 6, 3, 0.128203),
        ([1 / 30] * 12, 4, 0.188872),
    ],
)
def test_one_point(point, size, expected):
    assert gini_of_one_point(point, size) == pytest.approx(expected, abs=1e-6)
    found = rocfront.gini([point])
    assert float(found) == pytest.approx(expected, abs=3 * found.monte_carlo_error + 1e-12)
    assert found.monte_carlo_error == pytest.approx(
        0 if size == 2 else np.sqrt(expected * (1 - expected) / 100_000), rel=0.02
    )


def test_a_lopsided_point_in_the_order_of_the_rates():
    point = [0.3, 0.01, 0.0, 0.2, 0.05, 0.1]
    matrix = [[0.69, 0.3, 0.01], [0.0, 0.8, 0.2], [0.05, 0.1, 0.85]]
    assert rocfront.gini([matrix]) == rocfront.gini([point])
    assert float(rocfront.gini([point])) == pytest.approx(gini_of_one_point(point, 3), abs=0.003)


def test_several_points_of_two_classes():
    points = [[0.1, 0.5], [0.2, 0.2], [0.6, 0.1]]
    assert float(rocfront.gini(points)) == pytest.approx(0.48)


def test_delta_both_ways():
    (_, x_only), (y_only, _) = deltas([np.array([[0.1, 0.2]]), np.array([[0.3, 0.05]])])
    assert (x_only.value, y_only.value) == pytest.approx((0.24, 0.1725))


def test_deltas_differ_as_the_ginis_do():
    x, y = np.random.default_rng(0).uniform(0, 0.2, (2, 20, 6))
    (same, x_only), (y_only, _) = deltas([x, y])
    assert same.value == 0
    assert x_only.value - y_only.value == pytest.approx(
        rocfront.gini(x).value - rocfront.gini(y).value
    )


def test_a_sweep_gives_twice_the_auc_less_one():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], 200)
    scores = np.concatenate([rng.uniform(0, 0.7, 200), rng.uniform(0.3, 1, 200)])
    front = rocfront.roc_front(y, scores, holdout=0)
    assert front.gini.value == pytest.approx(2 * roc_auc_score(y, scores) - 1)
    assert front.gini.value == pytest.approx(2 * moocore.hypervolume(front.selection.errors, 1) - 1)


@pytest.mark.parametrize("size", [2, 3, 7])
def test_perfect_and_constant_rules(size):
    assert float(rocfront.gini([np.eye(size)])) == 1
    assert rocfront.gini(constant_points(size)) == rocfront.Estimate(0.0)


def test_too_small_a_share_is_not_called_zero():
    found = rocfront.gini(np.full((1, 90), 0.03))
    assert found.below_resolution
    assert "below resolution" in str(found)
    assert found.to_json("gini")["gini"] is None


def test_the_draws_fill_the_region():
    points = region_points(3, 50_000, np.random.default_rng(0))
    assert points.max() <= 1
    assert points.sum(axis=1).max() <= 2
    assert (points.sum(axis=1) <= 1).mean() == pytest.approx(1 / 58, abs=0.002)


@pytest.mark.parametrize("rates", [[[0.1, np.nan]], [[5, 3]], [[0.1, 0.2, 0.3]], [], "rates"])
def test_bad_rates_are_refused(rates):
    with pytest.raises(rocfront.InputError, match="must have shape"):
        rocfront.gini(rates)
