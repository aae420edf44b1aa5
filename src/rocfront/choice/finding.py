"""What each way of finding a rule is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.choice.candidates import Lots
from rocfront.evidence.bounds import checked_confidence
from rocfront.kernels.threads import thread_count
from rocfront.problem.conditions import Conditions
from rocfront.problem.rows import Rows
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Evaluation, Floats, Progress, no_progress
from rocfront.rules.certificate import Certificate
from rocfront.rules.mixture import Mixture
from rocfront.rules.model import Policy
from rocfront.rules.score_model import ScoreModel


@dataclass(frozen=True, eq=False)
class Request:
    """The checked arguments of `pick`, apart from the rows."""

    conditions: Conditions
    confidence: float
    certify: bool
    randomize: bool
    rng: np.random.Generator
    n_jobs: int
    progress: Progress = no_progress

    @classmethod
    def checked(
        cls,
        conditions: Conditions,
        confidence: float,
        certify: bool,
        randomize: bool,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> Self:
        level, rng = checked_confidence(confidence), generator(random_state)
        return cls(conditions, level, certify, randomize, rng, thread_count(n_jobs))

    @property
    def n_decisions(self) -> int:
        return int(self.conditions.costs.shape[1])

    @property
    def risk(self) -> float:
        return 1 - self.confidence


@dataclass(frozen=True, eq=False)
class Finding:
    """A policy, its counts on the rows that its figures come from, and how it was found."""

    model: ScoreModel
    policy: Policy
    sample: Rows
    counts: Floats
    evaluation: Evaluation
    note: str
    certificate: Certificate | None = None
    warnings: tuple[str, ...] = ()


def policy_of(lots: Lots, policy: Callable[[int], Policy]) -> Policy:
    """Return the policy of one candidate, or the mixture of several."""
    if len(lots) == 1:
        return policy(*lots)
    return Mixture(np.array(list(lots.values())), tuple((policy(index), None) for index in lots))
