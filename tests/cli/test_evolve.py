from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rocfront

QUICK = ("--evaluations=300", "--out=out")


@pytest.fixture
def table(cli):
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    columns = {"id": range(120), "dose": rng.normal(size=120) + 2 * y, "ward": list("abc") * 40}
    pd.DataFrame(columns | {"class": np.where(y, "10", "9")}).to_csv("table.csv", index=False)
    return "table.csv"


@pytest.mark.parametrize(
    "name", ["paper/diabetes.csv", "multiclass/vehicle.csv", "as-found/labor.arff"]
)
def test_evolve_pick_and_apply_run_through_a_real_table(cli, real_data, name):
    record = cli.json("evolve", real_data / name, *QUICK, "--no-rivals")
    assert record["aec"] < record["baselines"]["best_constant"]
    cli("pick", "out/front.npz", "--out=rule.json")
    cli("apply", "rule.json", real_data / name, "--out=decisions.csv")
    decided = pd.read_csv("decisions.csv")
    assert len(decided) == record["rows"]
    assert (decided["decision"] == decided["class"]).mean() > 0.55


def test_the_command_equals_the_function(cli, table):
    record = cli.json(
        "evolve", table, *QUICK, "--smoothing=0.3", "--size=4", "--seed=2", "--no-rivals"
    )
    frame = pd.read_csv(table)
    settings = {"evaluations": 300, "smoothing": 0.3, "size": 4, "random_state": 2, "rivals": False}
    front = rocfront.evolve_front(frame.drop(columns="class"), frame["class"], **settings)
    assert record["aec"] == float(front.aec) == float(rocfront.load("out/front.npz").aec)
    assert record["baselines"]["moved_threshold"] == float(front.baselines["moved_threshold"])
    assert (record["classes"], record["evaluation"]) == (["9", "10"], "held_out")
    assert "'id' as an identifier" in record["warnings"][0]
    assert len(pd.read_csv("out/front.csv")) == record["front_size"]


def test_a_test_file_is_held_out_and_the_summary_shows_the_baseline(cli, table):
    frame = pd.read_csv(table)
    frame[:70].to_csv(table, index=False)
    frame.iloc[70:, ::-1].to_csv("test.csv", index=False)
    result = cli(
        "evolve",
        table,
        *QUICK,
        "--test=test.csv",
        "--features=dose",
        "--smoothing=0",
        "--no-rivals",
    )
    assert "measured on 50 rows" in result.stdout
    assert "threshold moved" in result.stdout
    assert "rocfront pick out/front.npz" in result.stdout
    assert "on 1 feature" in result.stderr


def test_the_rows_of_a_knn_rule_stay_out_of_the_report(cli, table):
    result = cli("evolve", table, *QUICK, "--model=knn", "--no-rivals")
    assert "contains its training rows" in result.stderr
    value = rocfront.load("out/front.npz")[0].to_json()["model"]["rows"][0][0]
    assert repr(value)[:10] not in Path("out/report.html").read_text()


def test_bad_flags_write_nothing(cli, table):
    assert "Give 'auto', or a width" in cli.refusal("evolve", table, "--smoothing=lots")
    assert "Choose one of" in cli.refusal("evolve", table, "--model=tree")
    assert "no column 'age'" in cli.refusal("evolve", table, "--features=dose,age")
    Path(table).rename("front.csv")
    assert "is an input" in cli.refusal("evolve", "front.csv", "--out=.")


def test_the_summary_opens_with_a_rival_that_is_cheaper_beyond_chance(cli):
    X, y = rocfront.datasets.make_gaussian_chess(60)
    pd.DataFrame({"across": X[:, 0], "up": X[:, 1], "class": y}).to_csv("chess.csv", index=False)
    summary = cli("evolve", "chess.csv", *QUICK, "--model=linear", "--smoothing=0").stdout
    opening = summary[: summary.index("The front holds")]
    assert "boosting" in opening.lower()
    assert "beyond chance" in opening
    record = cli.json("evolve", "chess.csv", *QUICK)
    assert record["baseline_differences"]["logistic_regression"]["upper"] < 0
    assert "soft prototypes (weight" in " ".join(record["notes"])


@pytest.mark.parametrize("flags", [(), ("--features", "a,b")])
@pytest.mark.parametrize("prefix", ["", "P"])
def test_a_column_of_patients_bars_a_certificate_whether_it_is_a_feature_or_not(cli, flags, prefix):
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(80), 8)
    sick = (rng.random(80) < 0.4)[patient]
    features = rng.normal(size=(80, 2))[patient] + rng.normal(0, 0.05, (640, 2)) + sick[:, None]
    table = pd.DataFrame(features, columns=["a", "b"])
    table.assign(patient=[f"{prefix}{p}" for p in patient], y=sick).to_csv("t.csv", index=False)
    cli(
        "evolve", "t.csv", "--label", "y", "--evaluations", 200, "--no-rivals", "--out", "e", *flags
    )
    assert "'patient'" in cli.refusal("pick", "e/front.npz", "--limit", "True:False=50%", code=3)
