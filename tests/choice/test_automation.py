import numpy as np
import pytest

from benchmarks.worlds import THREE, World
from rocfront import InfeasibleError, InputError, pick


def test_an_accuracy_refers_little_more_than_it_must(three_classes):
    choice = pick(*three_classes, min_accuracy=0.95)
    assert choice.certified
    assert choice.decisions[-1] == "refer"
    assert 0.95 < 1 - World(0, THREE).limited(choice.rule)[0] < 0.965
    assert choice.accuracy.value == pytest.approx(
        np.trace(choice.counts) / choice.counts[:, :3].sum()
    )


def test_an_accuracy_that_the_model_already_has_refers_nothing(three_classes):
    assert pick(*three_classes, min_accuracy=0.8).referred.value == 0


def test_a_class_that_cannot_reach_a_precision_is_always_referred():
    y, scores, _ = World(4_000, (0.25,) * 4, (3.5,)).draw(np.random.default_rng(0))
    alike = y >= 2
    y[alike] = np.random.default_rng(1).integers(2, 4, alike.sum())
    choice = pick(y, scores, min_precision={"any": 0.9})
    assert choice.automated_classes == (0, 1)
    assert set(choice.rule.predict(scores, refer_label=-1)) == {0, 1, -1}
    assert [limit.verdict for limit in choice.limits] == ["met", "met"]


def test_a_refusal_fits_a_screen_at_many_classes():
    rng = np.random.default_rng(0)
    y = np.arange(2_000) % 100
    scores = 2 * np.eye(100)[y] + rng.standard_normal((2_000, 100))
    for limit in ({"min_precision": {"any": 0.99}}, {"min_recall": dict.fromkeys(range(9), 0.99)}):
        with pytest.raises(InfeasibleError, match="could be certified") as caught:
            pick(y, scores, **limit)
        assert len(str(caught.value)) < 1_200


def test_a_precision_for_each_class_takes_no_mixture(three_classes):
    with pytest.raises(InputError, match="--randomize"):
        pick(*three_classes, min_precision={"any": 0.9}, randomize=True)


def test_the_price_of_a_limit_is_the_gap_to_the_rule_without_it(three_classes):
    y, scores = three_classes
    arguments = {
        "y_true": y[:1_000],
        "y_score": scores[:1_000],
        "test": (y[1_000:], scores[1_000:]),
    }
    limited, free = pick(**arguments, min_recall={2: 0.95}), pick(**arguments)
    price = limited.price_of_limits
    assert price.total == pytest.approx(limited.expected_cost - free.expected_cost, abs=0.005)
    assert 0 < price.saved_by_twice_the_labels < price.margin < price.total


def test_a_refusal_says_what_accuracy_could_be_had(three_classes):
    with pytest.raises(InfeasibleError) as caught:
        pick(*three_classes, min_accuracy=1)
    assert caught.value.shortfalls[0]["tightest"] > 0.98


def test_new_costs_do_not_guess_a_cost_of_referral_that_differed_by_class(three_classes):
    rule = pick(*three_classes, refer=0.2, costs={(0, "refer"): 0.9}, holdout=0.5).rule
    with pytest.raises(InputError, match="refer="):
        rule.with_conditions(costs={(2, 0): 5})
