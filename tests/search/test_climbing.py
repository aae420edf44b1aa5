import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from rocfront.search.climbing import climb_class_weights


@pytest.mark.parametrize("passes", [1, 3])
def test_the_worked_climb(passes):
    y = np.array([0, 0, 0, 1, 1, 2])
    p = np.array(
        [[70, 20, 10], [50, 40, 10], [60, 10, 30], [50, 45, 5], [30, 60, 10], [40, 25, 35]]
    )
    weights = np.exp(climb_class_weights(np.log(p.T / 100), y, np.ones(6), 1 - np.eye(3), passes))
    assert_allclose(weights, [1, 1.178511, 1.511858], atol=1e-6)
    assert (p.argmax(axis=1) != y).sum() == 2
    assert ((p * weights).argmax(axis=1) != y).sum() == 0


def total_cost(logits, offsets, y, weights, costs):
    return weights @ costs[y, (logits + offsets[:, None]).argmax(axis=0)]


@given(st.integers(0, 999), st.integers(2, 4))
def test_no_single_weight_can_lower_the_cost_at_the_top(seed, size):
    rng = np.random.default_rng(seed)
    y, weights = np.arange(30) % size, rng.random(30)
    logits = rng.normal(size=(size, 30)) + np.eye(size)[:, y]
    costs = rng.random((size, size)) * (1 - np.eye(size))
    offsets = climb_class_weights(logits, y, weights, costs, passes=50)
    reached = total_cost(logits, offsets, y, weights, costs)
    for shift in np.linspace(-6, 6, 61):
        for moved in offsets + shift * np.eye(size):
            assert total_cost(logits, moved, y, weights, costs) >= reached - 1e-9


def test_rows_with_equal_logits_switch_together():
    logits, y = np.array([[0.0, 0, 0, 0], [-2, 1, 1, 1]]), np.array([0, 1, 0, 1])
    offsets = climb_class_weights(logits, y, np.ones(4), 1 - np.eye(2))
    assert offsets[1] == pytest.approx(0.5)
