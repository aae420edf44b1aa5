"""Rules that might be picked, reduced to what the conditions care about."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from rocfront.problem.classes import Classes
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InfeasibleError
from rocfront.problem.limits import SLACK, percent
from rocfront.problem.types import Bools, Floats

# The share of rows on which each of some candidates decides.
Lots: TypeAlias = dict[int, float]


def first_cheapest(costs: Floats, allowed: Bools) -> int | None:
    """Return the first allowed rule whose cost is the least, give or take rounding.

    The explorer does the same, step for step.
    """
    if not allowed.any():
        return None
    costs = np.where(allowed, costs, np.inf)
    return int(np.argmax(costs <= costs.min() * (1 + SLACK)))


def meets_limits(rates: Floats, conditions: Conditions) -> bool:
    """Tell whether one rule's rates meet every limit."""
    return bool(Candidates.from_rates(rates[None], conditions).within(conditions.caps).all())


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each rule's cost and, for each limit, the two parts of the ratio that it caps.

    Attributes
    ----------
    costs : ndarray of shape (m,)
    wrong, among : ndarray of shape (m, limits)
        Both are linear in a rule's rates. ``among`` is 1, except for a precision.
    """

    costs: Floats
    wrong: Floats
    among: Floats

    @classmethod
    def from_rates(cls, rates: Floats, conditions: Conditions) -> Self:
        """Reduce rates of shape (m, classes, decisions)."""
        flat, shape = rates.reshape(len(rates), -1), (len(conditions.limits), 2, rates[0].size)
        weights = np.reshape(
            [conditions.limit_weights(limit) for limit in conditions.limits], shape
        )
        return cls(conditions.expected_cost(rates), flat @ weights[:, 0].T, flat @ weights[:, 1].T)

    @property
    def ratios(self) -> Floats:
        """The precision of a class that is never called counts as 0, so it meets no floor."""
        return np.divide(
            self.wrong, self.among, out=np.ones(self.wrong.shape), where=self.among > 0
        )

    def within(self, caps: Floats) -> Bools:
        """Mark which candidates meet which caps."""
        return self.ratios <= caps + SLACK

    def mixed(self, mixtures: list[Lots]) -> Self:
        """Return the figures of some mixtures of these candidates."""

        def mix(values: Floats) -> Floats:
            return np.array([list(lots.values()) @ values[list(lots)] for lots in mixtures])

        return type(self)(mix(self.costs), mix(self.wrong), mix(self.among))

    def cheapest(self, caps: Floats, randomize: bool) -> Lots | None:
        """Return the cheapest candidate, or mixture of them, that meets the caps."""
        best = first_cheapest(self.costs, np.asarray(self.within(caps).all(axis=1)))
        single = None if best is None else {best: 1.0}
        mixture = self._cheapest_mixture(caps) if randomize and caps.size else None
        if mixture is None or best is None:
            return mixture or single
        saves = self.mixed([mixture]).costs[0] < self.costs[best] * (1 - 1e-9)
        return mixture if saves else single

    def _cheapest_mixture(self, caps: Floats) -> Lots | None:
        """Solve the linear programme of Provost and Fawcett 2001."""
        from scipy.optimize import linprog

        # A precision needs some calls, and the fewest that any candidate makes will do.
        fewest = np.where(self.among > 0, self.among, 1).min(axis=0) * (1 - 1e-9)
        solution = linprog(
            self.costs / (self.costs.max() or 1),
            A_ub=np.vstack([(self.wrong - caps * self.among).T, -self.among.T]),
            b_ub=np.concatenate([np.zeros(len(caps)), -fewest]),
            A_eq=np.ones((1, len(self.costs))),
            b_eq=[1],
            method="highs-ds",
            options={"presolve": False, "primal_feasibility_tolerance": 1e-10},
        )
        if not solution.success:
            return None
        used = np.flatnonzero(solution.x > 1e-12)
        shares = solution.x[used] / solution.x[used].sum()
        return dict(zip(used.tolist(), shares.tolist(), strict=True))


def cheapest_within(
    candidates: Candidates, conditions: Conditions, classes: Classes, randomize: bool
) -> Lots:
    """Return the cheapest that meets the limits, or say how far each is out of reach."""
    lots = candidates.cheapest(conditions.caps, randomize)
    if lots is not None:
        return lots
    met, ratios = candidates.within(conditions.caps), candidates.ratios
    lines, shortfalls = ["No rule was found that meets the limits."], []
    hopeless = met.sum(axis=0) == 0
    for index, limit in enumerate(conditions.limits):
        others_met = np.delete(met, index, axis=1).all(axis=1)
        if hopeless.any() and not hopeless[index]:
            continue
        tightest, words = None, limit.describe(classes)
        if others_met.any() or hopeless[index]:
            tightest = limit.rounded_outward(ratios[others_met | ~others_met.any(), index].min())
            beside = ", with the others kept" if len(met[0]) > 1 and others_met.any() else ""
            lines.append(f"  {words}. The tightest within reach is {percent(tightest)}{beside}.")
        else:
            lines.append(f"  {words}. The other limits conflict even without it.")
        shortfalls.append(InfeasibleError.shortfall(words, limit.bound, tightest))
    raise InfeasibleError("\n".join([*lines, "Loosen a limit, or improve the model."]), shortfalls)
