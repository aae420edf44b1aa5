"""A rule's figures on labelled rows of which only sums are gathered."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rocfront.choice.reconditioning import conditions_of
from rocfront.evidence.cost_errors import UNSEEN_UNITS
from rocfront.evidence.diagnostics import rare_classes
from rocfront.evidence.outcomes import CountOutcomes
from rocfront.evidence.performance import PerformanceRecord, measure
from rocfront.evidence.tally import Tally
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError, listing
from rocfront.problem.rows import Rows, Sampling
from rocfront.problem.types import Floats
from rocfront.rules.rule import RuleRecord

_TAKEN_AS_INDEPENDENT = (
    "Only sums were gathered, so the rows were not searched for repeats. The intervals hold only "
    "if each row is a case of its own; if so, pass independent=True."
)


@dataclass(frozen=True, eq=False)
class LabelledSums:
    """``moments[p]`` sums the power p of the rows' amounts, by class and decision."""

    moments: Floats
    largest_amounts: Floats

    @classmethod
    def of(cls, rule: RuleRecord, rows: Rows) -> Self:
        chances, branches = rule.policy.branches(rule.model, rows.inputs, rows.amounts)
        amounts = np.zeros(len(rows)) if rows.amounts is None else rows.amounts
        width, largest = len(rule.decisions), np.zeros(len(rule.classes))
        np.maximum.at(largest, rows.y, amounts)
        counts = [
            [replace(rows, weights=amounts**power).count(each, width) for power in range(3)]
            for each in branches
        ]
        return cls(np.tensordot(chances, counts, 1), largest)

    def __add__(self, other: Self) -> Self:
        largest = np.maximum(self.largest_amounts, other.largest_amounts)
        return type(self)(self.moments + other.moments, largest)


@dataclass(frozen=True, eq=False)
class _SummedOutcomes(CountOutcomes):
    sums: LabelledSums

    def cost_error(self, conditions: Conditions) -> float:
        per_amount, priors = conditions.costs_per_amount, conditions.priors
        if per_amount is None:
            return super().cost_error(conditions)
        rows, fixed = self.counted.totals.clip(1), conditions.costs
        rates, amounts, squares = self.sums.moments / rows[:, np.newaxis]
        means = (rates * fixed + amounts * per_amount).sum(axis=1)
        gaps = fixed - (means[:, np.newaxis] if conditions.priors_given else priors @ means)
        spreads = rates * gaps**2 + 2 * amounts * gaps * per_amount + squares * per_amount**2
        taken = rates.any(axis=0)
        reaches = np.ptp(fixed[:, taken], axis=1)
        reaches += self.sums.largest_amounts * np.ptp(per_amount[:, taken], axis=1)
        jump = (priors / rows * reaches).max()
        return math.sqrt((priors**2 / rows) @ spreads.sum(axis=1) + UNSEEN_UNITS * jump**2)


def check_sums(
    rule: RuleRecord, sums: LabelledSums | None, confidence: float, independent: bool
) -> PerformanceRecord:
    """Measure a rule, taking the rows for plain independent ones."""
    if sums is None:
        raise InputError("There are no rows. Give at least one.")
    picked, (counts, amounts, _) = conditions_of(rule), sums.moments[:, np.newaxis]
    support = np.rint(counts[0].sum(axis=1)).astype(np.int64)
    has_amounts = picked.costs_per_amount is not None
    tally = Tally(counts, support, support * 1.0, True, amounts if has_amounts else None)
    conditions = replace(
        picked.without_largest_units(),
        priors=picked.priors if picked.priors_given else tally.shares,
        sampling=Sampling(amount=picked.sampling.amount),
        subgroups=(),
    )
    warnings = [*rare_classes(tally, rule.class_set), *[_TAKEN_AS_INDEPENDENT] * (not independent)]
    if conditions.sampling != picked.sampling:
        warnings.append(
            "The rule was picked with weights, groups or subgroups, and these figures use none. "
            "To use them, evaluate a pandas frame."
        )
    if absent := [rule.classes[k] for k in np.flatnonzero(support == 0)]:
        warnings.append(f"The class {listing(absent)} has no rows here, so its rates are unknown.")
    return measure(
        conditions, _SummedOutcomes(tally, sums), "held_out", confidence, tuple(warnings)
    )
