import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from benchmarks.gaussians import PRIORS, draw, true_rates
from rocfront import InputError, RocfrontWarning, pick
from tests.tables import table

COSTS = np.array([[0, 1, 1], [2, 0, 1], [8, 3, 0]])


@pytest.fixture(scope="module")
def rows():
    return draw(3_000, 3, np.random.default_rng(0))


def true_cost(predict, priors):
    return (priors[:, None] * COSTS * true_rates(predict, 3, range(3))).sum()


@pytest.mark.parametrize("priors", [None, {0: 0.1, 1: 0.6, 2: 0.3}])
def test_the_rule_is_nearly_the_true_bayes_rule(rows, priors):
    mix = PRIORS if priors is None else np.array(list(priors.values()))

    def bayes(scores):
        posteriors = softmax((np.log(scores) - [0.6, 0, -0.5]) / 1.8, axis=1)
        return (posteriors * mix / PRIORS @ COSTS).argmin(axis=1)

    choice = pick(*rows, costs=COSTS, priors=priors)
    cost = true_cost(choice.rule.predict, mix)
    assert cost < 1.01 * true_cost(bayes, mix)
    assert choice.expected_cost == pytest.approx(cost, abs=3 * choice.expected_cost_error)
    assert (choice.evaluation, choice.counts.sum()) == ("out_of_fold", 3_000)


def test_baselines_are_paid_on_the_same_rows(rows):
    y, scores = rows
    choice = pick(y, scores, costs=COSTS)
    expected = {
        "argmax": COSTS[y, scores.argmax(axis=1)].mean(),
        "raw_bayes": COSTS[y, (scores @ COSTS).argmin(axis=1)].mean(),
        "best_constant": COSTS[y].mean(axis=0).min(),
    }
    assert choice.baselines == pytest.approx(expected)
    assert choice.savings["argmax"] == pytest.approx(1 - choice.expected_cost / expected["argmax"])


def test_new_conditions_need_no_rows(rows):
    moved = pick(*rows, priors={2: 0.5}).rule.with_conditions(costs=COSTS, refer=0.4)
    direct = pick(*rows, costs=COSTS, priors={2: 0.5}, refer=0.4).rule
    assert_array_equal(moved.predict(rows[1]), direct.predict(rows[1]))
    assert "refer" in set(moved.predict(rows[1]))


def test_out_of_fold_rates_do_not_flatter_scores_that_are_noise():
    rng = np.random.default_rng(0)
    accuracies = [
        1 - pick(np.arange(60) % 6, rng.dirichlet(np.ones(6), 60)).expected_cost for _ in range(10)
    ]
    assert np.mean(accuracies) < 1 / 6 + 0.04


def test_a_threshold_lies_midway_between_neighbouring_scores():
    y, scores = draw(200, 2, np.random.default_rng(0))
    (cut,) = pick(y, scores[:, 1], costs={(1, 0): 3}).rule.to_json()["policy"]["cuts"]
    below, above = scores[scores[:, 1] < cut, 1].max(), scores[scores[:, 1] > cut, 1].min()
    assert cut == pytest.approx((below + above) / 2)


def test_a_class_of_one_row_is_named_and_spoils_no_other():
    y, scores = table("y,a,b,c / a,.8,.1,.1 x40 / b,.1,.8,.1 x40 / c,.2,.2,.6")
    with pytest.warns(RocfrontWarning, match="'c' has 1 row"):
        choice = pick(y, scores)
    assert_allclose(choice.counts[:2], [[40, 0, 0], [0, 40, 0]])
    assert choice.rule.predict(scores)[:80].tolist() == y[:80].tolist()


def test_hundreds_of_classes():
    rng = np.random.default_rng(0)
    y = np.arange(4_000) % 200
    logits = 3 * np.eye(200)[y] + rng.standard_normal((4_000, 200))
    choice = pick(y, logits, costs={(0, 1): 5})
    assert choice.expected_cost < 1.03 * choice.baselines["argmax"]


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"priors": {0: 0.8, 1: 0.8}}, "add up to 1.6"),
        ({"priors": {0: -0.1}}, "The prior of 0"),
        ({"priors": {"x": 0.1}}, "no class 'x'"),
        ({"costs": {(0, 1): np.nan}}, "is nan"),
        ({"costs": np.ones((2, 2))}, "3 x 3 array"),
        ({"limits": {(0, 1): 5}}, "five percent is 0.05"),
        ({"limits": {(0, 0): 0.1}}, "min-recall"),
        ({"max_share": {"refer": 0.1}}, "--refer COST"),
        ({"confidence": 95}, "such as 0.95"),
    ],
)
def test_bad_conditions_are_refused(rows, conditions, message):
    with pytest.raises(InputError, match=message):
        pick(*rows, **conditions)


def test_a_limit_of_everything_draws_a_warning(rows):
    with pytest.warns(RocfrontWarning, match="limits nothing"):
        pick(*rows, limits={(1, 0): 1})
