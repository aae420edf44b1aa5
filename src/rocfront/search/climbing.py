"""Hill-climbing on class weights (Lachiche and Flach 2003): threshold moving for many classes."""

import numpy as np

from rocfront.problem.types import Floats, Ints

_LOG_FLOOR = np.log(1e-12)
_LOG_TWO = np.log(2)


def climb_class_weights(
    logits: Floats, y: Ints, row_weights: Floats, costs: Floats, passes: int = 3
) -> Floats:
    """Return log weights b under which ``argmax(logits + b)`` has a low total cost.

    ``logits`` has shape (Q, rows). Calling j on row i costs ``row_weights[i] * costs[y[i], j]``.
    Classes enter by falling frequency, and each gets the best weight given those before it.
    Further passes revisit every class while the cost falls.
    """
    logits = np.maximum(logits - logits.max(axis=0), _LOG_FLOOR)
    losses = costs[y].T * row_weights
    order = np.argsort(-np.bincount(y, minlength=len(logits)), kind="stable")
    log_weights = np.full(len(logits), -np.inf)
    log_weights[order[0]] = 0.0
    for j in order[1:]:
        log_weights[j], cost = _best_weight(logits, losses, log_weights, j)
    for _ in range(passes - 1):
        before = cost
        for j in order:
            weight, new_cost = _best_weight(logits, losses, log_weights, j)
            if new_cost < cost * (1 - 1e-12):
                log_weights[j], cost = weight, new_cost
        if cost == before:
            break
    return np.asarray(log_weights - log_weights[order[0]])


def _best_weight(
    logits: Floats, losses: Floats, log_weights: Floats, j: int
) -> tuple[float, float]:
    """Sweep one class's weight over the values at which rows switch to it."""
    highest, otherwise = np.full(logits.shape[1], -np.inf), np.zeros(logits.shape[1])
    for k in np.flatnonzero(np.arange(len(logits)) != j):
        weighted = logits[k] + log_weights[k]
        otherwise = np.where(weighted > highest, losses[k], otherwise)
        highest = np.maximum(highest, weighted)
    switches = highest - logits[j]
    order = np.argsort(switches)
    switches = switches[order]
    changes = np.concatenate([[0.0], np.cumsum((losses[j] - otherwise)[order])])
    changes[1:-1][switches[1:] == switches[:-1]] = np.inf
    best = int(changes.argmin())
    edges = np.concatenate([[switches[0] - 2 * _LOG_TWO], switches, [switches[-1] + 2 * _LOG_TWO]])
    return float(edges[best : best + 2].mean()), float(otherwise.sum() + changes[best])
