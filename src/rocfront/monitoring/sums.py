"""What is kept of a chunk of rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.problem.types import Floats
from rocfront.rules.class_mix import MixSums
from rocfront.rules.rule import RuleRecord


@dataclass(frozen=True, eq=False)
class UnlabelledSums:
    """How many rows got each decision (for a mixture, on average), and what shows their mix."""

    rows: int
    decided: Floats
    mix: MixSums | None
    amount: float

    @classmethod
    def of(cls, rule: RuleRecord, inputs: Floats, amounts: Floats | None) -> Self:
        chances, branches = rule.policy.branches(rule.model, inputs, amounts)
        decided = chances @ [np.bincount(each, minlength=len(rule.decisions)) for each in branches]
        mix = MixSums.of(rule.model, rule.reference, inputs) if rule.reference else None
        return cls(len(inputs), decided, mix, 0.0 if amounts is None else float(amounts.sum()))

    def __add__(self, other: Self) -> Self:
        mix = self.mix and other.mix and self.mix + other.mix
        rows, amount = self.rows + other.rows, self.amount + other.amount
        return type(self)(rows, self.decided + other.decided, mix, amount)
