"""One rule for given conditions, with the evidence for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rocfront.choice.candidates import meets_limits
from rocfront.evidence.performance import PerformanceRecord
from rocfront.kernels.risk import least_risk
from rocfront.measures.rates import row_rates
from rocfront.problem.conditions import Conditions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.certificate import Certificate
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel


@dataclass(frozen=True, eq=False, repr=False)
class ChoiceRecord(PerformanceRecord):
    """A rule, its figures, and what the plain ways of deciding cost."""

    rule: RuleRecord | None = None
    certificate: Certificate | None = None
    member: int | None = None
    mixture: Mapping[int | str, float] | None = None
    baseline_counts: Mapping[str, Floats] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def certified(self) -> bool:
        return self.certificate is not None

    @cached_property
    def _baseline_rates(self) -> dict[str, Floats]:
        rates = {name: row_rates(counts) for name, counts in self.baseline_counts.items()}
        rates["best_constant"] = np.zeros(self.counts.shape)
        rates["best_constant"][:, self.conditions.weights.sum(axis=0).argmin()] = 1
        return rates

    @property
    def baselines(self) -> dict[str, float]:
        cost = self.conditions.expected_cost
        return {name: float(cost(rates)) for name, rates in self._baseline_rates.items()}

    @property
    def savings(self) -> dict[str, float]:
        """The share of each baseline's cost that the rule saves; NaN where that cost is 0."""
        own = self.expected_cost
        return {name: 1 - own / cost if cost else np.nan for name, cost in self.baselines.items()}

    @property
    def baselines_over_limits(self) -> list[str]:
        """The baselines that break a limit on these rows."""
        rates = self._baseline_rates
        return [name for name in rates if not meets_limits(rates[name], self.conditions)]

    def __repr__(self) -> str:
        how = f"member {self.member}" if self.rule is None else self.rule.describe()
        certified = ", certified" if self.certified else ""
        return (
            f"<Choice: expected cost {self.expected_cost:.4g}, {self.evaluation}{certified}. {how}>"
        )


def plain_counts(model: ScoreModel, sample: Rows, conditions: Conditions) -> dict[str, Floats]:
    """Count argmax and the Bayes rule on the raw scores, where the scores allow them."""
    raw, width = replace(model, calibration=None), conditions.costs.shape[1]
    counts = {}
    if (highest := raw.argmax(sample.inputs)) is not None:
        counts["argmax"] = sample.count(highest, width)
    if raw.has_posteriors:
        loss = conditions.loss_for(sample.shares if raw.priors is None else raw.priors)
        counts["raw_bayes"] = sample.count(least_risk(raw.posteriors(sample.inputs), loss), width)
    return counts
