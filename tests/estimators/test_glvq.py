import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from rocfront import GLVQClassifier, InputError


@parametrize_with_checks([GLVQClassifier(epochs=5)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_learns_wine_in_any_units():
    X, y = load_wine(return_X_y=True)
    assert cross_val_score(GLVQClassifier(), X, y).mean() > 0.93
    plain, shrunk = GLVQClassifier().fit(X, y), GLVQClassifier().fit(X / 1000 - 5, y)
    assert_allclose(shrunk.prototypes_, plain.prototypes_ / 1000 - 5)


def test_its_attributes_reproduce_its_decisions():
    X, codes = load_wine(return_X_y=True)
    model = GLVQClassifier(7).fit(X, np.array(["c", "a", "b"])[codes])
    nearest = cdist(X / model.scale_, model.prototypes_ / model.scale_).argmin(axis=1)
    assert_array_equal(model.predict(X), model.prototype_labels_[nearest])


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"size": 2}, "at least 3"), ({"epochs": 0}, "epochs"), ({"learning_rate": -1}, "above 0")],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        GLVQClassifier(**settings).fit(*load_wine(return_X_y=True))
