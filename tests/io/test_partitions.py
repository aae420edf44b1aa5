"""A Dask or Spark frame gets the results of a pandas one, and its rows are not gathered."""

from dataclasses import replace

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import rocfront
from rocfront import InputError, Rule
from rocfront.rules.mixture import Mixture
from rocfront.rules.policies import LeastRisk, constant_losses
from tests.io.export.engines import WITH_SPARK, spark_session
from tests.io.export.rules import feature_rules

rng = np.random.default_rng(0)
Y = rng.choice(3, 1500, p=[0.6, 0.3, 0.1])
NAMES = ["a", "b.c", "d"]
FRAME = pd.DataFrame(softmax(2 * rng.normal(2 * np.eye(3)[Y]), axis=1), columns=NAMES)
FRAME = FRAME.assign(truth=np.array(NAMES)[Y], size=rng.uniform(0, 9, 1500), id=range(1500))
FRAME = FRAME[FRAME.columns[::-1]]


def on_dask(frame):
    return dd.from_pandas(frame, npartitions=20)


def on_spark(frame):
    import pyarrow as pa

    return spark_session().createDataFrame(pa.table(frame)).repartition(3)


def gathered(decisions):
    if isinstance(decisions, dd.Series):
        return decisions.compute().tolist()
    return decisions.toArrow().sort_by("id")["decision"].to_pylist()


engines = pytest.mark.parametrize("lazy", [on_dask, *[on_spark] * WITH_SPARK])


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "amounts"])
def case(request):
    stated = {"costs": {("d", "a"): 5}, "refer": 0.4, "min_recall": {"d": 0.3}}
    if request.param:
        costs = {("any", "any"): 0, ("a", "stop"): 3}
        stated = {"costs": costs, "costs_per_amount": {("d", "go"): 4}, "actions": ["go", "stop"]}
    amount = FRAME["size"] if request.param else None
    rule = rocfront.pick(FRAME["truth"], FRAME[NAMES], amount=amount, **stated).rule
    return rule, amount, "size" if request.param else None


@engines
def test_every_method_agrees_with_pandas(case, lazy):
    rule, amounts, name = case
    frame = lazy(FRAME)
    assert (
        gathered(rule.predict(frame, amount=name)) == rule.predict(FRAME, amount=amounts).tolist()
    )

    ours = rule.evaluate(frame["truth"], frame, amount=name, independent=True)
    plain = rule.evaluate(FRAME["truth"], FRAME, amount=amounts)
    pd.testing.assert_frame_equal(ours.to_frame(), plain.to_frame())
    assert (ours.limits, ours.warnings) == (plain.limits, ())
    assert ours.expected_cost == pytest.approx(plain.expected_cost)
    assert ours.expected_cost_error == pytest.approx(plain.expected_cost_error, rel=0.02)

    watched, plain = rule.monitor(frame, amount=name), rule.monitor(FRAME, amount=amounts)
    pd.testing.assert_frame_equal(watched.to_frame(), plain.to_frame())


@engines
def test_each_partition_of_a_mixture_draws_afresh(lazy):
    parts = tuple((LeastRisk(loss), None) for loss in constant_losses(3, 3)[:2])
    rule = replace(Rule.from_costs(classes=NAMES), policy=Mixture(np.array([0.5, 0.5]), parts))
    decisions = rule.predict(lazy(FRAME), random_state=0)
    drawn = np.equal(gathered(decisions), "a")
    assert gathered(decisions) == gathered(decisions)
    assert 0.45 < drawn.mean() < 0.55
    assert 0.4 < np.mean(drawn[75:] == drawn[:-75]) < 0.6


@engines
def test_refusals(lazy):
    rule, frame = Rule.from_costs(classes=NAMES), lazy(FRAME)
    with pytest.raises(InputError, match=r"'d' .* is missing"):
        rule.predict(lazy(FRAME.drop(columns="d")))
    with pytest.raises(InputError, match="y_true must be one of its columns"):
        rule.evaluate(FRAME["truth"], frame)
    with pytest.raises(InputError, match="takes no sample_weight, groups"):
        rule.evaluate("truth", frame, groups="id")
    with pytest.raises(InputError, match="missing or infinite"):
        rule.monitor(lazy(FRAME.assign(a=np.nan)))
    with pytest.raises(InputError, match="no rows"):
        rule.monitor(frame[frame["id"] < 0])


def test_predict_runs_nothing_until_asked():
    def refuse(*args, **options):
        raise AssertionError("it was computed")

    with dask.config.set(scheduler=refuse):
        decisions = Rule.from_costs(classes=NAMES).predict(on_dask(FRAME))
        with pytest.raises(AssertionError, match="it was computed"):
            decisions.compute()


def test_a_series_with_empty_partitions_joins_its_frame():
    frame = on_dask(FRAME)
    frame, rule = frame[frame["id"] >= 1400], Rule.from_costs(classes=[0, 1], refer=0.2)
    decided = frame.assign(decision=rule.predict(frame["a"], refer_label=-1)).compute()
    assert decided["decision"].dtype == np.int64
    assert decided["decision"].tolist() == rule.predict(decided["a"], refer_label=-1).tolist()


def test_an_evolved_rule_reads_features():
    rule, frame = feature_rules(True)["blend"]
    assert gathered(rule.predict(on_dask(frame.assign(id=0)))) == rule.predict(frame).tolist()


def test_labels_of_other_rows_are_refused():
    with pytest.raises(InputError, match="hold other rows"):
        Rule.from_costs(classes=NAMES).evaluate(on_dask(FRAME["truth"][75:]), on_dask(FRAME))
