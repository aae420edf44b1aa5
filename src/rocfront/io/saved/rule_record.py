"""A saved rule's parts: what it reads, and whether they belong together."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

from rocfront.problem.errors import InputError
from rocfront.problem.preparation import Preparation
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.types import Json
from rocfront.rules.feature_model import FeatureModel, HighestLogit
from rocfront.rules.mixture import Mixture
from rocfront.rules.model import Model, Policy
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel

# What a rule reads: scores, or features.
Inputs: TypeAlias = ScoreLayout | Preparation
_LONGEST_REASON = 160


def inputs_of(model: Model) -> Inputs:
    """Return the description of the columns that a model reads."""
    if isinstance(model, ScoreModel):
        return model.layout
    assert isinstance(model, FeatureModel)
    return model.preparation


def checked_rule(record: Json) -> RuleRecord:
    """Rebuild a rule, refusing parts that do not fit together."""
    _check_schema(record)
    rule = RuleRecord.from_json(record)
    if record["version"] < rule.version:
        raise InputError(f"it holds what version {record['version']} does not have")
    has_amounts = any(
        getattr(policy, "loss_per_amount", None) is not None for policy, _ in _parts(rule)
    )
    if has_amounts and rule.amount_column is None:
        raise InputError("its policy reads an amount, but its conditions have no costs for one")
    if len(set(rule.model.columns)) < len(rule.model.columns):
        raise InputError("it reads one column twice")
    if rule.certificate is not None and not (rule.conditions and rule.conditions.limits):
        raise InputError("it has a certificate, but no limits")
    for policy, own_model in _parts(rule):
        if own_model is not None and inputs_of(own_model) != inputs_of(rule.model):
            raise InputError("the parts of its mixture read different columns")
        if isinstance(policy, HighestLogit) and not isinstance(rule.model, FeatureModel):
            raise InputError(f"the policy {policy.kind!r} needs a model of features")
    return rule


def _parts(rule: RuleRecord) -> tuple[tuple[Policy, Model | None], ...]:
    return rule.policy.parts if isinstance(rule.policy, Mixture) else ((rule.policy, None),)


@cache
def _schema() -> Any:
    return json.loads(files("rocfront.rules").joinpath("rule.schema.json").read_bytes())


def _check_schema(record: Json) -> None:
    import jsonschema  # Slow to load, and saving does without it.

    errors = jsonschema.Draft202012Validator(_schema()).iter_errors(_abridged(record))
    if error := jsonschema.exceptions.best_match(errors):
        reason = error.message if len(error.message) < _LONGEST_REASON else "it has no known form"
        raise InputError(f"it does not fit the schema at {error.json_path} ({reason})")


def _abridged(value: Any) -> Any:
    """Let its ends stand for a list of numbers: a million of them would take a minute to check."""
    if isinstance(value, dict):
        return {key: _abridged(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) > 2 and set(map(type, value)) in ({int}, {float}):
        return [min(value), max(value)]
    return list(map(_abridged, value))
