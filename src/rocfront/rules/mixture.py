"""A policy that draws lots among others."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.problem import records
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError
from rocfront.problem.limits import percent
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints, Json
from rocfront.rules.model import Model, Policy, tagged


@dataclass(frozen=True, eq=False)
class Mixture(Policy):
    """For each row afresh, follow part i with probability ``shares[i]``.

    A part is a policy and its own model, or None where it uses the rule's.
    """

    kind = "mixture"
    shares: Floats
    parts: tuple[tuple[Policy, Model | None], ...]

    def decide(self, model: Model, x: NDArray[Any], rng: np.random.Generator) -> Ints:
        lots = np.searchsorted(np.cumsum(self.shares)[:-1], rng.random(len(x)), side="right")
        decisions = np.empty(len(x), dtype=np.int64)
        for lot, (policy, own_model) in enumerate(self.parts):
            rows = lots == lot
            if rows.any():
                decisions[rows] = policy.decide(own_model or model, x[rows], rng)
        return decisions

    def count(self, model: Model, sample: Rows, n_decisions: int) -> Floats:
        counts = [policy.count(own or model, sample, n_decisions) for policy, own in self.parts]
        return np.tensordot(self.shares, counts, axes=1)

    def describe(self, model: Model, decisions: tuple[str, ...]) -> str:
        shares = ", ".join(percent(share) for share in self.shares)
        return f"For each row, draw one of {len(self.parts)} rules at random ({shares})."

    def to_json(self) -> Json:
        parts = [
            {"policy": tagged(policy), "model": None if model is None else tagged(model)}
            for policy, model in self.parts
        ]
        return {"shares": self.shares.tolist(), "parts": parts}

    @classmethod
    def from_json(cls, record: Json, classes: Classes, n_decisions: int) -> Self:
        from rocfront.rules.kinds import load_model, load_policy  # It lists this class.

        parts = []
        for part in records.entry(record, "parts", list):
            policy = records.entry(part, "policy", dict)
            if policy.get("kind") == cls.kind:
                raise InputError("a mixture cannot hold a mixture")
            model = records.optional_entry(part, "model", dict)
            own_model = None if model is None else load_model(model, classes)
            parts.append((load_policy(policy, classes, n_decisions), own_model))
        return cls(records.shares(record, "shares", len(parts)), tuple(parts))
