"""Bayes rules with a Lagrange multiplier on each limit.

On calibrated posteriors, the cheapest rule within any limits is such a rule (Neyman and
Pearson's lemma), so a search has one dimension for each limit, however many the classes.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocfront.problem.conditions import Conditions
from rocfront.problem.types import Floats
from rocfront.rules.family import RuleFamily
from rocfront.rules.model import Model
from rocfront.rules.policies import LeastRisk
from rocfront.rules.rule import RuleRecord


def bayes_rule(model: Model, conditions: Conditions, trained_priors: Floats) -> RuleRecord:
    """Return the rule of least expected cost, whatever the limits."""
    policy = LeastRisk(*conditions.losses_for(trained_priors))
    return RuleRecord(conditions.decisions, model, policy)


@dataclass(frozen=True, eq=False)
class PricedRules(RuleFamily):
    """Member i adds ``multipliers[i, l]`` times the greatest loss to the event of limit l."""

    model: Model
    conditions: Conditions
    trained_priors: Floats
    multipliers: Floats

    def __len__(self) -> int:
        return len(self.multipliers)

    @cached_property
    def unpriced(self) -> LeastRisk:
        return LeastRisk(*self.conditions.losses_for(self.trained_priors))

    def charges(self, limit: int) -> Floats:
        """Return what a multiplier of 1 on one limit adds to the loss."""
        limited = self.conditions.limits[limit]
        weights = self.conditions.mix_for(limited) / self.trained_priors * limited.event.classes
        scale = (self.unpriced.loss.max() or 1.0) / (weights.max() or 1.0)
        return np.asarray(limited.event.mask * (scale * weights)[:, np.newaxis])

    def rule(self, member: int) -> RuleRecord:
        priced = (
            size * self.charges(at) for at, size in enumerate(self.multipliers[member]) if size
        )
        policy = replace(self.unpriced, loss=self.unpriced.loss + sum(priced))
        return RuleRecord(self.conditions.decisions, self.model, policy)
