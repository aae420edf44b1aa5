"""Limits that need no plan.

Where rules form one chain, fixed in advance, along which a limited rate only falls, the order
of the tests is known without data. Then every row that the limit concerns can certify.
"""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from rocfront.certification import refusals
from rocfront.certification.fixed_sequence import LimitTest
from rocfront.choice.request import Request
from rocfront.choice.selection import Selection, with_largest_units
from rocfront.choice.sources import RowSource
from rocfront.problem.limits import Limit
from rocfront.problem.splits import split
from rocfront.rules.calibration.fitting import calibrated, calibrated_without
from rocfront.rules.calibration.maps import Calibration
from rocfront.rules.priced import PricedRules
from rocfront.rules.rule_set import RuleSet
from rocfront.rules.score_model import ScoreModel
from rocfront.search.candidates import Shares, first_cheapest
from rocfront.search.thresholds import softened, takes_thresholds, threshold_rules

# With fewer errors than this to be seen at a limit, its rows are too few to spare for a plan.
_SCARCE_ERRORS = 10
# Lets a high enough multiplier move a row whose probability is exactly 0.
_FLOOR = 1e-12
_MULTIPLIERS = np.append(0, np.geomspace(1e-4, 1e30, 8191))
# A bet must be run on each threshold in turn. With more rows, or a bet for each class, that is
# slow, and a plan costs little.
_MOST_ROWS_FOR_BETS = 10_000
_SHARE_THAT_SIZES_UNITS = 0.1
_CUTS_IN_A_REFUSAL, _STEPS_IN_A_PATH = 48, 100


def is_nested(raw: ScoreModel, given: RowSource, request: Request, spared: float) -> bool:
    """Tell, from class sizes alone, whether to do without a plan, and its share ``spared``."""
    conditions, is_binomial = request.conditions, given.index.is_binomial
    if request.randomize or any(t.is_conditional or t.event.errors_only for t in conditions.limits):
        return False
    if _is_one_threshold(request):
        bets_by_class = conditions.priors_given and conditions.pools_classes
        return is_binomial or (len(given.rows) <= _MOST_ROWS_FOR_BETS and not bets_by_class)
    if len(conditions.limits) > 1 or not raw.has_posteriors or not is_binomial:
        return False
    (limit,) = conditions.limits
    rows = min(given.n_units(test, conditions) for test in conditions.tests)
    if _spares_other_classes(limit):
        return rows * limit.cap < _SCARCE_ERRORS
    return rows * (1 - spared) < refusals.fewest_rows(limit.cap, request.alpha) + 1


def certified_chain(
    raw: ScoreModel, given: RowSource, request: Request
) -> tuple[Selection, RowSource]:
    """Return the cheapest certified rule of the chain, and the rows that certified it."""
    if not _is_one_threshold(request):
        return _least_multiplier(raw, given, request), given
    if given.index.is_binomial or request.conditions.sampling.equal_groups:
        return _best_threshold(raw, given, given, request), given
    parts = split(given.rows, 1 - _SHARE_THAT_SIZES_UNITS, request.rng)
    sizing, testing = (RowSource(part, request.n_jobs) for part in parts)
    sized = replace(request, conditions=with_largest_units(request.conditions, sizing, testing))
    return _best_threshold(raw, testing, given, sized), testing


def _is_one_threshold(request: Request) -> bool:
    return takes_thresholds(request.conditions) and not request.conditions.decisions.refers


def _spares_other_classes(limit: Limit) -> bool:
    return not limit.pools_classes and len(limit.event.classes) > 2


def _best_threshold(
    raw: ScoreModel, testing: RowSource, given: RowSource, request: Request
) -> Selection:
    """Certify a range of thresholds, as the umbrella algorithm of Tong et al. 2018 does one end."""
    conditions = request.conditions
    family = threshold_rules(raw, testing.rows, conditions.decisions)
    falls = [bool(test.event.decisions[raw.favoured]) for test in conditions.tests]
    # Each end of the range can err on its own, so two ends share alpha.
    test = LimitTest(conditions, conditions.tests, request.alpha / len(set(falls)))
    allowed = np.ones(len(family), dtype=bool)
    turns: list[int] = []
    for limit, falling in zip(conditions.tests, falls, strict=True):
        safest_first = range(len(family))[:: -1 if falling else 1]
        passed = _count_passed(replace(test, limits=[limit]), family, safest_first, testing)
        allowed[np.array(safest_first[passed:], dtype=np.int64)] = False
        turns += safest_first[passed : passed + 1]
    if not allowed.any():
        spread = np.linspace(min(turns), max(turns), _CUTS_IN_A_REFUSAL).round().astype(np.int64)
        tried = (testing.outcomes(family, {cut: 1.0}) for cut in np.unique(spread).tolist())
        raise refusals.failed(test, tried, given.n_rows)

    # All in the range are certified together, so any rows may choose among them.
    rows = replace(given.rows, subgroups=None)
    model = calibrated(raw, rows, request.rng)
    family = replace(family, template=replace(family.template, model=model))
    expected = family.tally(softened(rows, model.posteriors(rows.inputs), 0.0))
    costs = expected.mean_costs(conditions.regrets)
    best = first_cheapest(costs, allowed)
    assert best is not None
    cheapest = int(costs.argmin())
    safest = 0 if cheapest > best else len(family) - 1
    return Selection(family, *_path(safest, best, cheapest), conditions)


def _count_passed(test: LimitTest, family: RuleSet, order: range, testing: RowSource) -> int:
    """Return how many thresholds, from the safest, pass one limit."""
    if testing.index.is_binomial:
        # A binomial bound only grows with the errors, so bisection finds the first failure.
        def fails(cut: int) -> bool:
            return not test.passes(testing.outcomes(family, {cut: 1.0}))

        return bisect_left(order, True, key=fails)
    (limit,) = test.limits
    subgroup, rows = limit.event.subgroup, testing.rows
    counts = family.count(rows if subgroup is None else rows.by_subgroup[subgroup])
    errors = limit.event.sums(counts).sum(axis=1)[np.array(order)]
    changes = np.flatnonzero(np.diff(errors, prepend=-1)).tolist()
    passed = test.count_passed(testing.outcomes(family, {order[at]: 1.0}) for at in changes)
    return [*changes, len(order)][passed]


def _least_multiplier(raw: ScoreModel, given: RowSource, request: Request) -> Selection:
    """Raise the multiplier of the one limit until the rule passes."""
    conditions, rows = request.conditions, given.rows
    (limit,) = conditions.limits
    if _spares_other_classes(limit):
        model = calibrated_without(raw, rows, int(limit.condition.classes.argmax()), request.rng)
    else:
        model = replace(raw, calibration=Calibration(_FLOOR, 1.0, np.zeros(len(rows.classes))))
    family = PricedRules(model, conditions, rows.shares, _MULTIPLIERS[:, np.newaxis])
    test = LimitTest(conditions, conditions.tests, request.alpha)
    concerned = RowSource(rows.take(limit.condition.classes[rows.y]), request.n_jobs)

    def passes(step: int) -> bool:
        return test.passes(concerned.outcomes(family, {step: 1.0}))

    least = bisect_left(range(len(family)), True, key=passes)
    if least == len(family):
        raise refusals.failed(test, [given.outcomes(family, {least - 1: 1.0})], given.n_rows)
    return Selection(
        family, *_path(min(least + len(family) // 20, len(family) - 1), least, 0), conditions
    )


def _path(safest: int, chosen: int, cheapest: int) -> tuple[list[Shares], int]:
    """Return members of a chain, closest about the chosen one, and its position among them."""

    def toward(end: int) -> list[int]:
        steps = np.geomspace(1, abs(end - chosen) or 1, _STEPS_IN_A_PATH).round().astype(np.int64)
        return (chosen + np.sign(end - chosen) * np.unique(steps)).tolist() if end != chosen else []

    safer = toward(safest)[::-1]
    return [{member: 1.0} for member in (*safer, chosen, *toward(cheapest))], len(safer)
