"""Cross-validation of the training rows, with the classes counting equally."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from rocfront.problem.rows import Rows
from rocfront.problem.splits import folds
from rocfront.problem.types import Floats, Ints

# A part's scale is refitted when it is blended, so a wrong scale should not count against it.
_SCALES = (0.7, 1.0, 1.4, 2.0)
# How many rows' worth of belief holds the blend at equal weights and no biases.
_BLEND_PENALTY = 5.0


class Fold(NamedTuple):
    """The positions of the rows that fit a model, and of those that it then predicts."""

    fitted: Ints
    predicted: Ints


class Blending(NamedTuple):
    """A weight for each part and a bias for each class, and the out-of-fold logits they give."""

    weights: Floats
    biases: Floats
    logits: Floats


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Rows and their folds. The last fold fits on all rows, and predicts none."""

    rows: Rows
    folds: tuple[Fold, ...]

    @classmethod
    def of(cls, rows: Rows, n_folds: int, rng: np.random.Generator) -> Self:
        """Divide the rows, keeping groups whole unless that leaves a single fold."""
        fold_of = folds(rows, n_folds, rng)
        if np.ptp(fold_of) == 0:
            fold_of = folds(replace(rows, groups=None), n_folds, rng)
        parts = []
        for fold in [*np.unique(fold_of), -1]:
            outside = fold_of != fold
            # A model must see every class, so one that lies wholly in this fold is fitted too.
            lacking = np.bincount(rows.y[outside], minlength=len(rows.classes)) == 0
            parts.append(Fold(np.flatnonzero(outside | lacking[rows.y]), np.flatnonzero(~outside)))
        return cls(rows, tuple(parts))

    @cached_property
    def truth(self) -> Floats:
        """Each row's class as zeros and a one: (rows, Q)."""
        return np.eye(len(self.rows.classes))[self.rows.y]

    @cached_property
    def balanced_weights(self) -> Floats:
        """Row weights of mean 1 under which the classes count equally, as in error rates."""
        return self._weights(np.ones(len(self.rows.classes)))

    @cached_property
    def fitting_weights(self) -> Floats:
        """Row weights halfway to those. Full balance would let a few rare rows steer a fit."""
        return self._weights(np.sqrt(self.rows.support))

    @cached_property
    def to_balanced(self) -> Floats:
        """What to add to logits fitted with `fitting_weights`, to have them for equal classes."""
        return np.asarray(-np.log(self.fitting_weights @ self.truth))

    def _weights(self, class_totals: Floats) -> Floats:
        weights = (class_totals / self.rows.totals)[self.rows.y] * self.rows.row_weights
        return np.asarray(weights / weights.mean())

    def gathered(self, predictions: list[Floats]) -> Floats:
        """Put each fold's predictions in the order of the rows."""
        logits = np.empty(self.truth.shape)
        for fold, predicted in zip(self.folds[:-1], predictions, strict=True):
            logits[fold.predicted] = predicted
        return logits

    def log_loss(self, logits: Floats) -> float:
        """Return the mean log loss of logits for equal classes."""
        logs = log_softmax(np.ascontiguousarray(logits.T), axis=0)
        of_truth = logs[self.rows.y, np.arange(len(logits))]
        return -float(np.average(of_truth, weights=self.balanced_weights))

    def rescaled_log_loss(self, logits: Floats) -> float:
        """Return the same at the best of a few scales."""
        return min(self.log_loss(scale * logits) for scale in _SCALES)

    def blending(self, parts: list[Floats]) -> Blending:
        """Weigh the parts' out-of-fold logits by log loss. For one part, this calibrates it."""
        stack, n_parts = np.array(parts), len(parts)
        neutral = np.append(np.full(n_parts, 1 / n_parts), np.zeros(self.truth.shape[1]))

        def blended(settings: Floats) -> Floats:
            return np.asarray(np.tensordot(settings[:n_parts], stack, 1) + settings[n_parts:])

        def loss(settings: Floats) -> tuple[float, Floats]:
            logs, change = log_softmax(blended(settings), axis=1), settings - neutral
            errors = (np.exp(logs) - self.truth) * self.balanced_weights[:, np.newaxis]
            value = -(logs * self.truth).sum(axis=1) @ self.balanced_weights
            slopes = np.append(np.tensordot(stack, errors, 2), errors.sum(axis=0))
            return value + _BLEND_PENALTY * change @ change / 2, slopes + _BLEND_PENALTY * change

        bounds = [(0, None)] * n_parts + [(None, None)] * self.truth.shape[1]
        found = minimize(loss, neutral, jac=True, method="L-BFGS-B", bounds=bounds).x
        return Blending(found[:n_parts], found[n_parts:], blended(found))
