"""The fixed-sequence test (Learn-then-Test, Angelopoulos et al. 2021)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from rocfront.evidence.outcomes import Outcomes
from rocfront.evidence.ratio_tests import Ratio
from rocfront.evidence.ratios import limit_ratio
from rocfront.problem.conditions import Conditions
from rocfront.problem.limits import Limit


@dataclass(frozen=True, eq=False)
class LimitTest:
    """Tests rules against some limits. One that breaks any passes with chance at most alpha."""

    conditions: Conditions
    limits: Sequence[Limit]
    alpha: float

    def ratio(self, limit: Limit, outcomes: Outcomes) -> Ratio:
        return limit_ratio(limit, outcomes, self.conditions)

    def passes(self, outcomes: Outcomes) -> bool:
        """Test one rule. It must pass every limit, so their number needs no correction."""
        return all(self.ratio(each, outcomes).passes(each.cap, self.alpha) for each in self.limits)

    def count_passed(self, sequence: Iterable[Outcomes]) -> int:
        """Test in an order that was fixed without these rows. The first failure ends it for good.

        Only the first rule in that order which truly breaks a limit can then be the first error.
        """
        return sum(1 for _ in takewhile(self.passes, sequence))
