import pytest

from rocfront import InputError
from rocfront.problem.matching import lone_score_class, match_columns, names_say_logit


@pytest.mark.parametrize(
    "pattern",
    ["{}", "prob_{}", ".pred_{}", "{}_score", "P({})", "rf_prob_{}", "model3.{}", "Prob {}"],
)
def test_a_shared_prefix_or_suffix_is_seen_through(pattern):
    classes = ["sick", "not_sick", "very sick"]
    columns = ["id", *(pattern.format(name) for name in reversed(classes))]
    assert match_columns(columns, classes) == {name: pattern.format(name) for name in classes}


@pytest.mark.parametrize(
    ("columns", "classes"),
    [
        (["1", "10", "2"], ["1", "10", "2"]),
        (["p0", "p1"], ["0", "1"]),
        (["prob_0.0", "prob_1.0"], ["0", "1"]),
        (["prob_-1", "prob_1"], ["-1", "+1"]),
        (["p_001", "p_1"], ["001", "1"]),
        (["a", "A"], ["a", "A"]),
        (["vf", "f"], ["VF", "F"]),
        (["Iris.setosa", "Iris.virginica"], ["Iris-setosa", "Iris-virginica"]),
        (["p_<5", "p_>5"], ["<5", ">5"]),
        (["p_C", "p_C++"], ["C", "C++"]),
        (["probCat", "probDog"], ["cat", "dog"]),
    ],
)
def test_awkward_names_find_their_own_columns(columns, classes):
    assert match_columns(columns[::-1], classes) == dict(zip(classes, columns, strict=True))


@pytest.mark.parametrize("column", ["prob_not_sick", "not_sick_prob", "is_sick", "sickness"])
def test_a_lone_column_that_only_mentions_a_class_is_not_its_score(column):
    assert match_columns([column], ["sick", "well"]) == {}


def test_a_named_score_beats_numbered_features():
    assert match_columns(["x0", "x1", "prob_1"], ["0", "1"]) == {"1": "prob_1"}


@pytest.mark.parametrize(
    "columns", [["prob_a", "prob_b", "logit_a", "logit_b"], ["p_a", "P_A", "p_b"]]
)
def test_rival_columns_are_refused(columns):
    with pytest.raises(InputError, match="Two sets of columns"):
        match_columns(columns, ["a", "b"])


@pytest.mark.parametrize("columns", [["prob_0", "prob_1"], ["0", "1"]])
def test_positions_are_not_taken_for_class_names(columns):
    with pytest.raises(InputError, match="numbered '0', '1'"):
        match_columns(columns, ["1", "2"])


@pytest.mark.parametrize(
    ("column", "classes", "positive", "owner"),
    [
        ("prob_0", ["0", "1"], None, "0"),
        ("score", ["0", "1"], None, "1"),
        ("score", ["0", "1"], "0.0", "0"),
        ("prob-1", ["-1", "1"], None, "1"),
        ("prob_-1", ["-1", "1"], None, "-1"),
        (None, ["False", "True"], None, "True"),
        ("well", ["ill", "well"], "ill", "well"),
    ],
)
def test_the_class_of_a_lone_score(column, classes, positive, owner):
    assert lone_score_class(column, classes, positive) == owner


def test_a_lone_score_of_no_clear_class_lists_both():
    with pytest.raises(InputError, match=r"'ill', 'well'.*--positive"):
        lone_score_class("score", ["ill", "well"], None)


def test_names_say_logit_only_if_all_do():
    assert names_say_logit(["logits_0", "log_prob_1"])
    assert not names_say_logit(["logit_a", "b"])
    assert not names_say_logit(["logit"], ["logit", "probit"])
