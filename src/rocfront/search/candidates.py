"""Rules that might be picked, reduced to what the conditions care about."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from rocfront.evidence.tally import Tally
from rocfront.problem.conditions import Conditions
from rocfront.problem.limits import SLACK
from rocfront.problem.types import Bools, Floats

# The share of rows on which each of some candidates decides. Mostly one has all.
Shares: TypeAlias = dict[int, float]


def first_cheapest(costs: Floats, allowed: Bools) -> int | None:
    """Return the first allowed rule whose cost is the least, give or take rounding.

    The explorer does the same, step for step.
    """
    if not allowed.any():
        return None
    costs = np.where(allowed, costs, np.inf)
    return int(np.argmax(costs <= costs.min() + abs(costs.min()) * SLACK))


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each rule's cost above the least possible, and the two parts of each ratio that is capped.

    Attributes
    ----------
    costs : ndarray of shape (m,)
    events, conditions : ndarray of shape (m, tests)
        Shares of the rows of the classes and subgroup concerned, so linear in a rule's rates.
    """

    costs: Floats
    events: Floats
    conditions: Floats

    @classmethod
    def from_sums(cls, costs: Floats, events: Floats, conditions: Floats, totals: Floats) -> Self:
        """Divide by each test's total. One that concerns no rows here holds no rule back."""
        scale = 1 / np.where(totals > 0, totals, 1)
        return cls(costs, events * scale, np.where(totals > 0, conditions * scale, 1))

    @classmethod
    def from_tally(cls, tally: Tally, conditions: Conditions) -> Self:
        """Reduce the sums of some rules."""
        sums = np.zeros((2, len(tally.counts), len(conditions.tests)))
        totals, class_totals = np.zeros(sums.shape[2]), tally.totals.clip(1e-300)
        for position, test in enumerate(conditions.tests):
            subgroup = test.condition.subgroup
            own = tally if subgroup is None else tally.subgroups[subgroup]
            weights = conditions.mix_for(test) * (tally.totals > 0) / class_totals
            sums[:, :, position] = [
                c.sums(own.counts) @ weights for c in (test.event, test.condition)
            ]
            totals[position] = own.totals @ weights
        return cls.from_sums(tally.mean_costs(conditions.regrets), sums[0], sums[1], totals)

    @property
    def ratios(self) -> Floats:
        """The precision of a class that is never called counts as 0, so it meets no floor."""
        ones = np.ones(self.events.shape)
        return np.divide(self.events, self.conditions, out=ones, where=self.conditions > 0)

    def within(self, caps: Floats) -> Bools:
        """Mark which candidates meet which caps."""
        return self.ratios <= caps + SLACK

    def mixed(self, mixtures: list[Shares]) -> Self:
        """Return the figures of some mixtures of these candidates."""

        def mix(values: Floats) -> Floats:
            return np.array([list(shares.values()) @ values[list(shares)] for shares in mixtures])

        return type(self)(mix(self.costs), mix(self.events), mix(self.conditions))

    def cheapest(self, caps: Floats, randomize: bool) -> Shares | None:
        """Return the cheapest candidate, or mixture of them, that meets the caps."""
        best = first_cheapest(self.costs, np.asarray(self.within(caps).all(axis=1)))
        single = None if best is None else {best: 1.0}
        mixture = self._cheapest_mixture(caps) if randomize and caps.size else None
        if mixture is None or best is None:
            return mixture or single
        saves = self.mixed([mixture]).costs[0] < self.costs[best] * (1 - 1e-9)
        return mixture if saves else single

    def _cheapest_mixture(self, caps: Floats) -> Shares | None:
        """Solve the linear programme of Provost and Fawcett 2001."""
        from scipy.optimize import linprog

        # A precision needs some calls, and the fewest that any candidate makes will do.
        fewest = np.where(self.conditions > 0, self.conditions, 1).min(axis=0) * (1 - 1e-9)
        solution = linprog(
            self.costs / (self.costs.max() or 1),
            A_ub=np.vstack([(self.events - caps * self.conditions).T, -self.conditions.T]),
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
