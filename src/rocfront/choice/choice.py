"""One rule for given conditions, with the evidence for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rocfront.certification.certificates import certificate_for
from rocfront.choice.limit_prices import PriceOfLimits, TradeOff, meets, price_of_limits, trade_off
from rocfront.choice.request import Request
from rocfront.choice.selection import Selection
from rocfront.choice.sources import RowSource, Source
from rocfront.evidence.diagnostics import rare_classes
from rocfront.evidence.outcomes import Outcomes
from rocfront.evidence.performance import PerformanceRecord, measure
from rocfront.problem.conditions import Conditions
from rocfront.problem.types import Evaluation
from rocfront.rules.certificate import Certificate
from rocfront.rules.mixture import Mixture
from rocfront.rules.model import Model, Policy
from rocfront.rules.policies import LeastRisk, bayes_policy
from rocfront.rules.priced import bayes_rule
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel


@dataclass(frozen=True, eq=False, repr=False)
class ChoiceRecord(PerformanceRecord):
    """A rule, its figures, and what the plain ways of deciding cost."""

    rule: RuleRecord | None = None
    certificate: Certificate | None = None
    member: int | None = None
    mixture: Mapping[int | str, float] | None = None
    baseline_outcomes: Mapping[str, Outcomes] = field(default_factory=dict)
    # The mean cost if every row got the decision that is cheapest for its true class.
    least_cost: float = 0.0
    price_of_limits: PriceOfLimits | None = None
    trade_off: TradeOff | None = None
    # A digest of the rows, or the front, that it was picked from.
    fingerprint: str = ""
    notes: tuple[str, ...] = ()

    @property
    def certified(self) -> bool:
        return self.certificate is not None

    @cached_property
    def baselines(self) -> dict[str, float]:
        return {name: each.cost(self.conditions) for name, each in self.baseline_outcomes.items()}

    @property
    def savings(self) -> dict[str, float]:
        """The share of each baseline's avoidable cost that the rule saves, or NaN."""
        own, least = self.expected_cost - self.least_cost, self.least_cost
        return {
            name: 1 - own / (cost - least) if cost > least + 1e-12 * abs(least) else np.nan
            for name, cost in self.baselines.items()
        }

    @property
    def baselines_over_limits(self) -> list[str]:
        """The baselines that break a limit on these rows."""
        outcomes = self.baseline_outcomes
        return [name for name in outcomes if not meets(outcomes[name], self.conditions)]

    def __repr__(self) -> str:
        how = f"member {self.member}" if self.rule is None else self.rule.describe()
        certified = ", certified" if self.certified else ""
        return (
            f"<Choice: expected cost {self.expected_cost:.4g}, {self.evaluation}{certified}. {how}>"
        )


@dataclass(frozen=True, eq=False)
class Picked:
    """What a route found.

    Attributes
    ----------
    source : Source
        The rows that its figures come from.
    note : str
        How it was found.
    tested_order : str or None
        Where it passed a test that earns a certificate, where that test's order came from.
    """

    rule: RuleRecord | None
    outcomes: Outcomes
    conditions: Conditions
    source: Source
    evaluation: Evaluation
    note: str
    selection: Selection | None = None
    tested_order: str | None = None

    @classmethod
    def of(
        cls,
        selection: Selection,
        source: Source,
        evaluation: Evaluation,
        note: str,
        tested_order: str | None = None,
    ) -> "Picked":
        """Measure the member that was selected."""
        outcomes = source.outcomes(selection.family, selection.chosen)
        rule, conditions = _rule_of(selection), selection.conditions
        return cls(rule, outcomes, conditions, source, evaluation, note, selection, tested_order)

    def choice(
        self, request: Request, warnings: tuple[str, ...], on_test_rows: bool, **more: Any
    ) -> ChoiceRecord:
        """Add the figures, the certificate and the baselines. ``more`` are further fields."""
        conditions, tally = self.conditions, self.outcomes.tally
        certificate = None
        if self.tested_order is not None:
            level = request.confidence
            certificate = certificate_for(conditions, self.outcomes, level, self.tested_order)
        rule = self.rule and replace(self.rule, conditions=conditions, certificate=certificate)
        if on_test_rows and not conditions.priors_given:
            conditions = replace(conditions, priors=tally.shares)
        warnings += (*rare_classes(tally, conditions.classes), *conditions.idle_limits())
        figures = measure(conditions, self.outcomes, self.evaluation, request.confidence, warnings)
        if self.selection is not None and conditions.limits:
            arguments = self.selection, self.source, self.outcomes, conditions
            more |= {
                "price_of_limits": price_of_limits(*arguments),
                "trade_off": trade_off(*arguments),
            }
        baselines = more.pop("baseline_outcomes", {}) | self._baselines(conditions)
        return ChoiceRecord(
            **vars(figures),
            rule=rule,
            certificate=certificate,
            baseline_outcomes=baselines,
            least_cost=_least_cost(self.source, conditions),
            notes=(*more.pop("notes", ()), self.note),
            **more,
        )

    def _baselines(self, conditions: Conditions) -> dict[str, Outcomes]:
        """Measure argmax and the raw Bayes rule, where rows allow, and the best constant."""
        found: dict[str, Outcomes] = {}
        source, model = self.source, self.rule and self.rule.model
        if isinstance(source, RowSource) and isinstance(model, ScoreModel):
            raw, rows = replace(model, calibration=None), source.rows
            highest = raw.argmax(rows.inputs) if conditions.decisions.calls_classes else None
            if highest is not None:
                found["argmax"] = source.decided(highest, conditions)
            if raw.has_posteriors:
                bayes = bayes_rule(
                    raw, conditions, rows.shares if raw.priors is None else raw.priors
                )
                decisions = bayes.decide(rows.inputs, np.random.default_rng(0), rows.amounts)
                found["raw_bayes"] = source.decided(decisions, conditions)
        costs, tally = conditions.costs, self.outcomes.tally
        if tally.amounts is not None and conditions.costs_per_amount is not None:
            mean_amounts = tally.amounts[0].sum(axis=1) / tally.totals.clip(1e-300)
            costs = costs + mean_amounts[:, np.newaxis] * conditions.costs_per_amount
        best = int((conditions.priors @ costs).argmin())
        return found | {"best_constant": source.constant(best, conditions)}


def _least_cost(source: Source, conditions: Conditions) -> float:
    if conditions.costs_per_amount is None or not isinstance(source, RowSource):
        return float(conditions.priors @ conditions.costs.min(axis=1))
    rows = source.rows
    assert rows.amounts is not None
    costs = conditions.costs[rows.y] + rows.amounts[:, None] * conditions.costs_per_amount[rows.y]
    return source.decided(costs.argmin(axis=1), conditions).cost(conditions)


def _rule_of(selection: Selection) -> RuleRecord | None:
    """Return the chosen member in its simplest form, or the mixture of several."""
    if selection.family is None:
        return None
    rules = [selection.family.rule(member) for member in selection.chosen]
    first = rules[0]

    def part(rule: RuleRecord) -> tuple[Policy, Model | None]:
        policy = rule.policy
        if isinstance(policy, LeastRisk):
            policy = bayes_policy(rule.model, policy.loss, policy.loss_per_amount)
        return policy, None if rule.model is first.model else rule.model

    if len(rules) == 1:
        return replace(first, policy=part(first)[0])
    shares = np.array([*selection.chosen.values()])
    return replace(first, policy=Mixture(shares, tuple(map(part, rules))))
