"""Sets of cells of the table of true classes by decisions."""

from dataclasses import dataclass

import numpy as np

from rocfront.problem.types import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Cells:
    """Every pair of some classes and some decisions. At 1,000 classes a mask would be large.

    Attributes
    ----------
    classes, decisions : ndarray of bool
    errors_only : bool
        Leaves out the cells whose decision has the position of their class.
    subgroup : int or None
        Narrows the set to the rows of one subgroup.
    """

    classes: Bools
    decisions: Bools
    errors_only: bool = False
    subgroup: int | None = None

    @property
    def mask(self) -> Bools:
        """Mark them in a table of shape (classes, decisions)."""
        mask = np.outer(self.classes, self.decisions)
        return mask & ~np.eye(*mask.shape, dtype=bool) if self.errors_only else mask

    def of_class(self, true: int) -> Bools:
        """Mark the decisions of one class's cells."""
        is_right = np.arange(len(self.decisions)) == true
        return np.asarray(self.decisions & self.classes[true] & ~(is_right & self.errors_only))

    def holds(self, y: Ints, decided: Ints) -> Bools:
        """Mark the rows that fall in them, whatever their subgroup."""
        inside = self.classes[y] & self.decisions[decided]
        return np.asarray(inside & (y != decided) if self.errors_only else inside)

    def sums(self, tables: Floats) -> Floats:
        """Add them up class by class, in tables of shape (..., classes, decisions)."""
        if self.errors_only:
            return np.asarray((tables * self.mask).sum(axis=-1))
        return np.asarray(tables[..., self.decisions].sum(axis=-1) * self.classes)


def marked(size: int, position: int | None) -> Bools:
    """Mark one of some positions, or all where it is None."""
    return np.ones(size, dtype=bool) if position is None else np.arange(size) == position
