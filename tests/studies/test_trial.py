from dataclasses import replace

import numpy as np
import pytest

import rocfront
from rocfront.studies.curves import Curve
from rocfront.studies.grid import Dataset, Run, Settings
from rocfront.studies.trial import Trial, perform

Y = np.arange(200) % 2
X = np.random.default_rng(0).normal(size=(200, 4)) + np.outer(Y, [1.5, 1, 0, 0])
TRAINING = np.arange(200) < 100
METHODS = ("mo", "so", "mo-smooth", "so-smooth", "single", "logistic")


def performed(dataset, search):
    settings = Settings(methods=METHODS, evaluations=400, select_features=True)
    run = Run("set", "prototypes", "msops", 4, search, "stratified", 0, 0, 0)
    result = perform(dataset, Trial(run, settings, TRAINING))
    return {method: result[method] for method in METHODS if method in result}


@pytest.mark.parametrize("search", ["plain", "smooth", "single", "logistic"])
def test_the_test_rows_shape_neither_features_nor_scales_nor_rules(search):
    dataset = Dataset.checked(X, Y, built_in=False)[0]
    spoilt = np.where(TRAINING[:, None], X, 50 * X[:, ::-1])
    usual = performed(dataset, search)
    other = performed(replace(dataset, table=replace(dataset.table, values=spoilt)), search)
    assert usual
    for method, costs in usual.items():
        assert other[method]["train_aec"] == costs["train_aec"]
        assert other[method]["test_aec"] > costs["test_aec"]
        for rows in ("train", "test"):
            curve = Curve.from_json(costs["curve"]).costs(rows)
            assert curve.mean() == pytest.approx(costs[f"{rows}_aec"], abs=1e-3)


def test_a_run_does_not_depend_on_the_rest_of_the_grid():
    grid = {"repeats": 1, "evaluations": 200, "n_jobs": 1}
    alone = rocfront.study({"set": (X, Y)}, sizes=[4], methods=["so"], **grid)
    among = rocfront.study({"other": (X[:, :2], Y), "set": (X, Y)}, sizes=[2, 4], **grid)
    assert len(alone.merge(among)) == len(alone) == 2
