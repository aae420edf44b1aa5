import numpy as np
import pytest
from scipy.special import softmax

from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows
from rocfront.rules.calibration import matrix_fit
from rocfront.rules.calibration.matrix_fit import MatrixFit, Targets


def targets(rows, size=3):
    rng = np.random.default_rng(0)
    y = rng.integers(size, size=rows)
    scores = softmax(np.eye(size)[y] + rng.standard_normal((rows, size)), axis=1)
    sample = Rows(Classes(tuple(range(size))), y, scores, rng.uniform(0.5, 2, rows))
    return Targets.of(sample, scores)


def test_the_left_out_loss_is_near_that_of_refitting_without_each_row():
    rows = targets(120)
    fit, refitted = MatrixFit(rows, 1e-3, 1.0, None), np.empty(rows.targets.shape)
    for row in range(120):
        others = Targets(rows.probabilities, rows.targets, rows.weights * (np.arange(120) != row))
        refit = MatrixFit(others, 1e-3, 1.0, None).calibration
        refitted[row] = refit(rows.probabilities)[row]
    in_sample = rows.loss(fit.calibration(rows.probabilities))
    assert fit.left_out_loss - in_sample == pytest.approx(rows.loss(refitted) - in_sample, rel=0.1)


def test_the_series_agrees_with_solving_for_every_row(monkeypatch):
    rows = targets(400, size=6)
    quick = MatrixFit(rows, 1e-3, 1.0, None).left_out_loss
    monkeypatch.setattr(matrix_fit, "_LIGHT_LEVERAGE", 0)
    assert quick == pytest.approx(MatrixFit(rows, 1e-3, 1.0, None).left_out_loss, abs=0.01)
