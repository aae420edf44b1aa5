import sqlite3
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sqlglot
from sqlglot import exp

from rocfront import InputError, Rule
from rocfront.rules.architectures import Neighbours
from rocfront.rules.mixture import Mixture
from tests.io.export.engines import duckdb, sqlite
from tests.io.export.rules import feature_rules, predicted, score_rules

RULES = score_rules() | feature_rules(True)
SICK = Rule.from_costs({("sick", "well"): 9}, classes=["sick", "well"], positive="sick")


@pytest.mark.parametrize("dialect", ["postgres", "spark", "bigquery", "snowflake"])
def test_each_dialect_parses_as_one_query_with_its_names_intact(dialect):
    for name in ("logits", "amounts", "mlp"):
        sqlglot.parse_one(RULES[name][0].to_sql(dialect=dialect), dialect)
    names = ["it's", 'a "b"; DROP TABLE c; --', "/* d"]
    (query,) = sqlglot.parse(Rule.from_costs(classes=names).to_sql("x.y; z", dialect), dialect)
    assert {each.name for each in query.find_all(exp.Column) if each.table} == set(names)
    assert {each.name for each in query.find_all(exp.Literal)} >= set(names)
    assert [(t.db, t.name) for t in query.find_all(exp.Table) if t.db] == [("x", "y; z")]


def test_text_in_sqlite_is_a_score_only_if_it_is_a_number():
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE scores (sick TEXT)")
    database.executemany("INSERT INTO scores VALUES (?)", [["0.2"], ["1e-3"], [""], ["NA"], [None]])
    decisions = [row[1] for row in database.execute(SICK.to_sql(dialect="sqlite"))]
    assert decisions == ["sick", "well", None, None, None]


def test_a_column_that_sqlite_lacks_is_an_error():
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        sqlite(SICK, pd.DataFrame({"other": [0.5]}))


@pytest.mark.parametrize("engine", [sqlite, duckdb])
def test_more_classes_than_a_function_takes_arguments(engine):
    names, rng = [f"c{k}" for k in range(130)], np.random.default_rng(0)
    costs = np.eye(130, k=1) * 5 + np.eye(130, k=-129)
    rule = Rule.from_costs(costs, classes=names, score_type="logit")
    frame = pd.DataFrame(rng.standard_normal((20, 130)), columns=names)
    assert engine(rule, frame) == predicted(rule, frame)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: SICK.to_sql(dialect="oracle"), "no dialect 'oracle'"),
        (lambda: SICK.to_sql("a..b"), "SCHEMA.TABLE"),
        (lambda: SICK.to_sql(column="sick"), "cannot be named 'sick'"),
        (lambda: SICK.to_sql(amount="size"), "Leave out --amount"),
        (lambda: Rule.from_costs(classes=["${env:HOME}", "b"]).to_sql("t", "spark"), "as text"),
        (lambda: Rule.from_costs(classes=range(400)).to_sql(), "too large for SQL"),
    ],
)
def test_refusals(write, message):
    with pytest.raises(InputError, match=message):
        write()


@pytest.mark.parametrize("write", [Rule.to_sql, Rule.to_onnx])
def test_rules_without_steps_are_refused_by_name(write):
    mixture = Mixture(np.array([0.5, 0.5]), ((SICK.policy, None),) * 2)
    with pytest.raises(InputError, match="mixture cannot be exported"):
        write(replace(SICK, policy=mixture))
    rule = RULES["linear"][0]
    neighbours = Neighbours(3, 6, 1, np.zeros((3, 6)), np.arange(3))
    model = replace(rule.model, architecture=neighbours, parameters=np.ones(2))
    with pytest.raises(InputError, match="'knn' cannot be exported"):
        write(replace(rule, model=model))
