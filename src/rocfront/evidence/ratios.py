"""The ratio that a limit caps, under the priors, and how the limit fared."""

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from rocfront.evidence.outcomes import Outcomes, RowOutcomes
from rocfront.evidence.ratio_tests import ByClass, Known, Ratio, Stratified
from rocfront.problem.cells import Cells, marked
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError
from rocfront.problem.limits import SLACK, Limit
from rocfront.problem.types import Bools

Verdict = Literal["met", "likely met", "unmeasured", "likely broken", "broken"]
# Past this many, the margins of separate bounds add up to more than that of one bet.
_MOST_SEPARATE_BOUNDS = 3
_BETS_ON_A_PART = 4
MOST_CLASSES_BOUNDED_APART = 50


class Bounded(NamedTuple):
    """A figure and its two-sided interval. The value is NaN where no rows show it."""

    value: float
    lower: float
    upper: float


class LimitResult(NamedTuple):
    """How a limit fared.

    ``lower`` and ``upper`` are each one-sided bounds. The verdict is "met" or "broken" where
    they decide it, and "likely met" or "likely broken" where only the value says so.
    """

    limit: str
    asked: float
    value: float
    lower: float
    upper: float
    verdict: Verdict


def limit_ratio(limit: Limit, outcomes: Outcomes, conditions: Conditions) -> Ratio:
    """Return what the outcomes show about the chance that a limit caps."""
    if not (conditions.priors_given and limit.pools_classes):
        return outcomes.ratio(limit.event, limit.condition, limit.largest)
    mix = conditions.mix_for(limit)
    is_whole = not limit.is_conditional and limit.condition.subgroup is None
    if outcomes.is_binomial and np.count_nonzero(mix) > _MOST_SEPARATE_BOUNDS:
        events, among = map(outcomes.class_rows, (limit.event, limit.condition))
        rows = outcomes.class_rows(Cells(mix > 0, marked(len(conditions.decisions), None)))
        return Stratified(mix, events, among - events, rows, 1 if is_whole else _BETS_ON_A_PART)
    if np.count_nonzero(mix) > MOST_CLASSES_BOUNDED_APART:
        raise InputError(
            f"With priors and with groups or weights, the limit {limit.describe()!r} needs a bound "
            f"for each class, and takes at most {MOST_CLASSES_BOUNDED_APART}. Leave out --prior."
        )
    return _by_class(limit, outcomes, conditions, is_whole)


def _by_class(limit: Limit, outcomes: Outcomes, conditions: Conditions, is_whole: bool) -> ByClass:
    mix, (size, width) = conditions.mix_for(limit), conditions.decisions.shape
    subgroup = limit.condition.subgroup

    def share_of(true: int, decisions: Bools) -> Ratio:
        if not decisions.any() or (decisions.all() and subgroup is None):
            return Known(float(decisions.any()))
        everything = Cells(marked(size, true), marked(width, None))
        part = replace(everything, decisions=decisions, subgroup=subgroup)
        return outcomes.ratio(part, everything, limit.largest)

    classes = np.flatnonzero(mix).tolist()
    events = [share_of(k, limit.event.of_class(k)) for k in classes]
    if is_whole:
        others = [event.complement() for event in events]
    else:
        rest = [limit.condition.of_class(k) & ~limit.event.of_class(k) for k in classes]
        others = list(map(share_of, classes, rest))
    sides = (events,) if is_whole else (events, others)
    bounds = np.sum([[not isinstance(part, Known) for part in side] for side in sides], axis=0)
    are_independent = outcomes.is_binomial and bool(bounds.max(initial=0) <= 1)
    return ByClass(mix[classes].tolist(), events, others, int(bounds.sum()), are_independent)


def figure(limit: Limit, outcomes: Outcomes, conditions: Conditions, confidence: float) -> Bounded:
    """Return the figure that a limit would concern, with a two-sided interval."""
    totals = outcomes.tally.totals
    is_shown = not conditions.priors_given or (totals[conditions.priors > 0] > 0).all()
    if isinstance(outcomes, RowOutcomes) and not outcomes.is_binomial:
        if not is_shown:
            return Bounded(math.nan, 0.0, 1.0)
        weights = np.ones(len(totals))
        if conditions.priors_given:
            weights = conditions.prior_shift(outcomes.tally.shares)
        sums = outcomes.unit_sums(limit.event, limit.condition, weights)
        value = float(sums.errors[0] / sums.sizes[0]) if sums.sizes[0] else math.nan
        ends = [float(end[0]) for end in sums.interval(confidence)]
    else:
        ratio, alpha = limit_ratio(limit, outcomes, conditions), (1 - confidence) / 2
        value, ends = ratio.value, [ratio.lower(alpha), ratio.upper(alpha)]
    return Bounded(limit.as_stated(value), *sorted(map(limit.as_stated, ends)))


def limit_result(limit: Limit, ratio: Ratio, alpha: float, n_subgroups: int = 1) -> LimitResult:
    """Judge a limit. Any one subgroup can show it broken, so they share that alpha."""
    value, cap = ratio.value, limit.cap
    lower, upper = ratio.lower(alpha / n_subgroups, cap), ratio.upper(alpha, cap)
    verdict: Verdict
    if lower > cap + SLACK:
        verdict = "broken"
    elif math.isnan(value):
        verdict = "met" if upper <= cap < 1 else "unmeasured"
    elif value <= cap + SLACK:
        verdict = "met" if upper <= cap + SLACK else "likely met"
    else:
        verdict = "likely broken"
    lower, upper = sorted(map(limit.as_stated, (lower, upper)))
    return LimitResult(limit.describe(), limit.bound, limit.as_stated(value), lower, upper, verdict)
