"""Exact binomial bounds and tests."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincinv

from rocfront.data.errors import InputError
from rocfront.data.types import Floats


def checked_confidence(confidence: float) -> float:
    """Return a confidence level that the user gave."""
    if not isinstance(confidence, int | float | np.floating) or not 0.5 <= confidence < 1:
        raise InputError(
            f"The confidence is {confidence!r}. Give a level from 0.5 up to 1, such as 0.95."
        )
    return float(confidence)


def upper_bound(errors: ArrayLike, rows: ArrayLike, risk: float) -> Floats:
    """Return the Clopper-Pearson bound that the true rate exceeds with chance ``risk``."""
    wrong = np.asarray(errors, dtype=np.float64)
    right = np.asarray(rows, dtype=np.float64) - wrong
    return np.where(right <= 0, 1.0, betaincinv(wrong + 1, np.maximum(right, 1e-300), 1 - risk))


def lower_bound(errors: ArrayLike, rows: ArrayLike, risk: float) -> Floats:
    """Return the Clopper-Pearson bound that the true rate is below with chance ``risk``."""
    wrong = np.asarray(errors, dtype=np.float64)
    right = np.asarray(rows, dtype=np.float64) - wrong
    return np.where(wrong <= 0, 0.0, betaincinv(np.maximum(wrong, 1e-300), right + 1, risk))


def interval(rates: ArrayLike, rows: ArrayLike, confidence: float = 0.95) -> tuple[Floats, Floats]:
    """Return two-sided Clopper-Pearson intervals for rates observed on so many rows.

    With no rows the interval is all of 0 to 1.

    >>> [round(float(end), 6) for end in interval(0.03, 100)]
    [0.00623, 0.085176]
    """
    errors, risk = np.nan_to_num(rates) * rows, (1 - confidence) / 2
    return lower_bound(errors, rows, risk), upper_bound(errors, rows, risk)


def p_value(errors: ArrayLike, rows: ArrayLike, cap: float) -> Floats:
    """Return the chance of so few errors, were the true rate ``cap``."""
    wrong = np.asarray(errors, dtype=np.float64)
    right = np.asarray(rows, dtype=np.float64) - wrong
    return np.where(right <= 0, 1.0, betainc(np.maximum(right, 1e-300), wrong + 1, 1 - cap))


def rows_to_certify(rate: float, cap: float, risk: float) -> int | None:
    """Return the fewest rows on which an observed ``rate`` certifies ``cap``, if any do.

    >>> rows_to_certify(0, 0.02, 0.05)
    149
    """
    if rate >= cap:
        return None
    low, high = 0, 1
    while p_value(rate * high, high, cap) > risk:
        low, high = high, 2 * high
        if high > 1e15:
            return None
    while high - low > 1:
        middle = math.ceil((low + high) / 2)
        low, high = (middle, high) if p_value(rate * middle, middle, cap) > risk else (low, middle)
    return high
