"""The conditions under which a rule will work: its decisions, costs, priors and limits."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rocfront.problem import records
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.costs import parse_costs, parse_priors
from rocfront.problem.decisions import Decisions, is_any
from rocfront.problem.errors import InputError
from rocfront.problem.limits import Limit, parse_limits
from rocfront.problem.rows import Rows, Sampling
from rocfront.problem.types import Floats, Json, Label

_KINDS_OF_VERSION_1 = ("rate", "recall", "precision", "share")


@dataclass(frozen=True, eq=False)
class Conditions:
    """What a rule is picked for, by position.

    Attributes
    ----------
    decisions : Decisions
    costs, costs_per_amount : ndarray of shape (classes, decisions)
        A row costs ``costs + amount * costs_per_amount``. The latter may be None.
    priors : ndarray of shape (classes,)
    priors_given : bool
        False where the priors are the class shares of the rows.
    limits : tuple of Limit
    always_referred : tuple of int
        The classes that are never called, since they could not reach a precision.
    sampling : Sampling
        The side columns of the rows that the rule was picked on.
    subgroups : tuple
        The names of those in the rows at hand. They are not saved.
    priors_are_weights : bool
        Whether the priors were given only by weights that differ between classes.
    """

    decisions: Decisions
    costs: Floats
    priors: Floats
    priors_given: bool = False
    limits: tuple[Limit, ...] = ()
    costs_per_amount: Floats | None = None
    always_referred: tuple[int, ...] = ()
    sampling: Sampling = field(default_factory=Sampling)
    subgroups: tuple[Label, ...] = ()
    priors_are_weights: bool = False

    @classmethod
    def checked(
        cls,
        classes: Classes,
        shares: Floats,
        *,
        costs: Any = None,
        costs_per_amount: Any = None,
        priors: Any = None,
        refer: float | None = None,
        actions: Any = None,
        **limits: Any,
    ) -> Self:
        """Check the user's conditions, which go by name. ``shares`` are the default priors."""
        precisions: Any = limits.get("min_precision")
        keys = precisions.keys() if hasattr(precisions, "items") else ()
        automates = limits.get("min_accuracy") is not None or any(is_any(k, classes) for k in keys)
        refers = refer is not None or automates
        decisions = Decisions.checked(classes, refers=refers, actions=actions)
        fixed, per_amount = parse_costs(decisions, costs, costs_per_amount, refer)
        mix = shares if priors is None else parse_priors(classes, priors, shares)
        stated = parse_limits(decisions, **limits)
        return cls(decisions, fixed, mix, priors is not None, stated, per_amount)

    def changed(
        self, costs: Any, costs_per_amount: Any, priors: Any, refer: float | None, actions: Any
    ) -> Self:
        """Return these conditions without their limits, and with whatever else is given."""
        old, classes = self.decisions, replace(self.classes, order=None)
        keeps_actions = actions is None and not old.calls_classes
        decisions = Decisions.checked(
            classes,
            refers=refer is not None or (old.refers and actions is None),
            actions=old.actions if keeps_actions else actions,
        )
        if actions is None:
            # A new cost of referral takes the place of that column.
            kept = len(old) if refer is None else old.n_calls
            if costs is not None and refer is None and old.refers:
                if np.ptp(self.costs[:, -1]):
                    raise InputError(
                        "This rule's cost of referral differs by class, so new costs leave it "
                        "unclear. Give refer= too."
                    )
                refer = float(self.costs[0, -1])
            costs = self.costs[:, :kept] if costs is None else costs
            if costs_per_amount is None and self.costs_per_amount is not None:
                costs_per_amount = self.costs_per_amount[:, :kept]
        fixed, per_amount = parse_costs(decisions, costs, costs_per_amount, refer)
        mix = self.priors if priors is None else parse_priors(classes, priors, self.priors)
        is_given = self.priors_given or priors is not None
        changed = type(self)(decisions, fixed, mix, is_given, (), per_amount, (), self.sampling)
        return replace(changed, priors_are_weights=self.priors_are_weights and priors is None)

    def for_rows(self, rows: Rows) -> Self:
        """Take in what the rows that will be measured say: their subgroups and side columns."""
        self.check_amounts(rows.amounts)
        return replace(
            self,
            priors_given=self.priors_given or rows.weights_are_priors,
            priors_are_weights=self.priors_are_weights
            or (rows.weights_are_priors and not self.priors_given),
            sampling=rows.sampling,
            subgroups=() if rows.subgroups is None else rows.subgroups.names,
        )

    def measured_on(self, rows: Rows) -> Self:
        """Take new rows' own class mix, unless priors were stated. New weights overrule old."""
        is_overruled = self.priors_are_weights and rows.sampling.weight is not None
        if self.priors_given and not is_overruled:
            return self.for_rows(rows)
        own = replace(self, priors=rows.shares, priors_given=False, priors_are_weights=False)
        return own.for_rows(rows)

    @property
    def priors_stated(self) -> bool:
        """Whether the user named the priors."""
        return self.priors_given and not self.priors_are_weights

    def without_largest_units(self) -> Self:
        """Forget the sizes that a certificate fixed, so that every unit counts in full."""
        return replace(self, limits=tuple(replace(each, largest=None) for each in self.limits))

    def check_amounts(self, amounts: object) -> None:
        """Refuse amounts that have no costs, and costs that have no amounts."""
        if amounts is None and self.costs_per_amount is not None:
            raise InputError(
                "Some costs are for each unit of an amount, so every row needs one. "
                "Give --amount COL (amount=)."
            )
        if amounts is not None and self.costs_per_amount is None:
            raise InputError(
                "No cost depends on the amount. Give --cost-per-amount (costs_per_amount=) when "
                "you pick, or leave out --amount (amount=)."
            )

    @property
    def classes(self) -> Classes:
        return self.decisions.classes

    @cached_property
    def tests(self) -> tuple[Limit, ...]:
        """What must hold: each limit in turn, in every subgroup where there are any."""
        return tuple(test for limit in self.limits for test in self.tests_of(limit))

    def tests_of(self, limit: Limit) -> list[Limit]:
        """Return one limit for each subgroup. If all hold, so does the limit on the whole."""
        names = map(label_text, self.subgroups)
        return [limit.within(subgroup, name) for subgroup, name in enumerate(names)] or [limit]

    @property
    def caps(self) -> Floats:
        """The most that the ratio of each of `tests` may be."""
        return np.array([limit.cap for limit in self.tests])

    @property
    def pools_classes(self) -> bool:
        """Whether any limit depends on the class mix."""
        return any(limit.pools_classes for limit in self.limits)

    def mix_for(self, limit: Limit) -> Floats:
        """Return each class's weight in a limit. One class's rates need no prior, even of 0."""
        return np.asarray(limit.condition.classes * (self.priors if limit.pools_classes else 1.0))

    @cached_property
    def regrets(self) -> Self:
        """The same conditions with each class's costs measured from its least.

        They lead to the same decisions, and hold no gains.
        """
        fixed, per_amount = (
            None if table is None else table - table.min(axis=1, keepdims=True)
            for table in (self.costs, self.costs_per_amount)
        )
        assert fixed is not None
        return replace(self, costs=fixed, costs_per_amount=per_amount)

    def expected_cost(self, rates: Floats, amount_rates: Floats | None = None) -> Floats:
        """Return the mean cost of a row, from shares of a class of shape (..., Q, decisions)."""
        cost = np.einsum("...kj,kj->...", rates, self.priors[:, None] * self.costs)
        if amount_rates is not None and self.costs_per_amount is not None:
            weights = self.priors[:, None] * self.costs_per_amount
            cost = cost + np.einsum("...kj,kj->...", amount_rates, weights)
        return np.asarray(cost)

    def prior_shift(self, trained_priors: Floats) -> Floats:
        """Return the factors that move posteriors from another class mix to the priors."""
        shift = np.zeros(len(self.priors))
        return np.divide(self.priors, trained_priors, out=shift, where=trained_priors > 0)

    def losses_for(self, trained_priors: Floats) -> tuple[Floats, Floats | None]:
        """Fold the priors into both tables of regrets, for posteriors that assume another mix."""
        shift, regrets = self.prior_shift(trained_priors)[:, None], self.regrets
        per_amount = regrets.costs_per_amount
        return shift * regrets.costs, None if per_amount is None else shift * per_amount

    def idle_limits(self) -> list[str]:
        """Warn of limits that every rule meets, which are mostly slips."""
        return [
            f"The limit {limit.describe()!r} limits nothing. One percent is 1% or 0.01."
            for limit in self.limits
            if limit.cap >= 1
        ][:3]

    @property
    def version(self) -> int:
        """The earliest version of the rule file that can hold them."""
        are_old_limits = all(
            limit.kind in _KINDS_OF_VERSION_1
            and (limit.kind == "rate" or None in (limit.true, limit.called))
            for limit in self.limits
        )
        are_old_costs = self.costs_per_amount is None and self.costs.min() >= 0
        are_old_decisions = self.decisions.calls_classes and not self.always_referred
        return 1 if are_old_limits and are_old_costs and are_old_decisions else 2

    def to_json(self) -> Json:
        record = {
            "costs": self.costs.tolist(),
            "priors": self.priors.tolist(),
            "priors_given": self.priors_given,
            "limits": [limit.to_json() for limit in self.limits],
        }
        if self.priors_are_weights:
            record["priors_are_weights"] = True
        if self.costs_per_amount is not None:
            record["costs_per_amount"] = self.costs_per_amount.tolist()
        if self.always_referred:
            record["always_referred"] = list(self.always_referred)
        if self.sampling != Sampling():
            record["sampling"] = asdict(self.sampling) | {"subgroups": [*self.sampling.subgroups]}
        return record

    @classmethod
    def from_json(cls, record: Json, decisions: Decisions) -> Self:
        size, sampling = len(decisions.classes), record.get("sampling")
        has_amounts, refers_some = "costs_per_amount" in record, "always_referred" in record
        return cls(
            decisions,
            records.numbers(record, "costs", decisions.shape),
            records.shares(record, "priors", size),
            record["priors_given"],
            tuple(Limit.from_json(limit, decisions) for limit in record["limits"]),
            records.numbers(record, "costs_per_amount", decisions.shape) if has_amounts else None,
            records.positions(record, "always_referred", size) if refers_some else (),
            Sampling(**sampling | {"subgroups": (*sampling["subgroups"],)})
            if sampling
            else Sampling(),
            priors_are_weights=record.get("priors_are_weights", False),
        )
