"""A unit of work that can be sent to another process, and what comes back."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

from rocfront.problem.types import Json


class Job(NamedTuple):
    """A call of ``work(shared[source], task)``."""

    key: str
    source: str
    task: Any


@dataclass(frozen=True)
class Failure:
    """Why a job gave no result."""

    reason: str


Work = Callable[[Any, Any], Json]
# Each job's key and result, as it ends.
Finished = Generator[tuple[str, Json | Failure], None, None]


def attempt(work: Work, data: Any, task: Any) -> Json | Failure:
    """Do one job. Its fault is a result, so that the others go on."""
    try:
        return work(data, task)
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}")
