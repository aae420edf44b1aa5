import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from rocfront.datasets import make_three_class

CENTRES = [(-0.7, 0.3), (0.3, 0.3), (-0.3, 0.7), (0.4, 0.7), (1, 1), (0, 1)]


def test_the_bayes_rule_has_the_worked_error_rates():
    X, y = make_three_class(100_000)
    densities = np.exp(-cdist(X, CENTRES, "sqeuclidean") / 0.06).reshape(-1, 3, 2).sum(axis=2)
    rates = np.bincount(3 * y + densities.argmax(axis=1)).reshape(3, 3) / 100_000
    expected = [0.091, 0.001, 0.087, 0.094, 0.001, 0.106]
    assert_allclose(rates[~np.eye(3, dtype=bool)], expected, atol=0.003)
