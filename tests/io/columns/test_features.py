import numpy as np
import pytest

from rocfront import InputError
from rocfront.io.columns.features import read_features


@pytest.fixture
def read(write):
    return lambda text, **options: read_features(write(text), **options)


@pytest.mark.parametrize(
    ("header", "label"),
    [("a,b,c", "c"), ("Target,b,c", "Target"), ("category,b,c", "c"), ("a,y_true,c", "y_true")],
)
def test_the_label_is_named_like_one_or_else_last(read, header, label):
    file = read(f"{header} / 1,2,3 / 4,5,6")
    assert file.label_columns == (label,)
    assert list(file.inputs) == [name for name in header.split(",") if name != label]


def test_a_coordinate_named_y_is_not_the_label(read):
    assert read("x,y,kind / .1,.2,a / .3,.4,b").label_columns == ("kind",)


def test_numbers_categories_and_gaps(read):
    file = read(
        ",size,doors,plan,void,class / 0,1.5,2,none,,NA / 1,NA,more,?,,001"
        " / 2,?,4,NA,,1.0 / 3,2,more,full,,1"
    )
    assert list(file.inputs) == ["size", "doors", "plan"]
    np.testing.assert_array_equal(file.inputs["size"], [1.5, np.nan, np.nan, 2])
    assert list(file.inputs["doors"]) == ["2", "more", "4", "more"]
    assert list(file.inputs["plan"].dropna()) == ["none", "NA", "full"]
    assert list(file.y_true) == ["NA", "001", "1", "1"]
    assert "'NA' in column 'class' is read as a class" in file.warnings[0]


@pytest.mark.parametrize("cell", ["about 3", "inf", "#DIV/0!"])
@pytest.mark.parametrize("rows", [3, 2500])
def test_a_bad_cell_does_not_turn_numbers_into_categories(read, cell, rows):
    with pytest.raises(InputError, match=rf"line {rows + 2}\): column 'x' holds '{cell}'"):
        read("x,class" + " / 1,a" * rows + f" / {cell},b / 2,b")


def test_weights_and_groups_are_not_features(read):
    file = read("x,kind,w,site / 1,a,2,s / 3,b,4,t", weight="w", group="site")
    assert (list(file.inputs), list(file.y_true)) == (["x"], ["a", "b"])
    assert (file.sample_weight.tolist(), list(file.groups)) == ([2, 4], ["s", "t"])


def test_columns_that_are_not_chosen_are_not_read(read):
    text = "a,b,class" + " / 1,2,x" * 30 + " / 2,oops,y"
    assert list(read(text, features=["a"]).inputs) == ["a"]


def test_labels_that_differ_in_spacing_are_one_class(read):
    file = read("x,class / 1,Low_Rate / 2,Low Rate / 3,Low Rate / 4,LowRate / 5,I-II / 6,III")
    assert list(file.y_true.categories) == ["I-II", "III", "Low Rate"]
    assert "'Low_Rate'" in file.warnings[0]


def test_columns_without_names_go_by_number(read):
    assert list(read("a,1,2.5 / b,3,4.5 / a,5,6.5", label="1").y_true) == ["a", "b", "a"]


def test_spellings_that_may_be_one_category_are_pointed_out(read):
    file = read("colour,class / red,ill / Red,ill / red,ILL / blue,well")
    assert list(file.y_true.categories) == ["ill", "well"]
    assert "'ILL'" in file.warnings[0]
    assert "'Red'" in file.warnings[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b / 1,.5 / 2,.7", "does not look like classes"),
        ("class,target,x / a,c,1 / b,d,2", "'class', 'target'"),
        ("x,churn,prediction / 1,a,a / 2,b,a", "does not look like classes"),
        ("kind,Label,Score" + " / a,0,.2 / a,1,.7 / b,1,.9" * 9, "predicted classes"),
        ("x,sample_weight,class / 1,2,a / 3,4,b", "--weight none"),
        ("class / a / b / a", "no features"),
        ("class,x,sex / ,1,m / ,2,f", "column 'class' is empty"),
        ("x,x,class / 1,2,a / 3,4,b", "more than one column"),
        ("x,class / 1,a / 2,? / 3,b", "line 3"),
        ("1," * 10_001 + "a / " + "2," * 10_001 + "b", "limit of 10,000"),
    ],
    ids=lambda text: text[:20],
)
def test_unclear_tables_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("name", "shape", "gaps", "largest"),
    [
        ("biopsy.csv", (699, 10), 16, ("benign", 458)),
        ("breast-cancer-wisconsin.data", (699, 10), 16, ("2", 458)),
        ("ecoli.data", (336, 8), 0, ("cp", 143)),
        ("glass.arff", (214, 9), 0, ("build wind non-float", 76)),
        ("glass4.dat", (214, 9), 0, ("negative", 201)),
        ("heart_scale", (270, 13), 0, ("-1", 150)),
        ("labor.arff", (57, 16), 326, ("good", 37)),
        ("winequality-red.csv", (1599, 11), 0, ("5", 681)),
    ],
)
def test_public_tables_as_found(real_data, name, shape, gaps, largest):
    file = read_features(real_data / "as-found" / name)
    counts = file.y_true.value_counts()
    assert (file.inputs.shape, file.inputs.isna().to_numpy().sum()) == (shape, gaps)
    assert (counts.idxmax(), counts.max()) == largest
