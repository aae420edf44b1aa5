"""What a rule's limits cost, and what other limits would."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from rocfront.choice.selection import Selection, evenly
from rocfront.choice.sources import Source
from rocfront.evidence.outcomes import Outcomes
from rocfront.evidence.ratios import limit_ratio
from rocfront.problem.conditions import Conditions
from rocfront.problem.limits import SLACK, Limit

# Multiplications, for all the points of a trade-off.
_BUDGET, _STEPS_TO_TALLY_A_ROW, _MOST_POINTS = 5e9, 1_000, 14


class PriceOfLimits(NamedTuple):
    """What limits add to the mean cost of a row, on the rows that a choice's figures come from.

    ``total`` is over the best rule without limits. ``margin`` is the part of it that a rule which
    only just meets them would save. ``saved_by_twice_the_labels`` is an estimate. Of a few
    limits, ``each`` says what dropping one alone would save.
    """

    total: float
    margin: float
    saved_by_twice_the_labels: float
    each: tuple[tuple[str, float], ...] = ()


class TradeOff(NamedTuple):
    """Rules from safer to cheaper, on those same rows: the tightest limit's figure, and the cost.

    ``decided`` is the share that is not referred. ``chosen`` is the position of the picked rule.
    """

    subject: str
    asked: float
    figures: tuple[float, ...]
    costs: tuple[float, ...]
    decided: tuple[float, ...]
    chosen: int


def price_of_limits(
    selection: Selection, source: Source, chosen: Outcomes, conditions: Conditions
) -> PriceOfLimits:
    """Follow the path on to the last rule that meets the limits, and to its end."""
    onward = selection.path[selection.position + 1 :]
    if not onward:
        return PriceOfLimits(0.0, 0.0, 0.0)

    def outcomes(step: int) -> Outcomes:
        return source.outcomes(selection.family, onward[step])

    own = chosen.cost(conditions)
    total = max(own - outcomes(-1).cost(conditions), 0.0)
    met = bisect_left(range(len(onward)), True, key=lambda s: not meets(outcomes(s), conditions))
    margin = float(np.clip(own - outcomes(met - 1).cost(conditions), 0, total)) if met else 0.0
    each = tuple(
        (limit, float(np.clip(own - source.outcomes(*rule).cost(conditions), 0, total)))
        for limit, rule in selection.relaxed.items()
    )
    # A margin for chance shrinks with the square root of the rows.
    return PriceOfLimits(total, margin, margin * (1 - 0.5**0.5), each)


def meets(outcomes: Outcomes, conditions: Conditions) -> bool:
    """Tell whether no limit is seen to be exceeded, whatever chance had to do with it."""
    return not any(
        limit_ratio(test, outcomes, conditions).value > test.cap + SLACK
        for test in conditions.tests
    )


def trade_off(
    selection: Selection, source: Source, chosen: Outcomes, conditions: Conditions
) -> TradeOff | None:
    """Measure some rules on either side of the chosen one, where that is quick."""
    work = 1 + source.work * (conditions.costs.size + _STEPS_TO_TALLY_A_ROW * len(conditions.tests))
    most = min(_MOST_POINTS, int(_BUDGET / work))
    if most < 3 or len(selection.path) < 3:
        return None

    def worst(limit: Limit, outcomes: Outcomes) -> float:
        return max(limit_ratio(t, outcomes, conditions).value for t in conditions.tests_of(limit))

    limit = max(conditions.limits, key=lambda each: worst(each, chosen) / (each.cap or SLACK))
    safer = evenly(selection.path[: selection.position], most // 3)
    cheaper = evenly(selection.path[selection.position + 1 :][::-1], most - most // 3)[::-1]
    points = [source.outcomes(selection.family, shares) for shares in (*safer, *cheaper)]
    points.insert(len(safer), chosen)
    calls = conditions.decisions.calls | (not conditions.decisions.refers)
    return TradeOff(
        limit.subject,
        limit.bound,
        tuple(limit.as_stated(worst(limit, point)) for point in points),
        tuple(point.cost(conditions) for point in points),
        tuple(float(conditions.priors @ np.nan_to_num(p.tally.rates[0]) @ calls) for p in points),
        len(safer),
    )
