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

    @classmethod
    def of(cls, rule: RuleRecord, inputs: Floats, amounts: Floats | None) -> Self:
        chances, branches = rule.policy.branches(rule.model, inputs, amounts)
        decided = chances @ [np.bincount(each, minlength=len(rule.decisions)) for each in branches]
        mix = MixSums.of(rule.model, rule.reference, inputs) if rule.reference else None
        return cls(len(inputs), decided, mix)

    def __add__(self, other: Self) -> Self:
        mix = self.mix and other.mix and self.mix + other.mix
        return type(self)(self.rows + other.rows, self.decided + other.decided, mix)
