import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import rocfront
from rocfront.plots import decision_regions

X, Y = rocfront.datasets.make_three_class(30)
X = X * [100, 1] + [500, 0]


def evolved(rows=X, **settings):
    front = rocfront.evolve_front(rows, Y, evaluations=100, smoothing=0, holdout=0, **settings)
    return front[np.trace(front.selection_rates, axis1=1, axis2=2).argmax()]


@pytest.mark.parametrize("model", ["prototypes", "linear"])
def test_the_regions_are_the_rules_decisions_in_the_features_own_units(model):
    rule = evolved(model=model)
    (image,) = decision_regions(rule, X, Y, ax=Figure().add_subplot()).images
    left, right, bottom, top = image.get_extent()
    calls = image.get_array()
    shares = (X - [left, bottom]) / [right - left, top - bottom]
    columns, rows = np.rint(shares * (len(calls) - 1)).astype(int).T
    assert (calls[rows, columns] == rule.predict(X)).mean() > 0.97


def test_each_prototype_is_drawn_where_its_class_is_called():
    rule = evolved(size=6)
    (diamonds,) = decision_regions(rule, ax=Figure().add_subplot()).collections
    assert_allclose(rule.predict(np.asarray(diamonds.get_offsets())), [0, 1, 2] * 2)


def test_other_rules_are_refused():
    with pytest.raises(rocfront.InputError, match="reads 3"):
        decision_regions(evolved(np.c_[X, X.sum(axis=1)]))
    with pytest.raises(rocfront.InputError, match="one evolved rule"):
        decision_regions(rocfront.Rule.from_costs(classes=[0, 1]))
