"""What a pick is asked, apart from its rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.evidence.bounds import checked_confidence
from rocfront.kernels.threads import thread_count
from rocfront.problem.conditions import Conditions
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Request:
    """The checked arguments of `pick`."""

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
        *,
        confidence: float = 0.95,
        certify: bool = True,
        randomize: bool = False,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> Self:
        level, rng = checked_confidence(confidence), generator(random_state)
        return cls(conditions, level, certify, randomize, rng, thread_count(n_jobs))

    @property
    def alpha(self) -> float:
        return 1 - self.confidence
