"""Multinomial logistic regression under a Gaussian prior, and the evidence for each fit."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocfront.problem.types import Floats, Ints
from rocfront.rules.calibration.labels import Labels

_NEWTON_STEPS = 60
_HALVINGS = 20
# Newton's method stops when a further step would gain about half of this in log likelihood.
_TOLERANCE = 0.05
_LONGEST_LOG_STEP = 2.0
# With more classes, float32 gives the biases' Hessian in half the time.
_MOST_CLASSES_IN_FLOAT64 = 128


@dataclass(frozen=True, eq=False)
class Prior:
    """Gaussians about 0: a joint one on the log slopes, separate ones on all else."""

    covariance: Floats
    bias_spread: float
    matrix_spread: float = 1.0


class Regression:
    """``logits[j] = slopes @ own[:, j] + matrix[:, j] @ common + intercept[j]``.

    The slopes are positive. A *bias* is an intercept's distance from the one that gives a neutral
    row the class mix. As the slopes fall, biases of 0 lead to that mix, not to equal probabilities.

    Parameters
    ----------
    labels : Labels
    own : ndarray of shape (slopes, Q, n)
        Features that each class has for itself.
    neutral : ndarray of shape (slopes, Q, 1)
        The same, for a row whose scores say nothing.
    common : ndarray of shape (features, n), optional
        Features that all classes read.
    """

    def __init__(
        self, labels: Labels, own: Floats, neutral: Floats, common: Floats | None = None
    ) -> None:
        ones = np.ones((1, len(labels.y)))
        self.labels, self.own, self.neutral = labels, own - neutral, neutral[:, :, 0]
        self.common = ones if common is None else np.vstack([common, ones])
        self._pairs, self._pair_index = _products(self.common * np.sqrt(labels.weights))

    def at(self, slopes: Floats, intercept: Floats) -> "Point":
        """Return the point with these slopes and intercepts, and a matrix of zeros."""
        bias = intercept + slopes @ self.neutral - self.labels.log_mix
        matrix = np.zeros((len(self.common) - 1) * len(bias))
        return Point(self, np.concatenate([np.log(slopes), matrix, bias - bias.mean()]))

    def coefficient_hessian(self, posteriors: Floats) -> Floats:
        """Return the Hessian of the loss in the matrix and the biases."""
        if len(self.common) == 1:
            is_large = len(posteriors) > _MOST_CLASSES_IN_FLOAT64
            roots = np.empty(posteriors.shape, np.float32 if is_large else np.float64)
            np.multiply(posteriors, np.sqrt(self.labels.weights), out=roots, casting="same_kind")
            roots += 1e-15  # Subnormal products would be slow.
            return np.asarray(np.diag(posteriors @ self.labels.weights) - roots @ roots.T)
        products, index = _products(posteriors)
        products[index.diagonal()] -= posteriors
        sums = self._pairs @ products.T
        hessian = -sums[self._pair_index[:, None, :, None], index[None, :, None, :]]
        return np.asarray(hessian.reshape(len(self.common) * len(posteriors), -1))


class Point:
    """A regression at some parameters: the log slopes, the matrix, and then the biases."""

    def __init__(self, regression: Regression, parameters: Floats) -> None:
        count, size, _ = regression.own.shape
        coefficients = parameters[count:].reshape(-1, size)
        self.regression, self.parameters = regression, parameters
        self.slopes: Floats = np.exp(parameters[:count])
        self.matrix, shifts = coefficients[:-1], coefficients[-1] + regression.labels.log_mix
        self.intercept: Floats = shifts - self.slopes @ regression.neutral
        logits = np.tensordot(self.slopes, regression.own, 1)
        logits += shifts[:, None]
        if len(self.matrix):
            logits += self.matrix.T @ regression.common[:-1]
        self.loss, self.posteriors = regression.labels.loss(logits)

    @cached_property
    def derivatives(self) -> tuple[Floats, Floats]:
        """The gradient of the loss, and its Gauss-Newton Hessian."""
        regression, slopes = self.regression, self.slopes
        labels, own, common = regression.labels, regression.own, regression.common
        residuals = labels.residuals(self.posteriors)
        centred = own - np.einsum("mji,ji->mi", own, self.posteriors)[:, None]
        pulls = centred * self.posteriors
        pulls *= labels.weights
        among = pulls.reshape(len(own), -1) @ centred.reshape(len(own), -1).T
        across = (pulls @ common.T).swapaxes(1, 2).reshape(len(own), -1) * slopes[:, None]
        gradient = np.append(slopes * np.tensordot(own, residuals, 2), common @ residuals.T)
        hessian = np.block(
            [
                [among * np.outer(slopes, slopes), across],
                [across.T, regression.coefficient_hessian(self.posteriors)],
            ]
        )
        return gradient, hessian


@dataclass(frozen=True, eq=False)
class Fit:
    """The posterior mode, and the log of the marginal likelihood by Laplace's approximation."""

    point: Point
    prior: Prior
    evidence: float


def fit(point: Point, prior: Prior) -> Fit:
    """Find the posterior mode by Newton's method, from the given point."""
    count, size = len(point.slopes), len(point.intercept)
    spreads = np.repeat(
        [1.0, prior.matrix_spread, prior.bias_spread], [count, point.matrix.size, size]
    )
    precision = np.diag(spreads**-2)
    precision[:count, :count] = np.linalg.inv(prior.covariance)

    def penalised(point: Point) -> float:
        return point.loss + float(point.parameters @ precision @ point.parameters) / 2

    for _ in range(_NEWTON_STEPS):
        gradient, hessian = point.derivatives
        gradient, hessian = gradient + precision @ point.parameters, hessian + precision
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < _TOLERANCE:
            break
        step /= max(1.0, np.abs(step[:count]).max() / _LONGEST_LOG_STEP)
        trials = (Point(point.regression, point.parameters - step / 2**k) for k in range(_HALVINGS))
        better = next((trial for trial in trials if penalised(trial) < penalised(point)), None)
        if better is None:
            break
        point = better
    prior_volume = np.linalg.slogdet(prior.covariance)[1] + 2 * np.log(spreads).sum()
    occam = float(np.linalg.slogdet(hessian)[1] + prior_volume) / 2
    return Fit(point, prior, -penalised(point) - occam)


def best_fit(point: Point, priors: Iterable[Prior]) -> Fit:
    """Fit under each prior in turn, for as long as the evidence grows."""
    first, *others = priors
    best = fit(point, first)
    for prior in others:
        following = fit(best.point, prior)
        if following.evidence <= best.evidence:
            break
        best = following
    return best


def _products(factors: Floats) -> tuple[Floats, Ints]:
    """Multiply each pair of rows once. ``index[a, b]`` is the place of their product."""
    first, second = np.tril_indices(len(factors))
    index = np.empty((len(factors), len(factors)), dtype=np.int64)
    index[first, second] = index[second, first] = np.arange(len(first))
    products = np.empty((len(first), factors.shape[1]))
    for row, start in enumerate(index[:, 0]):
        np.multiply(factors[: row + 1], factors[row], out=products[start : start + row + 1])
    return products, index
