"""Selecting from a family under limits: the one path of every pick, from rows or from a front."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from rocfront.certification import refusals
from rocfront.certification.fixed_sequence import LimitTest
from rocfront.certification.ordering import PowerAnalysis, safest_first
from rocfront.choice.request import Request
from rocfront.choice.sources import RowSource, Source
from rocfront.evidence.outcomes import Outcomes
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InfeasibleError
from rocfront.problem.limits import SLACK
from rocfront.problem.types import Floats
from rocfront.rules.family import RuleFamily
from rocfront.search.candidates import Candidates, Shares

_GOALS = 48
# With so many errors to be seen at a limit, labels and posteriors count alike in its estimate.
_ERRORS_WORTH_THE_POSTERIORS = 250
# Scores that are calibrated on the whole need not be so in a subgroup.
_LEAST_TRUST_IN_SUBGROUPS = 0.5
# Multiplications, for all the tests together.
_TESTING_BUDGET, _FEWEST_TESTS, _STEPS_TO_TALLY_A_ROW = 4e11, 12, 3_000
_RULES_IN_A_REFUSAL, _MOST_LIMITS_PRICED_ALONE = 16, 5
_THIN_MARGIN_CONFIDENCE = 0.75

# Finds candidates near some goals for the ratios, weighing labels against posteriors by a trust.
# A front made from counts has candidates, but no rules.
Planner = Callable[[Floats, float], tuple[RuleFamily | None, Candidates]]


@dataclass(frozen=True, eq=False)
class Selection:
    """A member of a family, on a path from safer rules to the cheapest of all.

    ``conditions`` are those that it was selected for: a test may have added to them. Of a few
    limits, ``relaxed`` has for each the cheapest rule that keeps only the others as well.
    """

    family: RuleFamily | None
    path: list[Shares]
    position: int
    conditions: Conditions
    relaxed: Mapping[str, tuple[RuleFamily | None, Shares]] = field(default_factory=dict)

    @property
    def chosen(self) -> Shares:
        return self.path[self.position]


def by_testing(
    planner: Planner, planning: Source, testing: Source, given: Source, request: Request
) -> Selection:
    """Order rules on the planning rows, and return the last to pass on the testing rows.

    A refusal counts the rows that the user has ``given``.
    """
    conditions = with_largest_units(request.conditions, planning, testing)
    sizes = [
        np.array([s.n_units(t, conditions) for t in conditions.tests]) for s in (planning, testing)
    ]
    fewest = np.array([testing.n_largest_units(test, conditions) for test in conditions.tests])
    power = PowerAnalysis(conditions, sizes[0], sizes[1], fewest, request.alpha)
    visible = float((power.planning * np.maximum(conditions.caps, 1e-9)).min())
    trust = visible / (visible + _ERRORS_WORTH_THE_POSTERIORS)
    if conditions.subgroups:
        trust = max(trust, _LEAST_TRUST_IN_SUBGROUPS)
    request.progress("Searching for rules", 0.3)
    family, candidates = planner(power.goals(_GOALS), trust)
    work = 1 + testing.work * (conditions.costs.size + _STEPS_TO_TALLY_A_ROW)
    most = max(_FEWEST_TESTS, int(_TESTING_BUDGET / work))
    path = evenly(safest_first(candidates, power, request.randomize), most)

    def in_turn(steps: list[Shares]) -> Iterator[Outcomes]:
        for done, shares in enumerate(steps):
            request.progress("Testing the limits", 0.5 + done / (2 * len(steps)))
            yield testing.outcomes(family, shares)

    test = LimitTest(conditions, conditions.tests, request.alpha)
    passed = test.count_passed(in_turn(path))
    if not passed:
        raise refusals.failed(test, in_turn(evenly(path, _RULES_IN_A_REFUSAL)), given.n_rows)
    kept = candidates.mixed([path[passed - 1]]).ratios[0]
    return Selection(
        family, path, passed - 1, conditions, _relaxed(planner, kept, trust, conditions)
    )


def by_meeting(planner: Planner, request: Request) -> Selection:
    """Return the cheapest rule that meets the limits on the planning rows, with no margin."""
    conditions = request.conditions
    goals = np.outer([1, 1, 0.99, 0.97, 0.94, 0.9, 0.8, 0.6, 0.3, 0], conditions.caps)
    family, candidates = planner(goals, 1.0)
    chosen = candidates.cheapest(conditions.caps, request.randomize)
    if chosen is None:
        raise refusals.unmet(candidates, conditions)
    path = [chosen, {int(candidates.costs.argmin()): 1.0}]
    return Selection(family, path, 0, conditions, _relaxed(planner, conditions.caps, 1, conditions))


def _relaxed(
    planner: Planner, ratios: Floats, trust: float, conditions: Conditions
) -> dict[str, tuple[RuleFamily | None, Shares]]:
    """Drop each limit in turn, and hold the tests of the others to some ratios."""
    if not 1 < len(conditions.limits) <= _MOST_LIMITS_PRICED_ALONE:
        return {}
    owners = np.array(
        [i for i, of in enumerate(conditions.limits) for _ in conditions.tests_of(of)]
    )
    # A limit that is slack may be used up to the margin that the tightest one keeps.
    caps = conditions.caps
    held = np.maximum(ratios, caps * np.minimum(ratios / np.maximum(caps, SLACK), 1).max())
    goals = np.where(owners == np.arange(len(conditions.limits))[:, np.newaxis], 1.0, held)
    family, candidates = planner(np.vstack([goals, np.where(goals < 1, 0.97 * goals, 1)]), trust)
    found = zip(
        conditions.limits, (candidates.cheapest(goal, False) for goal in goals), strict=True
    )
    return {limit.describe(): (family, shares) for limit, shares in found if shares}


def with_margin(
    tested: Callable[[Request], Selection], meeting: Callable[[], Selection], request: Request
) -> tuple[Selection, str]:
    """Keep as much margin for chance as the choosing rows allow, and say how much that is.

    ``tested`` plans and tests on the same rows, which earns no certificate.
    """
    margins = {request.confidence: "a margin", _THIN_MARGIN_CONFIDENCE: "only a thin margin"}
    for confidence, margin in margins.items():
        with suppress(InfeasibleError):
            selection = tested(replace(request, confidence=min(confidence, request.confidence)))
            return replace(
                selection, conditions=selection.conditions.without_largest_units()
            ), margin
    return meeting(), "no margin"


def with_largest_units(conditions: Conditions, planning: Source, testing: Source) -> Conditions:
    """Fix each limit's largest unit on the planning rows. The testing rows' own would not hold."""
    is_needed = isinstance(testing, RowSource) and not testing.index.is_binomial
    if not is_needed or conditions.sampling.equal_groups:
        return conditions
    limits = (replace(limit, largest=planning.largest_unit(limit)) for limit in conditions.limits)
    return replace(conditions, limits=tuple(limits))


def evenly(path: list[Shares], most: int) -> list[Shares]:
    """Thin a path to at most so many steps, keeping its ends."""
    if len(path) <= most:
        return path
    return [path[round(step)] for step in np.linspace(0, len(path) - 1, most)]
