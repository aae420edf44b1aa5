"""What a rule can decide."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.capacity import MAX_CLASSES
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Bools, Data, Ints, Label

REFER = "refer"


@dataclass(frozen=True)
class Decisions:
    """The columns of every matrix whose rows are the true classes.

    Attributes
    ----------
    classes : Classes
    actions : tuple of str
        The decisions that call no class, and so are neither right nor wrong, such as a referral.
    calls_classes : bool
        Whether a decision for each class comes before them.
    """

    classes: Classes
    actions: tuple[str, ...] = ()
    calls_classes: bool = True

    @classmethod
    def checked(cls, classes: Classes, *, refers: bool = False, actions: Data = None) -> Self:
        """Return the user's actions, or else the classes and perhaps a referral."""
        if actions is None:
            if refers and classes.find(REFER) is not None:
                raise InputError(
                    f"A class is named {REFER!r}, as the referral is. Rename the class."
                )
            return cls(classes, (REFER,) * refers)
        names = () if isinstance(actions, str | set) else tuple(map(label_text, actions))
        if not 2 <= len(set(names) - {""}) == len(names) <= MAX_CLASSES:
            raise InputError(
                f"The actions are {actions!r}. List from 2 to {MAX_CLASSES:,} different names, "
                'such as ["approve", "decline"].'
            )
        if refers:
            raise InputError(
                "--actions (actions=) replace the classes as decisions, so they do not go with "
                "--refer, --min-accuracy or --min-precision any=. Make a referral one of the "
                "actions, and limit an action with --min-precision CLASS:ACTION."
            )
        return cls(classes, names, calls_classes=False)

    def __len__(self) -> int:
        return self.n_calls + len(self.actions)

    @property
    def n_calls(self) -> int:
        """How many of the decisions, from the first, call the class of their position."""
        return len(self.classes) * self.calls_classes

    @property
    def refers(self) -> bool:
        """Whether these are the classes and then a referral."""
        return self.calls_classes and bool(self.actions)

    @property
    def names(self) -> tuple[Label, ...]:
        return (*self.classes.names[: self.n_calls], *self.actions)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(map(label_text, self.names))

    @property
    def shape(self) -> tuple[int, int]:
        """That of a table of classes by decisions."""
        return len(self.classes), len(self)

    @property
    def calls(self) -> Bools:
        """Mark the decisions that call a class."""
        return np.arange(len(self)) < self.n_calls

    @property
    def right(self) -> Bools:
        """Mark the cells whose decision calls the true class."""
        return np.eye(*self.shape, dtype=bool) & self.calls

    @property
    def wrong(self) -> Bools:
        """Mark the cells whose decision calls another class."""
        return ~np.eye(*self.shape, dtype=bool) & self.calls

    def outcome(self, decision: int) -> str:
        """Say what became of a row that got this decision."""
        if decision < self.n_calls:
            return f"called {self.texts[decision]}"
        return "referred" if self.refers else f"given {self.texts[decision]}"

    def find(self, name: object) -> int | None:
        """Return the position of a decision, or None."""
        if label_text(name) in self.actions:
            return self.n_calls + self.actions.index(label_text(name))
        return self.classes.find(name) if self.calls_classes else None

    def index(self, name: object, where: str) -> int:
        """Return the position of a decision that the user named in ``where``."""
        position = self.find(name)
        if position is not None and position >= self.n_calls:
            return position
        if not self.calls_classes:
            raise InputError(
                f"There is no action {label_text(name)!r} (in {where}). "
                f"The actions are {listing(self.actions)}."
            )
        if position is None and name == REFER:
            raise InputError(
                f"{REFER!r} (in {where}) is a decision only once it has a cost. "
                "Add --refer COST (refer=COST)."
            )
        return self.classes.index(name, where)

    def cell(self, key: object, where: str) -> tuple[int | None, int | None]:
        """Return the positions that a pair (true class, decision) names. None is any."""
        if not isinstance(key, tuple) or len(key) != 2:
            raise InputError(f"The key {key!r} of {where} must be a pair: (true class, decision).")
        true, decision = key
        return (
            None if is_any(true, self.classes) else self.classes.index(true, where),
            None if is_any(decision, self) else self.index(decision, where),
        )

    def decode(self, positions: Ints, refer_label: Label | None = None) -> NDArray[Any]:
        """Turn positions into labels of the type that the user gave."""
        labels = [*self.classes.labels[: self.n_calls], *self.actions]
        if refer_label is not None and self.refers:
            if self.classes.find(refer_label) is not None:
                raise InputError(f"The refer_label {refer_label!r} is a class. Choose another.")
            labels[-1] = refer_label
        mixed = len({type(label) for label in labels}) > 1
        return np.array(labels, dtype=object if mixed else None)[positions]


def is_any(name: object, among: Classes | Decisions) -> bool:
    """Tell whether a name stands for every class, or every decision."""
    return name in ("any", "*") and among.find(name) is None
