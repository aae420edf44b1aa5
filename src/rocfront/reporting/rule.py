"""A rule, its conditions and its certificate, in words."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import listing
from rocfront.problem.limits import percent
from rocfront.reporting.blocks import Block, Heading, Paragraph
from rocfront.rules.certificate import Certificate
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel

MOST_LISTED = 15
_MOST_COSTS_IN_WORDS = 12


def rule_blocks(rule: RuleRecord) -> Iterator[Block]:
    """Say how a rule decides, what for, and what is certified."""
    yield from deciding_blocks(rule)
    if rule.conditions is not None:
        yield from condition_blocks(rule.conditions)
        if limits := [limit.describe() for limit in rule.conditions.limits]:
            yield Paragraph(f"Limits: {_shortened(limits, _MOST_COSTS_IN_WORDS)}.")
        yield from certificate_blocks(rule.certificate, rule.conditions)


def deciding_blocks(rule: RuleRecord) -> Iterator[Block]:
    """Say how a rule decides."""
    yield Heading(rule.describe())
    if isinstance(rule.model, ScoreModel):
        yield Paragraph(rule.model.describe_calibration())


def condition_blocks(conditions: Conditions) -> Iterator[Block]:
    """Repeat the costs and priors, so that a transposed matrix is noticed."""
    yield Paragraph(f"Costs: {costs_in_words(conditions)}.")
    if len(conditions.priors) <= MOST_LISTED:
        source = "fixed" if conditions.priors_given else "the class shares"
        yield Paragraph(f"Priors ({source}): {_shares(conditions, conditions.priors)}.")
    if conditions.always_referred:
        names, size = conditions.classes.texts, len(conditions.priors)
        yield Paragraph(
            f"{size - len(conditions.always_referred):,} of the {size:,} classes are automated. "
            f"Never called: {listing(names[k] for k in conditions.always_referred)}."
        )


def certificate_blocks(certificate: Certificate | None, conditions: Conditions) -> Iterator[Block]:
    """Say whether the limits are certified, and on what assumptions."""
    if certificate is None:
        if conditions.limits:
            yield Heading("Not certified: the limits may not hold on new rows.")
        return
    yield Heading(
        f"Certified at {percent(certificate.confidence)} by {certificate.bound} bounds, with the "
        f"{certificate.unit} as the unit, provided that:"
    )
    for assumption in certificate.assumptions:
        yield Paragraph(f"- {assumption}", is_aside=True)
    if conditions.pools_classes and len(conditions.priors) <= MOST_LISTED:
        yield Paragraph(
            f"  That mix is {_shares(conditions, certificate.class_mix)}.", is_aside=True
        )


def costs_in_words(conditions: Conditions) -> str:
    """List the costs that are not the usual ones."""
    decisions, fixed = conditions.decisions, conditions.costs
    has_amounts = conditions.costs_per_amount is not None
    varying = (
        np.zeros(fixed.shape)
        if conditions.costs_per_amount is None
        else conditions.costs_per_amount
    )

    def cost(true: int, decision: int) -> str:
        per_amount = f"{varying[true, decision]:,g} x the amount" if varying[true, decision] else ""
        if per_amount and not fixed[true, decision]:
            return per_amount
        terms = filter(None, (f"{fixed[true, decision]:,g}", per_amount))
        return " + ".join(terms).replace("+ -", "- ")

    errors_cost_one = decisions.calls_classes and not has_amounts
    is_listed = (fixed != decisions.wrong * errors_cost_one) | (varying != 0)
    if decisions.n_calls == 2:
        is_listed |= decisions.wrong
    is_flat = (
        ~decisions.calls
        & ~np.ptp(fixed, axis=0).astype(bool)
        & ~np.ptp(varying, axis=0).astype(bool)
    )
    is_listed[:, is_flat] = False
    cells = np.argwhere(is_listed)
    parts = [
        f"true {decisions.classes.texts[k]} {decisions.outcome(j)}: {cost(k, j)}"
        for k, j in cells[:_MOST_COSTS_IN_WORDS].tolist()
    ]
    if len(cells) > _MOST_COSTS_IN_WORDS:
        parts.append(f"and {len(cells) - _MOST_COSTS_IN_WORDS:,} more as given")
    if errors_cost_one and (decisions.wrong & ~is_listed).any():
        parts.append(f"every {'other ' if parts else ''}error: 1")
    for j in np.flatnonzero(is_flat)[:_MOST_COSTS_IN_WORDS].tolist():
        parts.append(f"{'a referral' if decisions.refers else decisions.texts[j]}: {cost(0, j)}")
    return "; ".join([*parts, *["anything else: 0"] * (not errors_cost_one)])


def _shares(conditions: Conditions, shares: Iterable[float]) -> str:
    named = zip(conditions.classes.texts, shares, strict=True)
    return ", ".join(f"{name} {percent(share)}" for name, share in named)


def _shortened(parts: list[str], most: int) -> str:
    return "; ".join(parts[:most]) + f"; and {len(parts) - most:,} more" * (len(parts) > most)


def rule_columns(conditions: Conditions) -> dict[str, list[Any]]:
    """Return a row for each class and decision, with its costs."""
    classes, decisions = conditions.classes.names, conditions.decisions.names
    tables = {"cost": conditions.costs, "cost_per_amount": conditions.costs_per_amount}
    return {
        "true": [true for true in classes for _ in decisions],
        "decision": list(decisions) * len(classes),
        **{name: table.ravel().tolist() for name, table in tables.items() if table is not None},
    }
