"""The rule: one row in, one decision out."""

import os
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.data import records
from rocfront.data.classes import REFER, Classes
from rocfront.data.conditions import Conditions, parse_costs, parse_priors
from rocfront.data.errors import InputError, listing, warn_all
from rocfront.data.predictions import checked_score_type, custom_positive
from rocfront.data.sample import Sample
from rocfront.data.scores import ScoreLayout
from rocfront.data.splits import RandomState, generator
from rocfront.data.types import Data, Floats, Json, Label
from rocfront.rules.certificate import Certificate
from rocfront.rules.kinds import load_model, load_policy
from rocfront.rules.model import Model, Policy, tagged
from rocfront.rules.policies import LeastRisk, bayes_policy
from rocfront.rules.score_model import ScoreModel

if TYPE_CHECKING:
    from rocfront.choice.performance import Performance

RULE_FORMAT = "rocfront.rule"
RULE_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """Turns a row of scores or features into a decision.

    Get one from `rocfront.pick`, a `Front`, `Rule.from_costs` or `rocfront.load`.

    Attributes
    ----------
    classes : tuple
    decisions : tuple
        The classes, then ``"refer"`` if the rule can refer.
    certificate : Certificate or None
    """

    class_set: Classes
    model: Model
    policy: Policy
    refers: bool = False
    conditions: Conditions | None = None
    certificate: Certificate | None = None

    @classmethod
    def from_costs(
        cls,
        costs: Any = None,
        *,
        classes: Data = None,
        priors: Any = None,
        trained_priors: Any = None,
        refer: float | None = None,
        score_type: str = "probability",
        positive: Label | None = None,
    ) -> Self:
        """Make the Bayes rule for scores that are trusted as they are. No rows are needed.

        Parameters
        ----------
        costs : mapping, array of shape (Q, Q) or labelled frame, optional
            The cost of each (true, called) pair. Errors not named cost 1.
        classes : sequence or mapping, optional
            In the order of the score columns. By default a frame's index, or 0 to Q - 1.
        priors : mapping, optional
            The class shares where the rule will work. Needs ``trained_priors``.
        trained_priors : mapping, optional
            The class shares that the scores assume.
        refer : float, optional
            Adds the decision ``"refer"``, at this cost.
        score_type : {"probability", "logit"}
        positive : label, optional
            Of two classes, the one that a single score column belongs to.

        Examples
        --------
        >>> rule = Rule.from_costs({("sick", "well"): 9}, classes=["sick", "well"])
        >>> rule.predict([[0.2, 0.8], [0.05, 0.95]]).tolist()
        ['sick', 'well']
        """
        known = Classes.of(None, _cost_classes(costs) if classes is None else classes)
        kind, size = checked_score_type(score_type), len(known)
        if kind == "score":
            raise InputError("Plain scores are no probabilities. Use pick, which calibrates them.")
        lone = custom_positive(known, positive)
        layout = ScoreLayout(known, kind, tuple(range(size)), known.texts, lone)
        if lone is not None and (kind == "probability" or positive is not None):
            layout = layout.only(lone)
        mix = None
        if trained_priors is not None:
            mix = parse_priors(known, trained_priors, np.full(size, 1 / size))
        model = ScoreModel(layout, mix)
        matrix = parse_costs(known, costs, refer)
        conditions = Conditions(matrix, np.full(size, 1 / size) if mix is None else mix)
        rule = cls(known, model, bayes_policy(model, matrix), conditions.refers, conditions)
        return rule if priors is None else rule.with_conditions(priors=priors)

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.class_set.names

    @property
    def decisions(self) -> tuple[Label, ...]:
        return (*self.classes, REFER) if self.refers else self.classes

    def predict(self, rows: Data, *, random_state: RandomState = None) -> NDArray[Any]:
        """Return a decision for each row, as labels of the type that the rule was made from.

        Parameters
        ----------
        rows : array or frame
            Scores, or for an evolved rule features. A frame's columns go by name.
        random_state : int or Generator, optional
            Matters only to a mixture. Its rates need fresh lots for every row, so do not pass
            the same number to many small calls.
        """
        chosen = self.policy.decide(self.model, self.model.read(rows), generator(random_state))
        return self.class_set.decode(chosen, self.refers)

    def count(self, sample: Sample) -> Floats:
        """Return the confusion counts on rows that the model has read."""
        return self.policy.count(self.model, sample, len(self.decisions))

    def evaluate(
        self,
        y_true: Data,
        rows: Data,
        *,
        sample_weight: Data = None,
        groups: Data = None,
        confidence: float = 0.95,
    ) -> "Performance":
        """Measure the rule on new labelled rows: counts, rates, intervals, cost and limits."""
        from rocfront.choice.performance import evaluate_rule

        return evaluate_rule(self, y_true, rows, sample_weight, groups, confidence)

    def with_conditions(
        self, *, costs: Any = None, priors: Any = None, refer: float | None = None
    ) -> Self:
        """Return the Bayes rule for other conditions, on the same calibration.

        An argument that is not given stays as it was. Limits and any certificate are dropped,
        since only rows can vouch for them.
        """
        if not self.model.has_posteriors:
            raise InputError(
                "This rule has no class probabilities, so costs alone cannot move it. "
                "Pick again, from its front or its rows."
            )
        size, trained = len(self.classes), self.model.trained_priors
        if trained is None and priors is not None:
            raise InputError(
                "New priors need the class shares that the scores assume. "
                "Give trained_priors to Rule.from_costs."
            )
        mix = np.full(size, 1 / size) if trained is None else trained
        usual = self.model.usual_priors
        old = self.conditions or Conditions(1 - np.eye(size), mix if usual is None else usual)
        new = old.changed(self.class_set, costs, priors, refer)
        if old.limits:
            dropped = listing(limit.describe(self.class_set) for limit in old.limits)
            warn_all([f"The new rule does not keep the limits {dropped}."])
        policy = bayes_policy(self.model, new.loss_for(mix))
        return replace(self, policy=policy, refers=new.refers, conditions=new, certificate=None)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rule as JSON, whole or not at all."""
        from rocfront.files.saved import save_rule

        save_rule(self, path)

    def describe(self) -> str:
        """Say briefly how the rule decides."""
        decisions = (*self.class_set.texts, REFER)
        words = self.policy.describe(self.model, decisions)
        # A loss with a change of priors folded in would seem to contradict the user's costs.
        is_shifted = self.conditions is not None and self.conditions.priors_given
        is_on_scores = isinstance(self.model, ScoreModel)
        if isinstance(self.policy, LeastRisk) and is_on_scores and not is_shifted:
            return f"{words} {self.policy.describe_dearest(decisions)}".rstrip()
        return words

    def __repr__(self) -> str:
        certified = ", certified" if self.certificate else ""
        return f"<Rule for {listing(self.classes)}{certified}: {self.describe()}>"

    def to_json(self) -> Json:
        return {
            "format": RULE_FORMAT,
            "version": RULE_VERSION,
            **self.class_set.to_json(),
            "decisions": list(self.decisions),
            "model": tagged(self.model),
            "policy": tagged(self.policy),
            "conditions": None if self.conditions is None else self.conditions.to_json(),
            "certificate": None if self.certificate is None else self.certificate.to_json(),
        }

    @classmethod
    def from_json(cls, record: Json) -> Self:
        classes = Classes.from_json(record)
        decisions = tuple(records.entry(record, "decisions", list))
        if decisions not in (classes.names, (*classes.names, REFER)):
            raise InputError(f"the decisions must be the classes, then perhaps {REFER!r}")
        size, width = len(classes), len(decisions)
        conditions = records.optional_entry(record, "conditions", dict)
        certificate = records.optional_entry(record, "certificate", dict)
        return cls(
            classes,
            load_model(records.entry(record, "model", dict), classes),
            load_policy(records.entry(record, "policy", dict), classes, width),
            width > size,
            None if conditions is None else Conditions.from_json(conditions, size, width),
            None if certificate is None else Certificate.from_json(certificate, size),
        )


def _cost_classes(costs: Any) -> list[Any]:
    if hasattr(costs, "columns") and hasattr(costs, "index"):
        return list(costs.index)
    if costs is None or hasattr(costs, "items") or np.ndim(costs) != 2:
        raise InputError("Give classes=[...], in the order of the score columns.")
    return list(range(len(costs)))
