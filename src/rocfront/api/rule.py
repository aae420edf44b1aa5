"""The rule: one row in, one decision out."""

import os
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.api.performance import Performance
from rocfront.api.public import Public
from rocfront.choice.checking import evaluate_rule
from rocfront.io.saved.files import save_rule
from rocfront.problem.classes import Classes
from rocfront.problem.conditions import Conditions, parse_costs, parse_priors
from rocfront.problem.decisions import Decisions
from rocfront.problem.errors import InputError, listing, warn_all
from rocfront.problem.score_matching import custom_positive
from rocfront.problem.score_types import checked_score_type
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data, Label
from rocfront.rules.policies import bayes_policy
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel


class Rule(RuleRecord, Public):
    """Turns a row of scores or features into a decision.

    Get one from `rocfront.pick`, a `Front`, `Rule.from_costs` or `rocfront.load`.

    Attributes
    ----------
    classes : tuple
    decisions : tuple
        The classes, then ``"refer"`` if the rule can refer.
    certificate : Certificate or None
    """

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
        rule = cls(
            Decisions.of(known, refers=conditions.refers),
            model,
            bayes_policy(model, matrix),
            conditions,
        )
        return rule if priors is None else rule.with_conditions(priors=priors)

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
        chosen = self.decide(self.model.read(rows), generator(random_state))
        return self.decision_set.decode(chosen)

    def evaluate(
        self,
        y_true: Data,
        rows: Data,
        *,
        sample_weight: Data = None,
        groups: Data = None,
        confidence: float = 0.95,
    ) -> Performance:
        """Measure the rule on new labelled rows: counts, rates, intervals, cost and limits."""
        return Performance.of(evaluate_rule(self, y_true, rows, sample_weight, groups, confidence))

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
        return replace(
            self,
            policy=policy,
            decision_set=Decisions.of(self.class_set, refers=new.refers),
            conditions=new,
            certificate=None,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rule as JSON, whole or not at all."""
        save_rule(self, path)


def _cost_classes(costs: Any) -> list[Any]:
    if hasattr(costs, "columns") and hasattr(costs, "index"):
        return list(costs.index)
    if costs is None or hasattr(costs, "items") or np.ndim(costs) != 2:
        raise InputError("Give classes=[...], in the order of the score columns.")
    return list(range(len(costs)))
