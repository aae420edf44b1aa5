"""Adding up what was kept of each chunk of rows."""

from collections.abc import Iterable
from typing import Protocol, Self, TypeVar


class Summable(Protocol):
    """Whatever adds to its like."""

    def __add__(self, other: Self, /) -> Self: ...


Sums = TypeVar("Sums", bound=Summable)


def total(parts: Iterable[Sums | None]) -> Sums | None:
    """Add the parts as they come. None stands for no rows.

    >>> total([None, 2, 3]), total([])
    (5, None)
    """
    result = None
    for part in parts:
        if part is not None:
            result = part if result is None else result + part
    return result
