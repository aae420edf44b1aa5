"""Whatever the layout, the labels and scores are the model's own, or the file is refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rocfront import InputError
from rocfront.io.columns.predictions import read_predictions
from rocfront.io.columns.rule_columns import RuleColumns, open_table
from rocfront.io.columns.rule_rows import read_rows_like
from rocfront.problem.classes import Classes
from rocfront.problem.scores import ScoreLayout
from tests.io.columns.outputs import Output, save

BITS, ANSWERS, CODES, TREES = ["0", "1"], ["no", "yes"], ["0", "1", "2"], ["ash", "elm", "oak"]
TWO, THREE, ALL = [BITS, ANSWERS], [CODES, TREES], [BITS, ANSWERS, CODES, TREES]


def numbered(m, cells):
    return [f"{list(m.names).index(cell) + 1}:{cell}" for cell in cells]


CLEAR = {
    "calls named Label, at a threshold": (
        TWO,
        lambda m: {"age": m.age, "Churn": m.truth, "Label": m.at(0.3), **m.each("Score_{}")},
    ),
    "a feature spelt like the classes": (
        TWO,
        lambda m: {"member": m.member, "Churn": m.truth, "Label": m.call, **m.each("Score_{}")},
    ),
    "calls named label, truth named target": (
        ALL,
        lambda m: {"label": m.call, "target": m.truth, **m.each("p_{}")},
    ),
    "calls named Class, truth named Label": (
        TWO,
        lambda m: {
            "SampleId": m.id,
            "Class": m.call,
            "Label": m.truth,
            **m.each("Probability:Class={}"),
        },
    ),
    "scores that name the truth": (
        TWO,
        lambda m: {
            "Churn": m.truth,
            "member": m.member,
            **m.each("P (Churn={})"),
            "Prediction (Churn)": m.call,
        },
    ),
    "copies of the truth and unnamed calls": (
        TWO,
        lambda m: {"BAD": m.truth, "F_BAD": m.truth, "I_BAD": m.call, **m.each("P_BAD_{}")},
    ),
    "logits beside probabilities": (
        ALL,
        lambda m: {
            "label": m.truth,
            **m.each("rawPrediction_{}", m.logits),
            **m.each("probability_{}"),
            "prediction": m.call,
        },
    ),
    "a margin beside its probability": (
        TWO,
        lambda m: {
            "Label": m.truth,
            "Score": m.logits @ [-1, 1],
            "Probability": m.score,
            "Log-loss": -np.log(m.own),
            "Assigned": m.call,
        },
    ),
    "calls that say whose the score is": (
        TWO,
        lambda m: {
            "age": m.age,
            "income": m.truth,
            "Scored Labels": m.call,
            "Scored Probabilities": m.score,
        },
    ),
    "the score of the first class": (
        [BITS],
        lambda m: {"y": m.truth, "pred": m.call, "score": m.p[:, 0]},
    ),
    "an unnamed score that gives the calls": (
        TWO,
        lambda m: {"age": m.age, "y": m.truth, "forest": m.score, "pred": m.at(0.4)},
    ),
    "columns computed from the truth": (
        [BITS],
        lambda m: {
            "label": m.truth,
            "prob_true_class": m.own,
            "correct": (m.call == m.truth) * 1,
            "loss": -np.log(m.own),
            "bert": m.score,
        },
    ),
    "a constant": (
        [BITS],
        lambda m: {"label": m.truth, "probability_type": 1, "prob_cutoff": 0.5, "prob": m.score},
    ),
    "one-hot labels beside the labels": (
        [BITS],
        lambda m: {"label": m.truth, **m.one_hot("label_{}"), "score": m.score},
    ),
    "one-hot labels by prefix": (ALL, lambda m: {**m.one_hot("y_{}"), **m.each("p_{}")}),
    "one-hot labels by suffix": (ALL, lambda m: {**m.one_hot("{}_true"), **m.each("{}_prob")}),
    "one-hot labels in a list": (
        [BITS, CODES],
        lambda m: {"labels": np.eye(len(m.names))[m.y].tolist(), "probs": m.p.tolist()},
    ),
    "a confidence": (
        TWO,
        lambda m: {"age": m.age, "Churn": m.truth, "Label": m.call, "Score": m.confidence},
    ),
    "a confidence at a threshold": (
        TWO,
        lambda m: {
            "Churn": m.truth,
            "prediction_label": m.at(0.3),
            "prediction_score": m.confidence_at(0.3),
        },
    ),
    "a confidence named after the truth": (
        TWO,
        lambda m: {"Churn": m.truth, "$R-Churn": m.call, "$RC-Churn": m.confidence},
    ),
    "a confidence in LABEL_1": (
        [BITS],
        lambda m: {"gold": m.truth, "score": m.confidence, "label": np.char.add("LABEL_", m.call)},
    ),
    "a confidence in a cell": (
        TWO,
        lambda m: {
            "label": m.truth,
            "out": [[{"label": p[0][0], "score": p[0][1]}] for p in m.pairs],
        },
    ),
    "a confidence beside the score": (
        TWO,
        lambda m: {"y": m.truth, "pred": m.call, "confidence": m.confidence, "prob": m.score},
    ),
    "numbered classes and a confidence": (
        TWO,
        lambda m: {
            "actual": numbered(m, m.truth),
            "predicted": numbered(m, m.call),
            "prediction": m.confidence,
        },
    ),
    "numbered classes and their list": (
        ALL,
        lambda m: {
            "actual": numbered(m, m.truth),
            "predicted": numbered(m, m.call),
            "distribution": [",".join(f"{v:.9f}" for v in p) for p in m.p],
        },
    ),
    "a printed list": (
        [BITS, CODES],
        lambda m: {"label": m.truth, "pred": m.call, "probs": m.p.tolist(), "loss": -np.log(m.own)},
    ),
    "a printed array": ([BITS, CODES], lambda m: {"label": m.truth, "probs": list(map(str, m.p))}),
    "a printed tensor": (
        [BITS, CODES],
        lambda m: {
            "label": [f"tensor({y})" for y in m.y],
            "out": [f"tensor({p}, device='cuda:0')" for p in m.p.tolist()],
        },
    ),
    "printed NumPy scalars": (
        [CODES],
        lambda m: {"label": m.truth, "probs": [str(list(p)) for p in m.p]},
    ),
    "a printed mapping": (ALL, lambda m: {"label": m.truth, "probs": list(map(dict, m.pairs))}),
    "printed pairs": (ALL, lambda m: {"label": m.truth, "ranking": m.pairs}),
    "printed objects": (
        ALL,
        lambda m: {
            "label": m.truth,
            "output": [[{"label": k, "score": v} for k, v in p] for p in m.pairs],
        },
    ),
    "printed ranked lists": (
        ALL,
        lambda m: {
            "label": m.truth,
            "labels": m.names[m.order].tolist(),
            "scores": m.ranked.tolist(),
        },
    ),
    "ranked lists.jsonl": (
        ALL,
        lambda m: {
            "label": m.truth,
            "labels": m.names[m.order].tolist(),
            "scores": m.ranked.tolist(),
        },
    ),
    "ranked objects.jsonl": (
        ALL,
        lambda m: {
            "label": m.truth,
            "output": [[{"label": k, "score": v} for k, v in p] for p in m.pairs],
        },
    ),
    "classes in another order.jsonl": (
        ALL,
        lambda m: {
            "y": m.truth,
            "classes": [m.names[::-1].tolist()] * len(m.y),
            "scores": m.p[:, ::-1].tolist(),
        },
    ),
    "ranked columns": (
        ALL,
        lambda m: {
            "Label": m.truth,
            **m.each("#{} Score", m.ranked, range(1, len(m.names) + 1)),
            **m.each("#{} Class", m.names[m.order], range(1, len(m.names) + 1)),
        },
    ),
    "ranks beside scores in class order": (
        [CODES],
        lambda m: {"y": m.truth, **m.each("top_idx_{}", m.order), **m.each("probs_{}")},
    ),
    "a confidence numbered by its rank": (
        [BITS],
        lambda m: {"y": m.truth, "pred_1": m.call, "prob_1": m.confidence},
    ),
    "long with the true row marked": (
        ALL,
        lambda m: m.long().assign(truth=lambda t: (t["truth"] == t["class"]) * 1),
    ),
    "long with logits": (THREE, lambda m: m.long().assign(logit=lambda t: np.log(t["prob"]))),
    "long by case": (ALL, lambda m: m.long()),
    "long with a class typed otherwise": (
        [ANSWERS],
        lambda m: m.long().pipe(
            lambda t: t.assign(**{"class": t["class"].mask(t.index == 0, "No")})
        ),
    ),
    "long by class": (ALL, lambda m: m.long(by_class=True)),
    "long without ids": (ALL, lambda m: m.long(by_class=True).drop(columns="id")),
    "long with ranks": (
        TWO,
        lambda m: m.long().rename(columns={"class": "option"}).assign(rank=[2, 1] * len(m.y)),
    ),
}
UNCLEAR = {
    "calls alone": (
        ALL,
        lambda m: {"labels": m.call, **m.each("{}")},
        "just what the scores predict",
    ),
    "calls at a threshold": (
        TWO,
        lambda m: {"label": m.at(0.2), **m.each("p_{}")},
        "just what the scores predict",
    ),
    "calls from a lone score": (
        [BITS],
        lambda m: {"Class": m.at(0.2), "Probability": m.score},
        "just what the scores predict",
    ),
    "calls named target": (
        ALL,
        lambda m: {"target": m.call, **m.each("p_{}")},
        "just what the scores predict",
    ),
    "calls from tied votes": (
        [BITS],
        lambda m: {"class": (m.score > 0.5) * 1, "p": (m.score * 4).round() / 4},
        "just what the scores predict",
    ),
    "a confidence at a threshold, alone": (
        [BITS],
        lambda m: {"Label": m.at(0.7), "Score": m.confidence_at(0.7)},
        "no column clearly holds",
    ),
    "a confidence without calls": (
        [BITS],
        lambda m: {"y": m.truth, "score": m.confidence},
        "never below 0.5",
    ),
    "a confidence in percent": (
        [BITS],
        lambda m: {"Churn": m.truth, "Label": m.call, "Score": 100 * m.confidence},
        "never below 50",
    ),
    "weighted calls": (
        THREE,
        lambda m: {"class": m.names[(m.p * [1, 3, 5]).argmax(1)], **m.each("p_{}")},
        "just what the scores predict",
    ),
    "one-hot calls": (
        THREE,
        lambda m: {**m.each("label_{}", np.eye(3, dtype=int)[m.order[:, 0]]), **m.each("p_{}")},
        "just what the scores predict",
    ),
    "calls and a feature": (
        TWO,
        lambda m: {"age": m.age, "member": m.member, "Label": m.call, **m.each("Score_{}")},
        "'member' may be a feature",
    ),
    "named calls and a feature": (
        TWO,
        lambda m: {"age": m.age, "member": m.member, "prediction": m.call, **m.each("p_{}")},
        "'member' may be a feature",
    ),
    "a confidence and a feature": (
        TWO,
        lambda m: {"member": m.member, "Label": m.call, "Score": m.confidence},
        "may be a feature",
    ),
    "a confidence alone": (
        TWO,
        lambda m: {"label": m.call, "score": m.confidence},
        "no column clearly holds",
    ),
    "a confidence of three classes": (
        THREE,
        lambda m: {"y": m.truth, "pred": m.call, "pred_prob": m.confidence},
        "export the probability of every class",
    ),
    "the top two of three": (
        THREE,
        lambda m: {
            "y": m.truth,
            "labels": m.names[m.order[:, :2]].tolist(),
            "scores": m.ranked[:, :2].tolist(),
        },
        "no score column",
    ),
    "ranked scores without their classes": (
        [CODES],
        lambda m: {"y": m.truth, "probs": m.ranked.tolist()},
        "order of rank",
    ),
    "two ranked scores without their classes": (
        [BITS],
        lambda m: {"y": m.truth, "pred": m.call, "probs": m.ranked.tolist()},
        "order of rank",
    ),
    "codes against names": (
        [ANSWERS],
        lambda m: {"label": m.y, "labels": m.names[m.order].tolist(), "scores": m.ranked.tolist()},
        "but the scores are named otherwise",
    ),
    "rightness and no truth": (
        [BITS],
        lambda m: {"pred": m.call, "prob": m.score, "correct": (m.call == m.truth) * 1},
        "no column clearly holds",
    ),
    "a feature and calls": (
        TWO,
        lambda m: {"age": m.age, "y": m.truth, "pred": m.call},
        "--scores",
    ),
    "a loss and calls": (
        TWO,
        lambda m: {"y": m.truth, "pred": m.call, "l": -np.log(m.own)},
        "lack the model's scores",
    ),
    "the labels' codes": ([ANSWERS], lambda m: {"label": m.truth, "is_yes": m.y}, "holds scores"),
    "a loss alone": ([BITS], lambda m: {"y": m.truth, "loss": -np.log(m.own)}, "holds scores"),
    "a feature among others": (
        [BITS],
        lambda m: {"city": ["A", "B", "C"] * 80, "age": m.age, "y": m.truth},
        "may be a feature",
    ),
    "a feature named score": (
        [BITS],
        lambda m: {"credit_score": m.age * 9, "age": m.age[::-1], "y": m.truth},
        "could be the score",
    ),
    "numbered features": (
        [BITS],
        lambda m: {"0": m.age / 7, "1": m.score, "2": m.own, "y": m.truth},
        "may be features",
    ),
    "two models": (
        THREE,
        lambda m: {"y": m.truth, **m.each("a_prob_{}"), **m.each("b_prob_{}", m.p[::-1])},
        "Two sets",
    ),
    "a long table with a gap": (ALL, lambda m: m.long().iloc[1:], "some are missing for 1 case"),
    "row weights": (
        [BITS],
        lambda m: {"y": m.truth, "p": m.score, "age": m.age, "sample_weight": m.own},
        "--weight sample_weight.*--weight none",
    ),
}


def cases(layouts):
    return [
        pytest.param(title, names, id=f"{title}-{names[0]}-{len(names)}")
        for title, (class_lists, *_) in layouts.items()
        for names in class_lists
    ]


def layout_of(file, names):
    scored = tuple(map(names.index, file.columns))
    return ScoreLayout(Classes(tuple(names)), "probability", scored, (*file.columns.values(),))


def applied(path, layout):
    table = open_table(path, layout)
    found = RuleColumns.locate(table, layout)
    return pd.concat(found.frame(rows) for _, rows in table.stream(found.numbers, found.texts))


@pytest.mark.parametrize(("title", "names"), cases(CLEAR))
def test_a_layout_is_read_then_checked_and_applied(tmp_path, title, names):
    lay_out, path = CLEAR[title][1], tmp_path / title
    model = Output(names, first_share=0.6)
    file = read_predictions(save(lay_out(model), path))
    layout = layout_of(file, names)
    assert (list(file.y_true), file.warnings) == (list(model.truth), ())
    assert_allclose(file.inputs, model.p[:, layout.scored], atol=1e-7)

    model = Output(names, seed=1)
    columns = pd.DataFrame(lay_out(model))
    more = read_rows_like(save(columns, path), layout.classes, layout)
    assert list(more.y_true) == list(model.truth)
    assert_allclose(more.inputs, model.p[:, layout.scored], atol=1e-7)

    if title.startswith("long"):
        with pytest.raises(InputError, match="Give each case one row"):
            applied(path, layout)
        return
    assert_allclose(applied(path, layout), more.inputs)
    # A batch of one row shows no pattern, and is read alike all the same.
    for row in () if "numbered" in title else np.unique(model.call, return_index=True)[1]:
        assert_allclose(
            applied(save(columns[row : row + 1], path), layout), more.inputs[row : row + 1]
        )


@pytest.mark.parametrize(("title", "names"), cases(UNCLEAR))
def test_weak_evidence_is_refused(tmp_path, title, names):
    _, lay_out, message = UNCLEAR[title]
    with pytest.raises(InputError, match=message):
        read_predictions(save(lay_out(Output(names)), tmp_path / "table"))


@pytest.mark.parametrize("name", ["y", "truth", "y_true"])
def test_a_perfect_model_keeps_its_plainly_named_truth(tmp_path, name):
    model = Output(TREES)
    file = read_predictions(save({name: model.call, **model.each("{}")}, tmp_path / "table"))
    assert list(file.y_true) == list(model.call)


@pytest.mark.parametrize("names", ALL)
def test_a_target_is_the_truth_if_the_scores_part_it_clearly(tmp_path, names):
    model = Output(names)
    scores = 0.7 * np.eye(len(names))[model.y] + 0.3 * model.p
    file = read_predictions(
        save({"target": model.truth, **model.each("p_{}", scores)}, tmp_path / "t")
    )
    assert list(file.y_true) == list(model.truth)


@pytest.mark.parametrize("name", ["y", "label", "ill"])
def test_matched_pairs_are_no_long_table(tmp_path, name):
    y, pair = np.arange(200) % 2, np.arange(200) // 2
    score = 0.3 * y + 0.7 * np.random.default_rng(0).random(200)
    path = save({"pair_id": pair, "flag": 0, "sex": pair % 2, name: y, "p": score}, tmp_path / "t")
    assert len(read_predictions(path, label=name).y_true) == 200
    if name == "label":
        with pytest.raises(InputError, match="'sex' or 'label', with --label"):
            read_predictions(path)
    else:
        assert len(read_predictions(path).y_true) == 200


def test_a_wide_table_sorted_by_class_is_no_long_table(tmp_path):
    model = Output(BITS)
    flags = np.random.default_rng(0).integers(2, size=(240, 60))
    columns = {**model.each("flag{}x", flags, range(60)), "label": model.truth, "p": model.score}
    file = read_predictions(save(pd.DataFrame(columns).sort_values("label"), tmp_path / "table"))
    assert (len(file.y_true), file.label_columns) == (240, ("label",))


def test_a_batch_of_high_scores_is_no_confidence(tmp_path):
    model, path = Output(BITS), tmp_path / "table"
    columns = pd.DataFrame({"label": model.truth, "score": model.score})
    layout = layout_of(read_predictions(save(columns, path)), BITS)
    alerts = columns[model.score > 0.5]
    assert_allclose(applied(save(alerts, path), layout).iloc[:, 0], alerts["score"])


def test_calls_are_the_truth_only_if_the_user_says_so(tmp_path):
    model = Output(ANSWERS)
    path = save({"label": model.at(0.3), **model.each("p_{}")}, tmp_path / "table")
    file = read_predictions(path, label="label")
    assert list(file.y_true) == list(model.at(0.3))
    layout = layout_of(file, ANSWERS)
    with pytest.raises(InputError, match="just what the scores predict"):
        read_rows_like(path, layout.classes, layout, earlier=["label"])


def test_a_named_confidence_is_a_plain_score_only_when_paired_with_a_class(tmp_path):
    model = Output(BITS)
    path = save(
        {"y": model.truth, "pred": model.call, "s": model.score, "prob": model.confidence},
        tmp_path / "t",
    )
    assert_allclose(read_predictions(path, scores="prob").inputs["1"], model.score)
    paired = read_predictions(path, scores="1=prob")
    assert_allclose(paired.inputs["1"], model.confidence)
    assert paired.assigned


def test_a_rule_made_from_a_score_reads_a_confidence_of_the_same_name(tmp_path):
    model, path = Output(BITS), tmp_path / "table"
    columns = {"y": model.truth, "pred": model.call, "score": model.score}
    plain = layout_of(read_predictions(save(columns, path)), BITS)
    derived = layout_of(read_predictions(save(columns | {"score": model.confidence}, path)), BITS)
    assert_allclose(applied(path, plain).iloc[:, 0], model.score)
    assert_allclose(applied(save(columns, path), derived).iloc[:, 0], model.score)


def test_a_marker_alone_or_named_is_a_score(tmp_path):
    model, path = Output(BITS), tmp_path / "table"
    columns = {"id": model.id, "ill": model.truth, "age": model.age}
    assert read_predictions(save(columns, path)).columns == {"1": "age"}
    save(columns | {"pred": model.call}, path)
    assert read_predictions(path, scores="age").columns == {"1": "age"}


def test_side_columns_are_neither_truth_nor_scores(tmp_path):
    model = Output(BITS)
    columns = {"sex": model.member, "ill": model.truth, "due": model.age, "risk": model.score}
    path = save(columns | {"id": model.id, "sample_weight": model.own}, tmp_path / "table")
    file = read_predictions(path, subgroup=["sex"], amount="due", weight="none")
    assert (file.columns, file.label_columns, file.sample_weight) == ({"1": "risk"}, ("ill",), None)
    assert (list(file.subgroups["sex"]), list(file.amount)) == (list(model.member), list(model.age))
    assert list(file.other_columns()) == ["sex", "due", "id", "sample_weight"]
