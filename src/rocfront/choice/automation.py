"""Deciding as many rows as an accuracy, or each class's precision, allows.

Rows are ranked by the doubt in their most probable class. Each limit has a ladder of thresholds
on that doubt, placed by the planning rows, and is tested up it as a fixed sequence. The ladders
of different classes hold different rows, so a class that fails is referred and stops no other.
"""

from dataclasses import dataclass, replace

import numpy as np

from rocfront.certification import refusals
from rocfront.certification.fixed_sequence import LimitTest
from rocfront.choice.ladders import Ladder, Ranking, planned_ladders, worth_testing
from rocfront.choice.request import Request
from rocfront.choice.selection import Planner, Selection, by_meeting, by_testing, with_largest_units
from rocfront.choice.sources import RowSource
from rocfront.evidence.ratio_tests import split_alpha
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InfeasibleError, InputError
from rocfront.problem.limits import Limit
from rocfront.problem.splits import split
from rocfront.problem.types import Floats
from rocfront.rules.family import Extended, RuleFamily
from rocfront.rules.priced import bayes_rule
from rocfront.rules.reject_option import RejectRules
from rocfront.rules.score_model import ScoreModel
from rocfront.search.candidates import Candidates, Shares

_SHARE_FOR_OTHER_LIMITS = 0.4
_VARIANTS = 24
_CLASSES_IN_A_REFUSAL, _RUNGS_IN_A_REFUSAL = 4, 16
_AFTER_LADDERS = (
    "These limits were tested apart, on the rules that passed each class's precision, and that "
    "takes many rows. To test all limits at once, name each class in place of any=, and add "
    "--refer COST."
)


def automates(request: Request) -> bool:
    """Tell whether the limits ask for a reject option, and for nothing that it cannot give."""
    conditions = request.conditions
    if any(limit.is_optional for limit in conditions.limits):
        if request.randomize:
            raise InputError("--min-precision any= takes no mixture. Leave out --randomize.")
        return True
    decisions, costs = conditions.decisions, conditions.regrets.costs
    if not decisions.refers or conditions.costs_per_amount is not None or request.randomize:
        return False
    is_accuracy = [_is_laddered(t, conditions) and t.event.errors_only for t in conditions.limits]
    return is_accuracy == [True] and not np.ptp(costs[decisions.wrong])


def _is_laddered(limit: Limit, conditions: Conditions) -> bool:
    """Tell whether a limit's event is just the wrong ones among some calls."""
    calls = np.flatnonzero(limit.condition.decisions)
    if calls[-1] >= conditions.decisions.n_calls or not limit.condition.classes.all():
        return False
    return limit.event.errors_only or np.flatnonzero(~limit.event.classes).tolist() == [*calls]


@dataclass(frozen=True, eq=False)
class Automation:
    """The search among one model's reject options."""

    model: ScoreModel
    planning: RowSource
    request: Request

    def tested(self, testing: RowSource, given: RowSource) -> Selection:
        """Return the rule that decides most among those that pass."""
        request = self.request
        conditions = with_largest_units(request.conditions, self.planning, testing)
        laddered, others = _sorted_limits(conditions)
        walking = final = testing
        if others:
            # Which classes are automated is known only after the ladders, so other limits need
            # rows of their own.
            request = replace(request, confidence=1 - request.alpha / 2)
            parts = split(testing.rows, _SHARE_FOR_OTHER_LIMITS, request.rng)
            walking, final = (RowSource(part, request.n_jobs) for part in parts)
        ladders = planned_ladders(
            self._ranking(self.planning), laddered, conditions, walking, request.alpha
        )
        kept, ranking = worth_testing(ladders, request.alpha), self._ranking(walking)
        are_apart = walking.index.is_binomial and not conditions.priors_given
        test = LimitTest(conditions, (), split_alpha(request.alpha, len(kept), are_apart))
        climbed = [_climbed(ladder, ranking, test, request.rng) for ladder in kept]
        passed = [ladder for ladder in climbed if len(ladder.doubts)]
        required = [ladder for ladder in kept if not ladder.limit.is_optional]
        if failures := [r for r in required if not any(r.limit is p.limit for p in passed)]:
            raise _refusal(failures, ranking, test, given)
        if not passed:
            raise _refusal(kept[:_CLASSES_IN_A_REFUSAL], ranking, test, given)
        conditions = _narrowed(conditions, passed, others)
        if not others:
            return self._along(passed, ladders, ranking, conditions)
        rest = replace(request, conditions=replace(conditions, limits=(*others,)))
        planner = self._variants(passed, walking, rest.conditions)
        try:
            return self._ended(by_testing(planner, walking, final, given, rest), conditions)
        except InfeasibleError as error:
            raise InfeasibleError(f"{error}\n{_AFTER_LADDERS}", error.shortfalls) from None

    def meeting(self) -> Selection:
        """Return the rule that decides most while it meets the limits on the planning rows."""
        conditions, ranking = self.request.conditions, self._ranking(self.planning)
        laddered, others = _sorted_limits(conditions)
        ladders = planned_ladders(ranking, laddered, conditions, self.planning, self.request.alpha)
        met = [ranking.meeting(ladder, conditions) for ladder in ladders]
        passed = [ladder for ladder in met if len(ladder.doubts)]
        if not passed or any(not len(m.doubts) and not m.limit.is_optional for m in met):
            # Every rung fails then, and the common path says by how much.
            planner = self._variants(
                [ladder.whole for ladder in ladders], self.planning, conditions
            )
            raise refusals.unmet(planner(np.empty(0), 1.0)[1], conditions)
        conditions = _narrowed(conditions, passed, others)
        if not others:
            family = self._family([self._tops(passed)])
            return self._ended(Selection(family, [{0: 1.0}], 0, conditions), conditions)
        planner = self._variants(passed, self.planning, conditions)
        return self._ended(
            by_meeting(planner, replace(self.request, conditions=conditions)), conditions
        )

    def _family(self, doubts: list[Floats]) -> RejectRules:
        conditions = self.request.conditions
        shift = conditions.prior_shift(self.planning.rows.shares)
        return RejectRules(conditions.decisions, self.model, shift, np.array(doubts))

    def _ranking(self, source: RowSource) -> Ranking:
        return Ranking(source, *self._family([]).ranked(source.rows, self.request.n_jobs))

    def _tops(self, ladders: list[Ladder], height: float = 1.0) -> Floats:
        """Return each class's threshold, at some share of the way up its ladder."""
        doubts = np.zeros(len(self.planning.rows.classes))
        for ladder in ladders:
            doubts[ladder.calls] = ladder.doubts[round(height * (len(ladder.doubts) - 1))]
        return doubts

    def _along(
        self, passed: list[Ladder], ladders: list[Ladder], ranking: Ranking, conditions: Conditions
    ) -> Selection:
        """Return the top rule on a path: from the starts, and on to where the limits just hold."""
        met = [ranking.meeting(ladder, conditions) for ladder in ladders]
        top, loosest = self._tops(passed), self._tops([each for each in met if len(each.doubts)])
        safer = [self._tops(passed, height) for height in np.linspace(0, 1, 5)]
        family = self._family([*safer, np.maximum(top, loosest)])
        path: list[Shares] = [{member: 1.0} for member in range(len(family))]
        return self._ended(Selection(family, path, len(safer) - 1, conditions), conditions)

    def _ended(self, selection: Selection, conditions: Conditions) -> Selection:
        """End a path with the best rule without limits, which need be no reject option."""
        assert selection.family is not None
        unlimited = bayes_rule(self.model, conditions, self.planning.rows.shares)
        path = [*selection.path, {len(selection.family): 1.0}]
        return Selection(
            Extended(selection.family, [unlimited]), path, selection.position, conditions
        )

    def _variants(
        self, ladders: list[Ladder], source: RowSource, conditions: Conditions
    ) -> Planner:
        """Plan among the rungs that passed: all ladders lowered, or those that a limit names."""
        top = self._tops(ladders)
        lowered = [self._tops(ladders, height) for height in np.linspace(1, 0, _VARIANTS)]
        named = {limit.event.decisions[: len(top)].tobytes() for limit in conditions.limits}
        masks = [np.frombuffer(mask, dtype=bool) for mask in sorted(named)[:_CLASSES_IN_A_REFUSAL]]
        partly = [np.where(mask, doubts, top) for mask in masks if mask.any() for doubts in lowered]
        family = self._family([*lowered, *partly])

        def plan(goals: Floats, trust: float) -> tuple[RuleFamily, Candidates]:
            tally = family.tally(source.rows, self.request.n_jobs)
            return family, Candidates.from_tally(tally, conditions)

        return plan


def _sorted_limits(conditions: Conditions) -> tuple[list[Limit], list[Limit]]:
    """Return the limits that get a ladder, and the others."""
    by_class = any(limit.is_optional for limit in conditions.limits)
    laddered: dict[bytes, Limit] = {}
    for limit in conditions.limits:
        if _is_laddered(limit, conditions) and limit.event.errors_only != by_class:
            laddered.setdefault(limit.condition.decisions.tobytes(), limit)
    own = set(laddered.values())
    return [*laddered.values()], [limit for limit in conditions.limits if limit not in own]


def _climbed(ladder: Ladder, ranking: Ranking, test: LimitTest, rng: np.random.Generator) -> Ladder:
    """Cut a ladder off below its first rung that fails."""
    if ladder.start_rank is not None:
        return ranking.climbed_by_rank(ladder, test.alpha, rng)
    test = replace(test, limits=test.conditions.tests_of(ladder.limit))
    rungs = ranking.changing_rungs(ladder)
    passed = test.count_passed(
        ranking.outcomes(ladder, ladder.doubts[r], test.conditions) for r in rungs
    )
    return replace(ladder, doubts=ladder.doubts[: [*rungs, len(ladder.doubts)][passed]])


def _narrowed(conditions: Conditions, passed: list[Ladder], others: list[Limit]) -> Conditions:
    """Drop the limits of the classes that will always be referred."""
    kept = {*others, *(ladder.limit for ladder in passed)}
    called = np.any([ladder.calls for ladder in passed], axis=0)
    return replace(
        conditions,
        limits=tuple(limit for limit in conditions.limits if limit in kept),
        always_referred=tuple(np.flatnonzero(~called).tolist()),
    )


def _refusal(
    ladders: list[Ladder], ranking: Ranking, test: LimitTest, given: RowSource
) -> InfeasibleError:
    """Report each ladder at the rung that came nearest."""
    failures = []
    for ladder in ladders:
        rungs = np.linspace(0, len(ladder.rungs) - 1, _RUNGS_IN_A_REFUSAL).astype(np.int64)
        doubts = (ranking.first_tested(ladder), *ladder.rungs[np.unique(rungs)])
        tried = (ranking.outcomes(ladder, doubt, test.conditions) for doubt in doubts)
        own = replace(test, limits=test.conditions.tests_of(ladder.limit))
        failures += refusals.nearest_failures(own, tried)
    return refusals.refusal(test, failures, given.n_rows)
