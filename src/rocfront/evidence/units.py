"""The independent units of some rows: their groups, or else the rows themselves."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocfront.problem.rows import Rows
from rocfront.problem.types import Bools, Floats, Ints


def heaviest_rows(rows: Rows) -> Floats:
    """Return the most that a row of each class may weigh.

    Where rows were sampled by their scores, a class's heavy rows are just those that a rule gets
    wrong, and a small class may show none. So it is allowed the spread of weights that any shows.
    """
    size = len(rows.classes)
    if rows.weights is None:
        return np.ones(size)
    least, most = np.full(size, rows.weights.max(initial=1e-300)), np.zeros(size)
    np.minimum.at(least, rows.y, rows.weights)
    np.maximum.at(most, rows.y, rows.weights)
    spread = 1.0 if rows.within_groups is not None else max((most / least).max(), 1.0)
    return np.asarray(np.maximum(np.minimum(least * spread, most.max()), most.clip(1e-300)))


def largest_units(rows: Rows) -> Floats:
    """Return the most that one unit adds to the weight of each class."""
    largest, size = heaviest_rows(rows), len(rows.classes)
    if rows.groups is not None:
        pairs, pair = np.unique(rows.groups * size + rows.y, return_inverse=True)
        np.maximum.at(largest, pairs % size, np.bincount(pair, rows.weights))
    return largest


@dataclass(frozen=True, eq=False)
class Selected:
    """The rows of some classes, in one subgroup or all.

    Attributes
    ----------
    positions, y, weights : ndarray of shape (selected rows,)
    units : ndarray of shape (selected rows,)
        Numbered from 0, in a random order that is fixed once and for all.
    sizes : ndarray of shape (units,)
        The weight of each unit's selected rows.
    largest : float
        The most that one of them may weigh.
    """

    positions: Ints
    y: Ints
    weights: Floats
    units: Ints
    sizes: Floats
    largest: float


class UnitIndex:
    """Some rows without their inputs, arranged once for all the rules that are measured on them."""

    def __init__(self, rows: Rows) -> None:
        self.rows = replace(rows, inputs=np.empty((len(rows), 0)), others=dict)
        self._selected: dict[tuple[bytes, int | None], Selected] = {}

    @property
    def is_binomial(self) -> bool:
        """Whether each class's counts are those of plain independent rows, up to a factor."""
        rows = self.rows
        return rows.groups is None and (rows.weights is None or rows.weights_are_priors)

    @cached_property
    def units(self) -> Ints:
        """Each row's unit. The order is random, since a file may be sorted by score."""
        groups = np.arange(len(self.rows)) if self.rows.groups is None else self.rows.groups
        return np.random.default_rng(0).permutation(groups.max(initial=0) + 1)[groups]

    @cached_property
    def heaviest(self) -> Floats:
        """The most that a row of each class may weigh."""
        return heaviest_rows(self.rows)

    @cached_property
    def largest_units(self) -> Floats:
        """The most that one unit adds to the weight of each class."""
        return largest_units(self.rows)

    def select(self, classes: Bools, subgroup: int | None = None) -> Selected:
        """Return the rows of the marked classes."""
        key = np.packbits(classes).tobytes(), subgroup
        if key not in self._selected:
            self._selected[key] = self._select(classes, subgroup)
        return self._selected[key]

    def _select(self, classes: Bools, subgroup: int | None) -> Selected:
        rows = self.rows
        positions = np.flatnonzero(classes[rows.y] & self.members(subgroup))
        weights = (rows.row_weights if rows.within_groups is None else rows.within_groups)[
            positions
        ]
        if self.is_binomial:
            units = np.arange(len(positions))
        else:
            present = np.bincount(self.units[positions]) > 0
            units = (np.cumsum(present) - 1)[self.units[positions]]
        sizes = np.bincount(units, weights).astype(np.float64)
        if rows.within_groups is not None:
            weights, sizes, largest = weights / sizes[units], np.ones(len(sizes)), 1.0
        else:
            largest = float(max(sizes.max(initial=0), self.heaviest[classes].max()))
        return Selected(positions, rows.y[positions], weights, units, sizes, largest)

    def members(self, subgroup: int | None) -> Bools:
        """Mark the rows of a subgroup, or all."""
        if subgroup is None or self.rows.subgroups is None:
            return np.ones(len(self.rows), dtype=bool)
        return self.rows.subgroups.members(subgroup)
