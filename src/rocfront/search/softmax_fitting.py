"""Fitting logistic regression, or a network with one hidden layer, by penalised log loss.

scikit-learn's network takes row weights only from version 1.7, and its convergence warnings can
be silenced only in a way that is unsafe among threads.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from rocfront.problem.rows import Rows
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats
from rocfront.rules.architectures import Architecture

_FITTING_ROWS = 8_000
_ITERATIONS = 300
# A network's weights must grow large before its units bend.
_LINEAR_PENALTY, _NETWORK_PENALTY = 1.0, 0.1


def fit_softmax(
    architecture: Architecture, rows: Rows, n_rows: int, rng: np.random.Generator
) -> Floats:
    """Return parameters fitted with the classes counting equally, as they do in error rates.

    These rows stand for ``n_rows`` real rows, against whose summed loss the ridge penalty weighs.
    """
    rows = thinned(rows, _FITTING_ROWS, rng)
    n_classes, n_inputs, n_hidden = len(rows.classes), rows.inputs.shape[1], architecture.size
    weights = (1.0 if rows.weights is None else rows.weights) / (n_classes * rows.totals[rows.y])
    inputs, truth = _with_ones(rows.inputs.T), np.eye(n_classes)[:, rows.y]
    penalty = (_NETWORK_PENALTY if n_hidden else _LINEAR_PENALTY) / n_rows

    def loss(parameters: Floats) -> tuple[float, Floats]:
        layers = list(architecture.entries(parameters).values())
        last = _with_ones(np.tanh(layers[0] @ inputs)) if n_hidden else inputs
        logs = log_softmax(layers[-1] @ last, axis=0)
        errors = (np.exp(logs) - truth) * weights
        slopes = [errors @ last.T]
        if n_hidden:
            slopes.insert(0, ((layers[-1].T @ errors) * (1 - last**2))[:-1] @ inputs.T)
        value = -(logs * truth).sum(axis=0) @ weights
        for layer, slope in zip(layers, slopes, strict=True):
            value += penalty / 2 * (layer[:, :-1] ** 2).sum()
            slope[:, :-1] += penalty * layer[:, :-1]
        return float(value), np.concatenate([slope.ravel() for slope in slopes])

    size = architecture.n_parameters
    start = rng.normal(0, n_inputs**-0.5, size) if n_hidden else np.zeros(size)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
    return np.asarray(found.x)


def _with_ones(columns: Floats) -> Floats:
    return np.vstack([columns, np.ones(columns.shape[1])])
