"""Fitting a calibration by penalised log loss."""

from dataclasses import dataclass, replace

import numpy as np

from rocfront.data.sample import Sample
from rocfront.data.splits import thinned
from rocfront.data.types import Floats
from rocfront.kernels.threads import serial_blas
from rocfront.rules.calibration import Calibration, softmax
from rocfront.rules.score_model import ScoreModel

_FLOORS = (1e-12, 1e-6, 1e-4, 1e-3, 1e-2, 1e-1)
_PENALTIES = (1.0, 0.1, 10.0, 100.0, 1e4)
_MOST_CLASSES_FOR_A_MATRIX = 16
# Keeps the problem strictly convex: a shift of every bias changes nothing else.
_RIDGE = 1e-3
_NEWTON_STEPS = 50


def calibrated(model: ScoreModel, sample: Sample, rng: np.random.Generator) -> ScoreModel:
    """Return the model with a calibration fitted on these rows."""
    size = len(sample.classes)
    has_matrix = size <= _MOST_CLASSES_FOR_A_MATRIX
    # More rows than these would change the few parameters little.
    most = min(20_000, 1_000_000 // size**2) if has_matrix else max(4 * size, 400_000 // size)
    part = thinned(sample, most, rng)
    rows = _Rows.of(part, model.raw_posteriors(part.x))
    with serial_blas:
        calibration = _fit_matrix(rows) if has_matrix else _fit_scale(rows)
    return replace(model, calibration=calibration, priors=sample.shares)


@dataclass(frozen=True, eq=False)
class _Rows:
    probabilities: Floats
    targets: Floats
    weights: Floats

    @classmethod
    def of(cls, sample: Sample, probabilities: Floats) -> "_Rows":
        n, size = probabilities.shape
        # One row's worth of doubt, so that separable classes still have a finite fit.
        targets = np.full((n, size), 1 / (size * (n + 1)))
        targets[np.arange(n), sample.y] += n / (n + 1)
        weights = np.ones(n) if sample.weights is None else sample.weights / sample.weights.mean()
        return cls(probabilities, targets, weights)

    def loss(self, posteriors: Floats) -> float:
        logs = np.log(np.maximum(posteriors, 1e-300))
        return -float(np.einsum("i,ij,ij->", self.weights, self.targets, logs))


class _MatrixFit:
    """Multinomial logistic regression on the log probabilities, by Newton's method.

    The penalty pulls the coefficients toward a multiple of the identity: a plain temperature.
    """

    def __init__(self, rows: _Rows, floor: float, penalty: float, start: Floats | None) -> None:
        logs = np.log(rows.probabilities + floor)
        n, size = logs.shape
        self.rows, self.floor = rows, floor
        self._centre = logs.mean(axis=0)
        self._spread = float(np.sqrt(np.mean((logs - self._centre) ** 2))) + 1e-6
        self._x = np.column_stack([(logs - self._centre) / self._spread, np.ones(n)])
        identity = np.eye(size + 1, size).ravel()
        in_matrix = np.arange(len(identity)) < size * size
        self._penalty = np.diag(penalty * in_matrix + _RIDGE)
        self._penalty -= penalty * np.outer(identity, identity) / size
        self.coefficients = np.eye(size + 1, size) if start is None else start
        self._minimise()
        self.calibration = self._as_calibration()
        self.left_out_loss = self._left_out_loss() if self._is_monotone() else np.inf

    def _objective(self, coefficients: Floats) -> tuple[float, Floats]:
        posteriors, flat = softmax(self._x @ coefficients), coefficients.ravel()
        return self.rows.loss(posteriors) + float(flat @ self._penalty @ flat) / 2, posteriors

    def _hessian(self, posteriors: Floats) -> Floats:
        (n, size), x = posteriors.shape, self._x
        roots = x * np.sqrt(self.rows.weights)[:, None]
        spread = np.einsum("ia,ij->iaj", roots, posteriors).reshape(n, -1)
        hessian = -(spread.T @ spread).reshape(size + 1, size, size + 1, size)
        own = (roots.T @ spread).reshape(size + 1, size + 1, size)
        for j in range(size):
            hessian[:, j, :, j] += own[:, :, j]
        return hessian.reshape(self._penalty.shape) + self._penalty  # type: ignore[no-any-return]

    def _residuals(self, posteriors: Floats) -> Floats:
        return self.rows.weights[:, None] * (posteriors - self.rows.targets)

    def _minimise(self) -> None:
        value, posteriors = self._objective(self.coefficients)
        for _ in range(_NEWTON_STEPS):
            gradient = (self._x.T @ self._residuals(posteriors)).ravel()
            gradient += self._penalty @ self.coefficients.ravel()
            self._curvature = self._hessian(posteriors)
            step = np.linalg.solve(self._curvature, gradient)
            if gradient @ step < 1e-3:
                break
            for _ in range(40):
                trial = self.coefficients - step.reshape(self.coefficients.shape)
                trial_value, trial_posteriors = self._objective(trial)
                if trial_value < value:
                    break
                step /= 2
            else:
                break
            self.coefficients, value, posteriors = trial, trial_value, trial_posteriors
        self._posteriors = posteriors

    def _left_out_loss(self) -> float:
        """Leave each row out, undoing its pull by one Newton step instead of a refit."""
        x, posteriors = self._x, self._posteriors
        n, size = posteriors.shape
        inverse = np.linalg.inv(self._curvature).reshape(size + 1, size, size + 1, size)
        pairs = np.einsum("ia,ib->iab", x, x).reshape(n, -1)
        reach = (pairs @ inverse.transpose(0, 2, 1, 3).reshape(-1, size**2)).reshape(n, size, size)
        mean_reach = np.einsum("ijk,ik->ij", reach, posteriors)
        weighted = self.rows.weights[:, None] * posteriors
        leverage = (reach - mean_reach[:, :, None]) * weighted[:, None, :]
        pull = np.einsum("ijk,ik->ij", reach, self._residuals(posteriors))
        shift = np.linalg.solve(np.eye(size) - leverage, pull[:, :, None])[:, :, 0]
        return self.rows.loss(softmax(x @ self.coefficients + shift))

    def _as_calibration(self) -> Calibration:
        slopes = self.coefficients[:-1] / self._spread
        scale = float(np.trace(slopes)) / len(slopes)
        bias = self.coefficients[-1] - self._centre @ slopes
        return Calibration(self.floor, scale, bias, slopes - scale * np.eye(len(slopes)))

    def _is_monotone(self) -> bool:
        """Two classes need this, so that the Bayes rule is a threshold on the raw score."""
        slopes = self.coefficients[:-1]
        return len(slopes) > 2 or min(slopes[0, 0] - slopes[0, 1], slopes[1, 1] - slopes[1, 0]) >= 0


def _fit_matrix(rows: _Rows) -> Calibration:
    """Choose the floor, then the penalty, by leave-one-out log loss."""
    for first_penalty in (_PENALTIES[0], _PENALTIES[-1]):
        fits: list[_MatrixFit] = []
        for floor in reversed(_FLOORS):
            start = fits[-1].coefficients if fits else None
            fits.append(_MatrixFit(rows, floor, first_penalty, start))
        best = min(fits, key=lambda fit: fit.left_out_loss)
        for penalty in _PENALTIES:
            if penalty != first_penalty:
                fit = _MatrixFit(rows, best.floor, penalty, best.coefficients)
                best = min(best, fit, key=lambda fit: fit.left_out_loss)
        if best.left_out_loss < np.inf:
            return best.calibration
    # A higher score does not mean more likely, so the scores are ignored.
    return Calibration(_FLOORS[-1], 0.0, np.log(rows.weights @ rows.targets))


def _fit_scale(rows: _Rows) -> Calibration:
    """Fit a temperature and shrunken biases: with many classes, no more can be estimated."""
    size = rows.targets.shape[1]
    best, least = Calibration(1e-12, 1.0, np.zeros(size)), np.inf
    for floor in (1e-12, 1e-3 / size, 1e-1 / size):
        fit, loss = _refit_scale(rows, replace(best, floor=floor), 1.0)
        if loss < least:
            best, least = fit, loss
    return _refit_scale(rows, best, _bias_penalty(rows, best))[0]


def _refit_scale(rows: _Rows, start: Calibration, penalty: float) -> tuple[Calibration, float]:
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


def _bias_penalty(rows: _Rows, fit: Calibration) -> float:
    """Choose by empirical Bayes, from biases that were fitted under a penalty of 1."""
    posteriors = fit(rows.probabilities)
    curvature = rows.weights @ (posteriors * (1 - posteriors)) + 1e-9
    unshrunk, penalties = fit.bias * (curvature + 1) / curvature, np.geomspace(0.1, 300, 15)
    variances = 1 / curvature + 1 / penalties[:, None]
    return float(penalties[(unshrunk**2 / variances + np.log(variances)).sum(axis=1).argmin()])
