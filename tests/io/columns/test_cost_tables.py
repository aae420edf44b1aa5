import pytest

from rocfront import InputError
from rocfront.io.columns.cost_tables import read_costs


def errors(costs):
    return {pair: cost for pair, cost in costs.items() if pair[0] != pair[1]}


@pytest.mark.parametrize(
    "text",
    [
        ",n,p / n,0,1 / p,5.5,0",
        "true\\called,p,n / n,1,0 / p,0,5.5",
        "n,p / n,0,1 / p,5.5,0",
        "Costs in euros /  / ;N;P / n;-;1 / p;5,5;",
        ",,Predicted, / ,,n,p / ,n,0,1 / ,p,5.5,0",
        ",pred_n,pred_p / true_n,0,1 / true_p,5.5,0",
        ",actual n,actual p / predicted n,0,5.5 / predicted p,1,0",
        ",Actual, / ,n,p / n,0,5.5 / p,1,0",
        "true,called,cost / n,p,1 / p,n,5.5",
        "cost,predicted,actual / 1,p,n / 5.5,n,p",
    ],
)
def test_rows_are_the_true_class_unless_the_table_says_otherwise(write, text):
    assert errors(read_costs(write(text))) == {("n", "p"): 1, ("p", "n"): 5.5}


@pytest.mark.parametrize("corner", ["", "true"])
def test_classes_may_be_numbers(write, corner):
    costs = read_costs(write(f"{corner},1,0 / 0.0,2,0 / 1.0,0,7"))
    assert errors(costs) == {("0", "1"): 2, ("1", "0"): 7}


def test_a_referral_may_have_a_column(write):
    assert read_costs(write(",n,p,refer / n,0,1,.2 / p,5,0,.3"))["p", "refer"] == 0.3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1 / 5,0", "names in its header and its first"),
        ("0,1,2 / 1,0,1 / 2,1,0", "names in its header and its first"),
        ("n,p / 0,1 / 5,0", "names in its header and its first"),
        (",n,x / n,0,1 / p,5,0", "names in its header and its first"),
        (",n,p / n,0, / p,5,0", "line 2.*'p' is empty"),
        (",n,p / n,0,1 / p,five,0", "line 3.*holds 'five'"),
        ("predicted,n,p / n,0,1 / p,5,0", "leaves it open"),
        ("true,called,cost / n,p,1 / n,p,2", "two costs"),
    ],
)
def test_unclear_tables_are_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read_costs(write(text))


@pytest.mark.parametrize(
    "text", ["b,a,true / 1,0,a / 0,5,b", ",a,b,why / a,0,1,a wasted visit / b,5,0,"]
)
def test_the_true_classes_may_come_last_and_remarks_are_passed_over(write, text):
    expected = {("a", "a"): 0, ("a", "b"): 1, ("b", "a"): 5, ("b", "b"): 0}
    assert read_costs(write(text)) == expected
