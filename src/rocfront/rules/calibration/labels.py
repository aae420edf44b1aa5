"""The labels that a calibration is fitted to, weighted by how much evidence they hold."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Labels:
    """Labels for a log likelihood, in which a weight of 1 is one independent row.

    Arrays have a column for each row of data, along which NumPy is fast.

    Attributes
    ----------
    y, weights : ndarray of shape (n,)
    log_mix : ndarray of shape (Q,)
        The log of each class's share, with half a row added so that none is empty.
    offsets : ndarray of shape (Q, 1)
        Added to the logits while fitting. Each class is reweighted to the rows that it is worth,
        and these restore the class mix, as in a case-control study.
    groups : ndarray of shape (n,), or None
    """

    y: Ints
    weights: Floats
    log_mix: Floats
    offsets: Floats
    groups: Ints | None = None

    @classmethod
    def of(cls, rows: Rows) -> Self:
        weights = np.ones(len(rows)) if rows.weights is None else rows.weights
        worth, present = replace(rows, groups=None).effective_rows, rows.support > 0
        factors = np.full(len(worth), worth.sum() / rows.totals.sum())
        factors[present] = worth[present] / rows.totals[present]
        mix = (worth + 0.5) / factors
        offsets = np.log(factors / factors.max())[:, None]
        return cls(rows.y, weights * factors[rows.y], np.log(mix / mix.sum()), offsets, rows.groups)

    @property
    def are_independent(self) -> bool:
        return self.groups is None and bool(np.allclose(self.weights, 1))

    def without(self, absent: int, log_mix: Floats) -> Self:
        """Return labels whose likelihood is conditional on the class not being ``absent``."""
        offsets = self.offsets.copy()
        offsets[absent] = -np.inf
        return replace(self, log_mix=log_mix, offsets=offsets)

    def loss(self, logits: Floats) -> tuple[float, Floats]:
        """Return the negative log likelihood, and the posteriors."""
        powers = logits + self.offsets
        powers -= powers.max(axis=0)
        own = powers[self.y, np.arange(len(self.y))]
        # Denormal numbers would slow every later product.
        np.exp(np.maximum(powers, -100, out=powers), out=powers)
        totals = powers.sum(axis=0)
        powers /= totals
        return float(self.weights @ (np.log(totals) - own)), powers

    def residuals(self, posteriors: Floats) -> Floats:
        """Return the gradient of the loss in the logits."""
        residuals = posteriors * self.weights
        residuals[self.y, np.arange(len(self.y))] -= self.weights
        return residuals

    def discounted(self, logits: Floats) -> Self:
        """Divide the weights by how many times more the gradient varies than for independent rows.

        This is a first-order design effect, after Rao and Scott, for the biases or the temperature,
        whichever is greater. The logits are a fit's, so that a fault that all groups share is not
        taken for dependence within them.
        """
        units = np.arange(len(self.y)) if self.groups is None else self.groups
        count = max(len(np.unique(units)), 2)
        residuals = self.residuals(self.loss(logits)[1])
        sharpness = (residuals * logits).sum(axis=0, keepdims=True)
        ratios = [
            sum(float(np.square(np.bincount(units, part)).sum()) for part in gradients)
            / (float(np.square(gradients).sum(axis=0) @ (1 / self.weights)) + 1e-300)
            for gradients in (residuals, sharpness)
        ]
        return replace(self, weights=self.weights / max(1.0, max(ratios) * count / (count - 1)))
