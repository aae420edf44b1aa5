import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows
from rocfront.search.blending import layer
from rocfront.search.blending.boosting import _Booster, fit_forest
from rocfront.search.blending.folds import CrossValidation
from rocfront.search.blending.screening import screened
from rocfront.search.blending.soft_prototypes import _centres


def validation_of(inputs, y, groups=None):
    rows = Rows(Classes(tuple(range(y.max() + 1))), y, inputs, None, groups)
    return CrossValidation.of(rows, 5, np.random.default_rng(0))


@pytest.fixture
def validation():
    rng = np.random.default_rng(0)
    y = rng.choice(3, 300, p=[0.6, 0.3, 0.1])
    return validation_of(rng.normal(size=(300, 4)) + np.eye(4)[y], y)


def test_each_row_is_predicted_once_and_never_from_its_own_group():
    y, groups = np.arange(120) % 2, np.arange(120) // 6
    *folds, final = validation_of(np.zeros((120, 1)), y, groups).folds
    assert sorted(np.concatenate([fold.predicted for fold in folds])) == list(range(120))
    assert not any(set(groups[fitted]) & set(groups[predicted]) for fitted, predicted in folds)
    assert (len(final.fitted), len(final.predicted)) == (120, 0)


def test_every_fold_fits_every_class():
    y = np.append(np.arange(40) % 2, 2)
    assert all(set(y[fold.fitted]) == {0, 1, 2} for fold in validation_of(y[:, None], y).folds)


def test_blending_finds_the_true_scale_and_ignores_noise():
    rng, y = np.random.default_rng(0), (np.arange(4000) % 5 == 0).astype(int)
    x = rng.normal(y - 0.5)
    # For equal classes, the log odds are x.
    parts = [np.c_[0 * x, 2 * x + 1], rng.normal(size=(4000, 2))]
    blending = validation_of(x[:, None], y).blending(parts)
    assert_allclose(blending.weights, [0.5, 0], atol=0.05)
    assert_allclose(np.diff(blending.biases), -0.5, atol=0.1)


def test_the_layer_is_scikit_learns_logistic_regression(validation, monkeypatch):
    monkeypatch.setattr(layer, "_PENALTIES", [2.0])
    rows = validation.rows
    found = layer.fit_layer(validation, lambda _: rows.inputs, 1)
    peer = LogisticRegression(C=0.5).fit(rows.inputs, rows.y, validation.fitting_weights)
    logits = rows.inputs @ found.weights.T + found.biases - validation.to_balanced
    assert_allclose(softmax(logits, axis=1), peer.predict_proba(rows.inputs), atol=0.02)


def test_the_saved_trees_score_rows_as_the_fitted_ones_did(validation, monkeypatch):
    boosters, grow = [], _Booster.grow
    monkeypatch.setattr(_Booster, "grow", lambda self, n: boosters.append(self) or grow(self, n))
    # Values that float32 cannot tell apart, and ties.
    validation.rows.inputs[:, 0] = 1 + 1e-9 * validation.rows.inputs[:, 0].round(1)
    forest = fit_forest(validation, [np.array([0, 2, 3])] * 6, 10, 12, np.random.default_rng(0), 1)
    saved = sum(tree(validation.rows.inputs) for tree in forest.trees)
    assert_allclose(saved, boosters[-1]._logits + validation.to_balanced[:, None], atol=1e-12)
    assert {0, 2} <= set(np.concatenate([tree.inputs for tree in forest.trees])) <= {0, 2, 3}


def test_no_prototype_is_a_row_even_where_rows_repeat_or_stand_apart():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.normal(size=(60, 3)), np.full((30, 3), 9), [[50, 0, 0]]]).round(3)
    centres = _centres(points, np.repeat([0, 1], [20, 71]), 100, rng)
    assert len(centres) > 10
    assert np.abs(points[:, None] - centres).max(axis=2).min() > 0.01


def test_screening_finds_an_input_that_tells_only_together_with_another():
    X = np.random.default_rng(0).normal(size=(600, 300))
    y = (X[:, 7] + 2 * np.sign(X[:, 7]) * X[:, 200] > 0).astype(int)
    assert set(screened(validation_of(X, y), np.arange(600), 2)) == {7, 200}
