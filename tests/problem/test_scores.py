import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy.special import expit, logit, softmax

import rocfront
from rocfront import InputError, RocfrontWarning, pick
from rocfront.problem.predictions import Predictions

RNG = np.random.default_rng(0)
Y = RNG.integers(3, size=600)
LOGITS = 2 * (RNG.standard_normal((600, 3)) + 2 * np.eye(3)[Y])
SHARES = softmax(LOGITS, axis=1)
BINARY = RNG.integers(2, size=600)
P = expit(2 * (RNG.standard_normal(600) + 2 * BINARY - 1))
WORDS = np.where(BINARY, "yes", "no")


def layout(*rows, **options):
    return Predictions.checked(*rows, **options).layout


def reloaded(rule, tmp_path):
    rule.save(tmp_path / "rule.json")
    return rocfront.load(tmp_path / "rule.json")


@pytest.mark.parametrize("mask", [-1e4, -1e9, np.finfo(np.float32).min, -np.inf])
def test_a_masked_logit_rules_its_class_out(mask):
    masked, ruled_out = LOGITS.copy(), (Y + 1 + np.arange(600) % 2) % 3
    masked[np.arange(600), ruled_out] += mask
    choice = pick(Y, masked)
    assert choice.expected_cost < 1.3 * np.mean(masked.argmax(axis=1) != Y)
    assert (choice.rule.predict(masked) != ruled_out).all()


def test_infinite_logits_of_two_classes_are_certainties():
    rule = pick(BINARY, logit(P.round(1))).rule
    assert rule.predict([-np.inf, np.inf]).tolist() == [0, 1]


@pytest.mark.parametrize("row", [[-np.inf] * 3, [np.inf, 0, 0], [np.nan, 0, 0]])
def test_logits_that_say_nothing_are_refused(row):
    with pytest.raises(InputError, match="missing or infinite in 1 row"):
        layout(Y, np.vstack([row, LOGITS[1:]]), score_type="logit")


@pytest.mark.parametrize(
    ("scores", "kind"),
    [
        (np.log(P), "log_probability"),
        (pd.Series(np.log(P / 100), name="log_prob"), "log_probability"),
        (logit(P / 100), "logit"),
        (logit(P), "logit"),
        (pd.Series(P, name="logit_prob"), "probability"),
        (P.round(1) + 1e-5, "probability"),
        (logit(P) * 1e-6, "logit"),
        (logit(P) * 1e4, "score"),
    ],
)
def test_the_type_of_one_column(scores, kind):
    assert layout(BINARY, scores).score_type == kind


def test_log_probabilities_decide_as_their_probabilities_do():
    logs, plain = (pick(BINARY, scores, costs={(1, 0): 4}) for scores in (np.log(P), P))
    assert logs.baselines == pytest.approx(plain.baselines)
    assert_array_equal(logs.rule.predict(np.log(P)), plain.rule.predict(P))
    with pytest.raises(InputError, match="above 0"):
        logs.rule.predict(P[:1])


def test_a_series_named_after_the_other_class_is_refused():
    rule = pick(WORDS, pd.Series(P, name="prob_yes")).rule
    assert_array_equal(rule.predict(pd.Series(P, name="today")), rule.predict(P))
    for other in (pd.Series(1 - P, name="prob_no"), pl.Series("no", 1 - P)):
        with pytest.raises(InputError, match="after the class 'no'"):
            rule.predict(other)
    with pytest.raises(InputError, match="one row"):
        rule.predict(pd.Series({"no": 0.2, "yes": 0.8}))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_default_column_numbers_name_no_class(frame):
    assert layout(BINARY, frame(P[:, None])).scored == (1,)
    assert_array_equal(layout(Y + 1, frame(SHARES)).read(frame(SHARES)), SHARES)
    pair = np.c_[1 - P, P]
    assert_array_equal(layout(BINARY + 1, pair, positive=1).read(frame(pair))[:, 0], 1 - P)


@pytest.mark.parametrize("names", [(1, 0), ("prob_1", "prob_0"), (True, False)])
@pytest.mark.parametrize("labels", [BINARY, BINARY.astype(bool)])
def test_true_and_false_are_the_columns_1_and_0(names, labels):
    frame = pd.DataFrame(np.c_[P, 1 - P], columns=names)
    assert_array_equal(layout(labels, frame).read(frame)[:, 0], P)
    assert layout(labels, pd.Series(1 - P, name=str(names[1]))).scored == (0,)


@pytest.mark.parametrize("scores", [100 * P, 100 * np.c_[1 - P, P], logit(P), 300 + 550 * P])
def test_fractions_are_refused_by_a_rule_made_on_another_scale(scores, tmp_path):
    made = pick(BINARY, scores).rule
    for rule in (made, reloaded(made, tmp_path)):
        with pytest.raises(InputError, match="look like probabilities"):
            rule.predict(P[:40])
        assert len(rule.predict(P[:3])) == 3
        assert len(rule.predict(np.zeros(40))) == 40


def test_rare_events_in_percent_may_all_be_under_1(tmp_path):
    rng = np.random.default_rng(0)
    percent = 100 * expit(3 * rng.standard_normal(4000) - 9)
    made = pick(rng.random(4000) < percent / 100, np.c_[100 - percent, percent]).rule
    for rule in (made, reloaded(made, tmp_path)):
        assert not rule.predict(percent[percent < 1][:100]).any()


def test_several_columns_on_another_scale():
    rule = pick(Y, 100 * SHARES).rule
    assert np.mean(rule.predict(SHARES) == rule.predict(100 * SHARES)) == 1
    with pytest.raises(InputError, match="made from logits"):
        pick(Y, LOGITS).rule.predict(SHARES[:3])
    with pytest.raises(InputError, match="outside 0 to 1"):
        pick(Y, SHARES).rule.predict(100 * SHARES[:1])


@pytest.mark.parametrize(
    "convert",
    [
        pa.table,
        pl.LazyFrame,
        pa.record_batch,
        lambda columns: pd.DataFrame(columns).to_records(index=False),
        lambda frame: pd.DataFrame(frame, dtype="Float64"),
    ],
)
def test_any_librarys_frame_is_matched_by_name(convert):
    frame = convert({f"p_{k}": SHARES[:, k] for k in (2, 0, 1)})
    assert_array_equal(layout(Y, frame).read(frame), SHARES)


def test_a_column_of_lists_is_a_table():
    assert_array_equal(Predictions.checked(Y, pl.Series(SHARES.tolist())).rows.inputs, SHARES)


def test_an_array_is_ambiguous_for_a_rule_made_from_columns_in_another_order():
    names = ["low", "medium", "high"]
    labels, frame = np.array(names)[Y], pd.DataFrame(SHARES, columns=names)
    assert layout(labels, frame).classes.order == tuple(names)
    with pytest.raises(InputError, match="no column names"):
        layout(labels, frame).read(SHARES)
    assert_array_equal(layout(labels, frame, classes=names).read(SHARES), SHARES)


def test_a_frame_may_hold_other_columns_but_no_forgotten_weights():
    frame = pd.DataFrame({"site": WORDS, "prob_1": P})
    assert layout(BINARY, frame).columns == ("prob_1",)
    with pytest.raises(InputError, match="'0' has no score column"):
        layout(BINARY, pd.DataFrame({"logit_1": LOGITS[:, 0], "logit_neg": LOGITS[:, 1]}))
    with pytest.raises(InputError, match="sample_weight="):
        layout(BINARY, frame.assign(sample_weight=P))


@pytest.mark.parametrize(
    ("labels", "scores", "cause"),
    [
        (BINARY, 1 - P, "taken to mean '1', but goes with '0'"),
        (WORDS, pd.DataFrame({"prob_no": P, "prob_yes": 1 - P}), "fit the classes 'yes', 'no'"),
        (Y, SHARES[:, [1, 0, 2]], "taken for '0', '1' fit the classes '1', '0'"),
        (Y, LOGITS[:, [1, 2, 0]], "fit the classes '1', '2', '0'"),
        (Y, 20 - LOGITS, "negate them"),
    ],
)
def test_columns_that_fit_other_classes_are_refused(labels, scores, cause):
    with pytest.raises(InputError, match=cause):
        layout(labels, scores)


def test_the_users_own_assignment_stands():
    with pytest.warns(RocfrontWarning, match="worse than chance"):
        pick(BINARY, 1 - P, positive=1)
    with pytest.warns(RocfrontWarning, match="fit the classes"):
        pick(Y, SHARES[:, [1, 0, 2]], classes=[0, 1, 2])
    with pytest.raises(InputError, match="In the test rows"):
        pick(BINARY[:300], P[:300], positive=1, test=(BINARY[300:], 1 - P[300:]))


def test_two_swapped_columns_among_many_are_found():
    y = np.arange(3000) % 100
    logits = np.random.default_rng(0).standard_normal((3000, 100)) + 3 * np.eye(100)[y]
    logits[:, [3, 7]] = logits[:, [7, 3]]
    with pytest.raises(InputError, match="taken for '3', '7'"):
        layout(y, logits)


@pytest.mark.parametrize(("size", "rows"), [(2, 20), (2, 400), (3, 30), (10, 100)])
def test_scores_at_chance_are_not_refused(size, rows):
    rng, y = np.random.default_rng(0), np.arange(rows) % size
    assert all(layout(y, rng.standard_normal((rows, size))) for _ in range(100))


def test_rows_are_paired_by_their_index():
    names = pd.Index([f"case {k}" for k in range(600)])
    labels, scores, weights = (pd.Series(column, names) for column in (BINARY, P, 1 + P))
    rows = Predictions.checked(labels, scores[::-1], sample_weight=weights.sort_values()).rows
    assert_array_equal(rows.inputs[:, 0], P)
    assert rows.weights == pytest.approx(1 + P)


def test_an_array_beside_ordered_categories_must_show_its_order():
    names = ["low", "medium", "high"]
    labels = pd.Series(pd.Categorical.from_codes(Y, names, ordered=True))
    assert layout(labels, SHARES[:, [2, 0, 1]]).columns == ("high", "low", "medium")
    with pytest.raises(InputError, match="fit the classes"):
        layout(labels, SHARES)
    with pytest.raises(InputError, match="Say which with classes="):
        layout(labels[:9], SHARES[:9])
    assert layout(labels[:9], SHARES[:9], classes=names).columns == tuple(names)


def test_confusion_counts_reads_scores_as_the_rest_do():
    costs, names = 1 - np.eye(3), pd.Index([f"case {k}" for k in range(600)])
    plain = rocfront.confusion_counts(Y, SHARES, costs)
    labels, frame = pd.Series(Y, names), pd.DataFrame(SHARES, names)
    assert_array_equal(rocfront.confusion_counts(labels, frame[::-1], costs), plain)
    with pytest.raises(InputError, match="fit the classes"):
        rocfront.confusion_counts(Y, SHARES[:, ::-1], costs)
    with pytest.raises(InputError, match="cost matrices have no names"):
        rocfront.confusion_counts(labels, frame[[2, 0, 1]], costs)


def test_a_rule_from_costs_for_logits_refuses_probabilities():
    with pytest.raises(InputError, match="made from logits"):
        rocfront.Rule.from_costs(1 - np.eye(3), score_type="logit").predict(SHARES)
