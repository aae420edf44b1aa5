"""What unlabelled rows showed: in words, as JSON and as columns."""

from collections.abc import Iterator
from typing import Any

from rocfront.evidence.ratios import Bounded
from rocfront.monitoring.monitor import MonitoringRecord, needs_no_labels
from rocfront.problem.classes import label_text
from rocfront.problem.errors import counted
from rocfront.problem.limits import percent
from rocfront.problem.types import Json, Label
from rocfront.reporting.blocks import Block, Heading, Paragraph, Table
from rocfront.reporting.numbers import bounded_text, cost_text, strict
from rocfront.reporting.rule import MOST_LISTED

_BLIND_SPOT = (
    "Without labels, a change that leaves the scores as they were cannot be seen, nor can one "
    "that looks like a new class mix. To measure errors, label some rows and run check."
)


def monitoring_blocks(result: MonitoringRecord) -> Iterator[Block]:
    """Give the verdict on drift, the shares, the class mix, the limits and the cost."""
    if result.drift is not None:
        found = "Drift: no class mix explains" if result.drift else "No drift: a class mix explains"
        yield Heading(f"{found} these scores.")
    yield Heading(f"Decisions on {counted(result.rows, 'row')}")
    shares = [(label_text(name), percent(result.shares[name])) for name in _largest(result.shares)]
    yield Table(shares, ("decision", "share"))
    if not result.drift:
        yield from _mix_blocks(result)
    yield from _limit_blocks(result)
    if result.expected_cost is not None and not result.drift:
        yield Heading(f"Expected cost per row, at this mix: {cost_text(result.expected_cost)}")
        if result.conditions.costs_per_amount is not None:
            yield Paragraph("That takes each class's amounts to be as in the labelled rows.", True)
    if max(len(result.shares), len(result.priors or ())) > MOST_LISTED:
        yield Paragraph("Only the largest shares are shown. The JSON and the frame hold all.", True)
    yield Paragraph(_BLIND_SPOT, is_aside=True)


def _largest(shares: dict[Label, float]) -> list[Label]:
    if len(shares) <= MOST_LISTED:
        return list(shares)
    return sorted(shares, key=shares.__getitem__, reverse=True)[:MOST_LISTED]


def _mix_blocks(result: MonitoringRecord) -> Iterator[Block]:
    priors, lower, upper = result.priors, result.priors_lower, result.priors_upper
    if priors is None or lower is None or upper is None:
        return
    picked = dict(zip(priors, result.conditions.priors.tolist(), strict=True))
    yield Heading(f"Class mix ({percent(result.confidence)} intervals, approximate)")
    rows = [
        (label_text(k), bounded_text(Bounded(priors[k], lower[k], upper[k])), percent(picked[k]))
        for k in _largest(priors)
    ]
    yield Table(rows, ("class", "estimated", "picked for"))


def _limit_blocks(result: MonitoringRecord) -> Iterator[Block]:
    rows: list[tuple[str, ...]] = []
    for limit, fared in zip(result.conditions.limits, result.limits, strict=True):
        if fared.verdict == "unmeasured":
            rows.append((fared.limit, "", "needs labels", fared.verdict))
        else:
            source = "counted" if needs_no_labels(limit) else "from the mix"
            figure = bounded_text(Bounded(fared.value, fared.lower, fared.upper))
            rows.append((fared.limit, figure, source, fared.verdict))
    if len(rows) > MOST_LISTED:
        rows.sort(key=lambda row: (row[-1] != "broken", row[-1] in ("met", "unmeasured")))
    if rows:
        yield Heading(f"Limits (one-sided {percent(result.confidence)} bounds)")
        yield Table(rows[:MOST_LISTED], ("limit", "now", "source", "verdict"))
    if len(rows) > MOST_LISTED:
        yield Paragraph(f"  And {len(rows) - MOST_LISTED:,} more, none less safe.", True)
    if result.drift is False and not all(limit.pools_classes for limit in result.conditions.limits):
        yield Paragraph("  A new class mix alone does not move a limit on one class.", True)


def monitoring_json(result: MonitoringRecord) -> Json:
    """Return the figures, with null for any that the rule cannot give."""

    def by_name(figures: dict[Label, float] | None) -> Json | None:
        return None if figures is None else {label_text(k): value for k, value in figures.items()}

    mappings = ("shares", "priors", "priors_lower", "priors_upper")
    others = ("rows", "confidence", "limits", "expected_cost", "drift", "warnings")
    return strict(
        {key: by_name(getattr(result, key)) for key in mappings}
        | {key: getattr(result, key) for key in others}
    )


def monitoring_columns(result: MonitoringRecord) -> dict[str, list[Any]]:
    """Return a row for each class, and for each decision that is not one."""
    names = list(dict.fromkeys([*result.conditions.classes.names, *result.shares]))
    figures = {
        "share": result.shares,
        "prior": result.priors,
        "prior_lower": result.priors_lower,
        "prior_upper": result.priors_upper,
    }
    columns = {
        k: [(own or {}).get(name, float("nan")) for name in names] for k, own in figures.items()
    }
    return {"name": names, **columns}
