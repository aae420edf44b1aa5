import numpy as np
import pytest

from rocfront import InputError, Rule
from rocfront.io.columns.features import read_features, read_more_features
from rocfront.io.columns.rule_rows import read_rule_rows

WORDS = Rule.from_costs(classes=["ill", "well"])
DIGITS = Rule.from_costs(classes=[0, 1])


@pytest.mark.parametrize(
    "text",
    [
        "ill,well,truth,decision / .9,.1,well,ill / .2,.8,ill,well",
        "predicted,state,prob_well,prob_ill / ill,well,.1,.9 / well,ill,.8,.2",
        "label,label_name,ILL,WELL / 1,well,.9,.1 / 0,ill,.2,.8",
        "y_true_ill,y_true_well,ill,well / 0,1,.9,.1 / 1,0,.2,.8",
    ],
)
def test_the_truth_is_found_and_is_never_the_decision(write, text):
    file = read_rule_rows(write(text), WORDS)
    assert list(file.y_true) == ["well", "ill"]
    assert file.inputs.to_dict("list") == {"ill": [0.9, 0.2], "well": [0.1, 0.8]}


def test_a_class_may_have_no_rows_and_weights_and_groups_are_read(write):
    file = read_rule_rows(write("y,p1,w,g / 1.0,.2,3,a"), DIGITS, weight="w", group="g")
    assert (list(file.y_true), list(file.sample_weight), list(file.groups)) == (["1"], [3], ["a"])


@pytest.mark.parametrize(
    ("rule", "text", "message"),
    [
        (WORDS, "ill,well,decision / .9,.1,ill", "no column clearly holds"),
        (WORDS, "ill,well,first,second / .9,.1,ill,well", "could be in 'first', 'second'"),
        (WORDS, "y,ill,well / ill,.9,.1 / dead,.5,.5", r"line 3\): column 'y' holds 'dead'"),
        (WORDS, "y,ill,ill,well / ill,.9,.8,.1", "more than one column"),
        (DIGITS, "sex,age,p1 / 0,30,.2 / 1,40,.7", "no column clearly holds"),
    ],
)
def test_unclear_rows_are_refused(write, rule, text, message):
    with pytest.raises(InputError, match=message):
        read_rule_rows(write(text), rule)


def test_a_second_table_of_features_keeps_the_kinds_of_the_first(write):
    first = read_features(write("doors,size,class / 2,1.5,a / more,2,b / more,3,b / 4,1,a"))
    more = read_more_features(write("Class,size,doors / B,NA,2 / a,3,4"), first)
    assert (list(more.inputs), list(more.y_true)) == (["doors", "size"], ["b", "a"])
    assert list(more.inputs["doors"]) == ["2", "4"]
    np.testing.assert_array_equal(more.inputs["size"], [np.nan, 3])
