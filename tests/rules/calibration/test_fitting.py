import numpy as np
import pytest
from scipy.special import softmax

from rocfront.problem.predictions import Predictions
from rocfront.rules.calibration.fitting import calibrated
from rocfront.rules.score_model import ScoreModel


def calibrate(y, scores, **options):
    checked = Predictions.checked(y, scores, **options)
    raw = ScoreModel.uncalibrated(checked.layout, checked.sample)
    model = calibrated(raw, checked.sample, np.random.default_rng(0))
    return model.posteriors(model.read(scores))


def labelled(size, rows, rng):
    truth = softmax(1.5 * rng.standard_normal((rows, size)), axis=1)
    return (rng.random((rows, 1)) > truth.cumsum(axis=1)).sum(axis=1), truth


@pytest.mark.parametrize("size", [2, 4, 20])
@pytest.mark.parametrize("score_type", ["probability", "logit", "score"])
def test_it_undoes_overconfidence_and_bias(size, score_type):
    rng = np.random.default_rng(0)
    y, truth = labelled(size, 8_000, rng)
    logits = 2 * np.log(truth) + rng.standard_normal(size)
    scores = {"probability": softmax(logits, axis=1), "logit": logits, "score": 50 * logits + 900}
    found = calibrate(y, scores[score_type], score_type=score_type)
    assert np.abs(found - truth).sum(axis=1).mean() < 0.1


def test_it_learns_a_matrix_where_the_scores_confuse_classes():
    y, truth = labelled(3, 6_000, np.random.default_rng(0))
    mixed = softmax(np.log(truth) @ [[1, 0.6, 0], [0, 1, 0], [0, 0, 1]], axis=1)
    assert np.abs(calibrate(y, mixed) - truth).mean() < 0.015 < np.abs(mixed - truth).mean()


def test_weights_set_the_class_mix():
    y = np.arange(2_000) % 2
    found = calibrate(y, np.random.default_rng(0).random(2_000), sample_weight=1 + 3 * y)
    assert found[:, 1].mean() == pytest.approx(0.8, abs=0.01)


def test_two_classes_stay_monotone_even_when_the_scores_run_backwards():
    y, truth = labelled(2, 500, np.random.default_rng(0))
    assert np.ptp(calibrate(y, truth[:, 0])[:, 1]) < 1e-9
