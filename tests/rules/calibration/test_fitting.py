from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax

from rocfront.kernels.risk import least_risk
from rocfront.problem.classes import Classes
from rocfront.problem.predictions import Predictions
from rocfront.rules.calibration.fitting import calibrated, calibrated_without
from rocfront.rules.score_model import ScoreModel


def uncalibrated(y, scores, **options):
    checked = Predictions.checked(y, scores, **options)
    return ScoreModel.uncalibrated(checked.layout, checked.rows), checked.rows


def fitted(y, scores, **options):
    return calibrated(*uncalibrated(y, scores, **options), np.random.default_rng(0))


def calibrate(y, scores, **options):
    model = fitted(y, scores, **options)
    return model.posteriors(model.read(scores))


def labelled(size, rows, rng, spread=1.5):
    truth = softmax(spread * rng.standard_normal((rows, size)), axis=1)
    return (rng.random((rows, 1)) > truth.cumsum(axis=1)).sum(axis=1), truth


def piled_up(size, rows):
    """Scores whose confidence grows far faster than it should, as naive Bayes's does."""
    y, truth = labelled(size, rows, np.random.default_rng(0))
    logs = np.log(truth / truth.max(axis=1, keepdims=True))
    return y, softmax(logs + logs**3, axis=1), truth


@pytest.mark.parametrize("size", [2, 4, 20])
@pytest.mark.parametrize("score_type", ["probability", "logit", "score"])
def test_it_undoes_overconfidence_and_bias(size, score_type):
    rng = np.random.default_rng(0)
    y, truth = labelled(size, 8_000, rng)
    logits = 2 * np.log(truth) + rng.standard_normal(size)
    scores = {"probability": softmax(logits, axis=1), "logit": logits, "score": 50 * logits + 900}
    model = fitted(y, scores[score_type], score_type=score_type)
    assert np.abs(model.posteriors(scores[score_type]) - truth).sum(axis=1).mean() < 0.1
    assert model.version == 1


def test_hundreds_of_classes_get_a_temperature():
    y, truth = labelled(200, 3_000, np.random.default_rng(0), spread=2)
    y[:200] = np.arange(200)
    model, rows = uncalibrated(y, 3 * np.log(truth), score_type="logit")
    model = calibrated(model, rows.take(np.arange(200, 3_000)), np.random.default_rng(0))
    assert model.calibration.scale == pytest.approx(1 / 3, rel=0.1)


@pytest.mark.parametrize(("size", "rows"), [(2, 30), (2, 2_000), (3, 300), (10, 1_000)])
def test_good_scores_are_left_alone(size, rows):
    models = [fitted(*labelled(size, rows, np.random.default_rng(seed))) for seed in range(10)]
    assert [model.calibration for model in models] == [None] * 10
    assert "as they are" in models[0].describe_calibration()


@pytest.mark.parametrize("power", [1, 3])
def test_copies_in_a_group_calibrate_as_one_row_does(power):
    y, truth = labelled(3, 100, np.random.default_rng(0))
    scores, copies = softmax(power * np.log(truth), axis=1), np.arange(1_500) // 15
    copied = calibrate(y[copies], scores[copies], groups=copies)
    assert_allclose(copied, calibrate(y, scores)[copies], atol=0.01)


def test_uneven_weights_are_no_evidence_against_good_scores():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        y, truth = labelled(3, 900, rng)
        assert fitted(y, truth, sample_weight=rng.lognormal(5, 1.5, 900)).calibration is None


def test_a_fault_that_a_few_large_groups_share_is_still_corrected():
    y, truth = labelled(3, 3_000, np.random.default_rng(0))
    found = calibrate(y, softmax(3 * np.log(truth), axis=1), groups=np.arange(3_000) % 4)
    assert np.abs(found - truth).mean() < 0.02


def test_the_far_tails_survive_a_temperature():
    y, truth = labelled(2, 3_000, np.random.default_rng(0), spread=3)
    model = fitted(y, 2 * np.log(truth), score_type="logit")
    assert 1e-7 < model.posteriors(2 * np.log([[1e-6, 1]]))[0, 0] < 1e-5


def test_it_learns_a_matrix_where_the_scores_confuse_classes():
    y, truth = labelled(3, 6_000, np.random.default_rng(0))
    # Columns of equal sums, so that the mixing can be undone exactly.
    mixed = softmax(np.log(truth) @ [[1, 0.5, 0], [0, 0.5, 0], [0, 0, 1]], axis=1)
    assert np.abs(calibrate(y, mixed) - truth).mean() < 0.012 < np.abs(mixed - truth).mean() / 4


@pytest.mark.parametrize("size", [2, 3, 20])
def test_curves_correct_scores_that_pile_up(size):
    y, scores, truth = piled_up(size, 10_000)
    model = fitted(y, scores)
    assert model.version == 2
    assert "monotone curve" in model.describe_calibration()
    errors = [
        np.abs(each - truth).sum(axis=1).mean() for each in (model.posteriors(scores), scores)
    ]
    assert errors[0] < errors[1] / 4
    loaded = ScoreModel.from_json(model.to_json(), Classes(tuple(range(size))))
    assert np.array_equal(loaded.posteriors(scores), model.posteriors(scores))


@pytest.mark.parametrize("price", [0.03, 1, 30])
def test_two_classes_curves_rise_strictly_and_give_thresholds(price):
    y, scores, _ = piled_up(2, 10_000)
    model, loss = fitted(y, scores), np.array([[0, 1], [price, 0]], dtype=float)
    shares = expit(np.linspace(-200, 30, 500))
    assert (np.diff(model.posteriors(np.c_[1 - shares, shares])[:, 1]) > 0).all()
    decisions = model.exact_policy(loss).decide(model, scores, None)
    assert np.mean(decisions != least_risk(model.posteriors(scores), loss)) < 1e-3


def test_a_vote_of_zero_is_not_taken_for_certainty():
    rng = np.random.default_rng(0)
    y, truth = labelled(3, 3_000, rng)
    votes = rng.multinomial(5, truth) / 5
    assert calibrate(y, votes)[votes == 0].mean() == pytest.approx(
        truth[votes == 0].mean(), rel=0.2
    )


@pytest.mark.parametrize("mask", [-1e9, -1e30])
def test_masked_logits_stay_unlikely_and_do_not_hide_overconfidence(mask):
    rng = np.random.default_rng(0)
    masked = np.eye(4, dtype=bool)[rng.integers(4, size=3_000)]
    logits = np.where(masked, mask, rng.normal(0, 1.5, (3_000, 4)))
    truth = softmax(logits, axis=1)
    y = (rng.random((3_000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    found = calibrate(y, 3 * logits, score_type="logit")
    assert found[masked].max() < 1e-3
    assert np.abs(found - truth).mean() < 0.015


@pytest.mark.parametrize("score_type", ["probability", "score"])
@pytest.mark.parametrize("kept", [[0], [0, 1], [0, 3, 6], [0, 1, 2, 3, 4, 6, 7]])
def test_a_class_with_one_row_or_none_keeps_a_chance(kept, score_type):
    y = np.arange(9) % 3
    model, rows = uncalibrated(y, 0.1 + 0.7 * np.eye(3)[y], score_type=score_type)
    model = calibrated(model, rows.take(np.array(kept)), np.random.default_rng(0))
    assert model.posteriors(rows.inputs).min() > 1e-6


def test_weights_set_the_class_mix():
    y = np.arange(2_000) % 2
    found = calibrate(y, np.random.default_rng(0).random(2_000), sample_weight=1 + 3 * y)
    assert found[:, 1].mean() == pytest.approx(0.8, abs=0.01)


def test_a_rare_class_keeps_its_evidence_when_rows_are_thinned():
    rng = np.random.default_rng(0)
    y = (np.arange(400_000) < 100).astype(int)
    logit = 3 * (rng.standard_normal(len(y)) + 3 * y - 1.5)  # True for an even mix.
    model = fitted(y, expit(logit))
    found = model.posteriors(expit(np.array([[6.0]])))[0]
    assert np.log(found[1] / found[0]) == pytest.approx(6 + np.log(100 / 399_900), abs=0.3)


def test_two_classes_stay_monotone_even_when_the_scores_run_backward():
    y, truth = labelled(2, 500, np.random.default_rng(0))
    model, rows = uncalibrated(y, truth[:, 1])
    model = calibrated(model, replace(rows, y=1 - y), np.random.default_rng(0))
    assert np.ptp(model.posteriors(rows.inputs)[:, 1]) < 1e-9
    assert "ignored" in model.describe_calibration()


def test_leaving_a_class_out_reads_none_of_its_scores():
    y, truth = labelled(4, 6_000, np.random.default_rng(0), spread=1)
    model, rows = uncalibrated(y, softmax(4 * np.log(truth) + [-6, 0, 2, 0], axis=1))
    scrambled = replace(rows, inputs=np.where((y == 0)[:, None], 0.25, rows.inputs))
    first, second = (
        calibrated_without(model, each, 0, np.random.default_rng(0)) for each in (rows, scrambled)
    )
    assert first.to_json() == second.to_json()
    assert np.abs(first.posteriors(rows.inputs) - truth).mean() < 0.015


def test_leaving_a_class_out_keeps_good_scores_but_no_zero():
    y, truth = labelled(3, 600, np.random.default_rng(0), spread=1)
    model = calibrated_without(*uncalibrated(y, truth), 1, np.random.default_rng(0))
    assert_allclose(model.posteriors(truth), truth, atol=1e-9)
    assert model.posteriors(np.array([[1.0, 0, 0]]))[0, 1] > 1e-13


@pytest.mark.parametrize("seed", range(40))
def test_awkward_rows_give_finite_posteriors_that_load_again(seed):
    rng = np.random.default_rng(seed)
    size, count = rng.choice([2, 3, 5]), rng.choice([6, 30, 200])
    y = np.r_[np.arange(size), rng.choice(size, count, p=rng.dirichlet(np.full(size, 0.3)))]
    logits = np.eye(size)[y] * rng.choice([0, 2, 50]) + rng.standard_normal((len(y), size))
    scores = softmax(logits * rng.choice([0, 1, 1_000]), axis=1)
    model, rows = uncalibrated(y, np.eye(size)[y], score_type="probability")
    rows = replace(
        rows,
        inputs=model.read(scores),
        weights=[None, rng.lognormal(0, 6, len(y))][rng.integers(2)],
        groups=[None, rng.integers(rng.choice([1, 3, 50]), size=len(y))][rng.integers(2)],
    )
    models = [calibrated(model, rows, rng)]
    if size > 2:
        models.append(calibrated_without(model, rows, 0, rng))
    for each in models:
        loaded = ScoreModel.from_json(each.to_json(), rows.classes)
        assert_allclose(loaded.posteriors(rows.inputs).sum(axis=1), 1)


def test_pooled_classes_are_calibrated_as_the_pool():
    y, truth = labelled(3, 4_000, np.random.default_rng(0))
    model, rows = uncalibrated(y, softmax(np.log(truth) + np.array([0, 2, 2]), axis=1))
    rows = replace(rows, classes=Classes((0, 1)), y=np.minimum(y, 1))
    model = calibrated(replace(model, pool=(0, 1, 1)), rows, np.random.default_rng(0))
    assert np.abs(model.posteriors(rows.inputs)[:, 0] - truth[:, 0]).mean() < 0.015
