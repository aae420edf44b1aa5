import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from rocfront import DOBStratifiedKFold, InputError, RocfrontWarning


def folds_of(splitter, X, y):
    folds = np.full(len(y), -1)
    for fold, (training, test) in enumerate(splitter.split(X, y)):
        assert sorted([*training, *test]) == list(range(len(y)))
        assert (folds[test] == -1).all()
        folds[test] = fold
    return folds


@pytest.mark.parametrize("seed", range(8))
def test_the_worked_pairs_are_always_parted(seed):
    X, y = [[0], [1], [10], [11], [4], [5]], [0, 0, 0, 0, 1, 1]
    folds = folds_of(DOBStratifiedKFold(2, random_state=seed), X, y)
    assert (folds[::2] != folds[1::2]).all()


def test_a_wide_feature_counts_no_more_than_a_narrow_one():
    X, y = [[0, 0], [300, 0], [100, 1], [400, 1], [1000, 0], [1000, 1]], [0, 0, 0, 0, 1, 1]
    for seed in range(8):
        folds = folds_of(DOBStratifiedKFold(2, random_state=seed), X, y)
        assert (folds[::2] != folds[1::2]).all()


@given(st.integers(0, 999), st.integers(2, 5))
def test_a_classs_folds_differ_by_at_most_one_row(seed, n_splits):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(47, 2)), rng.integers(3, size=47)
    splitter = DOBStratifiedKFold(n_splits, random_state=seed)
    folds = folds_of(splitter, X, y)
    for code in range(3):
        assert np.ptp(np.bincount(folds[y == code], minlength=n_splits)) <= 1
    assert_array_equal(folds, folds_of(splitter, X, y))


def test_it_serves_cross_validation_and_takes_text():
    X, y = load_iris(return_X_y=True)
    scores = cross_val_score(KNeighborsClassifier(), X, y, cv=DOBStratifiedKFold())
    assert len(scores) == 5
    assert scores.mean() > 0.9
    frame = pd.DataFrame({"ward": list("aabbccdd"), "dose": [1, None] * 4})
    assert set(folds_of(DOBStratifiedKFold(2), frame, list("xxxxyyyy"))) == {0, 1}


def test_what_it_cannot_do_is_said():
    X = np.arange(6)[:, None]
    with pytest.raises(InputError, match="2 or more"):
        DOBStratifiedKFold(1)
    with pytest.raises(InputError, match="fewer splits"):
        next(DOBStratifiedKFold(5).split(X, [0, 0, 0, 1, 1, 1]))
    with pytest.warns(RocfrontWarning, match="only 1 row"):
        next(DOBStratifiedKFold(2).split(X, [0, 0, 0, 0, 0, 1]))
    with pytest.raises(InputError, match="StratifiedGroupKFold"):
        next(DOBStratifiedKFold(2).split(X, [0, 0, 0, 1, 1, 1], groups=range(6)))
    with pytest.raises(InputError, match="limit of 100,000"):
        next(DOBStratifiedKFold(2).split(np.ones((100_003, 1)), np.arange(100_003) > 1))
