"""Candidate rules with their counts."""

from typing import NamedTuple

from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.feature_model import FeatureModel
from rocfront.rules.rule_set import RuleSet


class CountedRules(NamedTuple):
    """Rules, and the counts on which to choose among them."""

    rules: RuleSet
    counts: Floats


def counted_on(rules: RuleSet, rows: Rows, n_jobs: int | None) -> CountedRules:
    """Count rules, in their own arithmetic, on rows that are already encoded."""
    model, policy = rules.template.model, rules.template.policy
    assert isinstance(model, FeatureModel)
    return CountedRules(rules, model.count_encoded(policy, rules.fields, rows, n_jobs))
