"""What analyze makes of small files whose right answers are known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rocfront


def front(cli, table, *flags):
    cli("analyze", cli.table(table), "--holdout", 0, "--out", "out", *flags)
    return rocfront.load("out/front.npz")


def points(found, first, second):
    """Give a two-class front as (first called second, second called first)."""
    i, j = map(found.classes.index, (first, second))
    return sorted(zip(found.selection_rates[:, i, j], found.selection_rates[:, j, i], strict=True))


@pytest.mark.parametrize(
    "table",
    [
        "y,1,10,2 / 1,.8,.1,.1 / 2,.1,.2,.7 / 10,.2,.7,.1",
        "2,y,10,1 / .1,1,.1,.8 / .7,2,.2,.1 / .1,10,.7,.2",
    ],
)
def test_columns_go_to_numbered_classes_by_name(cli, table):
    found = front(cli, table)
    assert_allclose(found.selection_rates, [np.eye(3)])
    found[0].save("rule.json")
    lines = cli("apply", "rule.json", "table.csv").stdout.splitlines()
    assert [line.rpartition(",")[2] for line in lines] == ["decision", "1", "2", "10"]


@pytest.mark.parametrize(
    "table",
    [
        "y,ill,well / well,.2,.8 / ill,.4,.6 / well,.6,.4 / ill,.7,.3 / ill,.9,.1",
        "y,ill / well,.2 / ill,.4 / well,.6 / ill,.7 / ill,.9",
        "y,well / well,.8 / ill,.6 / well,.4 / ill,.3 / ill,.1",
    ],
)
def test_one_score_column_or_two_give_one_front(cli, table):
    assert_allclose(points(front(cli, table), "well", "ill"), [(0, 1 / 3), (1 / 2, 0)])


def test_a_lone_score_that_names_no_class_needs_positive(cli):
    table = "y,score / well,.2 / ill,.4 / well,.6 / ill,.7 / ill,.9"
    message = cli.refusal("analyze", cli.table(table))
    assert "'ill', 'well'" in message
    assert "--positive" in message
    found = front(cli, table, "--positive", "ill")
    assert_allclose(points(found, "well", "ill"), [(0, 1 / 3), (1 / 2, 0)])


def test_a_class_with_a_column_but_no_rows_is_named_and_gets_no_rates(cli):
    table = cli.table("y,a,b,c / a,.7,.2,.1 / a,.5,.1,.4 / b,.2,.6,.2 / b,.1,.8,.1")
    result = cli.json("analyze", table, "--holdout", 0)
    assert result["classes"] == ["a", "b"]
    assert "'c' has a score column but no rows" in result["warnings"][0]


def test_a_label_with_no_column_is_refused(cli):
    table = cli.table("y,a,b,c / a,.7,.2,.1 / d,.5,.1,.4 / b,.2,.6,.2 / c,.1,.1,.8")
    message = cli.refusal("analyze", table)
    assert "label 'd', first met in data row 2 (line 3)" in message
    assert "'a', 'b', 'c'" in message


@pytest.mark.parametrize("cell", ["", "NaN", "inf"])
def test_a_missing_score_is_refused_by_column_and_row(cli, cell):
    message = cli.refusal(
        "analyze", cli.table(f"y,a,b / a,.9,.1 / a,{cell},.3 / b,.2,.8 / b,.4,.6")
    )
    assert "table.csv, data row 2 (line 3): column 'a'" in message
    assert "1 bad row" in message


@pytest.mark.parametrize(
    "table",
    [
        "y,a,b,c / a,.67,.17,.17 / b,.16,.67,.16 / c,.25,.25,.51",
        "y,a,b,c / a,67,17,17 / b,16,67,16 / c,25,25,51",
        "y,a,b,c / a,67%,17%,17% / b,16%,67%,16% / c,25%,25%,51%",
    ],
)
def test_rounded_probabilities_and_percentages_are_probabilities(cli, table):
    found = front(cli, table)
    assert_allclose(found.selection_rates, [np.eye(3)])
    assert found[0].model.layout.score_type == "probability"


def test_a_test_file_is_read_like_the_first(cli):
    tuning = cli.table("y,p / n,-2 / n,0.3 / p,0.7 / p,3")
    test = cli.table("P;Y / 0,2;N / 0,8;n / 0,25;p / 0,95;p", "test.csv")
    result = cli("analyze", tuning, "--test", test, "--out", "out")
    assert "'N' is read as the class 'n'" in result.stderr
    assert rocfront.load("out/front.npz").held_out_counts.tolist() == [[[1, 1], [1, 1]]]


@pytest.mark.parametrize(
    ("name", "flags", "auc"),
    [
        ("predictions/two_class_example.csv", [], 0.939313857389967),
        ("predictions/ROCR_simple.txt", [], 0.834187518842),
        ("predictions/aSAH.csv", ["--scores", "s100b", "--positive", "Poor"], 0.731368563686),
        ("predictions/aSAH.csv", ["--scores", "wfns", "--positive", "Poor"], 0.823678861789),
        ("as-found/h2o_iris_predictions.csv", [], 1),
    ],
)
def test_public_prediction_files_give_their_known_auc(cli, real_data, name, flags, auc):
    assert cli.json("analyze", real_data / name, *flags)["auc"] == pytest.approx(auc, abs=1e-11)


def test_features_in_place_of_scores_are_sent_to_evolve(cli):
    for last in ("a", "c"):
        table = cli.table(f"height,mass,class / 1.5,60,a / 1.8,80,b / 1.7,75,{last}")
        assert "use rocfront evolve" in cli.refusal("analyze", table)


def test_a_reports_other_files_point_to_its_front(cli):
    front(cli, "y,p / n,.1 / p,.9")
    for name in ("out/front.csv", "out/report.html"):
        assert "front.npz beside it" in cli.refusal("pick", name)
