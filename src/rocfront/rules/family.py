"""Rules among which one is to be picked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from rocfront.evidence.tally import Tally
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints
from rocfront.rules.model import Model
from rocfront.rules.policies import LeastRisk
from rocfront.rules.rule import RuleRecord

# Members mostly share a model, so its posteriors are kept for as long as the rows live.
_POSTERIORS: WeakKeyDictionary[Rows, tuple[Model, Floats]] = WeakKeyDictionary()


class RuleFamily(ABC):
    """Numbered rules. A family says how to make each; `count` may add a fast path."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def rule(self, member: int) -> RuleRecord:
        """Return one member."""

    def decide(self, member: int, rows: Rows, n_jobs: int | None = None) -> Ints:
        """Return one member's decision for each row."""
        rule = self.rule(member)
        if isinstance(rule.policy, LeastRisk):
            return rule.policy.choose(posteriors_on(rows, rule.model), rows.amounts, n_jobs)
        return rule.decide(rows.inputs, np.random.default_rng(0), rows.amounts)

    def count(self, rows: Rows, n_jobs: int | None = None) -> Floats:
        """Return every member's confusion counts."""
        members, width = range(len(self)), len(self.rule(0).decision_set)
        return np.array([rows.count(self.decide(i, rows, n_jobs), width) for i in members])

    def tally(self, rows: Rows, n_jobs: int | None = None) -> Tally:
        """Return every member's sums, by cell and subgroup."""
        return Tally.of(rows, lambda part: self.count(part, n_jobs))


def posteriors_on(rows: Rows, model: Model) -> Floats:
    """Return a model's class probabilities for some rows. They must not be written to."""
    known = _POSTERIORS.get(rows)
    if known is None or known[0] is not model:
        known = _POSTERIORS[rows] = model, model.posteriors(rows.inputs)
    return known[1]


@dataclass(frozen=True, eq=False)
class Extended(RuleFamily):
    """A family, and after its members some more rules."""

    family: RuleFamily
    more: Sequence[RuleRecord]

    def __len__(self) -> int:
        return len(self.family) + len(self.more)

    def rule(self, member: int) -> RuleRecord:
        beyond = member - len(self.family)
        return self.family.rule(member) if beyond < 0 else self.more[beyond]
