"""Testing limits on rows that played no part in finding or ordering the rules."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from rocfront.evidence.ratios import Ratio, pooling_mix
from rocfront.evidence.tally import Tally
from rocfront.problem.classes import Classes
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InfeasibleError, counted
from rocfront.problem.limits import Limit, percent
from rocfront.problem.types import Floats, Ints, Json
from rocfront.rules.certificate import Certificate

_Step = TypeVar("_Step")

_MOST_GROWTH = 1e9
NOT_INDEPENDENT = (
    "Not certified: the bounds are exact only for independent rows, and these have weights or "
    "groups, or were used before."
)


@dataclass(frozen=True, eq=False)
class Examiner:
    """Tests rules against the limits.

    Attributes
    ----------
    risk : float
        The chance, for each test, of passing a rule that breaks a limit.
    supplied : ndarray of shape (classes,), or None
        The rows that the user gave, where only a share of them is tested on.
    """

    classes: Classes
    conditions: Conditions
    risk: float
    supplied: Ints | None = None

    def bound(self, limit: Limit, tally: Tally) -> Floats:
        """Return the upper bound of a limit's ratio, for each rule of a tally."""
        return Ratio.of_limit(limit, tally, self.conditions).upper(self.risk)

    def passes(self, tally: Tally) -> bool:
        """Test one rule. It must pass every limit, so their number needs no correction."""
        return all(self.bound(limit, tally)[0] <= limit.cap for limit in self.conditions.limits)

    def last_to_pass(self, steps: Iterable[tuple[_Step, Tally]]) -> tuple[_Step, Tally]:
        """Test in the given order and stop for good at the first failure (Learn-then-Test)."""
        remaining, passed = iter(steps), None
        for step, tally in remaining:
            if not self.passes(tally):
                break
            passed = step, tally
        if passed is None:
            # These tests certify nothing. They show how near the limits a rule can come.
            failed = [tally.counts, *(t.counts for _, t in remaining if not self.passes(t))]
            raise self.refusal(replace(tally, counts=np.concatenate(failed)))
        return passed

    def certificate(self, tally: Tally, confidence: float, method: str) -> Certificate | None:
        """Record a passed test, unless the rows' dependence made it approximate."""
        if not tally.independent:
            return None
        mix = pooling_mix(tally, self.conditions)
        return Certificate(confidence, method, tuple(tally.support.tolist()), tuple(mix.tolist()))

    def refusal(self, tried: Tally) -> InfeasibleError:
        """Say which limits the nearest of some rules failed, how far, and what would mend it."""
        limits = self.conditions.limits
        excess = [np.sqrt(self.bound(limit, tried)) - np.sqrt(limit.cap) for limit in limits]
        nearest = tried.take([int(np.max(excess, axis=0).argmin())])
        failed = [limit for limit in limits if self.bound(limit, nearest) > limit.cap]
        shortfalls = [self._shortfall(limit, nearest) for limit in failed]
        lines = ["The limits cannot be certified with these rows."]
        for limit, shortfall in zip(failed, shortfalls, strict=True):
            lines.append(
                f"  {shortfall['limit']}. The tightest that could be certified is about "
                f"{percent(shortfall['tightest'])}. {self._remedy(limit, shortfall)}"
            )
        lines.append(
            "Loosen a limit, add rows, or do without the guarantee: --no-certify (certify=False)."
        )
        return InfeasibleError("\n".join(lines), shortfalls)

    def _shortfall(self, limit: Limit, tally: Tally) -> Json:
        ratio = Ratio.of_limit(limit, tally, self.conditions)
        rows = int(
            (tally.support if self.supplied is None else self.supplied)[ratio.involved].sum()
        )
        growth = self._growth_needed(ratio, limit.cap)
        return InfeasibleError.shortfall(
            limit.describe(self.classes),
            limit.bound,
            limit.rounded_outward(ratio.upper(self.risk)[0]),
            rows,
            None if growth is None else math.ceil(growth * rows),
        )

    def _growth_needed(self, ratio: Ratio, cap: float) -> float | None:
        """Return the factor on the rows at which the same observed ratio would pass."""
        from scipy.optimize import brentq

        def excess(log_growth: float) -> float:
            return float(
                replace(ratio, rows=ratio.rows * np.exp(log_growth)).upper(self.risk)[0] - cap
            )

        most = math.log(_MOST_GROWTH)
        return None if excess(most) > 0 else math.exp(brentq(excess, 0, most))

    def _remedy(self, limit: Limit, shortfall: Json) -> str:
        rows, needed = shortfall["rows"], shortfall["rows_needed"]
        if limit.cap == 0:
            return f"No number of rows certifies {percent(limit.bound)}."
        if needed is None:
            beside = " beside the other limits" if len(self.conditions.limits) > 1 else ""
            return f"More rows may not help: the nearest rule found{beside} does not meet it."
        of = "" if limit.true is None else f" of {self.classes.texts[limit.true]}"
        return f"It would take about {counted(needed, 'row')}{of}: {needed - rows:,} more."
