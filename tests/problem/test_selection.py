import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris, load_wine

from rocfront.problem.selection import mdl_cuts, select_features


def check(selection, searched, merit, final):
    """Compare with Weka 3.6.14, which numbers attributes from 1."""
    assert [column + 1 for column in selection.searched] == searched
    assert selection.merit == pytest.approx(merit, abs=1e-6)
    assert [column + 1 for column in selection.columns] == final


def test_iris_as_weka():
    X, y = load_iris(return_X_y=True)
    selection = select_features(X, y)
    check(selection, [3, 4], 0.887381, [3, 4])
    assert_allclose(selection.relevance[2:], [0.806403, 0.870521], atol=1e-6)
    assert_allclose(mdl_cuts(X[:, 2], y), [2.45, 4.75, 5.15])
    assert_allclose(mdl_cuts(X[:, 3], y), [0.8, 1.75])


def test_wine_as_weka():
    selection = select_features(*load_wine(return_X_y=True))
    check(selection, [1, 5, 6, 7, 10, 11, 12, 13], 0.809351, [*range(1, 8), *range(10, 14)])


def test_diabetes_as_weka(real_data):
    table = pd.read_csv(real_data / "paper" / "diabetes.csv")
    selection = select_features(table.iloc[:, :-1].to_numpy(float), pd.factorize(table["class"])[0])
    check(selection, [2, 6, 8], 0.164267, [2, 6, 7, 8])


def test_with_nothing_informative_the_first_column_stays():
    rows = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]] * 10)
    assert select_features(rows, np.array([0, 1, 1, 0] * 10)).columns == (0,)


def test_gaps_and_nominal_codes_can_inform():
    y, noise = np.arange(60) % 2, np.random.default_rng(0).random(60)
    assert select_features(np.column_stack([noise, np.where(y, np.nan, noise)]), y).columns == (1,)
    rows = np.column_stack([noise, np.arange(60) % 20])
    assert select_features(rows, y, np.array([False, True])).columns == (1,)
