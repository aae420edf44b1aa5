"""A saved rule's parts: what it reads, and whether they belong together."""

from typing import TypeAlias

from rocfront.problem.errors import InputError
from rocfront.problem.preparation import Preparation
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.types import Json
from rocfront.rules.feature_model import FeatureModel, HighestLogit
from rocfront.rules.mixture import Mixture
from rocfront.rules.model import Model
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel

# What a rule reads: scores, or features.
Inputs: TypeAlias = ScoreLayout | Preparation


def inputs_of(model: Model) -> Inputs:
    """Return the description of the columns that a model reads."""
    if isinstance(model, ScoreModel):
        return model.layout
    assert isinstance(model, FeatureModel)
    return model.preparation


def checked_rule(record: Json) -> RuleRecord:
    """Rebuild a rule, refusing parts that do not fit together."""
    rule = RuleRecord.from_json(record)
    if len(set(rule.model.columns)) < len(rule.model.columns):
        raise InputError("it reads one column twice")
    if rule.certificate is not None and not (rule.conditions and rule.conditions.limits):
        raise InputError("it has a certificate, but no limits")
    parts = rule.policy.parts if isinstance(rule.policy, Mixture) else ((rule.policy, None),)
    for policy, own_model in parts:
        if own_model is not None and inputs_of(own_model) != inputs_of(rule.model):
            raise InputError("the parts of its mixture read different columns")
        if isinstance(policy, HighestLogit) and not isinstance(rule.model, FeatureModel):
            raise InputError(f"the policy {policy.kind!r} needs a model of features")
    return rule
