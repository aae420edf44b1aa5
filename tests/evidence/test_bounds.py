import numpy as np
import pytest
from scipy.stats import binom, binomtest

from rocfront.evidence.bounds import interval, upper_bound


@pytest.mark.parametrize(
    ("errors", "rows", "expected"), [(0, 149, 0.019905), (0, 148, 0.020038), (3, 100, 0.075711)]
)
def test_worked_upper_bounds(errors, rows, expected):
    assert upper_bound(errors / rows, rows, 0.05) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("cap", "fewest"), [(0.01, (299, 473, 628)), (0.02, (149, 236, 313)), (0.05, (59, 93, 124))]
)
def test_the_fewest_rows_that_certify(cap, fewest):
    rows = np.arange(3, 700)
    found = [rows[upper_bound(errors / rows, rows, 0.05) <= cap][0] for errors in range(3)]
    assert tuple(found) == fewest


@pytest.mark.parametrize("errors", [0, 1, 7, 19, 20])
def test_intervals_are_scipys(errors):
    assert interval(errors / 20, 20, 0.9) == pytest.approx(binomtest(errors, 20).proportion_ci(0.9))


def test_a_bound_passes_just_when_the_binomial_test_does():
    errors = np.arange(201)
    passes = upper_bound(errors / 200, 200, 0.05) <= 0.07
    assert passes.tolist() == (binom.cdf(errors, 200, 0.07) <= 0.05).tolist()


def test_no_rows_say_nothing():
    assert interval(np.nan, 0) == (0, 1)
