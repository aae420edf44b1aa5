import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from rocfront.problem.errors import InputError
from rocfront.rules.calibration.maps import Calibration, CurveCalibration, calibration_from_json

TWO_CURVES = {
    "knots": [[-4, -1, 0], [-2, -2, 0]],
    "slopes": [[0.5, 2], [9, 1]],
    "intercept": [0, 1],
    "weights": None,
}


def test_curves_by_hand():
    curves = calibration_from_json(TWO_CURVES, 2)
    scores = np.array([np.exp([-3, -0.5]), np.exp([-0.25, -7]), [0, 1]])
    assert_allclose(curves(scores), softmax([[-3, 0.5], [-0.5, -1], [-3.5, 1]], axis=1))


def test_weighted_curves_agree_with_interpolation_and_survive_json():
    rng = np.random.default_rng(0)
    knots, slopes = np.sort(-9 * rng.random((6, 5))), rng.random((6, 4))
    curves = CurveCalibration(knots, slopes, rng.normal(size=3), rng.normal(size=(6, 3)))
    scores = rng.dirichlet([0.3] * 3, 200)
    values = np.c_[np.zeros(6), (slopes * np.diff(knots)).cumsum(axis=1)]
    values -= values[:, -1:]
    heights = np.array([np.interp(np.log(scores[:, i % 3]), knots[i], values[i]) for i in range(6)])
    assert_allclose(curves(scores), softmax(curves.intercept + heights.T @ curves.weights, axis=1))
    loaded = calibration_from_json(json.loads(json.dumps(curves.to_json())), 3)
    assert_array_equal(np.vstack([loaded(row[None]) for row in scores]), curves(scores))


def test_a_reader_of_version_1_finds_none_of_its_entries_in_curves():
    first, second = Calibration(1e-3, 1.0, np.zeros(2)), calibration_from_json(TWO_CURVES, 2)
    assert (first.version, second.version) == (1, 2)
    assert set(first.to_json()) == {"floor", "scale", "bias", "matrix"}
    assert not set(first.to_json()) & set(second.to_json())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"knots": [[-1, -4, 0], [-2, -2, 0]]}, "must not fall"),
        ({"knots": [[-4, -1, 0]]}, "'knots' must hold 2 x n"),
        ({"slopes": [[0.5, -2], [9, 1]]}, "'slopes' must not be below 0"),
        ({"slopes": [[0.5], [9]]}, "'slopes' must hold 2 x 2"),
        ({"weights": [[1, 0], [0, -1]]}, "take no weights"),
    ],
)
def test_inconsistent_curves_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        calibration_from_json(TWO_CURVES | change, 2)
