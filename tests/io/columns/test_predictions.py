import pytest
from sklearn.metrics import roc_auc_score

from rocfront import InputError
from rocfront.io.columns.predictions import read_predictions


@pytest.fixture
def read(write):
    return lambda text, **options: read_predictions(write(text), **options)


def test_columns_go_to_classes_by_name_in_any_order(read):
    file = read("y,1,10,2 / 1,.8,.1,.1 / 2,.1,.2,.7 / 10,.2,.7,.1")
    assert list(file.y_true) == list(file.inputs.idxmax(axis=1)) == ["1", "2", "10"]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("y,well / well,.8 / ill,.6", {"well": "well"}),
        ("y,p,w / n,.1,2 / p,.9,3", {"p": "p"}),
        (",y,score / 0,0,.1 / 1,1.0,.9", {"1": "score"}),
        ("y_true,y_pred,y_prob / 0,0,.1 / 1,1,.9 / 1,0,.4", {"1": "y_prob"}),
        ("id,fold,churn,risk / 7,1,True,.9 / 8,2,False,.2", {"True": "risk"}),
        ("y,x0,x1,prob / 0,5.1,3.2,.1 / 1,4.9,3.3,.8", {"1": "prob"}),
        ("label,real,fake / real,1,0 / fake,0,1", {"fake": "fake", "real": "real"}),
        ("kind,guess,a,b / a,b,.4,.6 / b,a,.7,.3", {"a": "a", "b": "b"}),
        ("label,label_name,p_a,p_b / 0,a,.9,.1 / 1,b,.2,.8", {"a": "p_a", "b": "p_b"}),
        ("y,.pred_class,.pred_a,.pred_b / a,b,.4,.6 / b,b,.1,.9", {"a": ".pred_a", "b": ".pred_b"}),
        ("0.9 1 / 0.2 0 / 0.4 1", {"1": "column 1"}),
    ],
)
def test_clear_files_need_no_options(read, text, columns):
    file = read(text)
    assert (file.columns, file.warnings) == (columns, ())
    assert any(repr(next(iter(columns.values()))) in note for note in file.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y,score / well,.2 / ill,.4", "'ill', 'well'.*--positive"),
        ("y,a,b,c / a,.7,.2,.1 / b,.2,.6,.2 / d,.1,.8,.1", r"label 'd'.*line 4.*'a', 'b', 'c'"),
        ("y,a,b,c / a,.7,.2,.1 / d,.1,.8,.1", "label 'd'"),
        ("y,prob_0,prob_1 / 1,.9,.1 / 2,.2,.8", "numbered"),
        ("y,a,b / a,.9,.1 / a,.2,.8", "single class"),
        ("y,a,b / a,.9,.1 / ,.5,.5 / b,.2,.8", r"line 3.*'y' is empty"),
        ("y,a,b / a,.9,.1 / a|b,.5,.5 / b,.2,.8", "multi-label"),
        ("y_a,y_b,p_a,p_b / 1,0,.9,.1 / 1,1,.8,.7", r"line 3.*Multi-label"),
        ("predicted,a,b / a,.9,.1 / b,.2,.8", "never taken"),
        ("y_true,y_pred / 0,0 / 1,1 / 1,0", "not just the predicted class"),
        ("label,target,p / 0,1,.2 / 1,1,.7 / 0,0,.1", "'label', 'target'"),
        ("y,forest,boost / 0,.1,.2 / 1,.8,.9", "'forest', 'boost'"),
        ("y,a,a,b / a,.9,.8,.1 / b,.2,.1,.8", "more than one column named 'a'"),
        ("a,.7,.2,.1 / b,.2,.6,.2 / c,.1,.1,.8 / a,.5,.3,.2", "--label"),
    ],
)
def test_unclear_files_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("cell", ["", "NaN", "inf", "high"])
def test_a_bad_score_is_named_with_its_place_and_count(read, cell):
    with pytest.raises(InputError, match=r"data row 2 \(line 3\): column 'a'.*2 bad rows"):
        read(f"y,a,b / a,.9,.1 / a,{cell},.3 / b,.2,.8 / b,.4,{cell}")


@pytest.mark.parametrize("header", ["y,a,b,c", "y,logit_a,logit_b,logit_c"])
def test_a_class_with_a_column_but_no_rows_is_named(read, header):
    file = read(f"{header} / a,.7,.2,.1 / a,.5,.1,.4 / b,.2,.6,.2 / b,.1,.8,.1")
    assert list(file.inputs) == ["a", "b"]
    assert "'c' has a score column but no rows" in file.warnings[0]


def test_scores_that_differ_in_late_digits_stay_apart(read):
    scores = [0, 1e-30, 2e-30, 0.9999999999991, 0.9999999999992]
    file = read(
        "y,p" + "".join(f" / {y},{score}" for y, score in zip("nnppp", scores, strict=True))
    )
    assert file.inputs["p"].tolist() == scores


def test_awkward_class_names_are_unchanged(read):
    mid = '"5-10 ""mid"" & up"'
    file = read(f"y,<5 mm,{mid},größer / <5 mm,.8,.1,.1 / {mid},.1,.8,.1 / größer,.1,.1,.8")
    assert list(file.y_true) == list(file.inputs.idxmax(axis=1))
    assert list(file.y_true) == ["<5 mm", '5-10 "mid" & up', "größer"]


def test_labels_that_differ_in_case_are_joined_with_a_warning(read):
    file = read("y,ill / ill,.9 / Ill,.8 /  ill ,.7 / well,.2")
    assert list(file.y_true) == ["ill", "ill", "ill", "well"]
    assert "'ill', 'Ill'" in file.warnings[0]


def test_labels_that_differ_in_case_stay_apart_if_each_has_a_column(read):
    assert list(read("y,a,A / a,.9,.1 / A,.2,.8").y_true) == ["a", "A"]


def test_options_settle_what_the_file_leaves_open(read):
    text = "kind,s,t,n,site / ill,3,.2,2,x / well,1,.4,.5,007"
    file = read(text, label="KIND", scores="s", positive="ill", weight="n", group="site")
    assert file.inputs.to_dict("list") == {"ill": [3, 1]}
    assert (file.sample_weight.tolist(), list(file.groups)) == ([2, 0.5], ["x", "007"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "truth"}, "no column 'truth', which --label"),
        ({"scores": "p,q"}, "no column 'q', which --scores"),
        ({"scores": "y", "label": "y"}, "one role"),
        ({"positive": "x"}, "no class 'x'"),
        ({"weight": "w"}, r"line 3.*'-1'.*0 or more"),
    ],
)
def test_bad_options_are_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        read("y,p,w / n,.1,1 / p,.9,-1", **options)


def test_too_many_classes_are_refused(read):
    with pytest.raises(InputError, match="limit of 1,000 classes"):
        read("y,p" + "".join(f" / c{row},.5" for row in range(1001)))


@pytest.mark.parametrize(
    ("name", "options", "auc"),
    [
        ("predictions/two_class_example.csv", {}, 0.939313857389967),
        ("predictions/hpc_cv.csv", {}, 0.828867472404),
        ("predictions/aSAH.csv", {"scores": "s100b", "positive": "Poor"}, 0.731368563686),
        ("predictions/ROCR_simple.txt", {}, 0.834187518842),
        ("as-found/h2o_iris_predictions.csv", {}, 1),
    ],
)
def test_public_files_give_their_reference_auc(real_data, name, options, auc):
    file = read_predictions(real_data / name, **options)
    if file.inputs.shape[1] > 2:
        found = roc_auc_score(list(file.y_true), file.inputs, multi_class="ovo")
    else:
        found = roc_auc_score(file.y_true == file.inputs.columns[0], file.inputs.iloc[:, 0])
    assert found == pytest.approx(auc, abs=1e-12)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,.8,.1,.1 / b,.1,.8,.1 / c,.1,.1,.8", "no column names.*--scores CLASS=2"),
        ("y,p / 0,.1 / 1,.9 / 0,.2 / 1,.8 / Total,2", r"'Total' is in data row 5"),
        ("truth,sex,p / ,0,.1 / ,1,.9", "column 'truth' is empty"),
        ("y,p / 0,.1 / 1,.9 / NA,.2", r"line 4.*'NA'.*missing label"),
    ],
)
def test_a_refusal_names_the_likely_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
