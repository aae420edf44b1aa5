"""The rule: one row in, one decision out."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.api.deployment import Deployable
from rocfront.api.performance import Performance
from rocfront.api.public import Result
from rocfront.choice.checking import check_rule, labelled_rows
from rocfront.choice.reconditioning import conditions_of, for_other_conditions, trusting_rule
from rocfront.evidence.bounds import checked_confidence
from rocfront.io.partitions import partitioned
from rocfront.io.saved.files import save_rule
from rocfront.monitoring.labelled import LabelledSums, check_sums
from rocfront.problem.errors import InputError, listing, warn_all
from rocfront.problem.rows import Rows
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data, Floats, Ints, Label
from rocfront.reporting.blocks import Block
from rocfront.reporting.rule import rule_blocks, rule_columns


class Rule(Deployable, Result):
    """Turns a row of scores or features into a decision.

    Get one from `pick`, a `Front`, `Rule.from_costs` or `load`. `to_frame` lists the cost of
    each true class and decision that it was picked for.

    Attributes
    ----------
    classes : tuple
    decisions : tuple
        The classes, then ``"refer"`` if the rule can refer; or else its actions.
    certificate : record or None
        Its ``confidence``, ``method``, ``unit``, ``bound``, ``rows``, ``class_mix``, ``largest``,
        ``subgroups`` and ``assumptions``.

    See Also
    --------
    pick : Find the rule for your costs and limits.

    Examples
    --------
    >>> rule = Rule.from_costs({("fraud", "fine"): 19}, classes=["fine", "fraud"], positive="fraud")
    >>> rule.predict([0.01, 0.1]).tolist()
    ['fine', 'fraud']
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
        actions: Data = None,
        costs_per_amount: Any = None,
        score_type: str = "probability",
        positive: Label | None = None,
    ) -> Self:
        """Make the Bayes rule for scores that are trusted as they are. No rows are needed.

        Parameters
        ----------
        costs : mapping, array or labelled frame, default None
            The cost of each (true class, decision). Errors not named cost 1.
        classes : sequence or mapping, default None
            In the order of the score columns. By default a frame's index, or 0 to Q - 1.
        priors : mapping, default None
            The class shares where the rule will work. Needs ``trained_priors``.
        trained_priors : mapping, default None
            The class shares that the scores assume.
        refer : float, default None
            Adds the decision ``"refer"``, at this cost.
        actions : sequence of str, default None
            The decisions, in place of the classes.
        costs_per_amount : mapping, array or labelled frame, default None
            What each unit of a row's amount adds to its cost.
        score_type : {"probability", "logit"}, default "probability"
            What the scores are.
        positive : label, default None
            Of two classes, the one that a single score column belongs to.

        Returns
        -------
        Rule

        Examples
        --------
        >>> rule = Rule.from_costs({("sick", "well"): 9}, classes=["sick", "well"])
        >>> rule.predict([[0.2, 0.8], [0.05, 0.95]]).tolist()
        ['sick', 'well']
        """
        stated = {"refer": refer, "actions": actions, "costs_per_amount": costs_per_amount}
        rule = cls.of(trusting_rule(costs, classes, trained_priors, score_type, positive, stated))
        return rule if priors is None else rule.with_conditions(priors=priors)

    def predict(
        self,
        rows: Data,
        *,
        amount: Data = None,
        refer_label: Label | None = None,
        random_state: RandomState = None,
    ) -> NDArray[Any] | Any:
        """Decide some rows. A Dask or Spark frame stays lazy.

        Parameters
        ----------
        rows : array or frame
            Scores, or for an evolved rule features. A frame's columns go by name.
        amount : array-like of shape (n,), default None
            Needed where the rule has costs per amount. Beside a Dask or Spark frame, one of its
            columns, or that one's name.
        refer_label : label, default None
            What to return for a referral, such as -1 among integers. By default ``"refer"``.
        random_state : int or Generator, default None
            Matters only to a mixture. Its rates need a fresh draw for every row, so do not pass
            the same number to many small calls.

        Returns
        -------
        ndarray of shape (n,)
            Labels of the type that the rule was made from, or the names of its actions. For a
            Dask frame, a lazy series; for a Spark frame, that frame with the column ``decision``.

        Examples
        --------
        >>> rule = Rule.from_costs(classes=[0, 1], refer=0.2)
        >>> rule.predict([0.05, 0.5, 0.9], refer_label=-1).tolist()
        [0, -1, 1]
        """
        self._check_amount(amount)
        rng = generator(random_state)

        def decide(rows: Data, sides: Mapping[str, Data], rng: np.random.Generator) -> Ints:
            inputs, amounts = self._read(rows, sides.get("amount"))
            return self.decide(inputs, rng, amounts)

        if lazy := partitioned(rows, self.model, amount=amount):
            labels = self.decision_set.decode(np.arange(len(self.decisions)), refer_label)
            return lazy.decided(decide, labels, int(rng.integers(2**63)))
        return self.decision_set.decode(decide(rows, {"amount": amount}, rng), refer_label)

    def predict_proba(self, rows: Data) -> Floats:
        """Return the calibrated class probabilities, under the rule's priors if it was given any.

        Parameters
        ----------
        rows : array or frame
            Scores, or for an evolved rule features. A frame's columns go by name.

        Returns
        -------
        ndarray of shape (n, Q)
            The columns are in the order of ``classes``.

        Examples
        --------
        >>> rule = Rule.from_costs(classes=[0, 1], trained_priors={1: 0.5}, priors={1: 0.2})
        >>> rule.predict_proba([0.8]).round(2).tolist()
        [[0.5, 0.5]]
        """
        if not self.model.has_posteriors:
            raise InputError("This rule has no class probabilities. Pick one with held-out rows.")
        posteriors, trained = (
            self.model.posteriors(self.model.read(rows)),
            self.model.trained_priors,
        )
        if trained is None:
            return posteriors
        conditions, usual = conditions_of(self), self.model.usual_priors
        if not conditions.priors_given:
            conditions = replace(conditions, priors=trained if usual is None else usual)
        shifted = posteriors * conditions.prior_shift(trained) + 1e-300 * conditions.priors
        return np.asarray(shifted / shifted.sum(axis=1, keepdims=True))

    def evaluate(
        self,
        y_true: Data,
        rows: Data,
        *,
        sample_weight: Data = None,
        groups: Data = None,
        equal_groups: bool | None = None,
        subgroup: Data = None,
        amount: Data = None,
        independent: bool = False,
        confidence: float = 0.95,
    ) -> Performance:
        """Measure the rule on new labelled rows, and give each of its limits a verdict.

        Parameters
        ----------
        y_true : array-like of shape (n,)
            The true classes. Beside a Dask or Spark frame, one of its columns, or that one's name.
        rows : array or frame
            Scores, or for an evolved rule features. Of a Dask or Spark frame only sums are
            gathered, so it takes no weights, groups or subgroups.
        sample_weight : array-like of shape (n,), default None
            How many cases each row stands for.
        groups : array-like of shape (n,), default None
            Rows that share a value are not independent, such as one patient's.
        equal_groups : bool, default None
            Count each group the same, whatever its size. By default, as when the rule was picked.
        subgroup : array-like of shape (n,) or frame, default None
            Give figures and verdicts for each value of each column.
        amount : array-like of shape (n,), default None
            Needed where the rule has costs per amount.
        independent : bool, default False
            Declare that rows which look repeated are separate cases.
        confidence : float, default 0.95
            Of every interval and verdict.

        Returns
        -------
        Performance
            Under the rule's priors if it was given any, else under these rows' own class mix.

        Examples
        --------
        >>> rule = Rule.from_costs({(1, 0): 4}, classes=[0, 1])
        >>> rule.evaluate([0, 0, 1, 1], [0.1, 0.3, 0.4, 0.9]).counts.tolist()
        [[1.0, 1.0], [0.0, 2.0]]
        """
        level = checked_confidence(confidence)
        if lazy := partitioned(rows, self.model, y_true=y_true, amount=amount):
            if equal_groups or any(each is not None for each in (sample_weight, groups, subgroup)):
                raise InputError(
                    "Only sums are gathered from a Dask or Spark frame, so it takes no "
                    "sample_weight, groups, equal_groups or subgroup. For those, use pandas."
                )
            self._check_amount(amount)
            result = check_sums(self, lazy.summed(self._labelled_sums), level, independent)
        else:
            given = (y_true, rows, sample_weight, groups, subgroup, amount)
            labelled = labelled_rows(
                self, given, equal_groups=equal_groups, independent=independent
            )
            result = check_rule(self, labelled, level)
        warn_all(result.warnings)
        return Performance.of(result)

    def with_conditions(
        self,
        *,
        costs: Any = None,
        priors: Any = None,
        refer: float | None = None,
        actions: Data = None,
        costs_per_amount: Any = None,
    ) -> Self:
        """Return the Bayes rule for other conditions, on the same calibration.

        An argument that is not given stays as it was. Limits and any certificate are dropped,
        since they can be checked only on rows.

        Parameters
        ----------
        costs, costs_per_amount : mapping, array or labelled frame, default None
            Each replaces the whole table of that name.
        priors : mapping, default None
            The class shares where the rule will work.
        refer : float, default None
            The cost of the decision ``"refer"``.
        actions : sequence of str, default None
            New decisions. The old costs do not carry over to them.

        Returns
        -------
        Rule

        Examples
        --------
        >>> rule = Rule.from_costs(classes=[0, 1])
        >>> rule.with_conditions(costs={(1, 0): 9}).predict([0.05, 0.2]).tolist()
        [0, 1]
        """
        rule = for_other_conditions(self, costs, costs_per_amount, priors, refer, actions)
        if self.conditions is not None and self.conditions.limits:
            dropped = listing(limit.describe() for limit in self.conditions.limits)
            warn_all([f"The new rule does not keep the limits {dropped}."])
        return self.of(rule)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rule to a ``.json`` file, whole or not at all. `load` reads it back.

        Parameters
        ----------
        path : str or path
            Any file of that name is replaced.
        """
        save_rule(self, path)

    def _labelled_sums(self, rows: Data, sides: Mapping[str, Data]) -> LabelledSums:
        inputs, amounts = self._read(rows, sides.get("amount"))
        return LabelledSums.of(
            self, Rows.checked(self.class_set, sides["y_true"], inputs, amount=amounts)
        )

    def _blocks(self) -> Iterable[Block]:
        return rule_blocks(self)

    def _columns(self) -> Mapping[str, Any]:
        return rule_columns(conditions_of(self))
