"""An exported rule decides as `predict` does, in each real engine."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rocfront import Rule
from rocfront.rules.policies import Thresholds
from tests.io.export.engines import ENGINES, SQL_ENGINES
from tests.io.export.rules import feature_rules, predicted, score_rules

SCORE_RULES = score_rules()
RULES, NOMINAL_RULES = SCORE_RULES | feature_rules(False), feature_rules(True)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", RULES)
def test_every_row_gets_the_decision_of_predict(name, engine):
    rule, frame = RULES[name]
    expected = predicted(rule, frame)
    assert len(set(expected)) > 1 or name == "constant"
    assert engine(rule, frame) == expected


@pytest.mark.parametrize("engine", SQL_ENGINES)
@pytest.mark.parametrize("name", ["prototypes", "blend"])
def test_categories_are_matched_as_predict_does(name, engine):
    rule, frame = NOMINAL_RULES[name]
    frame = frame.assign(colour=np.resize([" RED", "red", "it's blue", "7.0", "new", None], 200))
    assert engine(rule, frame) == predicted(rule, frame)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("name", "bad_rows"),
    [
        (
            "matrix",
            [[np.nan, 0.5, 0.5], [0.5, 0.5, np.nan], [20, 30, 50], [-1, 1, 1], [np.inf, 0, 0]],
        ),
        ("constant", [[np.nan, 0.5], [1.5, 0.5]]),
        ("logits", [[np.nan, 0, 1], [np.inf, 0, 1], [-np.inf] * 3, [np.nan] * 3]),
        ("one logit", [[np.nan]]),
        ("log probability", [[np.nan, 0], [0.5, 0], [np.inf, 0]]),
        ("amounts", [[0.5, 0.5, np.nan], [0.5, 0.5, -1]]),
        ("linear", [[np.inf, 0, 0]]),
    ],
)
def test_a_row_that_predict_refuses_gets_no_decision(name, bad_rows, engine):
    rule, good = RULES[name]
    bad = pd.DataFrame(bad_rows, columns=good.columns, dtype=float)
    for row in range(len(bad)):
        with pytest.raises(ValueError, match=r"missing|outside|above|finite"):
            predicted(rule, bad[row : row + 1])
    frame = pd.concat([good[:5], bad], ignore_index=True)
    assert engine(rule, frame) == predicted(rule, good[:5]) + [None] * len(bad)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_score_on_a_cut_stays_on_its_side(engine):
    rng = np.random.default_rng(1)
    cuts = np.unique([*rng.standard_normal(40) * 10.0 ** rng.integers(-320, 300, 40), 0.1, 5e-324])
    rule = Rule.from_costs(classes=["a", "b"], positive="b", score_type="logit")
    rule = replace(rule, policy=Thresholds(cuts, tuple(np.arange(len(cuts) + 1) % 2)))
    frame = pd.DataFrame({"b": [*cuts, *np.nextafter(cuts, np.inf)]})
    assert engine(rule, frame) == predicted(rule, frame)


@pytest.mark.parametrize("engine", ENGINES)
def test_names_stay_text(engine):
    names = ["Crohn's", 'say "no"', "a`b; -- c", "back\\slash\\", "two\nlines", "%s {0} ? é"]
    frame = pd.DataFrame(np.eye(len(names)), columns=names)
    assert engine(Rule.from_costs(classes=names), frame, "my table; select") == names


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("refer", "expected"), [(None, [0, 0, 1]), (0.2, ["0", "refer", "1"])])
def test_integer_labels_stay_so_unless_text_is_among_them(engine, refer, expected):
    rule = Rule.from_costs(classes=[0, 1], refer=refer)
    assert engine(rule, pd.DataFrame({"1": [0.1, 0.5, 0.9]})) == expected
