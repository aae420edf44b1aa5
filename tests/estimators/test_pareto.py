import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

import rocfront
from rocfront import ParetoPrototypeClassifier


@parametrize_with_checks([ParetoPrototypeClassifier(evaluations=200, smoothing=0)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def patients(seed, size):
    rng = np.random.default_rng(seed)
    sick = rng.random(size) < 0.3
    marker = np.where(rng.random(size) < 0.05, np.nan, rng.normal(size=size) + 1.5 * sick)
    frame = pd.DataFrame({"marker": marker, "ward": rng.choice(["north", "south"], size)})
    return frame, np.where(sick, "sick", "well")


@pytest.fixture(scope="module")
def model():
    return ParetoPrototypeClassifier(4, evaluations=1500).fit(*patients(0, 300))


def test_one_fit_serves_each_cost_best_with_its_own_member(model):
    X, y = patients(1, 4000)
    ratios = np.array([0.1, 1.5, 20])
    calls = [model.predict(X, costs={("sick", "well"): ratio}) for ratio in ratios]
    misses, alarms = np.array([[(c != y)[y == k].sum() for c in calls] for k in ("sick", "well")])
    assert (np.outer(ratios, misses) + alarms).argmin(axis=1).tolist() == [0, 1, 2]
    assert model.smoothing_ > 0


def test_conditions_may_be_parameters_or_arguments(model):
    X, _ = patients(1, 200)
    usual, wary = model.predict(X), model.predict(X, priors={"sick": 0.9})
    assert (wary == "sick").sum() > (usual == "sick").sum()
    assert_array_equal(model.set_params(priors={"sick": 0.9}).predict(X), wary)
    assert_array_equal(model.set_params(priors=None).predict(X), usual)


def test_its_rule_and_front_can_be_saved(model, tmp_path):
    X, _ = patients(1, 200)
    costs = {("sick", "well"): 4}
    model.rule(costs=costs).save(tmp_path / "rule.json")
    assert_array_equal(
        rocfront.load(tmp_path / "rule.json").predict(X), model.predict(X, costs=costs)
    )
    model.front_.save(tmp_path / "front.npz")
    assert len(rocfront.load(tmp_path / "front.npz")) == len(model.front_)
