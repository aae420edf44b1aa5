import numpy as np
from numpy.testing import assert_allclose

import rocfront
from rocfront.measures.rates import error_rates, row_rates
from rocfront.problem.classes import Classes
from rocfront.problem.preparation import NumericFeature, Preparation
from rocfront.problem.rows import Rows
from rocfront.rules.architectures import Prototypes
from rocfront.rules.feature_model import FeatureModel
from rocfront.search.evolution.baseline import moved


def test_the_worked_sweep():
    # Between prototypes at 0 and 4, the score of x is 2x - 4.
    scores, y = np.array([-2, -1, -1, 0.5, 1, 2]), np.array([0, 0, 1, 0, 1, 1])
    rows = Rows(Classes((0, 1)), y, scores[:, None] / 2 + 2)
    preparation = Preparation((NumericFeature("x", 0, 0.0, 1.0, 0.0),), 1, True)
    model = FeatureModel(preparation, Prototypes(2, 1, 2), np.array([0.0, 4.0]))
    rules = moved(model, rows, np.random.default_rng(0), 1)
    assert rules.fields["policy.cuts"][1:-1, 0].tolist() == [-1.5, -0.25, 0.75, 1.5]
    fpr, fnr = error_rates(row_rates(rules.count(rows)))[::-1].T
    assert_allclose(3 * np.c_[fpr, fnr], [[0, 3], [0, 2], [0, 1], [1, 1], [2, 0], [3, 0]])
    assert_allclose(np.trapezoid(1 - fnr, fpr), 5 / 6)


def test_the_baseline_moves_the_member_with_the_least_summed_error():
    X, y = rocfront.datasets.make_three_class(60)
    front = rocfront.evolve_front(X, y, evaluations=500, smoothing=0, holdout=0)
    summed = error_rates(front.selection_rates).sum(axis=1)
    climbed = front.baseline_fronts["climbed_weights"]
    models = [front[member].model for member in np.flatnonzero(np.isclose(summed, summed.min()))]
    assert any((model.parameters == climbed[0].model.parameters).all() for model in models)
    unmoved = rocfront.average_expected_cost(front.selection_rates[[summed.argmin()]])
    assert float(climbed.aec) < 0.9 * float(unmoved)
