import numpy as np
import pytest

from benchmarks.gaussians import BEST_COST, TWO_LIMITS, draw, judge, true_rates
from rocfront import InfeasibleError, RocfrontWarning, pick, roc_front


@pytest.mark.parametrize(
    ("rows", "limit", "rank"), [(100, 0.05, 99), (200, 0.05, 196), (149, 0.02, 149)]
)
def test_one_limit_on_two_classes_is_the_umbrella_algorithm(rows, limit, rank):
    scores = np.append(np.arange(1, rows + 1), np.linspace(0.1, rows + 0.6, 5 * rows))
    y = np.repeat([0, 1], [rows, 5 * rows])
    choice = pick(y, scores, costs={(1, 0): 100}, limits={(0, 1): limit})
    assert choice.counts[0].tolist() == [rank, rows - rank]
    assert choice.certificate.rows == (rows, 5 * rows)


def test_a_certified_rule_is_not_needlessly_dear():
    choice = pick(*draw(12_000, 3, np.random.default_rng(0)), limits=TWO_LIMITS)
    rates = true_rates(choice.rule.predict, 3, range(3))
    assert judge(rates, choice.conditions, 3)["cost"] < 1.15 * BEST_COST
    assert (choice.evaluation, sum(choice.certificate.rows)) == ("certifying", 8_400)


def test_certifying_rows_neither_calibrate_nor_order():
    rng = np.random.default_rng(0)
    planning, fresh = draw(900, 3, rng), [draw(2_000, 3, rng) for _ in range(2)]
    first, second = (pick(*planning, limits=TWO_LIMITS, test=test).rule for test in fresh)
    assert first.to_json()["model"] == second.to_json()["model"]
    assert first.certificate.rows == tuple(np.bincount(fresh[0][0]))


def test_a_slack_limit_leaves_the_bayes_rule():
    rows = draw(3_000, 3, np.random.default_rng(0))
    rule = pick(*rows, limits={(0, 1): 0.5}).rule
    assert rule.policy.loss == pytest.approx(1 - np.eye(3), abs=0.01)
    with pytest.warns(RocfrontWarning, match="does not keep the limits"):
        assert rule.with_conditions(costs={(0, 1): 2}).certificate is None


@pytest.mark.parametrize("size", [2, 3])
def test_too_few_rows_say_how_many_would_do_and_what_could_be_had(size):
    y = np.repeat(np.arange(size), 100)
    scores = np.eye(size)[y] * 0.7 + 0.3 / size
    with pytest.raises(InfeasibleError, match="149 rows of 1: 49 more") as caught:
        pick(y, scores, limits={(1, "any"): 0.02})
    (shortfall,) = caught.value.shortfalls
    assert shortfall["tightest"] == pytest.approx(0.0296)
    assert pick(y, scores, limits={(1, "any"): shortfall["tightest"]}).certified
    with pytest.raises(InfeasibleError, match="No number of rows certifies 0%"):
        pick(y, scores, limits={(1, "any"): 0})


def test_without_certifying_the_rates_are_held_out():
    choice = pick(*draw(3_000, 3, np.random.default_rng(0)), limits=TWO_LIMITS, certify=False)
    assert (choice.evaluation, choice.certified) == ("held_out", False)
    assert choice.counts.sum() == pytest.approx(1_500, abs=3)
    rates = true_rates(choice.rule.predict, 3, range(3))
    assert rates[1, 0] < 0.1
    assert "with a margin for chance" in choice.notes[-1]
    assert BEST_COST < choice.expected_cost < 1.35 * BEST_COST


def test_a_limit_among_many_classes():
    rng = np.random.default_rng(0)
    y = np.arange(8_000) % 40
    logits = 2.5 * np.eye(40)[y] + rng.standard_normal((8_000, 40))
    choice = pick(y, logits, min_recall={3: 0.8}, min_precision={5: 0.7})
    assert choice.certified
    # Passing with room to spare would be a waste.
    assert min(result.lower - result.asked for result in choice.limits) < 0.05
    assert choice.recall[7].value > 0.5


def two_classes(rows, share, rng):
    y = (rng.random(rows) < share).astype(int)
    return y, 2 * y + rng.standard_normal(rows)


def test_test_rows_of_another_mix_do_not_flatter_a_precision():
    rng = np.random.default_rng(0)
    rare, balanced = two_classes(8_000, 0.05, rng), two_classes(8_000, 0.5, rng)
    with pytest.warns(RocfrontWarning, match="another class mix"):
        choice = pick(*rare, costs={(1, 0): 20}, min_precision={1: 0.5}, test=balanced)
    assert choice.certificate.class_mix[1] == pytest.approx(0.05, abs=0.01)
    assert choice.rule.evaluate(*two_classes(200_000, 0.05, rng)).precision[1].value > 0.5
    assert choice.rule.evaluate(*balanced).expected_cost == pytest.approx(choice.expected_cost)


def test_cost_and_precision_on_test_rows_are_for_one_class_mix():
    rng = np.random.default_rng(0)
    first, test = two_classes(600, 0.3, rng), two_classes(600, 0.35, rng)
    for choice in (pick(*first, test=test), roc_front(*first).pick(test=test)):
        rows = choice.rates * np.array([*choice.priors.values()])[:, None]
        assert choice.precision[1].value == pytest.approx(rows[1, 1] / rows[:, 1].sum())
        assert choice.expected_cost == pytest.approx(choice.rule.evaluate(*test).expected_cost)


def test_a_front_whose_held_out_rows_have_another_mix_certifies_for_the_first():
    rng = np.random.default_rng(0)
    front = roc_front(*two_classes(4_000, 0.1, rng), test=two_classes(4_000, 0.5, rng))
    with pytest.warns(RocfrontWarning, match="another class mix"):
        choice = front.pick(min_precision={1: 0.4})
    assert choice.certificate.class_mix[1] == pytest.approx(0.1, abs=0.02)


def test_a_rare_class_that_grows_rarer_is_noticed():
    rng = np.random.default_rng(0)
    rule = pick(*two_classes(8_000, 0.05, rng), min_precision={1: 0.5}).rule
    assert not rule.evaluate(*two_classes(8_000, 0.05, rng)).warnings
    with pytest.warns(RocfrontWarning, match="another class mix"):
        rule.evaluate(*two_classes(8_000, 0.005, rng))


@pytest.mark.parametrize("rows", [slice(2_000), slice(2_000, 500, -1), slice(1_800, None)])
def test_test_rows_that_were_used_before_certify_nothing(rows):
    y, scores = draw(4_000, 3, np.random.default_rng(0))
    arguments = {"limits": TWO_LIMITS, "test": (y[rows], scores[rows])}
    with pytest.raises(InfeasibleError, match="repeat rows"):
        pick(y[:2_000], scores[:2_000], **arguments)
    with pytest.warns(RocfrontWarning, match="repeat rows"):
        choice = pick(y[:2_000], scores[:2_000], **arguments, certify=False)
    assert (choice.certified, choice.evaluation) == (False, "in_sample")


def test_a_refusal_names_the_nearest_rule_and_not_the_first():
    rows = draw(1_500, 3, np.random.default_rng(15))
    with pytest.raises(InfeasibleError) as caught:
        pick(*rows, min_precision={2: 0.97})
    assert caught.value.shortfalls[0]["tightest"] > 0.7
