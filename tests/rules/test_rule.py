import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.gaussians import draw
from rocfront import InputError, Rule, pick
from rocfront.kernels.risk import least_risk


def test_priors_shift_the_posteriors():
    rule = Rule.from_costs(classes=range(3), trained_priors=[1 / 3] * 3, priors=[0.1, 0.3, 0.6])
    risks = np.array([0.5, 0.3, 0.2]) @ rule.policy.loss
    shifted = np.array([0.192308, 0.346154, 0.461538])
    assert_allclose(risks / risks.sum(), (1 - shifted) / 2, atol=1e-6)
    assert rule.predict([[0.5, 0.3, 0.2]]).tolist() == [2]


def test_a_labelled_frame_of_costs_goes_by_name():
    costs = pd.DataFrame({"b": [1, 0], "a": [0, 9]}, index=["a", "b"])
    assert Rule.from_costs(costs).predict([[0.85, 0.15], [0.95, 0.05]]).tolist() == ["b", "a"]


@pytest.mark.parametrize("labels", [[False, True], [3, 7], ["no", "yes"], [0.5, 1.5]])
def test_decisions_have_the_type_of_the_labels(labels):
    decisions = (
        pick(labels, [[0.9, 0.1], [0.2, 0.8]], holdout=0).rule.predict([[0.9, 0.1]]).tolist()
    )
    assert (decisions, type(decisions[0])) == (labels[:1], type(labels[0]))


@given(seed=st.integers(0, 2**32), refer=st.sampled_from([None, 0.1]), as_logits=st.booleans())
def test_thresholds_decide_as_least_risk_does(seed, refer, as_logits):
    rng = np.random.default_rng(seed)
    y, scores = draw(80, 2, rng)
    scores = np.log(scores) if as_logits else scores
    costs = {(0, 1): rng.exponential(), (1, 0): rng.exponential()}
    rule = pick(y, scores, holdout=0.3).rule.with_conditions(costs=costs, refer=refer)
    model = rule.model
    loss = rule.conditions.costs * rule.conditions.prior_shift(model.priors)[:, np.newaxis]
    expected = least_risk(model.posteriors(model.read(scores)), loss)
    assert rule.policy.kind == "thresholds"
    assert rule.predict(scores).tolist() == [rule.decisions[index] for index in expected]


def test_a_rows_decision_depends_on_no_other_row():
    y, scores = draw(300, 3, np.random.default_rng(0))
    model = pick(y, np.log(scores)).rule.model
    one_by_one = np.vstack([model.posteriors(row[None]) for row in np.log(scores)])
    assert_array_equal(model.posteriors(np.log(scores)), one_by_one)


def test_priors_need_the_mix_that_the_scores_assume():
    with pytest.raises(InputError, match="trained_priors"):
        Rule.from_costs(classes=range(2), priors={1: 0.1})
