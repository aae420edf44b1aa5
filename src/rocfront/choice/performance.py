"""How one rule did on some labelled rows."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from rocfront.choice.class_mix import as_measured_on, mixes_differ
from rocfront.choice.ratios import Ratio
from rocfront.data.classes import REFER, Classes
from rocfront.data.conditions import Conditions
from rocfront.data.errors import listing, warn_all
from rocfront.data.limits import SLACK, Limit
from rocfront.data.sample import Sample
from rocfront.data.types import Data, Evaluation, Floats, Label
from rocfront.fronts.tally import Tally, read_only
from rocfront.measures.intervals import checked_confidence
from rocfront.rules.rule import Rule
from rocfront.rules.score_model import ScoreModel
from rocfront.search.diagnosis import diagnose, rare_classes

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
class Performance:
    """A rule's figures on one set of rows.

    Attributes
    ----------
    classes, decisions : tuple
        The rows and the columns of every matrix.
    counts, rates, lower, upper : ndarray of shape (classes, decisions)
        A rate is a share of its true class, NaN if that has no rows. Its interval is
        Clopper-Pearson's, two-sided, at ``confidence``.
    expected_cost, expected_cost_error : float
        The mean cost of a row under ``priors``, and its standard error.
    recall, precision : dict
        For each class, (value, lower, upper).
    limits : tuple
        For each, (limit, asked, value, lower, upper, verdict).
    evaluation : {"held_out", "out_of_fold", "certifying", "in_sample"}
    warnings : tuple of str
    """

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


def evaluate_rule(
    rule: Rule, y_true: Data, rows: Data, sample_weight: Data, groups: Data, confidence: float
) -> Performance:
    """Measure a rule on new rows. Unless it was given priors, their own class mix counts."""
    classes = rule.class_set
    sample = Sample.checked(classes, y_true, rule.model.read(rows), sample_weight, groups)
    conditions = rule.conditions or Conditions(1 - np.eye(len(classes)), sample.shares)
    conditions = as_measured_on(conditions, sample)
    tally = Tally.on(sample, rule.count(sample)[None])
    warnings = (*rare_classes(tally, classes), *_other_mix(rule, conditions, sample))
    if absent := [classes.names[k] for k in np.flatnonzero(sample.rows == 0)]:
        warnings += (f"The class {listing(absent)} has no rows here, so its rates are unknown.",)
    elif isinstance(rule.model, ScoreModel) and rule.model.pool is None:
        warnings += tuple(diagnose(rule.model, sample)[1])
    warn_all(warnings)
    level = checked_confidence(confidence)
    return Performance(classes, conditions, tally, "held_out", level, warnings)


def _other_mix(rule: Rule, conditions: Conditions, sample: Sample) -> list[str]:
    certificate = rule.certificate
    if certificate is None or conditions.priors_given or not conditions.pools_classes:
        return []
    if not mixes_differ(np.array(certificate.class_mix), sum(certificate.rows), sample):
        return []
    return [
        "These rows have another class mix than the one for which the limits on precision, "
        "shares and any:CLASS were certified."
    ]
