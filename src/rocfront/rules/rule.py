"""The rule: one row in, one decision out."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rocfront.evidence.reference import Reference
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
_CERTIFIED_ENTRIES = (
    "classes",
    "codes",
    "decisions",
    "model",
    "policy",
    "conditions",
    "certificate",
)


@dataclass(frozen=True, eq=False, repr=False)
class RuleRecord:
    """A model and a policy, with what they were picked for."""

    decision_set: Decisions
    model: Model
    policy: Policy
    conditions: Conditions | None = None
    certificate: Certificate | None = None
    reference: Reference | None = None

    @property
    def class_set(self) -> Classes:
        return self.decision_set.classes

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.class_set.names

    @property
    def decisions(self) -> tuple[Label, ...]:
        return self.decision_set.names

    @property
    def amount_column(self) -> str | None:
        """The name that the amount had, if the rule's costs need one. It may be empty."""
        if self.conditions is None or self.conditions.costs_per_amount is None:
            return None
        return self.conditions.sampling.amount or ""

    def decide(
        self, inputs: Floats, rng: np.random.Generator, amounts: Floats | None = None
    ) -> Ints:
        """Return the position of the decision for each row that the model has read."""
        return self.policy.decide(self.model, inputs, rng, amounts)

    def count(self, rows: Rows) -> Floats:
        """Return the confusion counts on rows that the model has read; a mixture's, on average."""
        chances, branches = self.policy.branches(self.model, rows.inputs, rows.amounts)
        return np.tensordot(chances, [rows.count(b, len(self.decision_set)) for b in branches], 1)

    def describe(self) -> str:
        """Say briefly how the rule decides.

        Returns
        -------
        str
            One sentence.
        """
        return self.policy.describe(self.model, self.decision_set.texts)

    def __repr__(self) -> str:
        certified = ", certified" if self.certificate else ""
        return f"<Rule for {listing(self.classes)}{certified}: {self.describe()}>"

    @property
    def version(self) -> int:
        """The earliest version of the rule file that can hold it."""
        parts = (self.model, self.policy, self.conditions, self.certificate)
        return max(part.version for part in parts if part is not None)

    def to_json(self) -> Json:
        """Return the content of the rule's file.

        Returns
        -------
        dict
            Plain JSON values, as `save` writes them.
        """
        record = {
            "format": RULE_FORMAT,
            "version": self.version,
            **self.class_set.to_json(),
            "decisions": list(self.decisions),
            **({} if self.decision_set.calls_classes else {"actions": True}),
            "model": tagged(self.model),
            "policy": tagged(self.policy),
            "conditions": None if self.conditions is None else self.conditions.to_json(),
            "certificate": None,
        }
        if self.certificate is not None:
            certificate = record["certificate"] = self.certificate.to_json()
            certificate["digest"] = _digest(record)
        if self.reference is not None:
            record["reference"] = self.reference.to_json()
        return record

    @classmethod
    def from_json(cls, record: Json) -> Self:
        """Rebuild a rule from JSON that fits the schema."""
        classes, names = Classes.from_json(record), record["decisions"]
        if record.get("actions"):
            decisions = Decisions.checked(classes, actions=names)
        else:
            decisions = Decisions.checked(classes, refers=len(names) > len(classes))
        if tuple(names) != decisions.names:
            raise InputError(f"the decisions must be the classes, then perhaps {REFER!r}")
        conditions, certificate = record["conditions"], record["certificate"]
        reference = record.get("reference")
        if certificate and "digest" in certificate and certificate["digest"] != _digest(record):
            raise InputError(
                "it was edited after it was certified, so its certificate does not hold. To use "
                'it without one, set "certificate" to null'
            )
        return cls(
            decisions,
            load_model(record["model"], classes),
            load_policy(record["policy"], classes, len(decisions)),
            conditions and Conditions.from_json(conditions, decisions),
            certificate and Certificate.from_json(certificate, len(classes)),
            reference and Reference.from_json(reference, decisions.shape),
        )


def _digest(record: Json) -> str:
    """Hash all that a certificate covers, however its JSON is laid out."""
    digest = hashlib.sha256()

    def add(value: Any) -> None:
        if isinstance(value, dict):
            add([[key, value[key]] for key in sorted(value) if key != "digest"])
        elif isinstance(value, list) and set(map(type, value)) <= {int, float}:
            # Other writers of JSON turn 1.0 into 1, and -0.0 into 0.
            digest.update(b"(" + (np.array(value, dtype="<f8") + 0.0).tobytes() + b")")
        elif isinstance(value, list):
            digest.update(b"[")
            for item in value:
                add([item] if type(item) in (int, float) else item)
            digest.update(b"]")
        else:
            digest.update(json.dumps(value).encode())

    add({key: record.get(key) for key in _CERTIFIED_ENTRIES})
    return digest.hexdigest()
