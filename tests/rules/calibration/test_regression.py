import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import log_softmax, logsumexp, softmax

from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows
from rocfront.rules.calibration.labels import Labels
from rocfront.rules.calibration.regression import Point, Prior, Regression, fit


def labels_of(y, size, weights=None, groups=None):
    return Labels.of(Rows(Classes(tuple(range(size))), y, np.zeros((len(y), 1)), weights, groups))


@pytest.mark.parametrize("features", [0, 2])
def test_the_derivatives_are_those_of_the_loss(features):
    rng = np.random.default_rng(0)
    labels = labels_of(rng.integers(3, size=50), 3, rng.uniform(0.5, 2, 50))
    own, neutral = rng.normal(size=(2, 3, 50)), rng.normal(size=(2, 3, 1))
    regression = Regression(labels, own, neutral, rng.normal(size=(features, 50)))
    point = Point(regression, 0.3 * rng.normal(size=5 + 3 * features))
    steps = 1e-6 * np.eye(len(point.parameters))
    near = [Point(regression, point.parameters + step) for step in steps]
    gradient, hessian = point.derivatives
    assert_allclose(gradient, [(each.loss - point.loss) / 1e-6 for each in near], atol=1e-3)
    exact = np.array([(each.derivatives[0] - gradient) / 1e-6 for each in near])
    exact[:2, :2] -= np.diag(gradient[:2])  # Gauss-Newton omits the exponential's curvature.
    assert_allclose(hessian, exact, atol=1e-3)


def test_the_evidence_is_near_the_integral_over_the_prior():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(2, 80))
    y = (rng.random(80) < softmax(1.5 * logits, axis=0)[1]).astype(int)
    labels = labels_of(y, 2)
    regression = Regression(labels, logits[None], np.zeros((1, 2, 1)))
    found = fit(regression.at(np.ones(1), np.zeros(2)), Prior(np.eye(1), 0.5))
    slopes, biases = np.exp(rng.normal(size=(20_000, 1, 1))), rng.normal(0, 0.5, (20_000, 2, 1))
    logs = log_softmax(slopes * logits + biases + labels.log_mix[:, None], axis=1)
    integral = logsumexp(logs[:, y, np.arange(80)].sum(axis=1)) - np.log(20_000)
    assert found.evidence == pytest.approx(integral, abs=0.15)


def test_copies_in_a_group_count_once_and_independent_rows_in_full():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(2, 4_000))
    y = (rng.random(4_000) < softmax(logits, axis=0)[1]).astype(int)
    groups = np.arange(4_000) // 10
    independent = labels_of(y, 2, groups=groups).discounted(logits)
    copied = labels_of(y[groups], 2, groups=groups).discounted(logits[:, groups])
    assert independent.weights.sum() > 3_400
    assert copied.weights.sum() == pytest.approx(400, rel=0.01)


def test_weighting_a_class_loses_none_of_its_rows():
    y = (np.arange(100) < 10).astype(int)
    labels = labels_of(y, 2, np.where(y, 1.0, 50.0))
    assert_allclose(labels.weights, 1)
    assert labels.offsets[1] - labels.offsets[0] == pytest.approx(np.log(50))
