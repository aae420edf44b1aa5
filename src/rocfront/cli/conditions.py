"""Costs, priors and limits, as they are typed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rocfront.io.columns.cost_tables import read_costs
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError


@dataclass(frozen=True)
class ConditionFlags:
    """The values of the flags that state conditions."""

    cost: list[str] | None
    costs: str | None
    prior: list[str] | None
    limit: list[str] | None
    min_recall: list[str] | None
    min_precision: list[str] | None
    max_share: list[str] | None
    refer: float | None

    def arguments(self, classes: Classes) -> dict[str, Any]:
        """Return them as the arguments of `rocfront.pick`."""

        def by_class(flag: str, texts: list[str] | None) -> dict[str, float] | None:
            return _parsed(flag, texts, "CLASS=5%", lambda name: name)

        def by_pair(flag: str, texts: list[str] | None) -> dict[tuple[str, str], float] | None:
            form = f"TRUE:CALLED={'5' if flag == '--cost' else '5%'}"
            return _parsed(flag, texts, form, lambda names: _pair(names, classes))

        if self.costs is not None and "=" in self.costs and not Path(self.costs).exists():
            raise InputError(f"--costs takes a file. For one cost, write --cost {self.costs}.")
        from_file = {} if self.costs is None else read_costs(self.costs)
        return {
            "costs": from_file | (by_pair("--cost", self.cost) or {}),
            "priors": by_class("--prior", self.prior),
            "limits": by_pair("--limit", self.limit),
            "min_recall": by_class("--min-recall", self.min_recall),
            "min_precision": by_class("--min-precision", self.min_precision),
            "max_share": by_class("--max-share", self.max_share),
            "refer": self.refer,
        }


def _parsed(
    flag: str, texts: list[str] | None, form: str, key_of: Callable[[str], Any]
) -> dict[Any, float] | None:
    values: dict[Any, float] = {}
    for text in texts or ():
        names, _, written = text.rpartition("=")
        key, value = key_of(names) if names else None, _number(written)
        if key is None or value is None:
            raise InputError(f"Cannot read {flag} {text!r}. Write it as {flag} {form}.")
        if values.setdefault(key, value) != value:
            raise InputError(f"{flag} gives {names!r} two values. Give it one.")
    return values or None


def _number(text: str) -> float | None:
    digits = text.strip()
    try:
        # The exponent divides by 100 without a second rounding.
        value = float(f"{digits[:-1].strip()}e-2" if digits.endswith("%") else digits)
    except ValueError:
        try:
            value = float(digits.removesuffix("%")) / 100
        except ValueError:
            return None
    return value if math.isfinite(value) else None


def _pair(names: str, classes: Classes) -> tuple[str, str] | None:
    """Split at a colon. A class's name may hold colons too, so the classes decide at which."""

    def known(pair: tuple[str, str]) -> int:
        return sum(name in ("any", "*", "refer") or classes.find(name) is not None for name in pair)

    splits = [(names[:at], names[at + 1 :]) for at, sign in enumerate(names) if sign == ":"]
    if sum(known(pair) == 2 for pair in splits) > 1:
        raise InputError(
            f"{names!r} could name two pairs of classes, since their names hold colons. "
            "Give costs in a file with --costs, or rename the classes."
        )
    return max(splits, key=known, default=None)
