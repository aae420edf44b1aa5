"""A policy that follows one of several others, at random."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.limits import percent
from rocfront.problem.types import Floats, Ints, Json
from rocfront.rules.model import Model, Policy, tagged


def drawn_parts(shares: Floats, n_rows: int, rng: np.random.Generator) -> Ints:
    """Draw, for each row, the part that decides it."""
    return np.searchsorted(np.cumsum(shares)[:-1], rng.random(n_rows), side="right")


@dataclass(frozen=True, eq=False)
class Mixture(Policy):
    """For each row afresh, follow part i with probability ``shares[i]``.

    A part is a policy and its own model, or None where it uses the rule's.
    """

    kind = "mixture"
    shares: Floats
    parts: tuple[tuple[Policy, Model | None], ...]

    @property
    def version(self) -> int:
        return max(each.version for part in self.parts for each in part if each is not None)

    def decide(
        self, model: Model, x: NDArray[Any], rng: np.random.Generator, amounts: Floats | None = None
    ) -> Ints:
        drawn = drawn_parts(self.shares, len(x), rng)
        decisions = np.empty(len(x), dtype=np.int64)
        for part, (policy, own_model) in enumerate(self.parts):
            if (rows := drawn == part).any():
                own_amounts = None if amounts is None else amounts[rows]
                decisions[rows] = policy.decide(own_model or model, x[rows], rng, own_amounts)
        return decisions

    def branches(
        self, model: Model, x: NDArray[Any], amounts: Floats | None
    ) -> tuple[Floats, Ints]:
        parts = [policy.branches(own or model, x, amounts)[1] for policy, own in self.parts]
        return self.shares, np.concatenate(parts)

    def describe(self, model: Model, decisions: tuple[str, ...]) -> str:
        shares = ", ".join(percent(share) for share in self.shares)
        return f"For each row, draw one of {len(self.parts)} rules at random ({shares})."

    def to_json(self) -> Json:
        parts = [
            {"policy": tagged(policy), "model": None if model is None else tagged(model)}
            for policy, model in self.parts
        ]
        return {"shares": self.shares.tolist(), "parts": parts}
