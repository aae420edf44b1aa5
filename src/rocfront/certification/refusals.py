"""Saying which limits bind, how far, and what would pass."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from rocfront.certification.fixed_sequence import LimitTest
from rocfront.evidence.outcomes import Outcomes
from rocfront.evidence.ratio_tests import Binomial
from rocfront.problem.classes import label_text
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InfeasibleError, counted, listing
from rocfront.problem.limits import Limit, percent
from rocfront.problem.types import Floats, Json
from rocfront.search.candidates import Candidates

WITHOUT_GUARANTEE = "For a rule without the guarantee, add --no-certify (certify=False)."
_MOST_LINES = 4
_MOST_ROWS = 1e15


def fewest_rows(cap: float, alpha: float) -> float:
    """Return how many rows pass a cap if none is in error.

    >>> fewest_rows(0.05, 0.05), fewest_rows(0.01, 0.05)
    (59, 299)
    """
    return (
        math.inf if cap <= 0 else 0 if cap >= 1 else math.ceil(math.log(alpha) / math.log1p(-cap))
    )


def uncertifiable(cause: str, conditions: Conditions) -> InfeasibleError:
    """Refuse for a cause that lies in the rows, whatever the limits are."""
    shortfalls = [
        InfeasibleError.shortfall(each.describe(), each.bound, None) for each in conditions.limits
    ]
    return InfeasibleError(
        f"The limits cannot be certified. {cause} {WITHOUT_GUARANTEE}", shortfalls
    )


def failed(
    test: LimitTest, tried: Iterable[Outcomes], rows_given: Callable[[Limit], int]
) -> InfeasibleError:
    """Report the limits that the nearest of some rules failed."""
    return refusal(test, nearest_failures(test, tried), rows_given)


def nearest_failures(test: LimitTest, tried: Iterable[Outcomes]) -> list[tuple[Limit, Outcomes]]:
    """Return the limits that the nearest of some rules failed, the worst first."""

    def excesses(outcomes: Outcomes) -> tuple[Floats, Outcomes]:
        bounds = [test.ratio(limit, outcomes).upper(test.alpha, limit.cap) for limit in test.limits]
        return np.sqrt(bounds) - np.sqrt([limit.cap for limit in test.limits]), outcomes

    # A later rule may pass by luck. It certifies nothing, and shows no shortfall.
    found = list(map(excesses, tried))
    failures = [each for each in found if each[0].max() > 0]
    if not failures:
        return [(limit, found[0][1]) for limit in test.limits]
    # A subgroup without rows fails under every rule alike, so the sum breaks the tie.
    excess, nearest = min(failures, key=lambda each: (each[0].max(), each[0].clip(0).sum()))
    worst = [test.limits[at] for at in np.argsort(-excess, kind="stable") if excess[at] > 0]
    return [(limit, nearest) for limit in worst]


def refusal(
    test: LimitTest, failures: Sequence[tuple[Limit, Outcomes]], rows_given: Callable[[Limit], int]
) -> InfeasibleError:
    """Report some failed limits in the given order, each with the rule that came nearest."""
    shortfalls = [_shortfall(test, limit, tried, rows_given(limit)) for limit, tried in failures]
    limits = [limit for limit, _ in failures]
    lines = [_line(test.conditions, *each) for each in zip(limits, shortfalls, strict=True)]
    small = [
        label_text(test.conditions.subgroups[limit.condition.subgroup])
        for limit, shortfall in zip(limits, shortfalls, strict=True)
        if limit.condition.subgroup is not None
        and (shortfall["rows_needed"] or shortfall["rows"] < fewest_rows(limit.cap, test.alpha))
    ]
    advice = f"Loosen a limit, or add rows. {WITHOUT_GUARANTEE}"
    if small:
        advice = (
            f"Too small to certify: the subgroup {listing(dict.fromkeys(small), 6)}. To pool "
            "small subgroups, give them one name in their column. To leave one out of the "
            f"certificate, remove its rows.\n{advice}"
        )
    return _error("The limits cannot be certified with these rows.", lines, advice, shortfalls)


def unmet(candidates: Candidates, conditions: Conditions) -> InfeasibleError:
    """Say how far each limit is out of reach, where no candidate even meets them all."""
    met, ratios = candidates.within(conditions.caps), candidates.ratios
    hopeless, n_unmet = met.sum(axis=0) == 0, (~met).sum(axis=1)
    reachable, conflicting = [], []
    for index, limit in enumerate(conditions.tests):
        others_met, words = n_unmet == ~met[:, index], limit.describe()
        if hopeless[index] or (others_met.any() and not hopeless.any()):
            tightest = limit.rounded_outward(ratios[others_met | ~others_met.any(), index].min())
            beside = ", with the others kept" if len(met[0]) > 1 and others_met.any() else ""
            line = f"{words}. The tightest within reach is {percent(tightest)}{beside}."
            reachable.append((line, InfeasibleError.shortfall(words, limit.bound, tightest)))
        elif not hopeless.any():
            line = f"{words}. The other limits conflict even without it."
            conflicting.append((line, InfeasibleError.shortfall(words, limit.bound, None)))
    lines, shortfalls = zip(*reachable, *conflicting, strict=True)
    advice = "Loosen a limit, or improve the model."
    return _error("No rule was found that meets the limits.", [*lines], advice, [*shortfalls])


def _error(headline: str, lines: list[str], advice: str, shortfalls: list[Json]) -> InfeasibleError:
    shown = [f"  {line}" for line in lines[:_MOST_LINES]]
    if len(lines) > _MOST_LINES:
        shown.append(f"  And {len(lines) - _MOST_LINES:,} more.")
    return InfeasibleError("\n".join([headline, *shown, advice]), shortfalls)


def _shortfall(test: LimitTest, limit: Limit, outcomes: Outcomes, rows: int) -> Json:
    ratio = test.ratio(limit, outcomes)
    bound, needed = ratio.upper(test.alpha, limit.cap), None
    if math.isnan(ratio.value):
        least = fewest_rows(limit.cap, test.alpha)
        needed = int(least) if rows < least < math.inf else None
    elif ratio.value < limit.cap:
        # Any bound is taken to shrink as that of the plain rows which would give it.
        worth, enough = (_rows_for(ratio.value, cap, test.alpha) for cap in (bound, limit.cap))
        needed = max(math.ceil(rows * enough / worth - 1e-6), rows + 1)
    tightest = limit.rounded_outward(bound)
    return InfeasibleError.shortfall(limit.describe(), limit.bound, tightest, rows, needed)


def _rows_for(value: float, cap: float, alpha: float) -> float:
    """Return the number of plain rows on which an observed ratio has a given bound."""
    low, high = 1.0, _MOST_ROWS
    for _ in range(50):
        rows = math.sqrt(low * high)
        low, high = (low, rows) if Binomial(value * rows, rows).passes(cap, alpha) else (rows, high)
    return high


def _line(conditions: Conditions, limit: Limit, shortfall: Json) -> str:
    rows, needed, tightest = shortfall["rows"], shortfall["rows_needed"], shortfall["tightest"]
    of = ""
    if not limit.pools_classes:
        of = f" of {conditions.classes.texts[int(limit.condition.classes.argmax())]}"
    if limit.cap == 0:
        remedy = f"No number of rows certifies {percent(limit.bound)}."
    elif needed is None:
        beside = " beside the other limits" if len(conditions.limits) > 1 else ""
        remedy = f"More rows may not help: the nearest rule found{beside} does not meet it."
    else:
        remedy = f"It would take about {counted(needed, 'row')}{of}: {needed - rows:,} more."
    passing = f" About {percent(tightest)} could be certified." * (limit.as_stated(tightest) < 1)
    return f"{shortfall['limit']}.{passing} {remedy}"
