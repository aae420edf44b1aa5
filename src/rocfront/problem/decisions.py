"""What a rule can decide."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError
from rocfront.problem.types import Bools, Ints, Label

REFER = "refer"


@dataclass(frozen=True)
class Decisions:
    """The columns of every matrix whose rows are the true classes.

    Attributes
    ----------
    classes : Classes
    actions : tuple of str
        The decisions that call no class, such as a referral. They come after those that do.
    """

    classes: Classes
    actions: tuple[str, ...] = ()

    @classmethod
    def of(cls, classes: Classes, *, refers: bool) -> Self:
        """Return the classes, and after them perhaps a referral."""
        if refers and classes.find(REFER) is not None:
            raise InputError(f"A class is named {REFER!r}, as the referral is. Rename the class.")
        return cls(classes, (REFER,) * refers)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def names(self) -> tuple[Label, ...]:
        return (*self.classes.names, *self.actions)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(map(label_text, self.names))

    @property
    def shape(self) -> tuple[int, int]:
        """That of a table of classes by decisions."""
        return len(self.classes), len(self)

    @cached_property
    def right(self) -> Bools:
        """Mark the cells whose decision calls the true class."""
        return np.eye(*self.shape, dtype=bool)

    @cached_property
    def wrong(self) -> Bools:
        """Mark the cells whose decision calls another class. An action is not among them."""
        return self.right.any(axis=0) & ~self.right

    def index(self, name: object, where: str) -> int:
        """Return the position of a decision that the user named in ``where``."""
        if name in self.actions:
            return self.names.index(name)
        if name == REFER and self.classes.find(name) is None:
            raise InputError(
                f"{REFER!r} (in {where}) is a decision only once it has a cost. "
                "Add --refer COST (refer=COST)."
            )
        return self.classes.index(name, where)

    def decode(self, positions: Ints) -> NDArray[Any]:
        """Turn positions into labels of the type that the user gave."""
        labels = (*self.classes.labels, *self.actions)
        mixed = len({type(label) for label in labels}) > 1
        return np.array(labels, dtype=object if mixed else None)[positions]
