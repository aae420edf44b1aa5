"""The files in version2 must never be made again."""

import json

import pandas as pd
import pytest

import rocfront
from tests.io.saved_files import VERSION_2

ROWS, DECISIONS = (pd.read_csv(VERSION_2 / name) for name in ("rows.csv", "decisions.csv"))


@pytest.mark.parametrize("name", DECISIONS)
def test_a_kept_rule_decides_as_it_did_and_loses_nothing_once_saved(name):
    rule = rocfront.load(VERSION_2 / f"{name}.json")
    amount = ROWS["amount"] if name == "actions" else None
    assert list(rule.predict(ROWS.drop(columns="amount"), amount=amount)) == list(DECISIONS[name])
    assert rule.to_json() == json.loads((VERSION_2 / f"{name}.json").read_text())


@pytest.mark.parametrize(
    "edit",
    [
        lambda rule: rule["policy"]["loss"][0].reverse(),
        lambda rule: rule["certificate"].update(confidence=0.999),
        lambda rule: rule["model"]["columns"].reverse(),
    ],
)
def test_an_edited_rule_keeps_no_certificate(edit, write):
    rule = json.loads((VERSION_2 / "subgroups.json").read_text())
    edit(rule)
    with pytest.raises(rocfront.InputError, match="edited after it was certified"):
        rocfront.load(write(json.dumps(rule).encode()))
    assert (
        rocfront.load(write(json.dumps(rule | {"certificate": None}).encode())).certificate is None
    )
