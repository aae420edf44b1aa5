"""Class names that are short enough for an axis, and can still be told apart."""

import re
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

_LONGEST_KEPT = 20
# Where room is scarce, a name is cut to about this many letters.
_LETTERS_SEEN = 10
_SHORTEST_PART, _LONGEST_PART = 4, 14


def short_names(names: Sequence[str]) -> tuple[str, ...]:
    """Return the names as they are or, if any is too long, each one's number and telling part.

    >>> short_names(["Carcinoma of the lung, type one", "Carcinoma of the lung, type two", "Well"])
    ('#1 type one', '#2 type two', '#3 Well')
    """
    starts = {name[:_LETTERS_SEEN] for name in names}
    if max(map(len, names)) <= _LONGEST_KEPT and len(starts) == len(names):
        return tuple(names)
    return tuple(f"#{number} {_telling_part(name, names)}" for number, name in enumerate(names, 1))


def _shared_start(name: str, other: str) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, name, other)))


def _telling_part(name: str, names: Sequence[str]) -> str:
    if len(name) <= _LONGEST_PART:
        return name
    shared = max(_shared_start(name, other) for other in names if other != name)
    shared = shared if shared >= _LETTERS_SEEN else 0
    words = list(re.finditer(r"[^\W_]+", name))
    latest = min(shared, len(name) - _SHORTEST_PART)
    start = max((word.start() for word in words if word.start() <= latest), default=0)
    if shared - start >= _LETTERS_SEEN:
        start = shared - _LETTERS_SEEN // 2
    part = name[start:]
    if len(part) <= _LONGEST_PART:
        return part
    ends = [word.end() - start for word in words]
    fewest = max(shared - start + 1, _SHORTEST_PART)
    end = min((at for at in ends if fewest <= at <= _LONGEST_PART), default=None)
    return part[:end] if end else f"{part[:_LONGEST_PART]}…"
