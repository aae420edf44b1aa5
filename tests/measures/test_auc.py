import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

from rocfront.measures.auc import class_auc, class_aucs, pairwise_auc
from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows


def test_the_worked_hand_till_measure():
    tenths = [[6, 3, 1], [3, 4, 3], [4, 5, 1], [2, 3, 5], [1, 2, 7], [3, 4, 3]]
    sample = Rows(Classes((0, 1, 2)), np.array([0, 0, 1, 1, 2, 2]), np.array(tenths) / 10)
    pairs = np.array([pairwise_auc(sample, sample.inputs[:, k], k) for k in range(3)])
    assert_allclose(pairs[~np.eye(3, dtype=bool)], [0.75, 0.875, 0.625, 0.75, 0.875, 0.75])
    assert class_aucs(sample, sample.inputs).mean() == pytest.approx(0.770833, abs=1e-6)


def test_weights_and_ties_as_in_scikit_learn():
    rng = np.random.default_rng(0)
    y, weights = rng.integers(2, size=300), rng.random(300)
    scores = rng.integers(8, size=300) + y * 2.0
    sample = Rows(Classes((0, 1)), y, scores[:, None], weights)
    expected = roc_auc_score(y, scores, sample_weight=weights)
    assert class_auc(sample, scores, 1) == pytest.approx(expected)
