"""Limits: each caps the chance of an event, given a condition.

A kind of limit is one constructor, and its line in `KINDS`. Nothing else asks for a limit's kind.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from rocfront.problem.cells import Cells, marked
from rocfront.problem.decisions import Decisions, is_any
from rocfront.problem.errors import InputError
from rocfront.problem.types import Json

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


@dataclass(frozen=True, eq=False)
class Limit:
    """``P(event | condition) <= cap``, where the event's cells are among the condition's.

    Attributes
    ----------
    subject : str
        The limited figure in words.
    is_floor : bool
        Whether that figure is one minus the chance, and so must stay above ``bound``.
    kind, true, called : str, int or None, int or None
        What it was made from.
    is_optional : bool
        Whether it may be dropped, if the rule then never takes the decision ``called``.
    largest : float or None
        Where it is tested on groups or weights, a larger unit counts as one of this size.
    """

    event: Cells
    condition: Cells
    subject: str
    is_floor: bool = False
    bound: float = 1.0
    kind: str = ""
    true: int | None = None
    called: int | None = None
    is_optional: bool = False
    largest: float | None = None

    @classmethod
    def of(
        cls, kind: str, decisions: Decisions, true: int | None, called: int | None, bound: float
    ) -> "Limit":
        """Make a limit of a named kind. None stands for any class or decision."""
        figure = KINDS[kind].constructor(decisions, true, called)
        return replace(figure, bound=bound, kind=kind, true=true, called=called)

    @property
    def cap(self) -> float:
        """The most that the chance may be."""
        return self.as_stated(self.bound)

    @property
    def pools_classes(self) -> bool:
        """Whether it depends on the class mix."""
        return bool(self.condition.classes.sum() > 1)

    @property
    def is_conditional(self) -> bool:
        """Whether the rule's own decisions choose the rows that it is a share of."""
        return not self.condition.decisions.all()

    def as_stated(self, ratio: float) -> float:
        """Turn the chance into the figure that the user named, or back."""
        return float(1 - ratio if self.is_floor else ratio)

    def rounded_outward(self, ratio: float) -> float:
        """Return the tightest bound of three digits that a chance meets."""
        scale = 10.0 ** (2 - np.floor(np.log10(ratio))) if ratio > 0 else 1.0
        return round(self.as_stated(np.ceil(ratio * scale * (1 - SLACK)) / scale), 15)

    def within(self, subgroup: int, name: str) -> Self:
        """Return the same limit on the rows of one subgroup."""
        event, condition = (replace(c, subgroup=subgroup) for c in (self.event, self.condition))
        return replace(self, event=event, condition=condition, subject=f"{self.subject} in {name}")

    def describe(self) -> str:
        """State the limit in words."""
        return f"{self.subject}: {'at least' if self.is_floor else 'at most'} {percent(self.bound)}"

    def to_json(self) -> Json:
        return {"kind": self.kind, "true": self.true, "called": self.called, "bound": self.bound}

    @classmethod
    def from_json(cls, record: Json, decisions: Decisions) -> "Limit":
        kind, true, called = record["kind"], record["true"], record["called"]
        n_classes, n_decisions = decisions.shape
        if kind not in KINDS or (true or 0) >= n_classes or (called or 0) >= n_decisions:
            raise InputError("a limit does not fit the classes")
        return cls.of(kind, decisions, true, called, record["bound"])


def rate(decisions: Decisions, true: int | None, called: int | None) -> Limit:
    """The share of a class, or of the other classes, that gets a decision, or any wrong call."""
    size, width = decisions.shape
    is_call = called is not None and called < decisions.n_calls
    if is_call and true == called:
        raise InputError(
            f"Calling {decisions.texts[called or 0]!r} by its name is right, so it takes no "
            "limit. For a floor on it, use --min-recall (min_recall)."
        )
    if called is None and not decisions.calls_classes:
        raise InputError("No action is wrong in itself, so a limit must name one: CLASS:ACTION.")
    classes = ~marked(size, called) if true is None and is_call else marked(size, true)
    if called is not None:
        event = Cells(classes, marked(width, called))
    elif true is not None:
        event = Cells(classes, decisions.wrong[true])
    else:
        event = Cells(classes, decisions.calls, errors_only=True)
    everyone = "other rows" if is_call else "all rows"
    who = everyone if true is None else f"true {decisions.classes.texts[true]}"
    outcome = "called wrongly" if called is None else decisions.outcome(called)
    return Limit(event, Cells(classes, marked(width, None)), f"{who} {outcome}")


def recall(decisions: Decisions, true: int | None, called: int | None) -> Limit:
    """The share of a class that is called so, or that gets a named decision."""
    true, called = _class_and_decision(decisions, true, called, "--min-recall")
    size, width = decisions.shape
    classes, name = marked(size, true), decisions.classes.texts[true]
    is_plain = decisions.right[true, called]
    subject = f"recall of {name}" if is_plain else f"true {name} {decisions.outcome(called)}"
    event = Cells(classes, ~marked(width, called))
    return Limit(event, Cells(classes, marked(width, None)), subject, is_floor=True)


def precision(decisions: Decisions, true: int | None, called: int | None) -> Limit:
    """The share of the rows given a decision that is of the class it calls, or of a named one."""
    true, called = _class_and_decision(decisions, true, called, "--min-precision")
    size, width = decisions.shape
    column, name = marked(width, called), decisions.classes.texts[true]
    is_plain = true == called < decisions.n_calls
    among = f"true {name} among the rows {decisions.outcome(called)}"
    event, condition = Cells(~marked(size, true), column), Cells(marked(size, None), column)
    return Limit(event, condition, f"precision of {name}" if is_plain else among, is_floor=True)


def share(decisions: Decisions, true: int | None, called: int | None) -> Limit:
    """The share of all rows that gets a decision."""
    if true is not None or called is None:
        raise InputError("--max-share (max_share) takes one decision. For a class, use --limit.")
    size, width = decisions.shape
    event = Cells(marked(size, None), marked(width, called))
    condition = replace(event, decisions=marked(width, None))
    return Limit(event, condition, f"all rows {decisions.outcome(called)}")


def accuracy(decisions: Decisions, true: int | None = None, called: int | None = None) -> Limit:
    """The share of the decided rows that is called right."""
    decided = Cells(marked(len(decisions.classes), None), decisions.calls)
    event = replace(decided, errors_only=True)
    return Limit(event, decided, "accuracy of the decided rows", is_floor=True)


def _class_and_decision(
    decisions: Decisions, true: int | None, called: int | None, flag: str
) -> tuple[int, int]:
    """Complete a pair of which one may be named alone, for the call of a class."""
    if true is not None and called is not None:
        return true, called
    named = true if called is None else called
    if named is None or named >= decisions.n_calls:
        form = "a class" if decisions.calls_classes else "CLASS:ACTION, in Python (class, action)"
        raise InputError(f"{flag} must name {form}.")
    return named, named


class Kind(NamedTuple):
    """A constructor, the argument of `pick` that asks for it, and what a key there names."""

    constructor: Callable[[Decisions, int | None, int | None], Limit]
    argument: str
    key: Literal["pair", "class", "decision", "nothing"]


KINDS = {
    "rate": Kind(rate, "limits", "pair"),
    "recall": Kind(recall, "min_recall", "class"),
    "precision": Kind(precision, "min_precision", "decision"),
    "share": Kind(share, "max_share", "decision"),
    "accuracy": Kind(accuracy, "min_accuracy", "nothing"),
}


def parse_limits(decisions: Decisions, **arguments: Any) -> tuple[Limit, ...]:
    """Check the user's limits, which go by name."""
    kinds = {kind.argument: name for name, kind in KINDS.items()}
    given = {kinds[argument]: value for argument, value in arguments.items() if value is not None}
    return tuple(
        limit for name in KINDS if name in given for limit in _parsed(name, given[name], decisions)
    )


def _parsed(name: str, given: Any, decisions: Decisions) -> Iterator[Limit]:
    _, argument, key_names = KINDS[name]
    if key_names == "nothing":
        yield Limit.of(name, decisions, None, None, _checked_bound(given, argument))
        return
    if not hasattr(given, "items"):
        key = '("sick", "well")' if key_names == "pair" else '"sick"'
        raise InputError(f"{argument} must be a mapping, such as {{{key}: 0.05}}.")
    bounds: Mapping[Any, Any] = dict(given.items())
    for key, value in bounds.items():
        bound = _checked_bound(value, key)
        if isinstance(key, tuple) or key_names == "pair":
            yield Limit.of(name, decisions, *decisions.cell(key, argument), bound)
        elif name == "precision" and is_any(key, decisions):
            named = set(map(decisions.find, bounds))
            for called in sorted(set(range(decisions.n_calls)) - named):
                yield replace(Limit.of(name, decisions, None, called, bound), is_optional=True)
        elif key_names == "class":
            yield Limit.of(name, decisions, decisions.classes.index(key, argument), None, bound)
        else:
            yield Limit.of(name, decisions, None, decisions.index(key, argument), bound)


def _checked_bound(bound: object, key: object) -> float:
    if not isinstance(bound, Real) or not 0 <= float(bound) <= 1:
        raise InputError(
            f"The limit on {key!r} is {bound!r}. Give a share from 0 to 1: five percent is 0.05, "
            "or 5% on the command line."
        )
    return float(bound)
