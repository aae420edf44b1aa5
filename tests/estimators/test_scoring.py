import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_validate

from rocfront import InputError, cost_scorer

TRUTH = ["ill", "ill", "well", "well", "well"]
CALLS = np.array([["ill"], ["well"], ["ill"], ["well"], ["well"]], dtype=object)
COSTS = {("ill", "well"): 9}


class Echo(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return X[:, 0]


ECHO = Echo().fit(CALLS, TRUTH)


@pytest.mark.parametrize(
    "costs",
    [COSTS, [[0, 9], [1, 0]], pd.DataFrame([[0, 1], [9, 0]], ["well", "ill"], ["well", "ill"])],
)
def test_the_score_is_minus_the_mean_cost(costs):
    assert cost_scorer(costs)(ECHO, CALLS, TRUTH) == pytest.approx(-10 / 5)


def test_priors_and_weights_reweight_the_rows():
    scorer = cost_scorer(COSTS, priors={"ill": 0.1})
    assert scorer(ECHO, CALLS, TRUTH) == pytest.approx(-(0.1 * 9 / 2 + 0.9 / 3))
    weighted = scorer(ECHO, CALLS, TRUTH, sample_weight=[3, 1, 2, 1, 1])
    assert weighted == pytest.approx(-(0.1 * 9 / 4 + 0.9 / 2))
    with pytest.raises(InputError, match="'ill' has a prior but no rows"):
        scorer(ECHO, CALLS[2:], TRUTH[2:])
    assert cost_scorer(COSTS)(ECHO, CALLS[2:], TRUTH[2:]) == pytest.approx(-1 / 3)


@pytest.mark.parametrize("referral", ["refer", -1])
def test_a_referral_has_its_cost_under_any_label(referral):
    calls = CALLS.copy()
    calls[1] = referral
    assert cost_scorer(COSTS, refer=0.5)(ECHO, calls, TRUTH) == pytest.approx(-1.5 / 5)
    with pytest.raises(InputError, match="refer=COST"):
        cost_scorer(COSTS)(ECHO, calls, TRUTH)


def test_a_search_prefers_the_cheaper_model_to_the_more_accurate():
    model, grid = DummyClassifier(strategy="constant"), {"constant": ["well", "ill"]}
    search = GridSearchCV(model, grid, scoring=cost_scorer(COSTS), cv=2).fit(CALLS, TRUTH)
    assert search.best_params_ == {"constant": "ill"}


@pytest.mark.parametrize(("wanted", "score"), [(True, -11 / 8), (False, -10 / 5)])
@config_context(enable_metadata_routing=True)
def test_weights_are_routed_to_it(wanted, score):
    scorers = {"cost": cost_scorer(COSTS).set_score_request(sample_weight=wanted)}
    scores = cross_validate(
        Echo(),
        CALLS,
        TRUTH,
        scoring=scorers | {"by default": cost_scorer(COSTS)},
        cv=[(np.arange(5), np.arange(5))],
        params={"sample_weight": np.array([3, 1, 2, 1, 1])},
    )
    assert scores["test_cost"] == pytest.approx([score])
    assert scores["test_by default"] == pytest.approx([-11 / 8])


def test_amounts_cost_for_an_estimator_that_never_sees_them():
    scorer = cost_scorer({("well", "ill"): 2}, costs_per_amount={("ill", "well"): 0.5})
    assert scorer(ECHO, CALLS, TRUTH, amount=[1, 100, 7, 7, 7]) == pytest.approx(-52 / 5)
    with pytest.raises(InputError, match="amount="):
        scorer(ECHO, CALLS, TRUTH)
