"""Parts of the population, in each of which every limit must hold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rocfront.problem.classes import factorize, label_text, natural_order
from rocfront.problem.errors import InputError, listing
from rocfront.problem.frames import as_pandas
from rocfront.problem.types import Bools, Data, Ints, Label

MOST_SUBGROUPS = 200


@dataclass(frozen=True, eq=False)
class Subgroups:
    """Each value of each of some columns. Those of different columns overlap.

    Attributes
    ----------
    columns : tuple of str
        A column that had no name has the empty one.
    values : tuple of (int, label)
        Each subgroup's column and value.
    codes : ndarray of shape (rows, columns)
        The positions of each row's subgroups.
    """

    columns: tuple[str, ...]
    values: tuple[tuple[int, Label], ...]
    codes: Ints

    @classmethod
    def checked(cls, subgroup: Data) -> Self:
        """Check one column, or several as a frame or a mapping."""
        given = as_pandas(subgroup)
        if not isinstance(given, Mapping) and not hasattr(given, "columns"):
            given = {column_name(given): given}
        values: list[tuple[int, Label]] = []
        codes = []
        for position, (_, column) in enumerate(given.items()):
            numbers, distinct = factorize(column, "subgroup")
            if len(values) + len(distinct) > MOST_SUBGROUPS:
                raise InputError(
                    f"There are over {MOST_SUBGROUPS} subgroups. Pool the small ones, or cut "
                    "numbers into bands. For several rows of one case, use --group (groups=)."
                )
            found = {label_text(value): _plain(value) for value in distinct}
            texts = natural_order(found)
            places = [len(values) + texts.index(label_text(value)) for value in distinct]
            codes.append(np.array(places, dtype=np.int64)[numbers])
            values += [(position, found[text]) for text in texts]
        if len({len(column) for column in codes}) != 1:
            raise InputError("subgroup must be one column, or several of the same length.")
        return cls(
            tuple(str(name) for name, _ in given.items()), (*values,), np.column_stack(codes)
        )

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def names(self) -> tuple[Label, ...]:
        """The values, which are written as ``column=value`` where there are several columns."""
        if len(self.columns) == 1:
            return tuple(value for _, value in self.values)
        return tuple(f"{self.columns[at]}={label_text(value)}" for at, value in self.values)

    def members(self, subgroup: int) -> Bools:
        """Mark the rows of one subgroup."""
        return np.asarray(self.codes[:, self.values[subgroup][0]] == subgroup)

    def positions(self) -> list[Ints]:
        """List the rows of each subgroup."""
        return [np.flatnonzero(self.members(subgroup)) for subgroup in range(len(self.values))]

    def take(self, rows: Ints | Bools) -> Self:
        """Return some of the rows."""
        return replace(self, codes=self.codes[rows])

    def after(self, first: Self) -> Self:
        """Renumber these so that the subgroups of ``first`` keep their positions, rows or none."""
        if len(self.columns) > 1 or len(first.columns) > 1:
            if set(self.columns) != set(first.columns):
                raise InputError(
                    f"The subgroups come from {listing(first.columns)}, but those of the test "
                    f"rows from {listing(self.columns)}. Give the same columns."
                )
            order = [self.columns.index(column) for column in first.columns]
        else:
            order = [0]
        ours = [(order.index(at), value) for at, value in self.values]
        known = {(at, label_text(value)): (at, value) for at, value in first.values}
        for at, value in ours:
            known.setdefault((at, label_text(value)), (at, value))
        places = np.array([list(known).index((at, label_text(value))) for at, value in ours])
        return type(self)(first.columns, tuple(known.values()), places[self.codes[:, order]])


def column_name(column: Data) -> str:
    """Return a series' name, or the empty one."""
    name = getattr(column, "name", None)
    return name if isinstance(name, str) else ""


def _plain(value: object) -> Label:
    item = value.item() if isinstance(value, np.generic) else value
    return item if isinstance(item, str | int | float) else str(value)
