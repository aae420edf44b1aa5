"""What unlabelled rows say about a rule: its shares, the class mix, its limits and its cost."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy.special import ndtri

from rocfront.choice.reconditioning import conditions_of
from rocfront.evidence.outcomes import CountOutcomes
from rocfront.evidence.ratio_tests import Binomial, Ratio
from rocfront.evidence.ratios import (
    MOST_CLASSES_BOUNDED_APART,
    LimitResult,
    limit_ratio,
    limit_result,
)
from rocfront.evidence.reference import MOST_CLASSES
from rocfront.evidence.tally import Tally
from rocfront.monitoring.sums import UnlabelledSums
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError
from rocfront.problem.limits import Limit
from rocfront.problem.types import Floats, Label
from rocfront.rules.class_mix import MixEstimate
from rocfront.rules.rule import RuleRecord

_MOST_CHANGE_IN_AMOUNTS = 0.15
_NO_MIX_EXPLAINS = (
    "The scores have changed in a way that no class mix explains: the model or its inputs differ "
    "from those of the labelled rows."
)


@dataclass(frozen=True, eq=False, repr=False)
class MonitoringRecord:
    """The figures of some unlabelled rows. Those that the rule cannot give are None."""

    conditions: Conditions
    rows: int
    confidence: float
    shares: dict[Label, float]
    limits: tuple[LimitResult, ...]
    priors: dict[Label, float] | None
    priors_lower: dict[Label, float] | None
    priors_upper: dict[Label, float] | None
    expected_cost: float | None
    drift: bool | None
    warnings: tuple[str, ...]

    @property
    def broken(self) -> list[str]:
        """The limits that these rows show to be broken, in words."""
        return [fared.limit for fared in self.limits if fared.verdict == "broken"]

    def __repr__(self) -> str:
        return f"<Monitoring: {self.rows:,} rows, drift={self.drift}, broken={self.broken}>"


def monitored(rule: RuleRecord, sums: UnlabelledSums | None, confidence: float) -> MonitoringRecord:
    """Judge a rule by the sums of unlabelled rows."""
    if sums is None or not sums.rows:
        raise InputError("There are no rows. Give at least one.")
    picked, reference = conditions_of(rule), rule.reference
    mix = outcomes = None
    if reference and sums.mix and sums.rows >= reference.fewest_new_rows:
        mix, outcomes = sums.mix.estimate(reference, confidence), reference.outcomes
    moved = _moved_amounts(sums, outcomes, mix) if outcomes and mix else ()
    now = replace(picked.without_largest_units(), subgroups=(), priors_given=True)
    now = now if mix is None else replace(now, priors=mix.shares)
    group_size = 1.0 if reference is None else reference.group_size

    def ratio(limit: Limit) -> Ratio:
        if needs_no_labels(limit):
            cells = (limit.event, limit.condition)
            return Binomial(*(sums.decided[c.decisions].sum() / group_size for c in cells))
        if limit.pools_classes and mix and outcomes and not mix.drift:
            return _at_the_mix(limit, outcomes, now, mix)
        return Binomial(0, 0)

    def by_class(values: Floats) -> dict[Label, float]:
        return dict(zip(rule.classes, values.tolist(), strict=True))

    return MonitoringRecord(
        picked,
        sums.rows,
        confidence,
        dict(zip(rule.decisions, (sums.decided / sums.rows).tolist(), strict=True)),
        tuple(limit_result(limit, ratio(limit), 1 - confidence) for limit in now.limits),
        by_class(mix.shares) if mix else None,
        by_class(mix.lower) if mix else None,
        by_class(mix.upper) if mix else None,
        float(outcomes.mean_costs(now)[0]) if outcomes and not moved else None,
        mix.drift if mix else None,
        (*_warnings(rule, mix), *moved),
    )


def _moved_amounts(sums: UnlabelledSums, outcomes: Tally, mix: MixEstimate) -> tuple[str, ...]:
    """Say so if the amounts are not those of the labelled rows, on which a cost would rest."""
    if outcomes.amounts is None:
        return ()
    usual = float(mix.shares @ (outcomes.amounts[0].sum(axis=1) / outcomes.totals))
    mean = sums.amount / sums.rows
    if abs(mean - usual) <= _MOST_CHANGE_IN_AMOUNTS * usual:
        return ()
    return (
        f"The mean amount is {mean:,.4g}, where the labelled rows had {usual:,.4g}, so the cost is "
        "unknown and the rule's rates may have changed. Pick again on rows like these.",
    )


def needs_no_labels(limit: Limit) -> bool:
    """Tell whether a limit is on the decisions alone, as a share is."""
    return bool(limit.event.classes.all()) and not limit.event.errors_only


@dataclass(frozen=True)
class _AtUncertainMix(Ratio):
    """A ratio at an estimated mix. The two margins add, since the same rows gave both."""

    method: ClassVar[str] = "estimated mix"
    at_the_estimate: Ratio
    error: float

    @property
    def value(self) -> float:
        return self.at_the_estimate.value

    def complement(self) -> Ratio:
        return replace(self, at_the_estimate=self.at_the_estimate.complement())

    def passes(self, cap: float, alpha: float) -> bool:
        rest = cap + float(ndtri(alpha)) * self.error
        return rest > 0 and self.at_the_estimate.passes(rest, alpha)


def _at_the_mix(limit: Limit, outcomes: Tally, now: Conditions, mix: MixEstimate) -> Ratio:
    """Apply the rates of the labelled rows to the new mix."""
    events, among = (cells.sums(outcomes.rates[0]) for cells in (limit.event, limit.condition))
    has_bound = outcomes.independent or len(events) <= MOST_CLASSES_BOUNDED_APART
    if not (has_bound and (whole := float(mix.shares @ among)) > 0):
        return Binomial(0, 0)
    gradient = (events - mix.shares @ events / whole * among) / whole
    ratio = limit_ratio(limit, CountOutcomes(outcomes), now)
    return _AtUncertainMix(ratio, mix.fit.error_of(gradient))


def _warnings(rule: RuleRecord, mix: MixEstimate | None) -> Iterator[str]:
    sampling, reference = conditions_of(rule).sampling, rule.reference
    if mix is None or reference is None:
        lacks = "Only the shares are given, not the class mix, the cost or drift"
        if len(rule.classes) > MOST_CLASSES:
            yield f"{lacks}: those take at most {MOST_CLASSES} classes."
        elif reference is not None:
            yield f"{lacks}: those take at least {reference.fewest_new_rows:,} rows."
        else:
            yield (
                f"{lacks}: this rule holds no record of labelled scores. To get them, pick it "
                "again from the predictions, or from its front with --test (test=)."
            )
    elif mix.drift:
        yield f"{_NO_MIX_EXPLAINS} The class mix, the cost and any certificate no longer hold."
    elif np.isnan(mix.fit.p_value):
        yield "Drift cannot show: the labelled rows were too few, or their scores too coarse."
    if reference is not None and reference.outcomes is None:
        yield "The cost is unknown, since no labelled rows measured this rule. Pick again for it."
    if reference is not None and reference.is_in_sample:
        yield "The cost and any figure from the mix are optimistic: the rule was picked in-sample."
    if sampling.weight is not None or sampling.equal_groups:
        yield (
            "The rule was picked on weighted rows. Here each row counts once, so the figures hold "
            "only for a plain sample of its population."
        )
    if sampling.subgroups and rule.conditions and rule.conditions.limits:
        yield "The limits are for each subgroup, but only all rows together are judged here."
