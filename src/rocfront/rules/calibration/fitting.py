"""Fitting a calibration by penalised log loss."""

from dataclasses import replace

import numpy as np

from rocfront.kernels.threads import serial_blas
from rocfront.problem.rows import Rows
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats
from rocfront.rules.calibration.maps import Calibration, softmax
from rocfront.rules.calibration.matrix_fit import MatrixFit, Targets
from rocfront.rules.score_model import ScoreModel

_FLOORS = (1e-12, 1e-6, 1e-4, 1e-3, 1e-2, 1e-1)
_PENALTIES = (1.0, 0.1, 10.0, 100.0, 1e4)
_MOST_CLASSES_FOR_A_MATRIX = 16


def calibrated(model: ScoreModel, sample: Rows, rng: np.random.Generator) -> ScoreModel:
    """Return the model with a calibration fitted on these rows."""
    size = len(sample.classes)
    has_matrix = size <= _MOST_CLASSES_FOR_A_MATRIX
    # More rows than these would change the few parameters little.
    most = min(20_000, 1_000_000 // size**2) if has_matrix else max(4 * size, 400_000 // size)
    part = thinned(sample, most, rng)
    rows = Targets.of(part, model.raw_posteriors(part.inputs))
    with serial_blas:
        calibration = _fit_matrix(rows) if has_matrix else _fit_scale(rows)
    return replace(model, calibration=calibration, priors=sample.shares)


def _fit_matrix(rows: Targets) -> Calibration:
    """Choose the floor, then the penalty, by leave-one-out log loss."""
    for first_penalty in (_PENALTIES[0], _PENALTIES[-1]):
        fits: list[MatrixFit] = []
        for floor in reversed(_FLOORS):
            start = fits[-1].coefficients if fits else None
            fits.append(MatrixFit(rows, floor, first_penalty, start))
        best = min(fits, key=lambda fit: fit.left_out_loss)
        for penalty in _PENALTIES:
            if penalty != first_penalty:
                fit = MatrixFit(rows, best.floor, penalty, best.coefficients)
                best = min(best, fit, key=lambda fit: fit.left_out_loss)
        if best.left_out_loss < np.inf:
            return best.calibration
    # A higher score does not mean more likely, so the scores are ignored.
    return Calibration(_FLOORS[-1], 0.0, np.log(rows.weights @ rows.targets))


def _fit_scale(rows: Targets) -> Calibration:
    """Fit a temperature and shrunken biases: with many classes, no more can be estimated."""
    size = rows.targets.shape[1]
    best, least = Calibration(1e-12, 1.0, np.zeros(size)), np.inf
    for floor in (1e-12, 1e-3 / size, 1e-1 / size):
        fit, loss = _refit_scale(rows, replace(best, floor=floor), 1.0)
        if loss < least:
            best, least = fit, loss
    return _refit_scale(rows, best, _bias_penalty(rows, best))[0]


def _refit_scale(rows: Targets, start: Calibration, penalty: float) -> tuple[Calibration, float]:
    from scipy.optimize import minimize

    logs = np.log(rows.probabilities + start.floor)
    # The scale moves every logit, so its steps are made smaller to match the biases'.
    damping = 0.3 / np.sqrt(len(start.bias))

    def objective(parameters: Floats) -> tuple[float, Floats]:
        scale, bias = parameters[0] * damping, parameters[1:]
        posteriors = softmax(scale * logs + bias)
        value = rows.loss(posteriors) + penalty * float(bias @ bias) / 2
        residuals = rows.weights[:, None] * (posteriors - rows.targets)
        slope = np.einsum("ij,ij->", residuals, logs) * damping
        return value, np.append(slope, residuals.sum(axis=0) + penalty * bias)

    first = np.append(start.scale / damping, start.bias)
    fit = minimize(objective, first, method="L-BFGS-B", jac=True, options={"ftol": 1e-4})
    return Calibration(start.floor, float(fit.x[0] * damping), fit.x[1:]), fit.fun


def _bias_penalty(rows: Targets, fit: Calibration) -> float:
    """Choose by empirical Bayes, from biases that were fitted under a penalty of 1."""
    posteriors = fit(rows.probabilities)
    curvature = rows.weights @ (posteriors * (1 - posteriors)) + 1e-9
    unshrunk, penalties = fit.bias * (curvature + 1) / curvature, np.geomspace(0.1, 300, 15)
    variances = 1 / curvature + 1 / penalties[:, None]
    return float(penalties[(unshrunk**2 / variances + np.log(variances)).sum(axis=1).argmin()])
