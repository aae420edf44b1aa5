"""A rule's figures on some rows: in words, as JSON and as columns."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from rocfront.evidence.performance import PerformanceRecord
from rocfront.evidence.ratios import Bounded, LimitResult
from rocfront.problem.classes import label_text
from rocfront.problem.errors import counted
from rocfront.problem.limits import Limit, percent
from rocfront.problem.types import Json
from rocfront.reporting.blocks import Block, Heading, Paragraph, Table
from rocfront.reporting.numbers import bounded_text, cost_text, count_text, share_text, strict
from rocfront.reporting.rule import MOST_LISTED, condition_blocks

_MOST_CLASSES_IN_A_MATRIX, _MOST_SUBGROUP_LINES = 6, 40
_TAKEN_AS_NEW = (
    "Measured on {}. If any of them helped to choose the rule, the figures are optimistic."
)


def performance_blocks(
    result: PerformanceRecord, provenance: str = _TAKEN_AS_NEW
) -> Iterator[Block]:
    """Give the conditions, the counts, how each limit fared, and the cost."""
    yield from condition_blocks(result.conditions)
    yield Paragraph(provenance.format(counted(result.tally.support.sum(), "row")))
    yield from count_blocks(result)
    yield from limit_blocks(result)
    yield from subgroup_blocks(result)
    yield from cost_blocks(result)


def count_blocks(result: PerformanceRecord) -> Iterator[Block]:
    """Give the confusion matrix, and the figures of each class and action."""
    units = "groups" if result.conditions.sampling.group is not None else "rows"
    method = "Clopper-Pearson intervals"
    if not result.outcomes.is_binomial:
        method = f"intervals, approximate, from the independent {units}"
    yield Heading(f"Counts and rates ({percent(result.confidence)} {method})")
    if result.referred is not None and result.accuracy is not None:
        yield Paragraph(f"  Referred: {bounded_text(result.referred)} of all rows.")
        yield Paragraph(f"  Accuracy: {bounded_text(result.accuracy)} of the decided rows.")
    if max(len(result.classes), len(result.decisions) - 1) <= _MOST_CLASSES_IN_A_MATRIX:
        yield _matrix(result)
    else:
        yield _commonest_mistakes(result)
        yield Paragraph("  These are the highest rates. The JSON and the frame hold all.", True)
    if result.conditions.decisions.calls_classes:
        yield _by_class(result)
    elif result.action_shares:
        shares = [(name, bounded_text(share)) for name, share in result.action_shares.items()]
        yield Table(shares[:MOST_LISTED], ("action", "share of all rows"))


def limit_blocks(result: PerformanceRecord, *, whole: bool = False) -> Iterator[Block]:
    """Give each limit's verdict; of many, unless ``whole``, those of the least safe."""
    if not result.limits:
        return
    pairs = list(zip(result.conditions.limits, result.limits, strict=True))
    most = len(pairs) if whole else MOST_LISTED
    if len(pairs) > most:
        pairs.sort(key=lambda pair: (pair[1].verdict != "broken", pair[1].verdict == "met"))
    yield Heading(f"Limits (one-sided {percent(result.confidence)} bounds)")
    rows = [(fared.limit, *_judged(limit, fared)) for limit, fared in pairs[:most]]
    yield Table(rows, ("limit", "observed", "bound", "verdict"))
    if len(pairs) > most:
        yield Paragraph(f"  And {len(pairs) - most:,} more, none less safe.", True)


def subgroup_blocks(result: PerformanceRecord, *, whole: bool = False) -> Iterator[Block]:
    """Give each subgroup's rows, cost and limits; where there are no limits, its recalls."""
    if not result.subgroups:
        return
    yield Heading("Subgroups")
    limits = result.conditions.limits
    rows: list[tuple[str, ...]] = []
    recalled = [] if limits else list(result.recall)[:_MOST_CLASSES_IN_A_MATRIX]
    for name, part in result.subgroups.items():
        cost = f"{cost_text(part.expected_cost)} ± {cost_text(part.expected_cost_error, 2)}"
        lead = (label_text(name), f"{part.tally.support.sum():,}", cost)
        for limit, fared in zip(limits, part.limits, strict=True):
            rows.append((*lead, limit.subject, *_judged(limit, fared)))
        if not limits:
            rows.append((*lead, *(bounded_text(part.recall[k]) for k in recalled)))
    most = len(rows) if whole else _MOST_SUBGROUP_LINES
    if limits and len(rows) > most:
        rows.sort(key=lambda row: (row[-1] != "broken", row[-1] == "met"))
    figures = ("limit", "observed", "bound", "verdict") if limits else ()
    recalls = (f"recall of {label_text(name)}" for name in recalled)
    yield Table(rows[:most], ("subgroup", "rows", "cost per row", *figures, *recalls))
    if len(rows) > most:
        yield Paragraph(f"  And {len(rows) - most:,} more lines, in the JSON.", True)


def cost_blocks(result: PerformanceRecord) -> Iterator[Block]:
    """Give the cost of a row and, where costs are the user's own sums, of all."""
    cost, conditions = result.expected_cost, result.conditions
    if math.isnan(cost):
        yield Heading("The expected cost is unknown, since a class has no rows.")
        return
    error = cost_text(result.expected_cost_error, 2)
    yield Heading(f"Expected cost per row: {cost_text(cost)} (standard error {error})")
    has_sums = conditions.costs_per_amount is not None or conditions.costs.min() < 0
    if has_sums or not conditions.decisions.calls_classes:
        rows = counted(result.tally.support.sum(), "row")
        if conditions.sampling.weight is not None:
            rows += ", each by its weight"
        if conditions.priors_stated:
            rows += ", if their class mix were the priors"
        gain = " A negative cost is a gain." * (cost < 0)
        yield Paragraph(f"In total, on these {rows}: {cost_text(result.total_cost)}.{gain}")


def _judged(limit: Limit, fared: LimitResult) -> tuple[str, str, str]:
    """Show the bound that decides the verdict, or that fails to show "met"."""
    shows_lower = limit.is_floor != (fared.verdict == "broken")
    bound = f"at least {percent(fared.lower)}" if shows_lower else f"at most {percent(fared.upper)}"
    return share_text(fared.value), bound, fared.verdict


def _matrix(result: PerformanceRecord) -> Table:
    rows, decisions = [], range(len(result.decisions))
    for true, name in enumerate(result.class_set.texts):
        rows.append((f"true {name}", *(count_text(result.counts[true, j]) for j in decisions)))
        rows.append(("", *(_rate(result, true, j) for j in decisions)))
    return Table(rows, ("", *map(result.conditions.decisions.outcome, decisions)))


def _commonest_mistakes(result: PerformanceRecord) -> Table:
    decisions, names = result.conditions.decisions, result.class_set.texts
    rates = np.nan_to_num(result.rates) * (decisions.wrong if decisions.calls_classes else 1)
    worst = np.argsort(-rates, axis=None, kind="stable")[
        : min(MOST_LISTED, np.count_nonzero(rates))
    ]
    cells = (divmod(cell, len(decisions)) for cell in worst.tolist())
    return Table(
        [
            (
                f"true {names[k]} {decisions.outcome(j)}",
                count_text(result.counts[k, j]),
                _rate(result, k, j),
            )
            for k, j in cells
        ]
    )


def _by_class(result: PerformanceRecord) -> Table:
    recall, shown = result.recall, list(result.classes)
    is_cut = len(shown) > MOST_LISTED
    if is_cut:
        shown = list(result.automated_classes)
        shown = sorted(shown, key=lambda k: np.nan_to_num(recall[k].value, nan=2))[:MOST_LISTED]
    under_priors = " under the priors" * result.conditions.priors_given
    return Table(
        [
            (label_text(k), bounded_text(recall[k]), bounded_text(result.precision[k]))
            for k in shown
        ],
        ("least recalled" if is_cut else "class", "recall", f"precision{under_priors}"),
    )


def _rate(result: PerformanceRecord, true: int, decision: int) -> str:
    figures = (result.rates, result.lower, result.upper)
    return bounded_text(Bounded(*(figure[true, decision] for figure in figures)))


def performance_json(result: PerformanceRecord) -> Json:
    """Return the figures, with null for any that no rows show."""
    conditions = result.conditions
    per_amount = conditions.costs_per_amount

    def by_name(figures: dict[Any, Any]) -> Json:
        return {label_text(name): figure for name, figure in figures.items()}

    return strict(
        {
            "classes": result.class_set.texts,
            "decisions": conditions.decisions.texts,
            "rows": int(result.tally.support.sum()),
            "evaluation": result.evaluation,
            "confidence": result.confidence,
            **{key: getattr(result, key).tolist() for key in ("counts", "rates", "lower", "upper")},
            "recall": by_name(result.recall),
            "precision": by_name(result.precision),
            "accuracy": result.accuracy,
            "referred": result.referred,
            "automated_classes": list(map(label_text, result.automated_classes)),
            "costs": conditions.costs.tolist(),
            "costs_per_amount": None if per_amount is None else per_amount.tolist(),
            "priors": by_name(result.priors),
            "expected_cost": result.expected_cost,
            "expected_cost_error": result.expected_cost_error,
            "total_cost": result.total_cost,
            "limits": result.limits,
            "subgroups": by_name({k: performance_json(p) for k, p in result.subgroups.items()}),
            "warnings": result.warnings,
        }
    )


def performance_columns(result: PerformanceRecord) -> dict[str, list[Any]]:
    """Return a row for each class and decision: of all the rows, and then of each subgroup."""
    columns: dict[str, list[Any]] = {}
    for name, part in [(None, result), *result.subgroups.items()]:
        own: dict[str, list[Any]] = {
            **({"subgroup": [name] * part.counts.size} if result.subgroups else {}),
            "true": [true for true in part.classes for _ in part.decisions],
            "decision": list(part.decisions) * len(part.classes),
            "count": part.counts.ravel().tolist(),
            "rate": part.rates.ravel().tolist(),
            "lower": part.lower.ravel().tolist(),
            "upper": part.upper.ravel().tolist(),
        }
        for key, values in own.items():
            columns.setdefault(key, []).extend(values)
    return columns
