"""The area under the ROC curve, and Hand and Till's mean of it over pairs of classes."""

import numpy as np

from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats


def pairwise_auc(rows: Rows, score: Floats, favoured: int) -> Floats:
    """Return, for each class, the chance that a row of ``favoured`` outscores one of its rows.

    A tie counts half.
    """
    order = np.argsort(score)
    ranked, y = score[order], rows.y[order]
    weights = np.ones(len(y)) if rows.weights is None else rows.weights[order]
    level = np.concatenate([[0], np.cumsum(ranked[1:] != ranked[:-1])])
    tied = np.bincount(level, weights * (y == favoured)) / rows.totals[favoured]
    beaten_by = np.cumsum(tied[::-1])[::-1] - tied / 2
    return np.bincount(y, weights * beaten_by[level], len(rows.classes)) / rows.totals


def class_aucs(rows: Rows, scores: Floats) -> Floats:
    """Return each class's mean AUC against the others. Their mean is Hand and Till's M.

    >>> from rocfront.problem.classes import Classes
    >>> scores = np.array([[0.9, 0.1], [0.4, 0.6], [0.6, 0.4], [0.2, 0.8]])
    >>> class_aucs(Rows(Classes((0, 1)), np.array([0, 0, 1, 1]), scores), scores).tolist()
    [0.75, 0.75]
    """
    return np.array([class_auc(rows, score, k) for k, score in enumerate(scores.T)])


def class_auc(rows: Rows, score: Floats, favoured: int) -> float:
    """Return one class's mean AUC against the others."""
    mean = np.delete(pairwise_auc(rows, score, favoured), favoured).mean()
    return min(1.0, float(mean))
