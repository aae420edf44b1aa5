"""How one rule did on some labelled rows."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from rocfront.evidence.ratios import Ratio
from rocfront.evidence.tally import Tally, read_only
from rocfront.problem.classes import Classes
from rocfront.problem.conditions import Conditions
from rocfront.problem.decisions import REFER
from rocfront.problem.limits import SLACK, Limit
from rocfront.problem.types import Evaluation, Floats, Label

Verdict = Literal["met", "likely met", "likely broken", "broken", "unmeasured"]


class Bounded(NamedTuple):
    """A figure and its two-sided interval. The value is NaN where no rows show it."""

    value: float
    lower: float
    upper: float


class LimitResult(NamedTuple):
    """How a limit fared.

    ``lower`` and ``upper`` are each one-sided bounds. The verdict is "met" or "broken" where
    they settle it, and "likely met" or "likely broken" where only the value says so.
    """

    limit: str
    asked: float
    value: float
    lower: float
    upper: float
    verdict: Verdict


@dataclass(frozen=True, eq=False, repr=False)
class PerformanceRecord:
    """A rule's tally on one set of rows, and the figures that follow from it."""

    class_set: Classes
    conditions: Conditions
    tally: Tally
    evaluation: Evaluation
    confidence: float
    warnings: tuple[str, ...]

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.class_set.names

    @property
    def decisions(self) -> tuple[Label, ...]:
        return (*self.classes, REFER) if self.conditions.refers else self.classes

    @property
    def priors(self) -> dict[Label, float]:
        return dict(zip(self.classes, self.conditions.priors.tolist(), strict=True))

    @property
    def counts(self) -> Floats:
        return read_only(self.tally.counts[0])

    @property
    def rates(self) -> Floats:
        return self.tally.rates[0]  # type: ignore[no-any-return]

    @cached_property
    def _interval(self) -> tuple[Floats, Floats]:
        return self.tally.interval(0, self.confidence)

    @property
    def lower(self) -> Floats:
        return read_only(self._interval[0])

    @property
    def upper(self) -> Floats:
        return read_only(self._interval[1])

    @property
    def expected_cost(self) -> float:
        return float(self.conditions.expected_cost(self._rates_that_matter))

    @property
    def expected_cost_error(self) -> float:
        rates, weights = self._rates_that_matter, self.conditions.weights
        means = (rates * weights).sum(axis=1, keepdims=True)
        variances = (rates * (weights - means) ** 2).sum(axis=1)
        return math.sqrt((variances / np.maximum(self.tally.effective_rows, 1)).sum())

    @property
    def _rates_that_matter(self) -> Floats:
        return np.where(self.conditions.priors[:, None] > 0, self.rates, 0)

    @property
    def recall(self) -> dict[Label, Bounded]:
        return self._by_class(*(np.diagonal(m) for m in (self.rates, self.lower, self.upper)))

    @cached_property
    def precision(self) -> dict[Label, Bounded]:
        false, risk = Ratio.of_false_calls(self.tally, self.conditions), (1 - self.confidence) / 2
        return self._by_class(1 - false.value, 1 - false.upper(risk), 1 - false.lower(risk))

    @property
    def referred(self) -> Bounded | None:
        """The share of all rows that is referred, if the rule can refer."""
        if not self.conditions.refers:
            return None
        share = Limit("share", None, len(self.classes), 1)
        return self._measured(share, (1 - self.confidence) / 2)

    @cached_property
    def limits(self) -> tuple[LimitResult, ...]:
        return tuple(map(self._result, self.conditions.limits))

    def _by_class(self, *columns: Floats) -> dict[Label, Bounded]:
        figures = np.column_stack(columns).tolist()
        return {name: Bounded(*row) for name, row in zip(self.classes, figures, strict=True)}

    def _measured(self, limit: Limit, risk: float) -> Bounded:
        ratio = Ratio.of_limit(limit, self.tally, self.conditions)
        return Bounded(*(float(f[0]) for f in (ratio.value, ratio.lower(risk), ratio.upper(risk))))

    def _result(self, limit: Limit) -> LimitResult:
        ratio, lower, upper = self._measured(limit, 1 - self.confidence)
        verdict: Verdict
        if math.isnan(ratio):
            verdict = "unmeasured"
        elif ratio <= limit.cap + SLACK:
            verdict = "met" if upper <= limit.cap + SLACK else "likely met"
        else:
            verdict = "broken" if lower > limit.cap else "likely broken"
        lower, upper = sorted(map(limit.as_stated, (lower, upper)))
        words = limit.describe(self.class_set)
        return LimitResult(words, limit.bound, limit.as_stated(ratio), lower, upper, verdict)

    def __repr__(self) -> str:
        return f"<Performance: expected cost {self.expected_cost:.4g}, {self.evaluation}>"
