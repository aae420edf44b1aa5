"""With no rows held out, pick gives the best rule on the rows."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.special import softmax

import rocfront
from rocfront import InfeasibleError, pick
from tests.tables import TABLE_T, table


def point(choice):
    return choice.rates[0, 1], choice.rates[1, 0]


@pytest.mark.parametrize(
    ("priors", "expected", "cost"),
    [
        (None, (1 / 2, 0), 0.3),
        ({"n": 0.8, "p": 0.2}, (1 / 6, 1 / 4), 23 / 60),
        ({"p": 0.05}, (0, 1 / 2), 0.125),
    ],
)
def test_rows_are_true_classes_and_priors_move_the_choice(priors, expected, cost):
    y, scores = table(TABLE_T)
    for costs in ({("p", "n"): 5}, [[0, 1], [5, 0]]):
        choice = pick(y, scores, costs=costs, priors=priors, holdout=0)
        assert (*point(choice), choice.expected_cost) == pytest.approx((*expected, cost))
    assert (choice.evaluation, choice.certified) == ("in_sample", False)


def test_costs_that_class_weights_cannot_express():
    y, scores = table(
        "y,lo,mid,hi / lo,.9,.1,0 / lo,.49,.02,.49 / mid,.05,.9,.05 / hi,.49,.02,.49 / hi,0,.1,.9"
    )
    choice = pick(y, scores, costs={("lo", "hi"): 10, ("hi", "lo"): 10}, holdout=0)
    assert choice.rule.predict(scores).tolist() == ["lo", "mid", "mid", "mid", "hi"]
    assert choice.expected_cost == pytest.approx(0.4)


def test_limits_of_zero_can_be_met_on_scores_of_exactly_zero():
    y, scores = table("y,a,b,c / a,1,0,0 / b,0,1,0 / c,0,0,1 / c,0,1,0")
    assert pick(y, scores, holdout=0).expected_cost == pytest.approx(1 / 4)
    choice = pick(y, scores, limits={("c", "a"): 0, ("c", "b"): 0}, holdout=0)
    assert choice.rule.predict(scores).tolist() == ["a", "c", "c", "c"]


@pytest.mark.parametrize(
    ("text", "limits", "expected"),
    [
        (
            "y,p / n,.9999999999991 / n,.9999999999992 / p,.9999999999993 / p,.9999999999994",
            None,
            "nnpp",
        ),
        ("y,p / n,0 / n,1e-30 / p,2e-30 / p,3e-30", None, "nnpp"),
        ("y,p / n,-2 / n,0.8 / p,0.9 / p,3", None, "nnpp"),
        ("y,p / p,.3 / n,.6 / p,.9 / n,1", {("n", "p"): 0}, "nnnn"),
    ],
)
def test_a_saved_rule_decides_as_the_chosen_one(text, limits, expected, tmp_path):
    y, scores = table(text)
    pick(y, scores, limits=limits, holdout=0).rule.save(tmp_path / "rule.json")
    rule = rocfront.load(tmp_path / "rule.json")
    assert "".join(rule.predict(scores)) == expected
    assert "".join(rule.predict(scores[1:3])) == expected[1:3]


def least_cost_of_any_loss_matrix(y, scores, costs, big=2_000):
    """Solve an integer programme for a loss matrix under which each decision wins by 1."""
    rows, size = scores.shape
    pairs = [(i, j, k) for i in range(rows) for j, k in itertools.permutations(range(size), 2)]
    leads = np.zeros((len(pairs), size + rows, size))
    for lead, (row, called, rival) in zip(leads, pairs, strict=True):
        lead[:size, rival], lead[:size, called] = scores[row], -scores[row]
        lead[size + row, called] = -big - 1
    one_each = np.kron(np.eye(size + rows)[size:], np.ones(size))
    is_choice = np.arange((size + rows) * size) >= size * size
    solution = milp(
        np.append(np.zeros(size * size), costs[y]),
        constraints=[
            LinearConstraint(leads.reshape(len(pairs), -1), -big),
            LinearConstraint(one_each, 1, 1),
        ],
        integrality=is_choice,
        bounds=Bounds(0, np.where(is_choice, 1, big)),
    )
    return solution.fun / rows


@pytest.mark.parametrize(("seed", "size", "rows"), [(3, 3, 24), (10, 3, 36), (2, 4, 30)])
def test_the_search_finds_what_an_integer_programme_proves_best(seed, size, rows):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % size
    scores = softmax(np.eye(size)[y] + rng.standard_normal((rows, size)), axis=1)
    costs = rng.integers(1, 6, (size, size)) * (1 - np.eye(size))
    found = pick(y, scores, costs=costs, holdout=0).expected_cost
    assert found == pytest.approx(least_cost_of_any_loss_matrix(y, scores, costs))


def test_the_order_of_rows_and_classes_changes_nothing():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=200)
    scores, order = softmax(np.eye(3)[y] + rng.standard_normal((200, 3)), axis=1), [2, 0, 1]
    plain = pick(y, scores, costs={(1, 2): 3}, holdout=0)
    mixed = pick(y[::-1], scores[::-1, order], classes=order, costs={(1, 2): 3}, holdout=0)
    assert_allclose(mixed.counts, plain.counts[order][:, order])


def test_referral_takes_the_rows_between_two_thresholds():
    y, scores = table(TABLE_T)
    choice = pick(y, scores, refer=0.2, holdout=0)
    assert choice.rule.predict(scores).tolist() == ["n"] * 3 + ["refer"] * 5 + ["p"] * 2
    assert (choice.expected_cost, choice.referred.value) == pytest.approx((0.1, 0.5))
    assert pick(y, scores, refer=0.2, max_share={"refer": 0.2}, holdout=0).referred.value <= 0.2


def test_a_mixture_reaches_between_thresholds():
    y, scores = table(TABLE_T)
    options = {"costs": {("p", "n"): 5}, "limits": {("n", "p"): 1 / 3}, "holdout": 0}
    assert point(pick(y, scores, **options)) == pytest.approx((1 / 6, 1 / 4))
    choice = pick(y, scores, **options, randomize=True)
    assert point(choice) == pytest.approx((1 / 3, 1 / 8))
    drawn = choice.rule.predict(np.full(10_000, 0.5), random_state=0)
    assert np.mean(drawn == "p") == pytest.approx(0.5, abs=0.02)


def test_limits_in_conflict_say_how_far_each_must_give():
    with pytest.raises(InfeasibleError) as caught:
        pick(*table(TABLE_T), limits={("n", "p"): 0.1}, min_recall={"p": 0.9}, holdout=0)
    assert [shortfall["tightest"] for shortfall in caught.value.shortfalls] == [0.5, 0.5]
