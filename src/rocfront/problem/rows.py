"""Labelled rows, checked and ready to count."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.arguments import unmasked
from rocfront.problem.classes import Classes, factorize, label_text
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.types import Bools, Data, Floats, Ints


def whole_weights(weights: Floats) -> tuple[Ints, float]:
    """Express positive weights as whole multiples of one power of two, and return that too.

    Any sum of them is then exact in float64, whatever its order, so equal rates are equal.
    """
    unit = float(np.ldexp(1.0, int(np.frexp(weights.sum())[1]) - 52))
    return np.maximum(np.rint(weights / unit), 1).astype(np.int64), unit


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows whose true class is known.

    Attributes
    ----------
    classes : Classes
    y : ndarray of shape (n,)
        The position of each row's class.
    inputs : ndarray of shape (n, columns)
        The scores or features.
    weights : ndarray of shape (n,), or None
        Positive, and not all equal at the time that they were given.
    groups : ndarray of shape (n,), or None
        Rows that share a number are not independent.
    group_names : frozenset of str
        The groups that the user gave, for these rows and any that they were taken from.
    reuse : str or None
        For test rows that turn out not to be new, the warning that says so.
    """

    classes: Classes
    y: Ints
    inputs: NDArray[Any]
    weights: Floats | None = None
    groups: Ints | None = None
    group_names: frozenset[str] = frozenset()
    reuse: str | None = None

    @classmethod
    def checked(
        cls,
        classes: Classes,
        y_true: Data,
        x: NDArray[Any],
        sample_weight: Data = None,
        groups: Data = None,
    ) -> Self:
        """Check the user's columns against each other. Rows of weight 0 are left out."""
        y = classes.encode(y_true)
        weights = None if sample_weight is None else _checked_weights(sample_weight)
        numbered, names = (None, []) if groups is None else factorize(groups, "groups")
        for name, column in (("rows", x), ("weights", weights), ("groups", numbered)):
            if column is not None and len(column) != len(y):
                raise InputError(
                    f"There are {len(y):,} labels but {len(column):,} {name}. "
                    "Give one of each for every row."
                )
        if len(y) == 0:
            raise InputError("There are no rows. Give at least one.")
        if numbered is not None and numbered.max() + 1 == len(y):
            numbered = None
        sample = cls(classes, y, x, None, numbered, frozenset(map(label_text, names)))
        if weights is None:
            return sample
        if not weights.all():
            sample, weights = sample.take(weights > 0), weights[weights > 0]
        if weights.min() == weights.max():
            return sample
        multiples, unit = whole_weights(weights)
        return replace(sample, weights=np.multiply(multiples, unit, dtype=np.float64))

    @classmethod
    def of_test(cls, classes: Classes, test: Any, read: Callable[[Data], NDArray[Any]]) -> Self:
        """Check separate test rows: labels and rows, then optionally weights and groups."""
        if not isinstance(test, tuple | list) or not 2 <= len(test) <= 4:
            raise InputError(
                "test must be (labels, rows), optionally followed by weights and groups."
            )
        sample = cls.checked(classes, test[0], read(test[1]), *test[2:])
        sample.require_every_class("the test rows")
        return sample

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints | Bools) -> Self:
        """Return some of the rows."""
        return replace(
            self,
            y=self.y[rows],
            inputs=self.inputs[rows],
            weights=None if self.weights is None else self.weights[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def joined(self, other: Self) -> Self:
        """Return these rows and then the other's, for figures that need no groups."""
        parts = (self, other)
        weights = [np.ones(len(p)) if p.weights is None else p.weights for p in parts]
        return type(self)(
            self.classes,
            np.concatenate([part.y for part in parts]),
            np.concatenate([part.inputs for part in parts]),
            None if self.weights is None and other.weights is None else np.concatenate(weights),
        )

    @cached_property
    def support(self) -> Ints:
        """The number of rows of each class."""
        return np.bincount(self.y, minlength=len(self.classes))

    @cached_property
    def totals(self) -> Floats:
        """The weight of each class."""
        return np.bincount(self.y, self.weights, len(self.classes)).astype(np.float64)

    @property
    def shares(self) -> Floats:
        """Each class's share of the weight."""
        return self.totals / float(self.totals.sum())

    @property
    def independent(self) -> bool:
        """Whether the rows are plain independent draws, for which binomial bounds are exact."""
        return self.weights is None and self.groups is None and self.reuse is None

    @property
    def warnings(self) -> tuple[str, ...]:
        return () if self.reuse is None else (self.reuse,)

    @cached_property
    def effective_rows(self) -> Floats:
        """How many independent rows each class is worth (Kish's size; a group counts once)."""
        if self.weights is None and self.groups is None:
            return self.totals
        size = len(self.classes)
        y, weights = self.y, np.ones(len(self)) if self.weights is None else self.weights
        if self.groups is not None:
            cells, cell_of_row = np.unique(self.groups * size + y, return_inverse=True)
            y, weights = cells % size, np.bincount(cell_of_row, weights).astype(np.float64)
        squares = np.bincount(y, (weights / self.totals[y]) ** 2, size)
        return np.divide(1, squares, out=np.zeros(size), where=squares > 0)

    def count(self, decisions: Ints, n_decisions: int | None = None) -> Floats:
        """Return the confusion counts of one decision for each row."""
        size = len(self.classes)
        width = n_decisions or size
        cells = np.bincount(self.y * width + decisions, self.weights, size * width)
        return cells.reshape(size, width).astype(np.float64)

    def require_every_class(self, source: str = "the data") -> None:
        """Refuse rows that leave a class out, since its rates would be undefined."""
        absent = [self.classes.names[index] for index in np.flatnonzero(self.support == 0)]
        if absent:
            raise InputError(
                f"The class {listing(absent)} has no rows in {source}, so its error rates are "
                "undefined. Add rows of it, or leave it out of the classes and scores."
            )


def _checked_weights(sample_weight: Data) -> Floats:
    try:
        weights = np.asarray(unmasked(sample_weight), dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("The weights are not all numbers. Give one number a row.") from None
    if weights.ndim != 1:
        raise InputError(f"The weights have shape {weights.shape}. Give one number a row.")
    bad = np.flatnonzero(~((weights >= 0) & (weights < 1e100)))
    if bad.size:
        raise InputError(
            f"The weight is negative, missing or infinite in {counted(bad.size, 'row')}, first "
            f"at position {bad[0]}. Weights must be 0 or more."
        )
    if weights.size and weights.max() < 1e-100:
        raise InputError("Every weight is zero. Give some rows a positive weight.")
    return weights
