import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import rocfront
from benchmarks.independence import alarm, draw, honest, repeated
from rocfront.evidence.independence import dependence
from rocfront.problem.predictions import Predictions

RNG = np.random.default_rng(0)
PATIENT = RNG.permutation(np.repeat(np.arange(80), 15))
Y, Z = (column[PATIENT] for column in draw(RNG, 80, gap=3))
P = expit(Z + RNG.normal(0, 0.3, len(Z)))


def found(y, scores, **options):
    return dependence(Predictions.checked(y, scores, **options).rows)


@pytest.mark.parametrize("seed", range(5))
def test_honest_ties_and_ordinary_columns_raise_no_alarm(seed):
    tables = honest(np.random.default_rng(seed), 3000)
    alarms = {name for name, y, scores, columns in tables if alarm(y, scores, **columns)}
    assert alarms <= {"a column of leaves, all pure"}


@pytest.mark.parametrize("seed", range(5))
def test_copies_and_repeated_measurements_do(seed):
    tables = repeated(np.random.default_rng(seed), 2000)
    assert [name for name, y, scores, columns in tables if not alarm(y, scores, **columns)] == []


@pytest.mark.parametrize("names", [PATIENT, [f"p{k}" for k in PATIENT], 100 * Y + PATIENT])
def test_a_frames_column_of_patients_is_named_with_the_ways_out(names):
    frame = pd.DataFrame({"prob_1": P, "age": 20 + np.arange(1200) % 50, "who": names})
    cause = found(Y, frame)
    assert all(word in cause.message for word in ("'who'", "--group", "--independent"))
    assert pd.crosstab(cause.units, PATIENT).max().eq(15).all()
    assert found(Y, frame, independent=True) is None


def test_a_repeated_index_names_cases_unless_it_only_restarts():
    assert "'index'" in found(pd.Series(Y, PATIENT), P).message
    assert found(pd.Series(Y, np.arange(1200) % 300), P) is None


def test_rows_of_one_class_can_repeat_patients():
    assert dependence(Predictions.checked(Y, pd.Series(P, PATIENT)).rows.take(Y == 1))


def test_a_perfect_model_hides_no_patients():
    assert found(Y, pd.Series(P + 5 * Y, PATIENT))


@pytest.mark.parametrize("scores", [pd.Series(P, PATIENT), expit(Z)], ids=["named", "copies"])
def test_groups_must_account_for_the_repeats(scores):
    assert found(Y, scores, groups=PATIENT) is None
    assert found(Y, scores, groups=PATIENT // 2) is None
    assert "different groups" in found(Y, scores, groups=np.arange(1200) % 100).message


def test_rows_of_no_weight_repeat_nothing():
    first = ~pd.Index(PATIENT).duplicated()
    assert found(Y, pd.Series(P, PATIENT), sample_weight=first) is None


def test_a_few_copies_do_not_matter():
    y, z = draw(np.random.default_rng(1), 5000)
    assert found(np.r_[y, y[:200]], np.r_[z, z[:200]]) is None


def test_repeats_are_found_in_a_sample_of_a_large_table():
    y, z = draw(np.random.default_rng(1), 200_000)
    assert "copies" in found(np.r_[y, y[:40_000]], np.r_[z, z[:40_000]]).message


def test_a_class_needs_no_rows_and_a_column_may_hold_anything():
    lists, gaps = pd.Series([[1]] * 1200).array, np.full(1200, np.nan)
    rows = Predictions.checked(Y, P, others=lambda: {"lists": lists, "gaps": gaps}).rows
    assert dependence(rows) is dependence(rows.take(Y == 0)) is dependence(rows.take([0])) is None


def test_scores_of_several_folds_are_no_one_models():
    frame = pd.DataFrame({"prob_1": P, "Fold": np.arange(1200) % 5})
    assert "--test" in found(Y, frame, independent=True).message
    assert found(Y, frame.assign(Fold=3)) is None


def test_test_rows_keep_their_other_columns():
    given = Predictions.checked(*draw(np.random.default_rng(1), 100))
    assert dependence(given.more_rows((Y, pd.Series(Z + P, PATIENT))))


def test_the_units_keep_the_users_groups_whole_and_outlast_a_fold_column():
    sites = 2 * (PATIENT // 2) + np.arange(1200) % 2
    frame = pd.DataFrame({"prob_1": P, "who": PATIENT, "fold": np.arange(1200) % 5})
    cause = found(Y, frame, groups=np.where(np.arange(1200) % 3, sites, 80 + PATIENT))
    assert "'fold'" in cause.message
    assert "'who'" in cause.message
    assert (pd.crosstab(cause.units, PATIENT // 2) > 0).sum().eq(1).all()
    assert cause.units.max() == 39


def test_no_route_certifies_repeated_patients(tmp_path):
    frame, limit = pd.DataFrame({"prob_1": P, "who": PATIENT}), {"min_recall": {1: 0.93}}
    y, z = draw(np.random.default_rng(1), 2000, gap=3)
    honest_rows = y, pd.DataFrame({"prob_1": expit(z)})
    rocfront.roc_front(Y, frame).save(tmp_path / "front.npz")
    for attempt in (
        lambda: rocfront.pick(Y, frame, **limit),
        lambda: rocfront.pick(*honest_rows, test=(Y, frame), **limit),
        lambda: rocfront.roc_front(*honest_rows).pick(test=(Y, frame), **limit),
        lambda: rocfront.load(tmp_path / "front.npz").pick(**limit),
    ):
        with pytest.raises(rocfront.InfeasibleError, match="'who'"):
            attempt()
    rule = rocfront.pick(Y, frame, independent=True, **limit).rule
    assert rule.evaluate(Y, frame, independent=True).limits[0].verdict == "met"
    assert rule.evaluate(Y, frame).limits[0].verdict != "met"


def test_training_rows_bar_a_certificate_but_a_feature_marks_none():
    y, z = draw(np.random.default_rng(1), 600, gap=3)
    frame = pd.DataFrame({"prob_1": expit(z), "is_valid": np.arange(600) % 2})
    with pytest.raises(rocfront.InfeasibleError, match="'is_valid' marks some rows as training"):
        rocfront.pick(y, frame, min_recall={1: 0.7})
    tuned = rocfront.TunedDecisionClassifier(LogisticRegression(), min_recall={1: 0.7})
    assert tuned.fit(frame, y).choice_.certified


def test_a_frames_unused_weights_are_refused_under_any_usual_name():
    with pytest.raises(rocfront.InputError, match="sample_weight="):
        found(Y, pd.DataFrame({"prob_1": P, "case_wts": 1 + PATIENT}))
