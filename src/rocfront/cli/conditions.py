"""Costs, priors and limits, as they are typed."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rocfront.cli.inputs import name_list
from rocfront.io.columns.cost_tables import read_costs
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError
from rocfront.problem.limits import KINDS

_Typed = list[str] | None


@dataclass(frozen=True)
class ConditionFlags:
    """The values of the flags that state conditions. ``limits`` go by their argument of `pick`."""

    cost: _Typed = None
    costs: str | None = None
    prior: _Typed = None
    cost_per_amount: _Typed = None
    costs_per_amount: str | None = None
    refer: float | None = None
    actions: str | None = None
    limits: Mapping[str, _Typed] = field(default_factory=dict)

    def arguments(self, classes: Classes) -> dict[str, Any]:
        """Return them as the arguments of `rocfront.pick`."""
        actions = name_list(self.actions)
        others = {"any", "*", "refer", *(actions or ())}

        def is_known(name: str) -> bool:
            return name in others or classes.find(name) is not None

        def pair(names: str) -> tuple[str, str] | None:
            return _pair(names, is_known)

        def name_or_pair(names: str) -> object:
            return names if is_known(names) else pair(names) or names

        def costs(flag: str, texts: _Typed, file: str | None) -> dict[Any, float] | None:
            files = flag.replace("cost", "costs")
            if file is not None and "=" in file and not Path(file).exists():
                raise InputError(f"{files} takes a file. For one cost, write {flag} {file}.")
            from_file = {} if file is None else read_costs(file, actions)
            return from_file | (_parsed(flag, texts, "TRUE:CALLED=5", pair) or {}) or None

        arguments = {
            "costs": costs("--cost", self.cost, self.costs),
            "costs_per_amount": costs(
                "--cost-per-amount", self.cost_per_amount, self.costs_per_amount
            ),
            "priors": _parsed("--prior", self.prior, "CLASS=5%", str),
            "refer": self.refer,
            "actions": actions,
        }
        for _, argument, key in KINDS.values():
            texts, flag = self.limits.get(argument), f"--{argument.replace('_', '-').rstrip('s')}"
            if key == "pair":
                arguments[argument] = _parsed(flag, texts, "TRUE:CALLED=5%", pair)
            elif key == "nothing":
                arguments[argument] = _only_number(flag, texts)
            else:
                arguments[argument] = _parsed(flag, texts, f"{key.upper()}=5%", name_or_pair)
        return arguments


def _parsed(
    flag: str, texts: _Typed, form: str, key_of: Callable[[str], Any]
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


def _only_number(flag: str, texts: _Typed) -> float | None:
    values = set(map(_number, texts or ()))
    if None in values or len(values) > 1:
        raise InputError(
            f"Cannot read {flag} {' '.join(texts or ())!r}. Give one share: {flag} 95%."
        )
    return next(iter(values), None)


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


def _pair(names: str, is_known: Callable[[str], bool]) -> tuple[str, str] | None:
    """Split at a colon. A name may hold colons too, so the known names decide at which."""

    def known(pair: tuple[str, str]) -> int:
        return sum(map(is_known, pair))

    splits = [(names[:at], names[at + 1 :]) for at, sign in enumerate(names) if sign == ":"]
    if sum(known(pair) == 2 for pair in splits) > 1:
        raise InputError(
            f"{names!r} could name two pairs of classes, since their names hold colons. "
            "Give costs in a file with --costs, or rename the classes."
        )
    return max(splits, key=known, default=None)
