"""The decision of least risk, defined to the last bit.

A risk is summed in class order, in float64, with no fused multiply-add, and the first least risk
wins. So a row's decision depends on no other row, and another language can repeat it.
"""

import numpy as np

from rocfront.kernels.compiled import kernel, plain_floats
from rocfront.kernels.threads import over_slices
from rocfront.problem.types import Floats, Ints

_FEW_CLASSES, _MANY_CLASSES, _PRODUCT_ROWS, _ARRAY_ROWS = 5, 32, 2_048, 8_192
_FEW_TERMS, _TINY = 1_000_000, 1e-300


def least_risk(posteriors: Floats, loss: Floats, n_jobs: int | None = None) -> Ints:
    """Return ``argmin_j sum_k posteriors[i, k] loss[k, j]`` for each row i."""
    posteriors = plain_floats(posteriors)
    loss = plain_floats(loss)
    decisions = np.empty(len(posteriors), dtype=np.int64)
    by_product = len(loss) >= _MANY_CLASSES and min(loss.min(), posteriors.min(initial=0)) >= 0
    decide = _decide_by_product if by_product else _decide
    is_little = len(loss) < _MANY_CLASSES and len(posteriors) * loss.size <= _FEW_TERMS
    if len(loss) <= _FEW_CLASSES or is_little:
        decide = _decide_by_columns
    over_slices(
        lambda rows: decide(posteriors[rows], loss, decisions[rows]),
        len(posteriors),
        n_jobs,
        least=1 + 2_000_000 // loss.size,
    )
    return decisions


def _decide_by_columns(posteriors: Floats, loss: Floats, decisions: Ints) -> None:
    """Sum in NumPy, which for few classes or rows keeps up with the kernel, and loads nothing."""
    for start in range(0, len(posteriors), _ARRAY_ROWS):
        columns = posteriors[start : start + _ARRAY_ROWS].T.copy()
        risks = sum(costs[:, None] * column for costs, column in zip(loss, columns, strict=True))
        decisions[start : start + _ARRAY_ROWS] = np.argmin(risks, axis=0)


def _decide_by_product(posteriors: Floats, loss: Floats, decisions: Ints) -> None:
    """Let BLAS settle the rows that are no near tie, since it rounds in its own way."""
    for start in range(0, len(posteriors), _PRODUCT_ROWS):
        rows = posteriors[start : start + _PRODUCT_ROWS]
        risks = rows @ loss
        best = risks.argmin(axis=1)
        # With no negative term, a sum's relative error is bounded by its length.
        reach = risks.min(axis=1) * (1 + 1e-15 * len(loss)) + _TINY
        close = np.flatnonzero((risks <= reach[:, None]).sum(axis=1) > 1)
        settled = np.empty(len(close), dtype=np.int64)
        _decide(rows[close], loss, settled)
        best[close] = settled
        decisions[start : start + _PRODUCT_ROWS] = best


def _decide(posteriors: Floats, loss: Floats, decisions: Ints) -> None:
    if len(posteriors):
        _decide_rows(posteriors, loss, decisions, np.empty(loss.shape[1]))


@kernel
def _decide_rows(posteriors: Floats, loss: Floats, decisions: Ints, risks: Floats) -> None:
    for row in range(len(posteriors)):
        for called in range(loss.shape[1]):
            risks[called] = 0.0
        for true in range(loss.shape[0]):
            posterior = posteriors[row, true]
            for called in range(loss.shape[1]):
                risks[called] += posterior * loss[true, called]
        best = 0
        for called in range(1, loss.shape[1]):
            if risks[called] < risks[best]:
                best = called
        decisions[row] = best
