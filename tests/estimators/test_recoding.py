import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

from rocfront import InputError, ParetoPrototypeClassifier, TunedDecisionClassifier
from rocfront.datasets import make_three_class

X, CODES = make_three_class(60)
COSTS = {(2, 1): 50, (2, 3): 50}
TUNED = TunedDecisionClassifier(LogisticRegression(), costs=COSTS, cv=2)


@pytest.mark.parametrize(
    "member",
    [TUNED, make_pipeline(TUNED), ParetoPrototypeClassifier(3, costs=COSTS, evaluations=200)],
)
def test_a_vote_of_one_decides_as_its_member_would_alone(member):
    alone = clone(member).fit(X, CODES + 1).predict(X)
    voting = VotingClassifier([("inner", VotingClassifier([("member", member)]))])
    assert_array_equal(voting.fit(X, CODES + 1).predict(X), alone)


@pytest.mark.parametrize(
    "ensemble", [BaggingClassifier(TUNED, 1), StackingClassifier([("member", TUNED)], cv=2)]
)
def test_a_member_of_an_ensemble_knows_the_classes_by_name(ensemble):
    member = ensemble.fit(X, CODES + 1).estimators_[0]
    assert member.choice_.conditions.costs[1].tolist() == [50, 0, 50]


def test_cross_validated_probabilities_follow_the_priors_by_name():
    tuned = TunedDecisionClassifier(LogisticRegression(), priors={1: 0.98}, cv=2)
    shares = cross_val_predict(tuned, X, CODES + 1, cv=2, method="predict_proba")
    assert np.argmax(shares.mean(axis=0)) == 0


def test_conditions_on_classes_that_were_merged_are_refused():
    tuned = TunedDecisionClassifier(LogisticRegression(), costs={(1, 0): 5})
    with pytest.raises(InputError, match="recoded them as '0', '1'"):
        OneVsRestClassifier(tuned).fit(X, CODES)
