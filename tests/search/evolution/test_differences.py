import numpy as np
import pytest

from benchmarks.rival_intervals import miss_rate
from rocfront import evolve_front
from tests.search.evolution.test_front import ward


@pytest.mark.parametrize("case", ["plain", "40 groups"])
def test_the_intervals_miss_about_as_seldom_as_stated(case):
    # At twice the stated 5%, 600 trials would stay under this bound 1 time in 200.
    assert 0.01 < miss_rate(case, 600) < 0.07


def test_the_differences_are_those_of_the_fronts_costs_under_weights():
    X, y = ward(0)
    front = evolve_front(X, y, sample_weight=1 + np.arange(120) % 7, evaluations=500)
    assert set(front.baseline_differences) == {"climbed_weights", "logistic_regression", "boosting"}
    for name, (value, lower, upper) in front.baseline_differences.items():
        assert value == pytest.approx(front.aec.value - front.baselines[name].value)
        assert lower < value < upper


def test_a_few_groups_give_no_interval():
    X, y = ward(0, n_classes=2)
    front = evolve_front(X, y, groups=np.arange(120) // 15, evaluations=100)
    assert np.isnan([each.lower for each in front.baseline_differences.values()]).all()


def test_reused_test_rows_are_not_held_out_and_compare_nothing():
    X, y = ward(0, n_classes=2)
    with pytest.warns(UserWarning, match="repeat rows"):
        front = evolve_front(X, y, test=(y, X), evaluations=100)
    assert front.evaluation == "in_sample"
    assert not front.baseline_differences
    assert "boosting" not in front.baselines
