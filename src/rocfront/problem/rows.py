"""Labelled rows, checked and ready to count."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.classes import Classes, factorize, label_text
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.frames import aligned, as_pandas
from rocfront.problem.subgroups import Subgroups, column_name
from rocfront.problem.types import Bools, Data, Floats, Ints

OtherColumns = Callable[[], Mapping[str, Data]]
# The entries of a ``test`` argument, of which all but the first two are optional.
_TEST_PARTS = ("y_true", "rows", "sample_weight", "groups", "subgroup", "amount")
_MOST_GROUPS_LIKE_SUBGROUPS = 12


@dataclass(frozen=True)
class Sampling:
    """Which side columns some rows came with. One that had no name has the empty one."""

    weight: str | None = None
    group: str | None = None
    equal_groups: bool = False
    subgroups: tuple[str, ...] = ()
    amount: str | None = None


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
    common_weight : float
        Where they were all equal, that weight. It matters only to a total.
    groups : ndarray of shape (n,), or None
        Rows that share a number are not independent.
    subgroups : Subgroups or None
    amounts : ndarray of shape (n,), or None
    within_groups : ndarray of shape (n,), or None
        Where each group counts the same, the weights as they were given. ``weights`` then makes
        every group's rows of a class add up to the same.
    weights_are_priors : bool
        Whether the weights differ only between classes, and so change no class's rates.
    sampling : Sampling
    group_names : frozenset of str
        The groups that the user gave, for these rows and any that they were taken from.
    others : callable
        Reads whatever else is known of each row, such as a file's unused columns.
    is_vouched : bool
        Whether the user says that rows which look repeated are separate cases.
    reuse : str or None
        For test rows that turn out not to be new, the warning that says so.
    lacking : str or None
        For test rows without the groups or weights that the first rows had, the like.
    """

    classes: Classes
    y: Ints
    inputs: NDArray[Any]
    weights: Floats | None = None
    groups: Ints | None = None
    subgroups: Subgroups | None = None
    amounts: Floats | None = None
    within_groups: Floats | None = None
    weights_are_priors: bool = False
    common_weight: float = 1.0
    sampling: Sampling = field(default_factory=Sampling)
    group_names: frozenset[str] = frozenset()
    others: OtherColumns = dict
    is_vouched: bool = False
    reuse: str | None = None
    lacking: str | None = None

    @classmethod
    def checked(
        cls,
        classes: Classes,
        y_true: Data,
        inputs: NDArray[Any],
        sample_weight: Data = None,
        groups: Data = None,
        subgroup: Data = None,
        amount: Data = None,
        *,
        equal_groups: bool = False,
        independent: bool = False,
        others: OtherColumns = dict,
    ) -> Self:
        """Check the user's columns, which are in one order. Rows of weight 0 are left out."""
        if equal_groups and groups is None:
            raise InputError("--equal-groups (equal_groups=) needs --group (groups=). Add it.")
        y = classes.encode(y_true)
        weights = None if sample_weight is None else checked_numbers(sample_weight, "weight")
        amounts = None if amount is None else checked_numbers(amount, "amount")
        numbered, names = (None, []) if groups is None else factorize(groups, "groups")
        subgroups = None if subgroup is None else Subgroups.checked(subgroup)
        given = {"rows": inputs, "weights": weights, "groups": numbered, "amounts": amounts}
        for name, column in (*given.items(), ("subgroup values", subgroups)):
            if column is not None and len(column) != len(y):
                raise InputError(
                    f"There are {len(y):,} labels but {len(column):,} {name}. "
                    "Give one of each for every row."
                )
        if len(y) == 0:
            raise InputError("There are no rows. Give at least one.")
        sampling = Sampling(
            None if weights is None else column_name(sample_weight),
            None if groups is None else column_name(groups),
            equal_groups,
            () if subgroups is None else subgroups.columns,
            None if amounts is None else column_name(amount),
        )
        rows = cls(
            classes,
            y,
            inputs,
            groups=None if len(names) == len(y) and not equal_groups else numbered,
            subgroups=subgroups,
            amounts=amounts,
            sampling=sampling,
            group_names=frozenset(map(label_text, names)),
            others=others,
            is_vouched=independent,
        )
        if weights is not None:
            rows = rows._weighted(weights)
        return rows.with_equal_groups() if equal_groups else rows

    @classmethod
    def of_test(
        cls, classes: Classes, test: Any, read: Callable[[Data], NDArray[Any]], **options: Any
    ) -> Self:
        """Check the user's columns as one tuple. ``options`` are those of `checked`."""
        y_true, inputs, *sides = aligned_parts(test)
        return cls.checked(classes, y_true, read(inputs), *sides, **options)

    def _weighted(self, weights: Floats) -> Self:
        if weights.max() < 1e-100:
            raise InputError("Every weight is zero. Give some rows a positive weight.")
        rows, weights = self if weights.all() else self.take(weights > 0), weights[weights > 0]
        if weights.min() == weights.max():
            return replace(rows, common_weight=float(weights[0]))
        of_class = np.zeros(len(self.classes))
        of_class[rows.y] = weights
        are_priors = rows.groups is None and np.array_equal(of_class[rows.y], weights)
        return replace(rows, weights=_exactly_summable(weights), weights_are_priors=are_priors)

    def with_equal_groups(self) -> Self:
        """Reweight, so that a rate is the mean of the groups' rates, and so is a class's share."""
        assert self.groups is not None
        given = self.row_weights if self.within_groups is None else self.within_groups
        size = len(self.classes)
        pairs, pair = np.unique(self.groups * size + self.y, return_inverse=True)
        shares = np.bincount(self.y, given / np.bincount(self.groups, given)[self.groups], size)
        of_pair = shares / np.maximum(np.bincount(pairs % size, minlength=size), 1)
        weights = given / np.bincount(pair, given)[pair] * of_pair[self.y]
        return replace(self, weights=_exactly_summable(weights), within_groups=given)

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints | Bools) -> Self:
        """Return some of the rows."""
        columns = ("y", "inputs", "weights", "groups", "amounts", "within_groups")
        taken = {
            name: values[rows] for name in columns if (values := getattr(self, name)) is not None
        }
        subgroups = None if self.subgroups is None else self.subgroups.take(rows)
        others = dict if self.others is dict else partial(_some_of, self.others, rows)
        return replace(self, **taken, subgroups=subgroups, others=others)

    @cached_property
    def by_subgroup(self) -> tuple[Self, ...]:
        """The rows of each subgroup."""
        if self.subgroups is None:
            return ()
        parts = map(replace(self, subgroups=None).take, self.subgroups.positions())
        is_equalised = self.within_groups is not None
        return tuple(p.with_equal_groups() if is_equalised and len(p) else p for p in parts)

    def joined(self, other: Self) -> Self:
        """Return these rows and then the other's, for figures that need only their weights."""
        parts = (self, other)
        is_plain = self.weights is None and other.weights is None
        return type(self)(
            self.classes,
            np.concatenate([part.y for part in parts]),
            np.concatenate([part.inputs for part in parts]),
            None if is_plain else np.concatenate([part.row_weights for part in parts]),
        )

    @property
    def row_weights(self) -> Floats:
        """The weights, or ones."""
        return np.ones(len(self)) if self.weights is None else self.weights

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
        """Whether the rows are plain independent draws, whose counts are binomial."""
        return self.weights is None and self.groups is None and self.reuse is None

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.reuse, self.few_groups)))

    @property
    def few_groups(self) -> str | None:
        """Where the groups look like parts of the population, the question whether they are."""
        if self.groups is None or not 0 < len(self.group_names) <= _MOST_GROUPS_LIKE_SUBGROUPS:
            return None
        return (
            f"The rows fall in only {counted(len(self.group_names), 'group')}, so they count as "
            "that many independent cases. Did you mean limits and figures for each of them? That "
            "is --subgroup (subgroup=); --group is for several rows of one case."
        )

    @cached_property
    def effective_rows(self) -> Floats:
        """Kish's size of each class, where a group counts once. It plans; no bound rests on it."""
        if self.weights is None and self.groups is None:
            return self.totals
        size, y, weights = len(self.classes), self.y, self.row_weights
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


def aligned_parts(test: Any) -> tuple[Data, ...]:
    """Return labels, inputs and any side columns, with their rows in one order."""
    if not isinstance(test, tuple | list) or not 2 <= len(test) <= len(_TEST_PARTS):
        raise InputError(
            "test must be (labels, rows), optionally followed by weights, groups, subgroups and "
            "amounts, with None for any that is skipped."
        )
    return aligned(**dict(zip(_TEST_PARTS, test, strict=False)))


def checked_numbers(values: Data, noun: str) -> Floats:
    """Return a column of weights or amounts."""
    try:
        numbers = np.asarray(as_pandas(values), dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"The {noun}s are not all numbers. Give one number a row.") from None
    if numbers.ndim != 1:
        raise InputError(f"The {noun}s have shape {numbers.shape}. Give one number a row.")
    bad = np.flatnonzero(~((numbers >= 0) & (numbers < 1e100)))
    if bad.size:
        raise InputError(
            f"The {noun} is negative, missing or infinite in {counted(bad.size, 'row')}, first "
            f"at position {bad[0]}. {noun.capitalize()}s must be 0 or more, and under 1e100."
        )
    return numbers


def whole_weights(weights: Floats) -> tuple[Ints, float]:
    """Express positive weights as whole multiples of one power of two, and return that too.

    Any sum of them is then exact in float64, whatever its order, so equal rates are equal.
    """
    unit = float(np.ldexp(1.0, int(np.frexp(weights.sum())[1]) - 52))
    return np.maximum(np.rint(weights / unit), 1).astype(np.int64), unit


def _exactly_summable(weights: Floats) -> Floats:
    multiples, unit = whole_weights(weights)
    return np.multiply(multiples, unit, dtype=np.float64)


def _some_of(others: OtherColumns, rows: Ints | Bools) -> dict[str, Data]:
    return {name: column[rows] for name, column in others().items()}
