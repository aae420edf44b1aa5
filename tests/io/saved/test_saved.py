"""The files in version1 were written by the first release. They must never be made again."""

import json
import os
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rocfront
from tests.io.saved_files import FRONTS, KEPT, ROWS, RULES, edited_front

DECISIONS = pd.read_csv(KEPT / "decisions.csv", dtype=str)


def decisions(rule):
    return list(map(str, rule.predict(ROWS[list(rule.model.columns)], random_state=0)))


@pytest.mark.parametrize("path", RULES, ids=lambda path: path.stem)
def test_a_kept_rule_decides_as_it_did_and_again_once_saved(path, tmp_path):
    rocfront.load(path).save(tmp_path / "again.json")
    for rule in map(rocfront.load, (path, tmp_path / "again.json")):
        assert decisions(rule) == list(DECISIONS[path.stem])


def test_a_kept_certificate_and_mixture_are_still_there():
    assert rocfront.load(KEPT / "certified.json").certificate.confidence == 0.95
    assert "at random" in rocfront.load(KEPT / "mixture.json").describe()


@pytest.mark.parametrize("path", FRONTS, ids=lambda path: path.stem)
def test_a_kept_front_decides_as_it_did_and_again_once_saved(path, tmp_path):
    kept = rocfront.load(path)
    kept.save(tmp_path / "again.npz")
    again = rocfront.load(tmp_path / "again.npz")
    assert decisions(kept[len(kept) // 2]) == list(DECISIONS[path.stem])
    assert list(map(decisions, again)) == list(map(decisions, kept))
    assert_array_equal(again.held_out_counts, kept.held_out_counts)
    assert (again.aec, again.gini, again.baselines) == (kept.aec, kept.gini, kept.baselines)


def whole_floats_as_integers(text):
    """As JavaScript and jq write them."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 1e21 else value


@pytest.mark.parametrize("path", RULES, ids=lambda path: path.stem)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reformatted_json_loads(path, encoding, write):
    record = json.loads(path.read_bytes(), parse_float=whole_floats_as_integers)
    text = json.dumps(record, indent="\t", sort_keys=True).replace("\n", "\r\n")
    assert decisions(rocfront.load(write(text.encode(encoding)))) == list(DECISIONS[path.stem])


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="pipes have no names here")
def test_a_rule_can_come_through_a_pipe():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"):
        with os.fdopen(writing, "wb") as pipe:
            pipe.write((KEPT / "mixture.json").read_bytes())
        assert decisions(rocfront.load(f"/dev/fd/{reading}")) == list(DECISIONS["mixture"])


@pytest.mark.parametrize("path", [KEPT / "certified.json", *FRONTS], ids=lambda path: path.stem)
def test_a_file_cut_anywhere_is_refused_by_name(path, write):
    content = path.read_bytes().rstrip()
    for size in [*range(0, len(content), len(content) // 40), len(content) - 1]:
        cut = write(content[:size])
        with pytest.raises(rocfront.InputError, match=f"{cut.name} is not a whole"):
            rocfront.load(cut)


def test_a_newer_file_asks_for_an_upgrade(write):
    rule = json.loads(RULES[0].read_bytes()) | {"version": 99, "model": "of a new kind"}
    front = edited_front(FRONTS[0], lambda header, arrays: header.update(version=99))
    for content in (json.dumps(rule).encode(), front):
        path = write(content)
        with pytest.raises(
            rocfront.InputError, match=f"{path.name} has format version 99.*Upgrade"
        ):
            rocfront.load(path)


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("certified", lambda rule: rule["policy"]["loss"].pop()),
        ("certified", lambda rule: rule["decisions"].reverse()),
        ("certified", lambda rule: rule["model"].update(columns=["a", "a", "b"])),
        ("certified", lambda rule: rule["conditions"].update(limits=[])),
        (
            "certified",
            lambda rule: rule.update(policy={"kind": "highest_logit", "offsets": [0] * 3}),
        ),
        ("referring", lambda rule: rule["policy"]["cuts"].reverse()),
        ("mixture", lambda rule: rule["policy"].update(shares=[0.9, 0.9])),
        (
            "mixture",
            lambda rule: rule["policy"]["parts"][0].update(
                model=rule["model"] | {"columns": ["other"]}
            ),
        ),
        ("mlp", lambda rule: rule["model"]["features"].pop()),
    ],
)
def test_an_inconsistent_rule_is_refused(write, name, edit):
    rule = json.loads((KEPT / f"{name}.json").read_bytes())
    edit(rule)
    with pytest.raises(rocfront.InputError, match="is not a whole rocfront rule"):
        rocfront.load(write(json.dumps(rule).encode()))


def test_an_entry_given_twice_is_refused_since_readers_differ_on_it(write):
    content = (KEPT / "referring.json").read_bytes().replace(b'"cuts"', b'"cuts": [0, 1], "cuts"')
    with pytest.raises(rocfront.InputError, match="'cuts' appears twice"):
        rocfront.load(write(content))


@pytest.mark.parametrize(
    "edit",
    [
        lambda header, arrays: arrays.update(held_out_counts=arrays["held_out_counts"][1:]),
        lambda header, arrays: arrays.update(confusion=-arrays["confusion"]),
        lambda header, arrays: arrays["rules.policy.loss"][1].fill(-1),
        lambda header, arrays: header["arrays"].remove("held_out_counts"),
        lambda header, arrays: header["classes"].reverse(),
        lambda header, arrays: header["held_out"].update(effective_rows=[999] * 3),
        lambda header, arrays: arrays.update(confusion=arrays["confusion"].astype(object)),
    ],
)
def test_an_inconsistent_or_pickled_front_is_refused(write, edit):
    with pytest.raises(rocfront.InputError, match="is not a whole rocfront front"):
        rocfront.load(write(edited_front(KEPT / "score_front.npz", edit)))
