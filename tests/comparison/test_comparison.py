import numpy as np
import pytest
from scipy.special import expit, logit

from benchmarks.gaussians import draw
from rocfront import InputError, compare, roc_front
from tests.tables import table


def test_a_model_ties_with_itself_in_another_column_order():
    y, scores = table("y,a,b,c / a,.6,.3,.1 / b,.5,.4,.1 / a,.4,.5,.1 / c,.2,.2,.6")
    result = compare(y, {"A": scores, "B": scores[["c", "a", "b"]]}, holdout=0)
    assert result.aec_difference["A", "B"].value == 0
    assert float(result.delta["A", "B"]) == float(result.delta["B", "A"]) == 0
    assert (result.best, result.wins, result.win_share) == (None, (), {"A": 0, "B": 0})


def blurred(scores, width, rng):
    return expit(logit(scores[:, 1]) + width * rng.standard_normal(len(scores)))


def test_a_better_model_wins_by_more_than_the_paired_interval():
    rng = np.random.default_rng(0)
    y, scores = draw(4_000, 2, rng)
    result = compare(y, {"blurred": blurred(scores, 2, rng), "sharp": scores})
    gap, lower, upper = result.aec_difference["sharp", "blurred"]
    assert gap == pytest.approx(result.aec["sharp"].value - result.aec["blurred"].value)
    assert lower < gap < upper < 0
    assert upper - gap < 2.13 * np.hypot(*(aec.sampling_error for aec in result.aec.values()))
    assert result.best == "sharp"
    assert {win.model for win in result.wins if win.clear} == {"sharp"}
    verdicts = compare(y, {"noise": rng.random(4_000), "truth": y / 1}).verdicts
    assert verdicts[1] == "truth is cheapest, beyond chance, along nearly all of every cost curve."


def test_equally_good_models_are_seldom_told_apart():
    rng = np.random.default_rng(0)

    def claims():
        y, scores = draw(1_000, 2, rng)
        result = compare(y, {name: blurred(scores, 2, rng) for name in "ab"})
        return result.best is not None, any(win.clear for win in result.wins)

    assert np.sum([claims() for _ in range(40)], axis=0).max() <= 6


def test_each_model_wins_under_the_costs_that_suit_it():
    rng = np.random.default_rng(0)
    y = np.arange(6_000) % 2
    noise, lucky = rng.uniform(0.3, 0.7, 6_000), rng.random(6_000) < 0.6
    models = {
        "rules in": np.where(lucky & (y == 1), 1, noise),
        "rules out": np.where(lucky & (y == 0), 0, noise),
    }
    result = compare(y, models)
    rules_in, rules_out = (win for win in result.wins if win.clear)
    assert (rules_in.model, rules_in.true, rules_in.called) == ("rules in", 1, 0)
    assert rules_in.high <= 0.5 <= rules_out.low
    assert "rules in is cheapest, beyond chance, where true 1 called 0 costs" in result.verdicts[1]
    assert result.best is None


def test_fronts_are_compared_without_intervals():
    rng = np.random.default_rng(0)
    y, scores = draw(600, 2, rng)
    fronts = {"sharp": roc_front(y, scores), "blurred": roc_front(y, blurred(scores, 3, rng))}
    result = compare(None, fronts)
    assert result.aec_difference["sharp", "blurred"].value < 0
    assert (result.paired, result.best) == (False, None)
    with pytest.raises(InputError, match="same holdout"):
        compare(None, fronts | {"in-sample": roc_front(y, scores, holdout=0)})
