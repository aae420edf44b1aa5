"""Exact binomial bounds (Clopper and Pearson 1934)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats


def checked_confidence(confidence: float) -> float:
    """Return a confidence level that the user gave."""
    if not isinstance(confidence, int | float | np.floating) or not 0.5 <= confidence < 1:
        raise InputError(
            f"The confidence is {confidence!r}. Give a level from 0.5 up to 1, such as 0.95."
        )
    return float(confidence)


def upper_bound(rates: ArrayLike, rows: ArrayLike, risk: float | Floats) -> Floats:
    """Return the bound that a true rate exceeds with chance ``risk``; with no rows, 1."""
    wrong, total, chance = _broadcast(rates, rows, risk)
    bound = np.ones(wrong.shape)
    # Most cells of a large matrix are empty, and these have a closed form.
    empty, partial = (wrong == 0) & (total > 0), (wrong > 0) & (wrong < total)
    bound[empty] = -np.expm1(np.log(chance[empty]) / total[empty])
    bound[partial] = betaincinv(wrong[partial] + 1, (total - wrong)[partial], 1 - chance[partial])
    return bound


def lower_bound(rates: ArrayLike, rows: ArrayLike, risk: float | Floats) -> Floats:
    """Return the bound that a true rate is below with chance ``risk``; with no rows, 0."""
    wrong, total, chance = _broadcast(rates, rows, risk)
    bound, seen = np.zeros(wrong.shape), wrong > 0
    bound[seen] = betaincinv(wrong[seen], (total - wrong)[seen] + 1, chance[seen])
    return bound


def interval(rates: ArrayLike, rows: ArrayLike, confidence: float = 0.95) -> tuple[Floats, Floats]:
    """Return two-sided intervals for rates observed on so many rows.

    >>> [round(float(end), 6) for end in interval(0.03, 100)]
    [0.00623, 0.085176]
    """
    risk = (1 - confidence) / 2
    return lower_bound(rates, rows, risk), upper_bound(rates, rows, risk)


def _broadcast(rates: ArrayLike, rows: ArrayLike, risk: float | Floats) -> tuple[Floats, ...]:
    total = np.asarray(rows, dtype=np.float64)
    return tuple(np.broadcast_arrays(np.nan_to_num(rates) * total, total, risk))
