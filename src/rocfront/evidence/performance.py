"""How one rule did on some labelled rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

import numpy as np

from rocfront.evidence.outcomes import Outcomes, RowOutcomes
from rocfront.evidence.ratios import (
    Bounded,
    LimitResult,
    Verdict,
    figure,
    limit_ratio,
    limit_result,
)
from rocfront.evidence.tally import Tally, read_only
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.conditions import Conditions
from rocfront.problem.limits import Limit, accuracy, precision, share
from rocfront.problem.types import Evaluation, Floats, Label


@dataclass(frozen=True, eq=False, repr=False)
class PerformanceRecord:
    """A rule's outcomes on one set of rows, and the figures that follow from them."""

    conditions: Conditions
    outcomes: Outcomes
    evaluation: Evaluation
    confidence: float
    warnings: tuple[str, ...]
    limits: tuple[LimitResult, ...]
    subgroups: Mapping[Label, "PerformanceRecord"]

    @property
    def class_set(self) -> Classes:
        return self.conditions.classes

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.class_set.names

    @property
    def decisions(self) -> tuple[Label, ...]:
        return self.conditions.decisions.names

    @property
    def automated_classes(self) -> tuple[Label, ...]:
        """The classes that the rule may call."""
        called = set(range(self.conditions.decisions.n_calls)) - set(
            self.conditions.always_referred
        )
        return tuple(self.classes[k] for k in sorted(called))

    @property
    def priors(self) -> dict[Label, float]:
        return dict(zip(self.classes, self.conditions.priors.tolist(), strict=True))

    @property
    def tally(self) -> Tally:
        return self.outcomes.tally

    @property
    def counts(self) -> Floats:
        return read_only(self.tally.counts[0])

    @property
    def rates(self) -> Floats:
        return np.asarray(self.tally.rates[0])

    @cached_property
    def _intervals(self) -> tuple[Floats, Floats]:
        return self.outcomes.rate_intervals(self.confidence)

    @property
    def lower(self) -> Floats:
        return read_only(self._intervals[0])

    @property
    def upper(self) -> Floats:
        return read_only(self._intervals[1])

    @cached_property
    def expected_cost(self) -> float:
        return self.outcomes.cost(self.conditions)

    @cached_property
    def expected_cost_error(self) -> float:
        is_known = not np.isnan(self.expected_cost)
        return self.outcomes.cost_error(self.conditions) if is_known else np.nan

    @property
    def total_cost(self) -> float:
        """The cost of all the rows that were measured, each counted by any weight that it has."""
        is_equalised = self.conditions.sampling.equal_groups
        size = self.tally.support if is_equalised else self.tally.totals
        common = (
            self.outcomes.index.rows.common_weight if isinstance(self.outcomes, RowOutcomes) else 1
        )
        return self.expected_cost * float(size.sum()) * common

    @property
    def recall(self) -> dict[Label, Bounded]:
        figures = np.column_stack([np.diagonal(m) for m in (self.rates, self.lower, self.upper)])
        calls = range(self.conditions.decisions.n_calls)
        return {self.classes[k]: Bounded(*figures[k].tolist()) for k in calls}

    @cached_property
    def precision(self) -> dict[Label, Bounded]:
        decisions = self.conditions.decisions
        calls = range(decisions.n_calls)
        return {self.classes[k]: self._figure(precision(decisions, k, k)) for k in calls}

    @cached_property
    def accuracy(self) -> Bounded | None:
        """The share of the decided rows that is called right, unless the decisions are actions."""
        decisions = self.conditions.decisions
        return self._figure(accuracy(decisions)) if decisions.calls_classes else None

    @cached_property
    def action_shares(self) -> dict[str, Bounded]:
        """The share of all rows that gets each decision which calls no class."""
        decisions = self.conditions.decisions
        return {
            name: self._figure(share(decisions, None, position))
            for position, name in enumerate(decisions.actions, start=decisions.n_calls)
        }

    @property
    def referred(self) -> Bounded | None:
        """The share of all rows that is referred, if the rule can refer."""
        decisions = self.conditions.decisions
        return self.action_shares[decisions.actions[0]] if decisions.refers else None

    def _figure(self, limit: Limit) -> Bounded:
        return figure(limit, self.outcomes, self.conditions, self.confidence)

    def __repr__(self) -> str:
        return f"<Performance: expected cost {self.expected_cost:.4g}, {self.evaluation}>"


def measure(
    conditions: Conditions,
    outcomes: Outcomes,
    evaluation: Evaluation,
    confidence: float,
    warnings: tuple[str, ...],
) -> PerformanceRecord:
    """Judge every limit, in every subgroup. The whole gets the result of the worst."""
    n_subgroups = max(len(conditions.subgroups), 1)
    results = [
        [
            limit_result(test, limit_ratio(test, outcomes, conditions), 1 - confidence, n_subgroups)
            for test in conditions.tests_of(limit)
        ]
        for limit in conditions.limits
    ]
    subgroups = {}
    for position, name in enumerate(conditions.subgroups):
        assert isinstance(outcomes, RowOutcomes)
        part = outcomes.within(position)
        own = tuple(row[position] for row in results)
        if len(part.index.rows):
            mixed = _within(conditions, outcomes.tally, part.tally)
            subgroups[name] = PerformanceRecord(mixed, part, evaluation, confidence, (), own, {})
    worst = tuple(map(_worst, conditions.limits, results, [conditions.subgroups] * len(results)))
    return PerformanceRecord(
        conditions, outcomes, evaluation, confidence, warnings, worst, subgroups
    )


def _within(conditions: Conditions, whole: Tally, part: Tally) -> Conditions:
    """Return a subgroup's conditions. Given priors reweight each class in all subgroups alike."""
    mix = part.shares
    if conditions.priors_given:
        shifted = mix * conditions.prior_shift(whole.shares)
        mix = shifted / (shifted.sum() or np.nan)
    return replace(conditions, priors=mix, subgroups=())


def _worst(limit: Limit, results: list[LimitResult], subgroups: tuple[Label, ...]) -> LimitResult:
    if not subgroups:
        return results[0]

    def badness(position: int) -> tuple[int, float]:
        result = results[position]
        return get_args(Verdict).index(result.verdict), np.nan_to_num(limit.as_stated(result.value))

    worst = max(range(len(results)), key=badness)
    words = f"{limit.describe()} in every subgroup (worst: {label_text(subgroups[worst])})"
    return results[worst]._replace(limit=words)
