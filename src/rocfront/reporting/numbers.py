"""Writing figures for people, and as JSON."""

import math
from typing import Any

from rocfront.evidence.ratios import Bounded
from rocfront.problem.limits import percent
from rocfront.problem.types import Json


def share_text(share: float) -> str:
    """Write a share as a percentage."""
    return "unknown" if math.isnan(share) else percent(share)


def bounded_text(figure: Bounded) -> str:
    """Write a share with its interval."""
    if math.isnan(figure.value):
        return "no rows"
    return f"{percent(figure.value)} ({percent(figure.lower)[:-1]}-{percent(figure.upper)})"


def count_text(count: float) -> str:
    """Write a count, which weights may have made fractional."""
    return f"{count:,.0f}" if count % 1 == 0 or count >= 1e4 else f"{count:,.5g}"


def cost_text(cost: float, digits: int = 3) -> str:
    """Write a cost to some digits, and a large sum in full.

    >>> cost_text(0.25), cost_text(-14_567_890.3), cost_text(0.0123, digits=2)
    ('0.250', '-14,567,890', '0.012')
    """
    if math.isnan(cost):
        return "unknown"
    return (
        f"{cost:,.0f}"
        if 10 ** (digits - 1) <= abs(cost) < 1e15
        else f"{cost:#.{digits}g}".rstrip(".")
    )


def strict(record: Json) -> Json:
    """Prepare for JSON: named tuples become objects, and NaN, which no rows show, null."""

    def plain(value: Any) -> Any:
        if hasattr(value, "_asdict"):
            value = value._asdict()
        if isinstance(value, dict):
            return {str(key): plain(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        return None if isinstance(value, float) and math.isnan(value) else value

    return {key: plain(value) for key, value in record.items()}
