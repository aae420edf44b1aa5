"""Intervals for many rates at once: Clopper and Pearson's, and their like for unequal units."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats


def checked_confidence(confidence: float) -> float:
    """Return a confidence level that the user gave."""
    if not isinstance(confidence, int | float | np.floating) or not 0.5 <= confidence < 1:
        raise InputError(
            f"The confidence is {confidence!r}. Give a level from 0.5 up to 1, such as 0.95."
        )
    return float(confidence)


def beta_quantile(a: ArrayLike, b: ArrayLike, level: ArrayLike) -> Floats:
    """Return the quantiles of beta distributions."""
    from scipy.special import betaincinv  # Slow to load, and applying a rule does without it.

    return np.asarray(betaincinv(a, b, level))


def upper_bound(rates: ArrayLike, rows: ArrayLike, alpha: float | Floats) -> Floats:
    """Return the bound that a true rate exceeds with chance ``alpha``; with no rows, 1."""
    wrong, total, chance = _broadcast(rates, rows, alpha)
    bound = np.ones(wrong.shape)
    # Most cells of a large matrix are empty, and these have a closed form.
    empty, partial = (wrong == 0) & (total > 0), (wrong > 0) & (wrong < total)
    bound[empty] = -np.expm1(np.log(chance[empty]) / total[empty])
    bound[partial] = beta_quantile(
        wrong[partial] + 1, (total - wrong)[partial], 1 - chance[partial]
    )
    return bound


def lower_bound(rates: ArrayLike, rows: ArrayLike, alpha: float | Floats) -> Floats:
    """Return the bound that a true rate is below with chance ``alpha``; with no rows, 0."""
    wrong, total, chance = _broadcast(rates, rows, alpha)
    bound, seen = np.zeros(wrong.shape), wrong > 0
    bound[seen] = beta_quantile(wrong[seen], (total - wrong)[seen] + 1, chance[seen])
    return bound


def interval(rates: ArrayLike, rows: ArrayLike, confidence: float = 0.95) -> tuple[Floats, Floats]:
    """Return two-sided intervals for rates observed on so many rows.

    >>> [round(float(end), 6) for end in interval(0.03, 100)]
    [0.00623, 0.085176]
    """
    alpha = (1 - confidence) / 2
    return lower_bound(rates, rows, alpha), upper_bound(rates, rows, alpha)


def _broadcast(rates: ArrayLike, rows: ArrayLike, alpha: float | Floats) -> tuple[Floats, ...]:
    total = np.asarray(rows, dtype=np.float64)
    return tuple(np.broadcast_arrays(np.nan_to_num(rates) * total, total, alpha))


class UnitSums(NamedTuple):
    """Sums over units, each of which has E errors among N rows. The arrays broadcast."""

    errors: Floats
    sizes: Floats
    errors_squared: Floats
    errors_by_sizes: Floats
    sizes_squared: Floats
    largest: Floats

    def interval(self, confidence: float) -> tuple[Floats, Floats]:
        """Return two-sided intervals for the ratio of mean E to mean N.

        Each end is the quantile of a beta distribution with the ratio's mean and variance, once
        one more unit of the largest size has gone against it. That allows for errors which are
        rare and come in bulk. On plain rows these are Clopper and Pearson's intervals.
        """
        alpha = (1 - confidence) / 2
        return self._end(0.0, alpha), self._end(1.0, 1 - alpha)

    def _end(self, is_wrong: float, level: float) -> Floats:
        extra = self.largest**2
        total = self.sizes + self.largest
        mean = np.clip((self.errors + is_wrong * self.largest) / total, 0, 1)
        spread = (
            self.errors_squared - 2 * mean * self.errors_by_sizes + mean**2 * self.sizes_squared
        )
        spread = np.maximum(spread, 0) + extra * (is_wrong - mean) ** 2
        is_open = (mean > 0) & (mean < 1 - 1e-12)
        rows = mean * (1 - mean) * total**2 / np.where(is_open, spread, 1)
        mean[is_open] = beta_quantile((mean * rows)[is_open], ((1 - mean) * rows)[is_open], level)
        return np.asarray(mean)
