"""The rule: one row in, one decision out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.problem import records
from rocfront.problem.classes import Classes
from rocfront.problem.conditions import Conditions
from rocfront.problem.decisions import REFER, Decisions
from rocfront.problem.errors import InputError, listing
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints, Json, Label
from rocfront.rules.certificate import Certificate
from rocfront.rules.kinds import load_model, load_policy
from rocfront.rules.model import Model, Policy, tagged

RULE_FORMAT = "rocfront.rule"
RULE_VERSION = 2


@dataclass(frozen=True, eq=False, repr=False)
class RuleRecord:
    """A model and a policy, with what they were picked for."""

    decision_set: Decisions
    model: Model
    policy: Policy
    conditions: Conditions | None = None
    certificate: Certificate | None = None

    @property
    def class_set(self) -> Classes:
        return self.decision_set.classes

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.class_set.names

    @property
    def decisions(self) -> tuple[Label, ...]:
        return self.decision_set.names

    def decide(
        self, inputs: Floats, rng: np.random.Generator, amounts: Floats | None = None
    ) -> Ints:
        """Return the position of the decision for each row that the model has read."""
        return self.policy.decide(self.model, inputs, rng, amounts)

    def count(self, rows: Rows) -> Floats:
        """Return the confusion counts on rows that the model has read; a mixture's, on average."""
        shares, branches = self.policy.branches(self.model, rows.inputs, rows.amounts)
        return np.tensordot(shares, [rows.count(b, len(self.decision_set)) for b in branches], 1)

    def describe(self) -> str:
        """Say briefly how the rule decides."""
        return self.policy.describe(self.model, self.decision_set.texts)

    def __repr__(self) -> str:
        certified = ", certified" if self.certificate else ""
        return f"<Rule for {listing(self.classes)}{certified}: {self.describe()}>"

    def to_json(self) -> Json:
        return {
            "format": RULE_FORMAT,
            "version": max(self.model.version, self.policy.version),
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
            Decisions.of(classes, refers=width > size),
            load_model(records.entry(record, "model", dict), classes),
            load_policy(records.entry(record, "policy", dict), classes, width),
            None if conditions is None else Conditions.from_json(conditions, size, width),
            None if certificate is None else Certificate.from_json(certificate, size),
        )
