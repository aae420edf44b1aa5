"""The conditions under which a rule will work: costs, priors and limits."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np

from rocfront.problem import records
from rocfront.problem.classes import Classes
from rocfront.problem.decisions import REFER
from rocfront.problem.errors import InputError, listing
from rocfront.problem.limits import Limit, checked_pair, decision_index, is_any, parse_limits
from rocfront.problem.types import Floats, Json

_MOST_COSTS_IN_WORDS = 12


@dataclass(frozen=True, eq=False)
class Conditions:
    """Costs, priors and limits, by position.

    Attributes
    ----------
    costs : ndarray of shape (classes, decisions)
        ``costs[k, j]`` is the cost of decision j on a row of true class k.
    priors : ndarray of shape (classes,)
    priors_given : bool
        False where the priors are the class shares of the rows.
    limits : tuple of Limit
    """

    costs: Floats
    priors: Floats
    priors_given: bool = False
    limits: tuple[Limit, ...] = ()

    @classmethod
    def checked(
        cls,
        classes: Classes,
        shares: Floats,
        *,
        costs: Any = None,
        priors: Any = None,
        refer: float | None = None,
        **limits: Any,
    ) -> Self:
        """Check the user's conditions, which go by name. ``shares`` are the default priors."""
        return cls(
            parse_costs(classes, costs, refer),
            shares if priors is None else parse_priors(classes, priors, shares),
            priors is not None,
            parse_limits(classes, refer is not None, **limits),
        )

    def changed(self, classes: Classes, costs: Any, priors: Any, refer: float | None) -> Self:
        """Return these conditions without their limits, and with whatever else is given."""
        size = len(classes)
        if costs is None and refer is None:
            matrix = self.costs
        else:
            referral = float(self.costs[0, size]) if refer is None and self.refers else refer
            matrix = parse_costs(
                classes, self.costs[:, :size] if costs is None else costs, referral
            )
        if priors is None:
            return type(self)(matrix, self.priors, self.priors_given)
        return type(self)(matrix, parse_priors(classes, priors, self.priors), priors_given=True)

    @property
    def refers(self) -> bool:
        """Whether referral is one of the decisions."""
        return bool(self.costs.shape[1] > self.costs.shape[0])

    @property
    def weights(self) -> Floats:
        """What each rate adds to the mean cost of a row."""
        return self.priors[:, None] * self.costs

    @property
    def pools_classes(self) -> bool:
        """Whether any limit depends on the class mix."""
        return any(limit.true is None for limit in self.limits)

    @property
    def caps(self) -> Floats:
        """The most that each limit's ratio may be."""
        return np.array([limit.cap for limit in self.limits])

    def idle_limits(self, classes: Classes) -> list[str]:
        """Warn of limits that every rule meets, which are mostly slips."""
        return [
            f"The limit {limit.describe(classes)!r} limits nothing. One percent is 1% or 0.01."
            for limit in self.limits
            if limit.cap >= 1
        ]

    def limit_weights(self, limit: Limit) -> tuple[Floats, Floats]:
        """Return what each rate adds to the top and to the bottom of a limit's ratio.

        The bottom adds up to 1 for any rule, except in a precision.
        """
        against, among = limit.cells(*self.costs.shape)
        # A rate within one class does not depend on the priors, even on a prior of 0.
        mix = np.where(among.any(axis=1), self.priors if limit.true is None else 1.0, 0.0)
        mix = mix[:, None] / (mix.sum() or 1)
        return against * mix, among * mix

    def expected_cost(self, rates: Floats) -> Floats:
        """Return the mean cost of a row, for rates of shape (..., classes, decisions)."""
        return np.asarray(np.einsum("...kj,kj->...", rates, self.weights))

    def loss_for(self, trained_priors: Floats) -> Floats:
        """Fold the priors into the costs, for posteriors that assume another class mix."""
        shift = np.divide(
            self.priors, trained_priors, out=np.zeros(len(self.priors)), where=trained_priors > 0
        )
        return shift[:, None] * self.costs

    def describe_costs(self, classes: Classes) -> list[str]:
        """State the costs in words, so that a transposed matrix is noticed."""
        size, names = len(classes), classes.texts
        usual = 1 - np.eye(size)
        unusual = np.argwhere(self.costs[:, :size] != usual)
        shown = np.argwhere(usual + self.costs[:, :size] > 0) if size == 2 else unusual
        lines = [
            f"true {names[true]} called {names[called]}: {self.costs[true, called]:g}"
            for true, called in shown[:_MOST_COSTS_IN_WORDS]
        ]
        if len(shown) > _MOST_COSTS_IN_WORDS:
            lines.append(f"and {len(shown) - _MOST_COSTS_IN_WORDS:,} more as given")
        if np.count_nonzero(usual[tuple(shown.T)]) < size * (size - 1):
            lines.append(f"every {'other ' if lines else ''}error: 1")
        if self.refers and np.ptp(self.costs[:, size]) == 0:
            lines.append(f"a referral: {self.costs[0, size]:g}")
        elif self.refers:
            referrals = zip(names, self.costs[:, size], strict=True)
            lines += [f"true {name} referred: {cost:g}" for name, cost in referrals]
        return lines

    def to_json(self) -> Json:
        return {
            "costs": self.costs.tolist(),
            "priors": self.priors.tolist(),
            "priors_given": self.priors_given,
            "limits": [limit.to_json() for limit in self.limits],
        }

    @classmethod
    def from_json(cls, record: Json, n_classes: int, n_decisions: int) -> Self:
        limits = records.entry(record, "limits", list)
        return cls(
            records.numbers(record, "costs", (n_classes, n_decisions), least=0),
            records.shares(record, "priors", n_classes),
            records.entry(record, "priors_given", bool),
            tuple(Limit.from_json(limit, n_classes, n_decisions) for limit in limits),
        )


def parse_costs(classes: Classes, costs: Any, refer: float | None = None) -> Floats:
    """Return the cost matrix for a mapping, a labelled frame or a square array."""
    size = len(classes)
    matrix = 1 - np.eye(size)
    if refer is not None:
        if classes.find(REFER) is not None:
            raise InputError(f"A class is named {REFER!r}, as the referral is. Rename the class.")
        matrix = np.column_stack([matrix, np.full(size, _checked_cost(refer, "a referral"))])
    if hasattr(costs, "columns"):
        costs = _frame_cells(costs)
    if isinstance(costs, Mapping):
        for key, cost in costs.items():
            true, called = checked_pair(key, "costs")
            if is_any(classes, true) or is_any(classes, called):
                raise InputError("Only a limit takes 'any'. Give each mistake its own cost.")
            row = classes.index(true, "the costs")
            column = decision_index(classes, called, refer is not None, "the costs")
            matrix[row, column] = _checked_cost(cost, f"true {true} called {called}")
    elif costs is not None:
        matrix[:, :size] = _square_costs(costs, size)
    if not matrix.any():
        raise InputError("Every cost is 0, so any rule would do. Give some error a cost.")
    return matrix


def _frame_cells(frame: Any) -> dict[tuple[object, object], object]:
    if not hasattr(frame, "index"):
        raise InputError(
            "A frame of costs needs class names on both edges. Use a pandas frame with the true "
            "classes as its index, or a mapping from (true, called) to a cost."
        )
    if not (frame.index.is_unique and frame.columns.is_unique):
        raise InputError("The frame of costs names a class twice. Name each once on each edge.")
    return {
        (true, called): cost
        for true, row in zip(frame.index, frame.to_numpy().tolist(), strict=True)
        for called, cost in zip(frame.columns, row, strict=True)
    }


def _square_costs(costs: Any, size: int) -> Floats:
    problem = InputError(
        f"costs must map (true, called) to a number, or be a {size} x {size} array of finite "
        "numbers, 0 or more, with one row for each true class."
    )
    try:
        matrix = np.asarray(costs, dtype=np.float64)
    except (TypeError, ValueError):
        raise problem from None
    if matrix.shape != (size, size) or not ((matrix >= 0) & (matrix < 1e100)).all():
        raise problem
    return matrix


def _checked_cost(cost: object, what: str) -> float:
    if not isinstance(cost, Real) or not 0 <= float(cost) < 1e100:
        raise InputError(f"The cost of {what} is {cost!r}. Give a finite number, 0 or more.")
    return float(cost)


def parse_priors(classes: Classes, priors: Any, shares: Floats) -> Floats:
    """Return every class's prior. Classes not named divide the rest as in ``shares``."""
    if not hasattr(priors, "items"):
        if np.ndim(priors) != 1 or len(priors) != len(classes):
            raise InputError('priors must map classes to shares, such as {"sick": 0.02}.')
        priors = dict(zip(classes.names, priors, strict=True))
    result = np.full(len(classes), np.nan)
    for name, prior in priors.items():
        index = classes.index(name, "the priors")
        if not isinstance(prior, Real) or not 0 <= float(prior) <= 1:
            raise InputError(f"The prior of {name!r} is {prior!r}. Give a share from 0 to 1.")
        result[index] = float(prior)
    unnamed = np.isnan(result)
    total = float(np.nansum(result))
    if total > 1 + 1e-6 or (total < 1 - 1e-6 and not shares[unnamed].any()):
        raise InputError(
            f"The priors of {listing(priors.keys())} add up to {total:g}. Make them add up to 1, "
            "or leave a class out to take the rest."
        )
    rest = shares[unnamed]
    result[unnamed] = max(0.0, 1 - total) * rest / (rest.sum() or 1)
    return np.asarray(result / result.sum())
