"""Logistic regression on any terms, with its ridge penalty chosen by cross-validation.

scikit-learn's solver needs hundreds of steps on terms as correlated as the activations of
prototypes. Along their principal axes, each scaled by its curvature, a few dozen are enough.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from rocfront.kernels.threads import map_threads
from rocfront.problem.types import Floats
from rocfront.search.blending.folds import CrossValidation

_PENALTIES = 200 / 4.0 ** np.arange(11)
# A weaker penalty must lower the log loss by this share. The first few may all be too strong.
_LEAST_GAIN, _ALWAYS_TRIED = 0.003, 4
_TYPICAL_CURVATURE = 0.05
_SOLVER = {"maxiter": 40, "ftol": 1e-4}


class Layer(NamedTuple):
    """Weights of shape (Q, terms) and biases, fitted to all rows; and out-of-fold logits."""

    weights: Floats
    biases: Floats
    logits: Floats


def fit_layer(
    validation: CrossValidation, terms_of: Callable[[int], Floats], n_jobs: int | None
) -> Layer:
    """Weaken the penalty while that helps. ``terms_of(i)`` gives all rows' terms in fold i."""

    def prepared(index: int) -> _Regression:
        return _Regression(validation, index, terms_of(index))

    *folds, final = map_threads(prepared, range(len(validation.folds)), n_jobs)
    least, best, logits = np.inf, 0, np.empty(0)
    for step, penalty in enumerate(_PENALTIES):
        found = map_threads(lambda fold, p=penalty: fold.predictions(p), folds, n_jobs)  # type: ignore[misc]
        tried = validation.gathered(found)
        loss = validation.rescaled_log_loss(tried)
        if loss < least * (1 - _LEAST_GAIN):
            least, best, logits = loss, step, tried
        elif step >= _ALWAYS_TRIED:
            break
    for penalty in _PENALTIES[: best + 1]:
        weights, biases = final.fit(penalty)
    return Layer(weights, biases, logits)


class _Regression:
    """One fold's regression. Each fit starts from the one before."""

    def __init__(self, validation: CrossValidation, index: int, terms: Floats) -> None:
        fitted, predicted = validation.folds[index]
        self._weights = validation.fitting_weights[fitted]
        self._truth = np.ascontiguousarray(validation.truth[fitted].T)
        self._to_balanced, self._predicted = validation.to_balanced, terms[predicted]
        self._means = self._weights @ terms[fitted] / self._weights.sum()
        centred = terms[fitted] - self._means
        spreads, self._axes = np.linalg.eigh((centred.T * self._weights) @ centred)
        self._spreads = np.append(np.maximum(spreads, 0), self._weights.sum())
        self._terms = np.vstack([(centred @ self._axes).T, np.ones(len(fitted))])
        self._solution = np.zeros((len(self._truth), len(self._terms)))

    def fit(self, penalty: float) -> tuple[Floats, Floats]:
        penalties = np.append(np.full(len(self._terms) - 1, penalty), 0.0)
        scales = (_TYPICAL_CURVATURE * self._spreads + penalties) ** -0.5

        def loss(scaled: Floats) -> tuple[float, Floats]:
            solution = scaled.reshape(self._solution.shape) * scales
            logits = solution @ self._terms
            logits -= logits.max(axis=0)
            odds = np.exp(logits)
            sums = odds.sum(axis=0)
            value = (np.log(sums) - (logits * self._truth).sum(axis=0)) @ self._weights
            slopes = ((odds / sums - self._truth) * self._weights) @ self._terms.T
            shrinkage = solution * penalties
            return value + (solution * shrinkage).sum() / 2, ((slopes + shrinkage) * scales).ravel()

        start = (self._solution / scales).ravel()
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options=_SOLVER).x
        self._solution = found.reshape(self._solution.shape) * scales
        weights = self._solution[:, :-1] @ self._axes.T
        return weights, self._solution[:, -1] - weights @ self._means + self._to_balanced

    def predictions(self, penalty: float) -> Floats:
        weights, biases = self.fit(penalty)
        return self._predicted @ weights.T + biases
