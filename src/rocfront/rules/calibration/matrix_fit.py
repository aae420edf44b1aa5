"""One calibration with a full matrix, and its leave-one-out log loss."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints
from rocfront.rules.calibration.maps import Calibration, softmax

# Keeps the problem strictly convex: a shift of every bias changes nothing else.
_RIDGE = 1e-3
_NEWTON_STEPS = 50
# Below this leverage, three terms of a series invert a row's matrix to three digits.
_LIGHT_LEVERAGE = 0.1


@dataclass(frozen=True, eq=False)
class Targets:
    """Raw probabilities, what they should have been, and the weight of each row."""

    probabilities: Floats
    targets: Floats
    weights: Floats

    @classmethod
    def of(cls, sample: Rows, probabilities: Floats) -> Self:
        n, size = probabilities.shape
        # One row's worth of doubt, so that separable classes still have a finite fit.
        targets = np.full((n, size), 1 / (size * (n + 1)), order="F")
        targets[np.arange(n), sample.y] += n / (n + 1)
        weights = np.ones(n) if sample.weights is None else sample.weights / sample.weights.mean()
        return cls(probabilities, targets, weights)

    def loss(self, posteriors: Floats) -> float:
        logs = np.log(np.maximum(posteriors, 1e-300))
        return -float(np.einsum("i,ij,ij->", self.weights, self.targets, logs))


class MatrixFit:
    """Multinomial logistic regression on the log probabilities, by Newton's method.

    The penalty pulls the coefficients toward a multiple of the identity: a plain temperature.
    Inside, arrays have a column for each row of data, along which NumPy is fast.
    """

    def __init__(self, rows: Targets, floor: float, penalty: float, start: Floats | None) -> None:
        logs = np.log(np.ascontiguousarray(rows.probabilities.T) + floor)
        size, n = logs.shape
        self.rows, self.floor = rows, floor
        self._centre = logs.mean(axis=1)
        logs -= self._centre[:, None]
        self._spread = float(np.sqrt(np.mean(logs**2))) + 1e-6
        self._x = np.vstack([logs / self._spread, np.ones(n)])
        self._pairs, self._pair_index = _products(self._x * np.sqrt(rows.weights))
        identity = np.eye(size + 1, size).ravel()
        in_matrix = np.arange(len(identity)) < size * size
        self._penalty = np.diag(penalty * in_matrix + _RIDGE)
        self._penalty -= penalty * np.outer(identity, identity) / size
        self.coefficients = np.eye(size + 1, size) if start is None else start
        self._minimise()
        self.calibration = self._as_calibration()
        self.left_out_loss = self._left_out_loss() if self._is_monotone() else np.inf

    def _objective(self, coefficients: Floats) -> tuple[float, Floats]:
        posteriors, flat = softmax((coefficients.T @ self._x).T), coefficients.ravel()
        return self.rows.loss(posteriors) + float(flat @ self._penalty @ flat) / 2, posteriors.T

    def _hessian(self, posteriors: Floats) -> Floats:
        products, index = _products(posteriors)
        products[index.diagonal()] -= posteriors
        sums = self._pairs @ products.T
        hessian = -sums[self._pair_index[:, None, :, None], index[None, :, None, :]]
        return np.asarray(hessian.reshape(self._penalty.shape) + self._penalty)

    def _minimise(self) -> None:
        value, posteriors = self._objective(self.coefficients)
        for _ in range(_NEWTON_STEPS):
            residuals = self.rows.weights * (posteriors - self.rows.targets.T)
            gradient = (self._x @ residuals.T).ravel() + self._penalty @ self.coefficients.ravel()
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
        size = len(self._posteriors)
        inverse = np.linalg.inv(self._curvature).reshape(size + 1, size, size + 1, size)
        by_pair = np.zeros((len(self._pairs), size, size))
        np.add.at(by_pair, self._pair_index, inverse.transpose(0, 2, 1, 3))
        reach = (by_pair.reshape(-1, size**2).T @ self._pairs).reshape(size, size, -1)
        shifts = _left_out_shifts(reach, self._posteriors, self.rows.targets.T)
        return self.rows.loss(softmax((self.coefficients.T @ self._x + shifts).T))

    def _as_calibration(self) -> Calibration:
        slopes = self.coefficients[:-1] / self._spread
        scale = float(np.trace(slopes)) / len(slopes)
        bias = self.coefficients[-1] - self._centre @ slopes
        return Calibration(self.floor, scale, bias, slopes - scale * np.eye(len(slopes)))

    def _is_monotone(self) -> bool:
        """Two classes need this, so that the Bayes rule is a threshold on the raw score."""
        slopes = self.coefficients[:-1]
        return len(slopes) > 2 or min(slopes[0, 0] - slopes[0, 1], slopes[1, 1] - slopes[1, 0]) >= 0


def _products(factors: Floats) -> tuple[Floats, Ints]:
    """Multiply each pair of rows once. ``index[a, b]`` is the place of their product."""
    first, second = np.tril_indices(len(factors))
    index = np.empty((len(factors), len(factors)), dtype=np.int64)
    index[first, second] = index[second, first] = np.arange(len(first))
    products = np.empty((len(first), factors.shape[1]))
    for row, start in enumerate(index[:, 0]):
        np.multiply(factors[: row + 1], factors[row], out=products[start : start + row + 1])
    return products, index


def _left_out_shifts(reach: Floats, posteriors: Floats, targets: Floats) -> Floats:
    """Solve ``(I - R W) shift = R (p - t)`` for each row, where W is the covariance of its p.

    Its R, in ``reach``, says how a pull on its logits moves them through the fit.
    """

    def reached(pulls: Floats) -> Floats:
        return np.asarray(np.einsum("jki,ki->ji", reach, pulls))

    first = shifts = reached(posteriors - targets)
    for _ in range(2):
        shifts = first + reached(posteriors * (shifts - (posteriors * shifts).sum(axis=0)))
    mean_reach = reached(posteriors)
    heavy = ((reach.diagonal().T - mean_reach) * posteriors).sum(axis=0) > _LIGHT_LEVERAGE
    leverage = (reach[:, :, heavy] - mean_reach[:, None, heavy]) * posteriors[:, heavy]
    matrices = np.eye(len(reach)) - leverage.transpose(2, 0, 1)
    shifts[:, heavy] = np.linalg.solve(matrices, first.T[heavy, :, None])[:, :, 0].T
    return shifts
