"""The published schema, and the manual's lines that apply a rule without rocfront."""

import json
import os
import shutil
import subprocess
from importlib.resources import files

import jsonschema
import numpy as np
import pandas as pd
import pytest

import rocfront
from tests.docs.pages import ROOT, blocks
from tests.io.saved_files import RULES, VERSION_2

SCHEMA = json.loads(files("rocfront.rules").joinpath("rule.schema.json").read_text())
LINES = dict(blocks(ROOT / "docs/formats.md", "python|js"))


def scored(size, form):
    rng = np.random.default_rng(size)
    y = np.arange(600) % size
    logits = 2 * np.eye(size)[y] + rng.standard_normal((600, size))
    shares = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    scores = {
        "probabilities": shares,
        "votes": np.vstack([shares[:-1].round(1), np.zeros(size)]),
        "percentages": 100 * shares,
        "logits": logits,
        "plain": 900 + 40 * logits,
    }[form]
    frame = pd.DataFrame(scores, columns=[f"class {k}" for k in range(size)])
    return frame.columns[y], frame


@pytest.fixture(scope="module")
def cases():
    """Rules of every kind that the lines cover, each with rows and its own decisions."""
    found = []
    for size in (2, 3, 20):
        for form in ("probabilities", "votes", "percentages", "logits", "plain"):
            y, frame = scored(size, form)
            rule = rocfront.pick(y, frame, costs={("class 1", "class 0"): 3}, holdout=0.5).rule
            rules = [rule, rule.with_conditions(refer=0.2)]
            if form in ("votes", "logits"):
                kind = "logit" if form == "logits" else "probability"
                rules.append(rocfront.Rule.from_costs(classes=frame.columns, score_type=kind))
            found += [
                (r.to_json(), frame.to_dict("records"), r.predict(frame).tolist()) for r in rules
            ]
    return found + list(version_two_cases())


def version_two_cases():
    rows = pd.read_csv(VERSION_2 / "rows.csv")
    amount = rows["amount"]
    for name, decisions in pd.read_csv(VERSION_2 / "decisions.csv").items():
        rule = json.loads((VERSION_2 / f"{name}.json").read_text("utf-8"))
        yield rule, rows.to_dict("records"), decisions.tolist()
    p, y = rows["p_low"] + 1e-9, np.where(rows["p_low"] > rows["p_mid"], "low", "other")
    y[::7] = "other"
    lone = {"probability": p, "log_probability": np.log(p), "logit": 4 * p - 2, "score": 50 + p}
    for kind, column in lone.items():
        money = {"costs": {("any", "any"): 30}, "costs_per_amount": {("low", "other"): 0.2}}
        rule = rocfront.pick(y, column, score_type=kind, amount=amount, **money).rule
        decisions = rule.predict(column, amount=amount).tolist()
        assert len(set(decisions)) == 2
        yield rule.to_json(), rows.assign(p_low=column).to_dict("records"), decisions


def test_the_python_lines_decide_as_rocfront_does(cases):
    namespace = {}
    exec(LINES["python"], namespace)
    for rule, rows, decisions in cases:
        assert [namespace["decide"](rule, row, row.get("amount")) for row in rows] == decisions


@pytest.mark.skipif(not shutil.which("node") and not os.environ.get("CI"), reason="needs Node")
def test_the_javascript_lines_decide_as_rocfront_does(cases):
    driver = """
        const cases = JSON.parse(require("fs").readFileSync(0));
        const decided = ([rule, rows]) => rows.map((row) => decide(rule, row, row.amount));
        console.log(JSON.stringify(cases.map(decided)));
    """
    command = ["node", "-e", LINES["js"] + driver]
    printed = subprocess.check_output(command, input=json.dumps(cases).encode())
    assert json.loads(printed) == [decisions for *_, decisions in cases]


def test_every_kind_of_rule_fits_the_schema(cases):
    _, frame = scored(4, "logits")
    codes = dict(enumerate(frame.columns))
    pooled = rocfront.roc_front(np.arange(600) % 4, frame, classes=codes, focus=["class 1"])[3]
    kept = [json.loads(path.read_text("utf-8")) for path in RULES]
    validator = jsonschema.Draft202012Validator(SCHEMA)
    validator.check_schema(SCHEMA)
    for rule in (*(case[0] for case in cases), pooled.to_json(), *kept):
        validator.validate(rule)
    assert not validator.is_valid(kept[0] | {"policy": {"kind": "least_risk"}})
