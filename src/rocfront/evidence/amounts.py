"""Noticing that a row's amount says something of its class that the scores do not."""

import numpy as np
from scipy.special import ndtri

from rocfront.problem.limits import percent
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats

_ALPHA = 0.002


def amounts_predict_class(rows: Rows, posteriors: Floats) -> list[str]:
    """Test whether each class's residuals rise or fall with the rank of the amount."""
    assert rows.amounts is not None
    ordered, weights, size = np.sort(rows.amounts), rows.row_weights, len(rows.classes)
    ranks = sum(np.searchsorted(ordered, rows.amounts, side) for side in ("left", "right"))
    trend = weights * (ranks - np.average(ranks, weights=weights))
    residuals = -posteriors
    residuals[np.arange(len(rows)), rows.y] += 1
    terms = (residuals - np.average(residuals, axis=0, weights=weights)) * trend[:, np.newaxis]
    if rows.groups is not None:
        terms = np.column_stack([np.bincount(rows.groups, column) for column in terms.T])
    scores = np.abs(terms.sum(axis=0)) / (np.linalg.norm(terms, axis=0) + 1e-300)
    true = size - 1 - int(scores[::-1].round(9).argmax())
    if scores[true] < -ndtri(_ALPHA / (2 * (size - 1))):
        return []
    large = rows.amounts >= np.quantile(rows.amounts, 0.75)
    seen = np.average(rows.y[large] == true, weights=weights[large])
    expected = np.average(posteriors[large, true], weights=weights[large])
    return [
        "The amount predicts the class beyond what the scores do. In the top quarter of amounts, "
        f"{percent(seen)} of the rows are {rows.classes.texts[true]!r}, where the scores expect "
        f"{percent(expected)}. The figures hold, but a model that reads the amount would cost less."
    ]
