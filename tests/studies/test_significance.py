import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import ttest_1samp

from rocfront.studies.significance import corrected_t, five_by_two_t, paired_t

DIFFERENCES = np.array([[12, 8], [15, 5], [10, 11], [2, 9], [14, 6]]) / 1000


def test_the_worked_values():
    assert_allclose(paired_t(DIFFERENCES), [7.135810, 5.44985e-5], rtol=1e-5)
    assert_allclose(corrected_t(DIFFERENCES, 1.0), [2.151528, 0.059888], atol=1e-6)
    assert_allclose(five_by_two_t(DIFFERENCES), [2.502173, 0.054345], atol=1e-6)


def test_the_paired_test_equals_scipys():
    differences = np.random.default_rng(0).normal(-0.3, 1, 7)
    assert_allclose(paired_t(differences), ttest_1samp(differences, 0)[:2])


def test_without_variance_only_the_mean_decides():
    assert paired_t(np.zeros(4)).p == five_by_two_t(np.zeros((5, 2))).p == 1
    assert paired_t(np.full(4, 0.5)).p == five_by_two_t(np.full((5, 2), 0.5)).p == 0


def test_a_test_that_does_not_apply_gives_no_number():
    assert np.isnan(five_by_two_t(DIFFERENCES[:3]).p)
    assert np.isnan(paired_t(np.ones(1)).p)
