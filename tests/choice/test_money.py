"""Actions, amounts and gains."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.worlds import World
from rocfront import InputError, Rule, load, pick

LENDING = {
    "actions": ["approve", "review", "decline"],
    "costs": {("any", "review"): 300, ("any", "any"): 0},
    "costs_per_amount": {("bad", "approve"): 0.75, ("good", "decline"): 0.08},
}


@pytest.fixture(scope="module")
def loans():
    rng = np.random.default_rng(0)
    y, scores, _ = World(4_000, (0.2, 0.8), (1.2,)).draw(rng)
    return np.array(["bad", "good"])[y], scores, rng.lognormal(8.5, 0.8, 4_000)


def test_worked_decisions_depend_on_the_amount():
    rule = Rule.from_costs(classes=["bad", "good"], **LENDING)
    scores = [[0.1, 0.9], [0.1, 0.9], [0.05, 0.95]]
    decided = rule.predict(scores, amount=[1_000, 10_000, 1_000])
    assert decided.tolist() == ["decline", "review", "approve"]
    with pytest.raises(InputError, match="amount"):
        rule.predict(scores)


def test_the_total_is_the_sum_of_what_each_row_costs(loans, tmp_path):
    y, scores, amount = loans
    choice = pick(y, scores, amount=amount, max_share={"review": 0.05}, **LENDING)
    assert choice.certified
    choice.rule.save(tmp_path / "rule.json")
    rule = load(tmp_path / "rule.json")
    decided = rule.predict(scores, amount=amount)
    lost = (y == "bad") * (decided == "approve") * 0.75 + (y == "good") * (
        decided == "decline"
    ) * 0.08
    result = rule.evaluate(y, scores, amount=amount)
    assert result.total_cost == pytest.approx(lost @ amount + 300 * (decided == "review").sum())
    assert 0.03 < np.mean(decided == "review") < 0.055


def test_beside_money_no_cell_is_given_a_cost_of_one(loans):
    y, scores, amount = loans
    with pytest.raises(InputError, match="any:any"):
        pick(y, scores, amount=amount, **LENDING | {"costs": {("any", "review"): 300}})


@pytest.mark.parametrize("missing", ["amount", "costs_per_amount"])
def test_an_amount_and_its_costs_come_together(loans, missing):
    y, scores, amount = loans
    with pytest.raises(InputError, match="amount"):
        pick(y, scores, **LENDING | {"amount": amount, missing: None})


@given(
    st.lists(st.integers(-1_000, 1_000), min_size=3, max_size=3),
    st.sampled_from([{}, {"min_recall": {2: 0.8}}, {"min_recall": {2: 0.8}, "holdout": 0}]),
)
def test_a_constant_added_to_a_class_s_costs_changes_no_decision(three_classes, constants, more):
    y, scores = (part[:400] for part in three_classes)
    costs = np.array([[0, 1, 2], [3, 0, 1], [2, 4, 0]])
    plain, moved = (pick(y, scores, costs=costs + c, **more) for c in (0, np.c_[constants]))
    assert (moved.rule.predict(scores) == plain.rule.predict(scores)).all()
    assert moved.savings == pytest.approx(plain.savings)


def test_only_a_rule_that_needs_version_two_has_it(loans):
    y, scores, amount = loans
    costs = {("bad", "good"): 5}
    assert Rule.from_costs(costs, classes=["bad", "good"]).to_json()["version"] == 1
    gains = costs | {("good", "good"): -1}
    assert Rule.from_costs(gains, classes=["bad", "good"]).to_json()["version"] == 2
    assert pick(y, scores, amount=amount, **LENDING).rule.to_json()["version"] == 2


def test_new_conditions_keep_the_actions_and_the_amount(loans):
    y, scores, amount = loans
    rule = pick(y, scores, amount=amount, **LENDING).rule
    dearer = rule.with_conditions(costs=LENDING["costs"] | {("any", "review"): 1e6})
    assert set(dearer.predict(scores, amount=amount)) == {"approve", "decline"}


def test_monitoring_gives_no_cost_from_a_few_rows_or_from_other_amounts(loans):
    y, scores, amount = loans
    choice = pick(y, scores, amount=amount, **LENDING)
    monitor = choice.rule.monitor
    assert monitor(scores, amount=amount).expected_cost == pytest.approx(choice.expected_cost, 0.1)
    assert monitor(scores, amount=10 * amount).expected_cost is None
    few = monitor(scores[:20], amount=amount[:20])
    assert few.priors is few.drift is few.expected_cost is None
    assert "at least 50 rows" in few.warnings[0]
