import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn.metrics import precision_score, recall_score

from benchmarks.gaussians import draw
from rocfront import InputError, RocfrontWarning, Rule, pick
from tests.tables import table

ARGMAX = Rule.from_costs(classes=["a", "b", "c"])


def test_few_errors_or_none_still_get_intervals():
    result = ARGMAX.evaluate(
        *table("y,a,b,c / a,.8,.1,.1 x20 / b,.1,.8,.1 x20 / c,.1,.1,.8 x18 / c,.8,.1,.1 x2")
    )
    assert (result.rates[2, 0], result.lower[2, 0], result.upper[2, 0]) == pytest.approx(
        (0.1, 0.012, 0.317), abs=5e-4
    )
    assert_allclose(result.upper[result.counts == 0], 0.168, atol=5e-4)
    assert result.precision["a"] == pytest.approx((20 / 22, *binomtest(20, 22).proportion_ci()))


def test_recall_and_precision_are_scikit_learns():
    rng = np.random.default_rng(0)
    (y, scores), weights = draw(500, 3, rng), rng.random(500)
    result = Rule.from_costs(classes=range(3)).evaluate(y, scores, sample_weight=weights)
    for ours, theirs in ((result.recall, recall_score), (result.precision, precision_score)):
        expected = theirs(y, scores.argmax(axis=1), average=None, sample_weight=weights)
        assert_allclose([figure.value for figure in ours.values()], expected)


def test_priors_move_precision_and_widen_its_interval():
    y, scores = table("y,p / n,.1 x90 / n,.9 x10 / p,.9 x80 / p,.1 x20")
    rule = pick(y, scores, priors={"p": 0.2}, holdout=0).rule
    value, lower, upper = rule.evaluate(y, scores).precision["p"]
    assert value == pytest.approx(0.2 * 0.8 / (0.2 * 0.8 + 0.8 * 0.1))
    level = 1 - 2 * (1 - 0.975**0.5)
    hits, alarms = binomtest(80, 100).proportion_ci(level), binomtest(10, 100).proportion_ci(level)
    assert lower == pytest.approx(hits.low / (hits.low + 4 * alarms.high))
    assert upper == pytest.approx(hits.high / (hits.high + 4 * alarms.low))


def test_a_class_without_rows_has_unknown_rates_not_zero():
    with pytest.warns(RocfrontWarning, match="'c' has no rows"):
        result = ARGMAX.evaluate(*table("y,a,b,c / a,.7,.2,.1 / b,.6,.2,.2"))
    assert np.isnan(result.rates[2]).all()
    assert (result.lower[2].tolist(), result.upper[2].tolist()) == ([0, 0, 0], [1, 1, 1])
    assert result.expected_cost == 0.5


@pytest.mark.parametrize(
    ("missed", "verdict"), [(2, "met"), (10, "likely met"), (12, "likely broken"), (20, "broken")]
)
def test_a_verdict_says_whether_chance_could_explain_it(missed, verdict):
    rule = pick(*table("y,p / n,.1 / p,.9"), min_recall={"p": 0.9}, holdout=0).rule
    (result,) = rule.evaluate(*table(f"y,p / p,.1 x{missed} / p,.9 x{100 - missed}")).limits
    assert (result.value, result.verdict) == (pytest.approx(1 - missed / 100), verdict)
    assert result.lower < result.value < result.upper


def test_columns_that_changed_places_are_refused():
    y, scores = draw(500, 3, np.random.default_rng(0))
    with pytest.raises(InputError, match="worse than chance"):
        Rule.from_costs(classes=range(3)).evaluate(y, scores[:, [1, 0, 2]])
