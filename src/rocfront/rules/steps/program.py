"""A whole rule as steps: from the user's columns to a decision, or to none."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocfront.problem.classes import label_text
from rocfront.problem.errors import InputError
from rocfront.problem.score_types import OVERSHOOT
from rocfront.problem.scores import CERTAIN, ScoreLayout
from rocfront.problem.types import Label
from rocfront.rules.feature_model import FeatureModel, HighestLogit
from rocfront.rules.policies import LeastRisk, Thresholds
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel
from rocfront.rules.steps.features import input_steps, logit_steps, numeric_features
from rocfront.rules.steps.step import FARTHEST, Step, constant, given, in_order, where_above

SCORES, FEATURES, AMOUNT = "scores", "features", "amount"
# What `ScoreLayout.checked` makes of an infinite logit, and the most that an amount may be.
_LARGEST_AMOUNT = float(np.nextafter(1e100, 0))


class Check(NamedTuple):
    """A row is decided only if each of these columns lies within the bounds."""

    block: Step
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Program:
    """What an export writes.

    Attributes
    ----------
    columns : dict
        For each given block, the names of its columns in a table.
    checks : tuple of Check
        They fail on the rows that `Rule.predict` refuses.
    decision : Step
        A position among ``labels``.
    labels : tuple
        All of one type.
    """

    columns: dict[str, tuple[str, ...]]
    checks: tuple[Check, ...]
    decision: Step
    labels: tuple[Label, ...]

    @property
    def steps(self) -> list[Step]:
        return in_order(*(check.block for check in self.checks), self.decision)


def program_of(rule: RuleRecord, refer_label: Label | None = None) -> Program:
    """Return a rule's steps, or refuse a rule that has none."""
    model, policy = rule.model, rule.policy
    margin: Callable[[Step], Step]
    posteriors: Callable[[Step], Step]
    if isinstance(model, ScoreModel):
        columns = {SCORES: model.columns}
        scores, checks = _checked_scores(model.layout)
        margin, posteriors = model.margin_steps, model.posterior_steps
    else:
        assert isinstance(model, FeatureModel)
        numeric = numeric_features(model.preparation)
        columns = {FEATURES: tuple(feature.name for feature in numeric)}
        filled = given(FEATURES, len(numeric)).fill(constant([each.fill for each in numeric]))
        checks = [Check(filled, -FARTHEST, FARTHEST)] if numeric else []
        scores = logit_steps(model, input_steps(model.preparation, filled))
        margin, posteriors = (lambda scores: scores.take([1]) - scores.take([0])), Step.softmax

    match policy:
        case Thresholds():
            decision = policy.steps(margin(scores))
        case LeastRisk():
            amount = given(AMOUNT, 1)
            if rule.amount_column is not None:
                columns[AMOUNT] = (rule.amount_column or AMOUNT,)
                checks.append(Check(amount, 0.0, _LARGEST_AMOUNT))
            decision = policy.steps(posteriors(scores), amount)
        case HighestLogit():
            decision = (constant(policy.offsets) - scores).argmin()
        case _:
            raise InputError(
                f"A rule that is a {policy.kind} cannot be exported, since it draws its decisions "
                "at random. Pick again without --randomize (randomize=)."
            )
    return Program(columns, tuple(checks), decision, uniform_labels(rule, refer_label))


def uniform_labels(rule: RuleRecord, refer_label: Label | None) -> tuple[Label, ...]:
    """Return the decisions as a typed column can hold them: as text, if their types differ."""
    labels = rule.decision_set.decode(np.arange(len(rule.decisions)), refer_label).tolist()
    is_mixed = len(set(map(type, labels))) > 1
    return tuple(map(label_text, labels) if is_mixed else labels)


def _checked_scores(layout: ScoreLayout) -> tuple[Step, list[Check]]:
    raw = given(SCORES, len(layout.columns))
    if layout.score_type == "probability":
        slack = OVERSHOOT * layout.total
        return raw, [Check(raw, -slack, layout.total + slack)]
    if layout.score_type == "score":
        return raw, [Check(raw, -FARTHEST, FARTHEST)]
    # Minus infinity rules a class out. Of two, one column may rule either out.
    scores = where_above(-FARTHEST, raw, -CERTAIN, raw)
    if layout.score_type == "log_probability":
        return scores, [Check(scores, -FARTHEST, OVERSHOOT)]
    if raw.width == 1:
        scores = where_above(scores, FARTHEST, CERTAIN, scores)
        return scores, [Check(scores, -FARTHEST, FARTHEST)]
    return scores, [Check(block, -FARTHEST, FARTHEST) for block in (scores, raw.row_max())]
