"""Intervals, verdicts and errors with known truth. ``benchmarks.coverage`` is the long form."""

import pytest

from benchmarks.coverage import ROUTES, compared, failures, measured
from tests.promises import RISK, TRIALS, most_failures


def simulated(route, risk):
    return failures([measured(route, seed, 1 - risk) for seed in range(TRIALS)])


@pytest.mark.parametrize("route", ROUTES)
def test_intervals_and_verdicts_fail_no_more_often_than_stated(route):
    found = simulated(route, RISK)
    assert found.pop("Cost over 3 errors off") <= 4
    assert max(found.values()) <= most_failures(), found


def test_twice_the_risk_would_be_noticed():
    assert simulated("plain", 2 * RISK)["Rate"] > most_failures()


def test_four_groups_seldom_name_a_winner_among_equals():
    found = failures([compared("4 groups", seed, 1 - RISK, costs=False) for seed in range(TRIALS)])
    assert found["A winner anywhere"] <= most_failures()
