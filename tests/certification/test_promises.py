"""Certificates in populations with known truth. ``benchmarks.certificates`` is the long form."""

import pytest

from benchmarks.certificates import tally, trial
from tests.promises import RISK, TRIALS, most_failures


def simulated(name, risk):
    return tally([trial(name, seed, 1 - risk) for seed in range(TRIALS)])


@pytest.mark.parametrize(
    "name",
    [
        "plain rows",
        "the same, correlation 0.9",
        "sampled 1 in 8 by score",
        "three sites of 2,000 rows",
        "accuracy",
        "each class's precision",
    ],
)
def test_limits_break_no_more_often_than_stated(name):
    certified, broken, _ = simulated(name, RISK)
    assert certified > 0.8 * TRIALS
    assert broken <= most_failures()


def test_twice_the_risk_would_be_noticed():
    assert simulated("plain rows", 2 * RISK)[1] > most_failures()
