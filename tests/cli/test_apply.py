import csv
import gzip
import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rocfront
from rocfront.rules.mixture import Mixture
from rocfront.rules.policies import Thresholds

LONG = 120_000


@pytest.fixture(autouse=True)
def short_pieces(monkeypatch):
    monkeypatch.setattr("rocfront.io.tables.delimited._PIECE", 1 << 17)


def only_rule(cli, table, *flags):
    cli("analyze", cli.table(table, "tuning.csv"), "--holdout", 0, "--out", "out", *flags)
    (rule,) = rocfront.load("out/front.npz")
    rule.save("rule.json")
    return "rule.json"


def rows(result):
    return list(csv.reader(io.StringIO(result.stdout)))


def decisions(cli, rule, table, *flags):
    return [row[-1] for row in rows(cli("apply", rule, cli.table(table), *flags))[1:]]


@pytest.fixture
def rule(cli):
    """Calls p where the column p is above 0.5."""
    return only_rule(cli, "y,p / n,.1 / n,.3 / p,.7 / p,.9")


def test_the_saved_rule_needs_no_labels(cli, rule):
    assert decisions(cli, rule, "p / .2 / .8 / .25 / .95") == ["n", "p", "n", "p"]


def test_a_missing_column_is_named(cli, rule):
    assert "lacks the column 'p'" in cli.refusal("apply", rule, cli.table("n,q / .2,.8"))


def test_logits_between_0_and_1_stay_logits(cli):
    rule = only_rule(cli, "y,p / n,-2 / n,0.8 / p,0.9 / p,3")
    assert decisions(cli, rule, "p / 0.8 / 0.9") == ["n", "p"]


@pytest.mark.parametrize("cell", ["", "NaN", "inf"])
def test_a_missing_score_is_refused_by_column_and_row(cli, cell):
    rocfront.Rule.from_costs(classes=["a", "b"]).save("rule.json")
    table = cli.table(f"y,a,b / a,.9,.1 / a,{cell},.3 / b,.2,.8 / b,.4,.6")
    message = cli.refusal("apply", "rule.json", table, "--out", "out.csv")
    assert "data row 2 (line 3): column 'a'" in message
    assert "1 bad row" in message


@pytest.mark.parametrize(
    ("table", "row"), [('p / "" / .1', 1), ("p / .1 /  / .2", 2), ('p / .1 / .2 / ""', 3)]
)
def test_a_gap_in_a_lone_column_is_a_row(cli, rule, table, row):
    assert f"data row {row} " in cli.refusal("apply", rule, cli.table(table))


@pytest.mark.parametrize("out", [[], ["--out", "old.csv"]])
def test_a_late_bad_row_is_placed_and_nothing_is_written(cli, rule, out):
    Path("old.csv").write_text("old")
    table = cli.table(f"id,p / 1,.5 x{LONG} / 2,1.5")
    message = cli.refusal("apply", rule, table, *out)
    assert "data row 120001 (line 120002): column 'p' holds '1.5'" in message
    assert Path("old.csv").read_text() == "old"


def test_cells_are_kept_as_written_and_formulas_are_neutralised(cli, rule):
    table = cli.table(',code,note,p / 1,001,"a, ""b""",0.90 / 2,NA,=1+1,1e-1 / 3,-1,,.50')
    assert rows(cli("apply", rule, table)) == [
        ["", "code", "note", "p", "decision"],
        ["1", "001", 'a, "b"', "0.90", "p"],
        ["2", "NA", "'=1+1", "1e-1", "n"],
        ["3", "-1", "", ".50", "n"],
    ]


def test_a_class_that_looks_like_a_formula_is_neutralised(cli):
    rule = only_rule(cli, "y,score / @no,.1 / -1,.9", "--positive", "-1")
    assert decisions(cli, rule, "score / 0 / 1") == ["'@no", "-1"]


def test_standard_input_and_a_tsv_and_the_counts(cli, rule):
    cli("apply", rule, "-", "--out", "out.tsv", stdin="id;p\n7;0,9\n")
    assert Path("out.tsv").read_text() == "id\tp\tdecision\n7\t0,9\tp\n"
    summary = cli.json("apply", rule, cli.table("p / .1 x3 / .9"), "--out", "out.csv")
    assert summary == {"rows": 4, "called": {"n": 3, "p": 1}, "guarded_cells": 0, "warnings": []}


def test_line_ends_within_cells_are_kept_and_guarded_cells_counted(cli, rule):
    Path("in.csv").write_bytes(b'note,p\r\n"a\r\nb",.9\r\n+44 20,.1\r\n')
    summary = cli.json("apply", rule, "in.csv", "--out", "out.csv")
    assert Path("out.csv").read_bytes() == b'note,p,decision\n"a\r\nb",.9,p\n\'+44 20,.1,n\n'
    assert summary["guarded_cells"] == 1
    assert "before 1 cell" in summary["warnings"][0]


def test_check_reads_what_apply_wrote(cli):
    rocfront.Rule.from_costs(classes=["+ve", "-ve"]).save("rule.json")
    table = cli.table("y,+ve,-ve / +ve,.9,.1 / -ve,.2,.8 / -ve,.6,.4")
    cli("apply", "rule.json", table, "--out", "out.csv")
    assert "'+ve,.9" in Path("out.csv").read_text()
    assert cli.json("check", "rule.json", "out.csv") == cli.json("check", "rule.json", table)


def test_the_format_is_the_one_that_is_named(cli, rule):
    table = cli.table("code,n,note,p / 007,1,=x,.9 / 8,,,0.25")
    expected = [
        {"code": "007", "n": 1, "note": "=x", "p": 0.9, "decision": "p"},
        {"code": "8", "n": None, "note": None, "p": 0.25, "decision": "n"},
    ]
    for name in ("out.parquet", "out.jsonl", "out.CSV.gz"):
        cli("apply", rule, table, "--out", name)
    assert pq.read_table("out.parquet").to_pylist() == expected
    assert list(map(json.loads, Path("out.jsonl").read_text().splitlines())) == expected
    printed = cli("apply", rule, table, "--out", "-").stdout
    assert gzip.decompress(Path("out.CSV.gz").read_bytes()).decode() == printed
    for name in ("out.xlsx", "out.npz.gz", "out.zip"):
        assert ".parquet" in cli.refusal("apply", rule, table, "--out", name)


def test_parquet_to_parquet_keeps_every_type(cli, rule):
    spark = b"org.apache.spark.sql.parquet.row.metadata"
    columns = {
        "p": pa.array([0.1, 0.9], pa.float32()),
        "image": [b"\xff\0", None],
        "tokens": [[1, 2], []],
        "point": [{"x": 1, "tags": ["a"]}, None],
        "ward": pa.array(["a", "b"]).dictionary_encode(),
        "when": pa.array([1, 2], pa.timestamp("ns", "UTC")),
        "embedding": pa.FixedShapeTensorArray.from_numpy_ndarray(np.eye(2, dtype="f4")),
    }
    pq.write_table(pa.table(columns, metadata={spark: '{"fields": []}'}), "in.parquet")
    for name in ("out.parquet", "out.csv", "out.jsonl"):
        cli("apply", rule, "in.parquet", "--out", name)
    written = pq.read_table("out.parquet")
    assert written.drop_columns("decision").equals(pq.read_table("in.parquet"))
    assert written["decision"].to_pylist() == list(pd.read_csv("out.csv").decision) == ["n", "p"]
    assert json.loads(written.schema.metadata[spark])["fields"][0]["name"] == "decision"
    assert "--column" in cli.refusal("apply", rule, "in.parquet", "--column", "point")


def test_json_lines_keep_their_nesting(cli, rule):
    row = {"id": "7", "meta": {"tags": ["é", 1], "ok": True}, "p": 0.9}
    cli("apply", rule, "-", "--out", "out.jsonl", stdin=json.dumps(row))
    assert json.loads(Path("out.jsonl").read_bytes()) == row | {"decision": "p"}


def test_the_new_column_needs_a_name(cli, rule):
    assert "needs a name" in cli.refusal("apply", rule, cli.table("p / .9"), "--column", "")


def test_an_older_decision_column_is_never_lost(cli, rule):
    table = cli.table("p,decision / .9,n")
    assert "--column" in cli.refusal("apply", rule, table)
    assert rows(cli("apply", rule, table, "--column", "new"))[1] == [".9", "n", "p"]


def test_scores_are_found_by_class_or_by_flag_but_never_as_another_type(cli):
    rule = only_rule(cli, "y,logit_a,logit_b,logit_c / a,2,0,-1 / b,0,2,-1 / c,-1,0,2")
    assert decisions(cli, rule, "c,b,a / 2,0,-1 / -1,0,2") == ["c", "a"]
    assert decisions(cli, rule, "u,v,w / 2,0,-1", "--scores", "c=u,b=v,a=w") == ["c"]
    other = cli.table("prob_a,prob_b,prob_c / .1,.1,.8")
    assert "another type" in cli.refusal("apply", rule, other)


def test_a_header_that_is_a_number_is_no_row(cli):
    rocfront.Rule.from_costs(classes=[0, 1]).save("rule.json")
    assert decisions(cli, "rule.json", "1 / 0.2 / 0.8") == ["0", "1"]


def test_numbered_features_are_not_taken_for_scores(cli):
    rocfront.Rule.from_costs(classes=[0, 1]).save("rule.json")
    assert "lacks the column" in cli.refusal("apply", "rule.json", cli.table("x0,x1 / .3,.7"))


def test_files_in_the_wrong_place_are_named_for_what_they_are(cli, rule):
    assert "neither a rule nor a front" in cli.refusal("apply", "tuning.csv", rule)
    assert "is a saved front" in cli.refusal("apply", rule, "out/front.npz")
    assert "rocfront pick" in cli.refusal("apply", "out/front.npz", "tuning.csv")


def test_a_mixture_draws_as_predict_does(cli, rule):
    parts = tuple((Thresholds(np.array([cut]), (0, 1)), None) for cut in (0.2, 0.8))
    mixture = replace(rocfront.load(rule), policy=Mixture(np.array([0.25, 0.75]), parts))
    mixture.save("mixture.json")
    called = decisions(cli, "mixture.json", f"id,p / 1,.5 x{LONG}", "--seed", 3)
    assert called == mixture.predict(pd.DataFrame({"p": [0.5] * LONG}), random_state=3).tolist()
    assert called.count("p") / LONG == pytest.approx(0.25, abs=0.01)
    unseeded = [decisions(cli, "mixture.json", "id,p / 1,.5 x200") for _ in range(2)]
    assert unseeded[0] != unseeded[1]


@pytest.fixture(scope="module")
def features():
    rng = np.random.default_rng(0)
    y = np.arange(80) % 2
    X = pd.DataFrame(
        {
            "age": np.where(rng.random(80) < 0.1, np.nan, rng.normal(2 * y)),
            "ward": pd.Categorical(np.where(rng.random(80) < 0.2 + 0.6 * y, "001", "1")),
            "smokes": rng.random(80) < 0.3 + 0.4 * y,
            "dose": rng.normal(-y),
        }
    )
    return X, np.array(["well", "ill"])[y]


def evolved(X, y):
    front = rocfront.evolve_front(X, y, model="linear", evaluations=300, smoothing=0, holdout=0)
    rule = front[len(front) // 2]
    rule.save("rule.json")
    assert set(rule.predict(X)) == {"well", "ill"}
    return rule.predict(X).tolist()


def applied(cli, table):
    return [row[-1] for row in rows(cli("apply", "rule.json", table))[1:]]


def test_an_evolved_rule_reads_a_raw_table_in_any_column_order(cli, features):
    X, y = features
    expected = evolved(X, y)
    X.iloc[:, ::-1].assign(extra="x").to_csv("new.csv")
    assert applied(cli, "new.csv") == expected
    X.drop(columns="dose").to_csv("less.csv")
    assert "lacks the column 'dose'" in cli.refusal("apply", "rule.json", "less.csv")
    X.assign(ward="7").to_csv("odd.csv")
    assert "did not learn from, such as '7'" in cli("apply", "rule.json", "odd.csv").stderr


def test_a_rule_learnt_from_an_array_reads_by_position(cli, features):
    X, y = features[0][["age", "dose"]], features[1]
    expected = evolved(X.to_numpy(), y)
    X.to_csv("bare.csv", header=False, index=False)
    X.assign(label=y)[["label", "age", "dose"]].to_csv("labelled.csv", index=False)
    assert applied(cli, "bare.csv") == applied(cli, "labelled.csv") == expected
    X.assign(a=1, b=2).to_csv("wide.csv", index=False)
    assert "by position" in cli.refusal("apply", "rule.json", "wide.csv")


def test_a_table_without_names_may_lose_its_leading_label(cli, features):
    X, y = features[0][["age", "dose"]], features[1]
    expected = evolved(X.set_axis(["column 2", "column 3"], axis=1), y)
    X.to_csv("bare.csv", header=False, index=False)
    X.set_index(y).to_csv("labelled.csv", header=False)
    assert applied(cli, "bare.csv") == applied(cli, "labelled.csv") == expected
