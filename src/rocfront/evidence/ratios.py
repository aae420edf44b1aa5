"""Figures that pool cells of a confusion matrix, with their confidence bounds."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.evidence.bounds import lower_bound, upper_bound
from rocfront.evidence.tally import Tally
from rocfront.problem.conditions import Conditions
from rocfront.problem.limits import Limit
from rocfront.problem.types import Bools, Floats


@dataclass(frozen=True, eq=False)
class Ratio:
    """The share of wrong rows among some rows, for several rules or several classes at once.

    Attributes
    ----------
    wrong, among : ndarray of shape (m, classes)
        Each as a share of its true class.
    involved : ndarray of shape (classes,)
        The classes whose rows can be among them.
    right_class : ndarray of shape (m, classes), or None
        For a precision, marks the one class whose rows are right. Otherwise the denominator is
        whole classes, and so is known exactly.
    mix : ndarray of shape (classes,)
        The weight of each class.
    rows : ndarray of shape (classes,)
        How many independent rows each class is worth.
    reweighted : bool
        Whether ``mix`` differs from that of the rows, so that their pooled count says nothing.
    """

    wrong: Floats
    among: Floats
    involved: Bools
    right_class: Bools | None
    mix: Floats
    rows: Floats
    reweighted: bool

    @classmethod
    def of_limit(cls, limit: Limit, tally: Tally, conditions: Conditions) -> Self:
        """Return the ratio that a limit caps, for each rule of a tally."""
        against, among = limit.cells(*tally.counts.shape[1:])
        rates, size = np.nan_to_num(tally.rates), len(against)
        is_precision, is_pooled = limit.kind == "precision", limit.true is None
        return cls(
            (rates * against).sum(axis=2),
            (rates * among).sum(axis=2),
            among.sum(axis=1) > 0,
            np.arange(size)[None] == limit.called if is_precision else None,
            pooling_mix(tally, conditions) if is_pooled else np.ones(size),
            tally.effective_rows,
            conditions.priors_given and is_pooled,
        )

    @classmethod
    def of_false_calls(cls, tally: Tally, conditions: Conditions) -> Self:
        """Return one minus each class's precision, for the one rule of a tally."""
        size = tally.counts.shape[1]
        called, own = np.nan_to_num(tally.rates[0, :, :size].T), np.eye(size, dtype=bool)
        everyone, mix = np.ones(size, dtype=bool), pooling_mix(tally, conditions)
        given = conditions.priors_given
        return cls(called * ~own, called, everyone, own, mix, tally.effective_rows, given)

    @property
    def value(self) -> Floats:
        """The observed ratio; NaN where no rows show it."""
        top, bottom = self.wrong @ self._weights, self.among @ self._weights
        known = (bottom > 0) & (self.rows[self._weights > 0] > 0).all()
        return np.where(known, top / np.maximum(bottom, 1e-300), np.nan)

    def upper(self, risk: float) -> Floats:
        """Return the bound that the true ratio exceeds with chance at most ``risk``."""
        if not self.reweighted:
            return upper_bound(self.value, self._pooled_rows, risk)
        each = self._risk_of_each_class(risk)
        highest = upper_bound(self.wrong, self.rows, each)
        return self._combined(highest, lower_bound(self.among, self.rows, each), unknown=1)

    def lower(self, risk: float) -> Floats:
        """Return the bound that the true ratio is below with chance at most ``risk``."""
        if not self.reweighted:
            return lower_bound(self.value, self._pooled_rows, risk)
        each = self._risk_of_each_class(risk)
        lowest = lower_bound(self.wrong, self.rows, each)
        return self._combined(lowest, upper_bound(self.among, self.rows, each), unknown=0)

    @property
    def _weights(self) -> Floats:
        return self.mix * self.involved

    @property
    def _pooled_rows(self) -> Floats:
        """Kish's size of the denominator, which for plain rows is just their number."""
        squares = self.among @ (self._weights**2 / np.maximum(self.rows, 1e-300))
        return np.asarray((self.among @ self._weights) ** 2 / np.maximum(squares, 1e-300))

    def _risk_of_each_class(self, risk: float) -> float:
        # The classes' rows are independent, so Sidak's division of the risk is exact.
        return float(1 - (1 - risk) ** (1 / max(1, int(np.count_nonzero(self._weights)))))

    def _combined(self, wrong: Floats, among: Floats, unknown: float) -> Floats:
        if self.right_class is None:
            top = wrong @ self._weights
            bottom = np.full(len(top), self._weights.sum())
        else:
            top = (wrong * ~self.right_class) @ self._weights
            bottom = top + (among * self.right_class) @ self._weights
        return np.where(bottom > 0, top / np.maximum(bottom, 1e-300), unknown)


def pooling_mix(tally: Tally, conditions: Conditions) -> Floats:
    """Return the class mix for which pooled figures hold."""
    return conditions.priors if conditions.priors_given else tally.shares
