import numpy as np
from numpy.testing import assert_allclose
from scipy.special import softmax

from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows
from rocfront.rules.calibration.labels import Labels
from rocfront.rules.calibration.regression import Regression


def test_the_biases_of_hundreds_of_classes_get_their_whole_hessian():
    rng = np.random.default_rng(0)
    y, logits = np.arange(300) % 150, 20 * rng.standard_normal((150, 300))
    labels = Labels.of(Rows(Classes(tuple(range(150))), y, logits.T, rng.uniform(1, 2, 300)))
    regression, posteriors = (
        Regression(labels, logits[None], np.zeros((1, 150, 1))),
        softmax(logits, 0),
    )
    weighted = posteriors * labels.weights
    exact = np.diag(weighted.sum(axis=1)) - weighted @ posteriors.T
    assert_allclose(regression.coefficient_hessian(posteriors), exact, atol=1e-5)
