"""Limits on a rule's rates."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, Self, cast

import numpy as np

from rocfront.problem import records
from rocfront.problem.classes import Classes
from rocfront.problem.decisions import REFER
from rocfront.problem.errors import InputError
from rocfront.problem.types import Bools, Json

LimitKind = Literal["rate", "recall", "precision", "share"]

# Rates and limits are both rounded, and 1/10 must meet a limit of 1 - 0.9.
SLACK = 1e-12


def percent(share: float) -> str:
    """Write a share as a percentage, never rounding it to 0% or 100%.

    >>> percent(0.125), percent(0.00003), percent(0.99999)
    ('12.5%', '0.003%', '99.999%')
    """
    digits = 3
    while share < 1 - SLACK and float(f"{100 * share:.{digits}g}") >= 100:
        digits += 1
    text = np.format_float_positional(100 * share, digits, fractional=False, trim="-")
    return f"{text}%"


@dataclass(frozen=True)
class Limit:
    """A bound on one figure of a rule.

    Every kind caps a ratio of two sets of cells of the confusion matrix: see `cells`.

    Attributes
    ----------
    kind : {"rate", "recall", "precision", "share"}
        Recall and precision have a floor; the others have a ceiling.
    true, called : int or None
        Positions among the classes and the decisions. None is any.
    bound : float
    """

    kind: LimitKind
    true: int | None
    called: int | None
    bound: float

    @property
    def is_floor(self) -> bool:
        """Whether the user's figure must stay above the bound."""
        return self.kind in ("recall", "precision")

    @property
    def cap(self) -> float:
        """The most that the ratio of `cells` may be."""
        return self.as_stated(self.bound)

    def as_stated(self, ratio: float) -> float:
        """Turn a ratio of `cells` into the figure that the user named, or back."""
        return float(1 - ratio if self.is_floor else ratio)

    def cells(self, n_classes: int, n_decisions: int) -> tuple[Bools, Bools]:
        """Return the cells that count against the limit, and those that they are a share of."""
        true, called = np.indices((n_classes, n_decisions))
        if self.kind == "precision":
            return (called == self.called) & (true != called), called == self.called
        if self.kind == "share":
            return called == self.called, np.ones(true.shape, dtype=bool)
        among = true != self.called if self.true is None else true == self.true
        if self.kind == "recall":
            return among & (true != called), among
        if self.called is None:
            return among & (true != called) & (called < n_classes), among
        return among & (called == self.called), among

    def rounded_outward(self, ratio: float) -> float:
        """Return the tightest bound of three digits that a ratio of `cells` meets."""
        scale = 10.0 ** (2 - np.floor(np.log10(ratio))) if ratio > 0 else 1.0
        return round(self.as_stated(np.ceil(ratio * scale * (1 - SLACK)) / scale), 15)

    def subject(self, classes: Classes) -> str:
        """Name the limited figure in words."""
        decisions = (*classes.texts, REFER)
        true = None if self.true is None else decisions[self.true]
        called = None if self.called is None else decisions[self.called]
        if self.kind in ("recall", "precision"):
            return f"{self.kind} of {called if true is None else true}"
        referred = self.called == len(classes)
        outcome = (
            "referred" if referred else "called wrongly" if called is None else f"called {called}"
        )
        if true is not None:
            return f"true {true} {outcome}"
        others = self.kind == "rate" and called is not None and not referred
        return f"{'other' if others else 'all'} rows {outcome}"

    def describe(self, classes: Classes) -> str:
        """State the limit in words."""
        side = "at least" if self.is_floor else "at most"
        return f"{self.subject(classes)}: {side} {percent(self.bound)}"

    def to_json(self) -> Json:
        return {"kind": self.kind, "true": self.true, "called": self.called, "bound": self.bound}

    @classmethod
    def from_json(cls, record: Json, n_classes: int, n_decisions: int) -> Self:
        kind = records.one_of(record, "kind", ("rate", "recall", "precision", "share"))
        true = records.optional_entry(record, "true", int)
        called = records.optional_entry(record, "called", int)
        bound = records.number(record, "bound", least=0)
        named = (true is not None, called is not None)
        fits = (
            bound <= 1
            and (true is None or (0 <= true < n_classes and true != called))
            and (called is None or 0 <= called < n_decisions)
            and (kind == "rate" or named == (kind == "recall", kind != "recall"))
        )
        if not fits:
            raise InputError("a limit does not fit the classes")
        return cls(cast(LimitKind, kind), true, called, bound)


def decision_index(classes: Classes, name: object, refers: bool, where: str) -> int:
    """Return the position of a decision: a class, or referral."""
    if name == REFER and classes.find(name) is None:
        if not refers:
            raise InputError(
                f"{REFER!r} (in {where}) is a decision only once it has a cost. "
                "Add --refer COST (refer=COST)."
            )
        return len(classes)
    return classes.index(name, where)


def is_any(classes: Classes, name: object) -> bool:
    """Tell whether a name stands for every class."""
    return name in ("any", "*") and classes.find(name) is None


def checked_mapping(given: Any, name: str, example: str) -> Mapping[Any, Any]:
    """Return an optional argument that must be a mapping."""
    if given is None:
        return {}
    if not hasattr(given, "items"):
        raise InputError(f"{name} must be a mapping, such as {example}.")
    return dict(given.items())


def checked_pair(key: object, name: str) -> tuple[object, object]:
    """Return a key that must be (true, called)."""
    if not isinstance(key, tuple) or len(key) != 2:
        raise InputError(f"The key {key!r} of {name} must be a pair: (true class, called class).")
    return key[0], key[1]


def parse_limits(
    classes: Classes,
    refers: bool,
    limits: Any = None,
    min_recall: Any = None,
    min_precision: Any = None,
    max_share: Any = None,
) -> tuple[Limit, ...]:
    """Check the user's limits, which go by name."""
    found = []
    for key, bound in checked_mapping(limits, "limits", '{("sick", "well"): 0.05}').items():
        true, called = checked_pair(key, "limits")
        row = None if is_any(classes, true) else classes.index(true, "the limits")
        column = (
            None
            if is_any(classes, called)
            else decision_index(classes, called, refers, "the limits")
        )
        if row is not None and row == column:
            raise InputError(
                f"Calling {true!r} {called!r} is no error, so it takes no limit. "
                "For a floor on it, use --min-recall (min_recall)."
            )
        found.append(Limit("rate", row, column, _checked_bound(bound, key)))
    for name, bound in checked_mapping(min_recall, "min_recall", '{"sick": 0.95}').items():
        row = classes.index(name, "the recall limits")
        found.append(Limit("recall", row, None, _checked_bound(bound, name)))
    for name, bound in checked_mapping(min_precision, "min_precision", '{"sick": 0.9}').items():
        column = classes.index(name, "the precision limits")
        found.append(Limit("precision", None, column, _checked_bound(bound, name)))
    for name, bound in checked_mapping(max_share, "max_share", '{"sick": 0.02}').items():
        column = decision_index(classes, name, refers, "the share limits")
        found.append(Limit("share", None, column, _checked_bound(bound, name)))
    return tuple(found)


def _checked_bound(bound: object, key: object) -> float:
    if not isinstance(bound, Real) or not 0 <= float(bound) <= 1:
        raise InputError(
            f"The limit on {key!r} is {bound!r}. Give a share from 0 to 1: five percent is 0.05, "
            "or 5% on the command line."
        )
    return float(bound)
