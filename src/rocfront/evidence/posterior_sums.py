"""The class mix of unlabelled rows by maximum likelihood (Saerens et al. 2002), from sums alone.

Rows of nearly equal probabilities are replaced by their mean, so any number of rows fits in
memory, and the sums of partitions add up to those of the whole.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.problem.types import Floats, Ints

_MOST_NUMBERS, _MOST_GAP_BANDS, _MOST_REST_BANDS = 4_000_000, 64, 16


@dataclass(frozen=True, eq=False)
class PosteriorSums:
    """The summed probabilities of the rows in each of some numbered bins."""

    bins: Ints
    sums: Floats

    @classmethod
    def of(cls, posteriors: Floats, trained_priors: Floats) -> Self:
        """Bin by the two likeliest classes, the gap between them, and the weight of the rest."""
        size, rows = posteriors.shape[1], np.arange(len(posteriors))
        gaps = min(_MOST_GAP_BANDS, _MOST_NUMBERS // size**3)
        rests = min(_MOST_REST_BANDS, _MOST_NUMBERS // size**3 // gaps)
        likelihoods = posteriors / trained_priors.clip(1e-100)
        likelihoods /= np.einsum("ik->i", likelihoods)[:, np.newaxis]
        left = likelihoods.copy()
        first = left.argmax(axis=1)
        highest, left[rows, first] = left[rows, first], 0
        second = left.argmax(axis=1)
        runner_up, others = left[rows, second], np.einsum("ik->i", left).clip(1e-300)
        bins = (first * size + second) * gaps + _band(runner_up / highest, gaps)
        return cls._grouped(bins * rests + _band(1 - runner_up / others, rests), likelihoods)

    @classmethod
    def _grouped(cls, bins: Ints, values: Floats) -> Self:
        filled = np.flatnonzero(np.bincount(bins))
        return cls(
            filled,
            np.column_stack(
                [np.bincount(bins, own)[filled].astype(np.float64) for own in values.T]
            ),
        )

    def __add__(self, other: Self) -> Self:
        return self._grouped(np.append(self.bins, other.bins), np.vstack([self.sums, other.sums]))

    def likeliest_mix(self) -> Floats:
        """Return the mix at which the EM iteration comes to rest.

        >>> scores = np.array([[0.2, 0.8]] * 3 + [[0.8, 0.2]])
        >>> PosteriorSums.of(scores, np.array([0.5, 0.5])).likeliest_mix().round(5).tolist()
        [0.08333, 0.91667]
        """
        from scipy.optimize import minimize  # Slow to load, and most picks do without it.

        rows, size = self.sums.sum(axis=1), self.sums.shape[1]
        means, weights = self.sums / rows[:, np.newaxis], rows / rows.sum()

        # At its least the shares add up to 1, with no constraint. EM itself can crawl.
        def loss(roots: Floats) -> tuple[float, Floats]:
            density = means @ roots**2 + 1e-100
            return roots @ roots - weights @ np.log(density), 2 * roots * (
                1 - weights / density @ means
            )

        start, options = np.full(size, size**-0.5), {"ftol": 1e-15, "gtol": 1e-10}
        mix = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x ** 2
        return np.asarray(mix / mix.sum())


def _band(ratio: Floats, count: int) -> Ints:
    """Cut a ratio from 0 to 1 into bands, which are narrow near 0."""
    return np.asarray(np.minimum(np.sqrt(np.sqrt(ratio.clip(0))) * count, count - 1), np.int64)
