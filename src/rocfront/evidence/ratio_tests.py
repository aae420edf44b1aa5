"""Tests that a ratio is within a cap, each with a proven level, and the bounds they give."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from rocfront.evidence.bounds import beta_quantile
from rocfront.kernels.betting import final_wealth
from rocfront.problem.types import Floats

_HALVINGS = 20


class Ratio(ABC):
    """What some rows show about the chance of an event, given a condition."""

    @property
    @abstractmethod
    def method(self) -> str:
        """The name of its bound."""

    @property
    @abstractmethod
    def value(self) -> float:
        """The observed ratio; NaN where the rows do not show it."""

    @abstractmethod
    def complement(self) -> "Ratio":
        """Return the like for the chance that the event does not happen."""

    @abstractmethod
    def passes(self, cap: float, alpha: float) -> bool:
        """Test the ratio. One that is truly over the cap passes with chance at most ``alpha``."""

    def upper(self, alpha: float, cap: float = 0.5) -> float:
        """Return the least cap that passes. The search starts at ``cap``, so the two agree."""
        low, high = 0.0, 1.0
        for _ in range(_HALVINGS):
            low, high = (low, cap) if self.passes(cap, alpha) else (cap, high)
            cap = (low + high) / 2
        return high

    def lower(self, alpha: float, cap: float = 0.5) -> float:
        """Return the bound that the true ratio is below with chance at most ``alpha``."""
        return 1 - self.complement().upper(alpha, 1 - cap)


class _ByBound(Ratio):
    """A ratio whose bound is known outright, and gives its test."""

    def passes(self, cap: float, alpha: float) -> bool:
        return self.upper(alpha) <= cap


@dataclass(frozen=True)
class Binomial(_ByBound):
    """Errors among plain independent rows."""

    method: ClassVar[str] = "Clopper-Pearson"
    errors: float
    rows: float

    @property
    def value(self) -> float:
        return self.errors / self.rows if self.rows > 0 else math.nan

    def complement(self) -> Self:
        return replace(self, errors=max(self.rows - self.errors, 0.0))

    def upper(self, alpha: float, cap: float = 0.5) -> float:
        if self.errors >= self.rows:
            return 1.0
        return float(beta_quantile(self.errors + 1, self.rows - self.errors, 1 - alpha))


@dataclass(frozen=True)
class Known(_ByBound):
    """A ratio that no rule can change, such as a class's wrong calls of itself."""

    method: ClassVar[str] = Binomial.method
    ratio: float

    @property
    def value(self) -> float:
        return self.ratio

    def complement(self) -> Self:
        return replace(self, ratio=1 - self.ratio)

    def upper(self, alpha: float, cap: float = 0.5) -> float:
        return self.ratio


@dataclass(frozen=True, eq=False)
class Betting(Ratio):
    """Errors among groups or weighted rows, which come in a random order.

    Attributes
    ----------
    errors, sizes : ndarray of shape (units,)
        The weight of each unit's rows in the event, and in the condition.
    extents : ndarray of shape (units,)
        What its size could be under any rule.
    largest_seen : float
    largest_planned : float or None
        The size, fixed on other rows, at which a larger unit counts. No method can speak for
        units far larger than any that it saw, so a certificate says this.
    """

    method: ClassVar[str] = "betting"
    errors: Floats
    sizes: Floats
    extents: Floats
    largest_seen: float
    largest_planned: float | None = None

    @property
    def value(self) -> float:
        return float(self.errors.sum() / self.sizes.sum()) if len(self.sizes) else math.nan

    def complement(self) -> Self:
        return replace(self, errors=self.sizes - self.errors)

    def passes(self, cap: float, alpha: float) -> bool:
        if not 0 < cap < 1:
            return cap >= 1

        def wins(errors: Floats, sizes: Floats, largest: float) -> bool:
            return final_wealth(errors, sizes, largest, cap, alpha) * alpha >= 1

        planned = self.largest_planned or self.largest_seen
        if planned >= self.largest_seen:
            return wins(self.errors, self.sizes, planned)
        # It must also pass with the larger units at their full size, so that none seen is hidden.
        scale = np.minimum(planned / self.extents, 1)
        return wins(self.errors, self.sizes, self.largest_seen) and wins(
            self.errors * scale, self.sizes * scale, planned
        )


@dataclass(frozen=True, eq=False)
class ByClass(_ByBound):
    """A ratio under given priors, from a bound on each class's part in it.

    Attributes
    ----------
    priors : list of float
    events, others : list of Ratio
        For each class, the share of its rows in the event, and in the rest of the condition.
    n_bounds : int
        How many of these can err apart from the others.
    are_independent : bool
        Whether they rest on different units, so that Šidák's rule can replace Bonferroni's.
    """

    priors: list[float]
    events: list[Ratio]
    others: list[Ratio]
    n_bounds: int
    are_independent: bool

    @property
    def method(self) -> str:
        methods = {part.method for part in (*self.events, *self.others)}
        return Betting.method if Betting.method in methods else Binomial.method

    @property
    def value(self) -> float:
        events, others = ([part.value for part in parts] for parts in (self.events, self.others))
        return self._pooled(events, others, unknown=math.nan)

    def complement(self) -> Self:
        return replace(self, events=self.others, others=self.events)

    def upper(self, alpha: float, cap: float = 0.5) -> float:
        each = split_alpha(alpha, self.n_bounds, self.are_independent)
        events = [part.upper(each) for part in self.events]
        return self._pooled(events, [part.lower(each) for part in self.others], unknown=1.0)

    def _pooled(self, events: list[float], others: list[float], unknown: float) -> float:
        event, other = (float(np.dot(self.priors, shares)) for shares in (events, others))
        return event / (event + other) if event + other else unknown


@dataclass(frozen=True, eq=False)
class Stratified(Ratio):
    """A ratio under given priors, from plain rows of many classes, by a bet that never changes.

    A bound for each class would add up all their margins. With one stake on every row, the mean
    wealth is at most 1 wherever the weighted sum of the classes' excesses is not below 0.

    Attributes
    ----------
    priors, events, others, rows : ndarray of shape (classes,)
        The last three count rows: in the event, in the rest of the condition, and in all.
    n_bets : int
        How many stakes share the wealth. Where the condition may hold few rows, larger ones help.
    """

    method: ClassVar[str] = "betting"
    priors: Floats
    events: Floats
    others: Floats
    rows: Floats
    n_bets: int

    @property
    def _weights(self) -> Floats:
        return np.divide(self.priors, self.rows, out=np.zeros(len(self.rows)), where=self.rows > 0)

    @property
    def _unseen(self) -> float:
        return float(self.priors[self.rows == 0].sum())

    @property
    def value(self) -> float:
        event, other = self._weights @ self.events, self._weights @ self.others
        return float(event / (event + other)) if event + other and not self._unseen else math.nan

    def complement(self) -> Self:
        return replace(self, events=self.others, others=self.events)

    def passes(self, cap: float, alpha: float) -> bool:
        heaviest = self._weights.max()
        if not 0 < cap < 1 or not heaviest:
            return cap >= 1
        weights, odds = self._weights / heaviest, cap / (1 - cap)
        least = math.sqrt(-2 * math.log(alpha) / (odds * (self.rows @ weights**2)))
        bets = np.unique(np.minimum(least * 2.5 ** np.arange(self.n_bets), 0.99))
        stakes = np.outer(bets, weights)
        logs = np.log1p(-stakes) @ self.events + np.log1p(stakes * odds) @ self.others
        # A class without rows might be all errors.
        logs -= bets * self._unseen / heaviest
        return bool(np.logaddexp.reduce(logs) >= math.log(len(bets) / alpha))


def split_alpha(alpha: float, n_tests: int, are_independent: bool) -> float:
    """Return the level for each of some tests, so that any errs with chance at most ``alpha``."""
    count = max(n_tests, 1)
    return float(1 - (1 - alpha) ** (1 / count)) if are_independent else alpha / count
