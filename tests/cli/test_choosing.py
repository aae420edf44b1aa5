"""analyze, pick, check and compare, as they are typed."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rocfront
from benchmarks.gaussians import draw
from tests.tables import TABLE_T

NAMES = np.array(["well", "ill: mild", "ill=bad"])


def predictions(name, rows=2_000, size=3, seed=0):
    y, scores = draw(rows, size, np.random.default_rng(seed))
    pd.DataFrame(scores, columns=NAMES[:size]).assign(y=NAMES[y]).to_csv(name, index=False)
    return name


def test_analyze_writes_three_files_that_agree(cli):
    summary = cli.json("analyze", cli.table(TABLE_T), "--holdout", 0, "--out", "out")
    expected = {"classes": ["n", "p"], "rows": 10, "support": {"n": 6, "p": 4}, "front_size": 3}
    assert summary.items() >= (expected | {"evaluation": "in_sample"}).items()
    assert summary["auc"] == pytest.approx(5 / 6)
    assert summary["aec"] == float(rocfront.load("out/front.npz").aec)
    assert len(pd.read_csv("out/front.csv")) == 3
    assert Path("out/report.html").stat().st_size > 10_000


def test_costs_are_repeated_in_words(cli):
    costs = cli.table("true,n,p / n,0,1 / p,5,0", "costs.csv")
    for flags in (["--cost", "p:n=5"], ["--costs", costs]):
        assert (
            "true p called n: 5" in cli("pick", cli.table(TABLE_T), *flags, "--holdout", 0).stdout
        )
        choice = cli.json("pick", "table.csv", *flags, "--holdout", 0)
        assert (choice["counts"], choice["expected_cost"]) == ([[3, 3], [0, 4]], pytest.approx(0.3))


def test_the_reported_rule_is_the_saved_rule(cli):
    tuning = cli.table("y,p / n,.1 / n,.3 / p,.7 / p,.9")
    held_out = cli.table("y,p / n,.2 / n,.8 / p,.25 / p,.95", "test.csv")
    assert cli.json("pick", tuning, "--holdout", 0)["counts"] == [[2, 0], [0, 2]]
    choice = cli.json("pick", tuning, "--test", held_out, "--out", "rule.json")
    assert (choice["evaluation"], choice["counts"]) == ("held_out", [[1, 1], [1, 1]])
    assert cli.json("check", "rule.json", held_out)["counts"] == choice["counts"]
    assert "".join(rocfront.load("rule.json").predict([0.2, 0.8, 0.25, 0.95])) == "npnp"


def test_a_rule_that_never_calls_a_class_is_strict_json(cli):
    rows = cli.table("y,p / p,.3 / n,.6 / p,.9 / n,1")
    cli("pick", rows, "--limit", "n:p=0", "--holdout", 0, "--out", "rule.json")
    json.loads(Path("rule.json").read_text(), parse_constant=pytest.fail)
    assert cli.json("check", "rule.json", rows)["counts"] == [[2, 0], [2, 0]]


def test_scores_from_several_folds_certify_nothing(cli):
    table = pd.read_csv(predictions("folds.csv", 600, size=2))
    table.assign(Fold=np.arange(600) % 5).to_csv("folds.csv", index=False)
    assert "'Fold'" in cli.refusal("pick", "folds.csv", "--limit", "well:any=30%", code=3)
    assert not cli.json("pick", "folds.csv")["warnings"]


def test_rows_marked_as_training_rows_certify_nothing(cli):
    table = pd.read_csv(predictions("all.csv", 600, size=2))
    table = table.assign(split=np.where(np.arange(600) < 200, "Train", "Test"))
    table.to_csv("all.csv", index=False)
    assert "training rows" in cli.refusal("pick", "all.csv", "--limit", "well:any=30%", code=3)
    assert "training rows" in cli.json("pick", "all.csv")["warnings"][0]
    table[200:].to_csv("test.csv", index=False)
    assert cli.json("pick", "test.csv", "--limit", "well:any=30%")["certified"]


def test_the_sign_off_page_is_written_with_the_rule_or_not_at_all(cli):
    flags = (
        "pick",
        predictions("p.csv", 600, size=2),
        "--limit",
        "well:any=30%",
        "--out",
        "r.json",
    )
    assert ".html" in cli.refusal(*flags, "--report", "page.pdf")
    cli(*flags, "--report", "page.html")
    assert hashlib.sha256(Path("r.json").read_bytes()).hexdigest() in Path("page.html").read_text()


def test_certify_then_check_new_rows_and_drifted_ones(cli):
    limits = ["--limit", "ill=bad:any=20%", "--limit", "ill: mild:well=0.15"]
    choice = cli.json(
        "pick", predictions("old.csv"), *limits, "--out", "rule.json", "--figure", "f.png"
    )
    assert (choice["certified"], choice["evaluation"]) == (True, "certifying")
    assert Path("f.png").read_bytes().startswith(b"\x89PNG")
    fresh = cli.json("check", "rule.json", predictions("new.csv", 20_000, seed=1))
    assert [limit["verdict"] for limit in fresh["limits"]] == ["met", "met"]
    drifted = pd.read_csv("new.csv")
    drifted.assign(y=drifted["y"].to_numpy()[::-1]).to_csv("drifted.csv", index=False)
    assert "These rows break" in cli("check", "rule.json", "drifted.csv", code=3).stderr


def test_limits_out_of_reach_exit_with_3_and_write_nothing(cli):
    flags = ["--min-recall", "p=98%", "--out", "rule.json"]
    message = cli.refusal("pick", cli.table(TABLE_T), *flags, code=3)
    assert "recall of p: at least 98%" in message
    assert "149 rows of p: 145 more" in message


def test_pick_from_a_front_and_certify_on_fresh_rows(cli):
    cli("analyze", predictions("old.csv", size=2), "--out", "out")
    flags = ["--limit", "*:ill: mild=10%", "--test", predictions("new.csv", 900, 2, seed=1)]
    choice = cli.json("pick", "out/front.npz", *flags)
    assert (choice["certified"], choice["rows"], choice["warnings"]) == (True, 900, [])
    assert "needs the rows" in cli.refusal("pick", "out/front.npz", "--refer", 0.1)


def test_a_class_named_any_leaves_the_star_for_all(cli):
    rows = cli.table("y,any,b / any,.9,.1 / b,.2,.8 / b,.95,.05")
    flags = ["--limit", "any:b=1", "--limit", "*:*=1", "--holdout", 0]
    limits = [limit["limit"] for limit in cli.json("pick", rows, *flags)["limits"]]
    assert limits == ["true any called b: at most 100%", "all rows called wrongly: at most 100%"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--cost", "p=5"], "TRUE:CALLED=5"),
        (["--cost", "p:n=lots"], "Cannot read --cost"),
        (["--cost", "p:x=5"], "no class 'x'"),
        (["--cost", "p:n=5", "--cost", "p:n=6"], "two values"),
        (["--prior", "n=0.8", "--prior", "p=0.8"], "add up to 1.6"),
        (["--limit", "p:n=5"], "5% on the command line"),
        (["--member", 1], "Only a front"),
        (["--figure", "picture.bmp", "--out", "rule.json"], ".png"),
        (["--out", "table.csv"], "must stay"),
    ],
)
def test_bad_flags_are_refused(cli, flags, message):
    assert message in cli.refusal("pick", cli.table(TABLE_T), *flags)


def test_compare_pairs_rows_and_refuses_other_labels(cli):
    first = cli.table("y,a,b,c / a,.6,.3,.1 / b,.5,.4,.1 / a,.4,.5,.1 / c,.2,.2,.6", "A.csv")
    twin = "y,c,a,b / a,.1,.6,.3 / b,.1,.5,.4 / a,.1,.4,.5 / c,.6,.2,.2"
    result = cli.json("compare", first, cli.table(twin, "B.csv"), "--holdout", 0, "--out", "out")
    assert (result["best"], result["pairs"][0]["aec_difference"]["value"]) == (None, 0)
    assert (
        "no model is cheaper" in cli("compare", "out/front-1.npz", "out/front-2.npz").stdout.lower()
    )
    cli.table("y,c,a,b / a,.1,.6,.3 / c,.1,.5,.4 / b,.1,.4,.5 / c,.6,.2,.2", "B.csv")
    assert "Data row 2" in cli.refusal("compare", first, "B.csv", "--holdout", 0)
