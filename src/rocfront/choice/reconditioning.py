"""Bayes rules that need no rows: on scores taken at their word, or on a rule's calibration."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rocfront.problem.classes import Classes
from rocfront.problem.conditions import Conditions
from rocfront.problem.costs import parse_priors
from rocfront.problem.errors import InputError
from rocfront.problem.score_matching import custom_positive
from rocfront.problem.score_types import checked_score_type
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.types import Data, Floats, Label
from rocfront.rules.model import Model
from rocfront.rules.policies import bayes_policy
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel


def conditions_of(rule: RuleRecord) -> Conditions:
    """Return what a rule was picked for. A front's bare member has errors of cost 1."""
    decisions, usual = rule.decision_set, rule.model.usual_priors
    mix = _even(rule.class_set) if usual is None else usual
    return rule.conditions or Conditions(decisions, decisions.wrong.astype(np.float64), mix)


def trusting_rule(
    costs: Any,
    classes: Data,
    trained_priors: Any,
    score_type: str,
    positive: Label | None,
    stated: Mapping[str, Any],
) -> RuleRecord:
    """Return the Bayes rule on uncalibrated scores."""
    known = Classes.of(None, _cost_classes(costs) if classes is None else classes)
    kind = checked_score_type(score_type)
    if kind == "score":
        raise InputError("Plain scores are not probabilities. Use pick, which calibrates them.")
    lone = custom_positive(known, positive)
    layout = ScoreLayout(known, kind, tuple(range(len(known))), known.texts, lone)
    if lone is not None and (kind != "logit" or positive is not None):
        layout = layout.only(lone)
    elif kind == "log_probability":
        layout = replace(layout, score_type="logit")
    if classes is None and known.names != Classes.of(known.names).names:
        # A bare array of scores could be in the order of the costs, or in sorted order.
        layout = replace(layout, by_name_only=True)
    mix = None if trained_priors is None else parse_priors(known, trained_priors, _even(known))
    shares = _even(known) if mix is None else mix
    return _bayes(ScoreModel(layout, mix), Conditions.checked(known, shares, costs=costs, **stated))


def for_other_conditions(
    rule: RuleRecord, costs: Any, per_amount: Any, priors: Any, refer: float | None, actions: Data
) -> RuleRecord:
    """Return the Bayes rule of a rule's model, with some of its conditions changed."""
    if not rule.model.has_posteriors:
        raise InputError(
            "This rule has no class probabilities, so costs alone cannot move it. "
            "Pick again, from its front or its rows."
        )
    if rule.model.trained_priors is None and priors is not None:
        raise InputError(
            "New priors need the class shares that the scores assume. "
            "Give trained_priors to Rule.from_costs."
        )
    conditions = conditions_of(rule).changed(costs, per_amount, priors, refer, actions)
    reference = rule.reference and rule.reference.for_another_rule()
    return replace(_bayes(rule.model, conditions), reference=reference)


def _bayes(model: Model, conditions: Conditions) -> RuleRecord:
    trained = conditions.priors if model.trained_priors is None else model.trained_priors
    policy = bayes_policy(model, *conditions.losses_for(trained))
    return RuleRecord(conditions.decisions, model, policy, conditions)


def _even(classes: Classes) -> Floats:
    return np.full(len(classes), 1 / len(classes))


def _cost_classes(costs: Any) -> list[Any]:
    if hasattr(costs, "columns") and hasattr(costs, "index"):
        return list(costs.index)
    if costs is None or hasattr(costs, "items") or np.ndim(costs) != 2:
        raise InputError("Give classes=[...], in the order of the score columns.")
    return list(range(len(costs)))
