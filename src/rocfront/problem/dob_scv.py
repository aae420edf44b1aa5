"""Distribution optimally balanced stratified cross-validation (Moreno-Torres et al. 2012)."""

import numpy as np

from rocfront.problem.errors import InputError
from rocfront.problem.features import FeatureTable
from rocfront.problem.preparation import Preparation
from rocfront.problem.types import Ints

# The time grows with the square of this.
MOST_ROWS_IN_A_CLASS = 100_000


def check_dob_size(y: Ints) -> None:
    """Refuse a class that would take too long to split."""
    largest = np.bincount(y).max()
    if largest > MOST_ROWS_IN_A_CLASS:
        raise InputError(
            f"A class has {largest:,} rows, over the limit of {MOST_ROWS_IN_A_CLASS:,} for "
            "DOB-SCV. Use plain stratified splits."
        )


def dob_folds(table: FeatureTable, y: Ints, n_folds: int, rng: np.random.Generator) -> Ints:
    """Give each row a fold, so that near rows of one class fall in different folds.

    In each class, a random unassigned row goes to fold 0 and its nearest unassigned classmates to
    the other folds, nearest first. Distance is Euclidean on inputs scaled to [0, 1].
    """
    check_dob_size(y)
    rows = Preparation.fit(table).transform(table)
    scaled = (rows - rows.min(axis=0)) / np.ptp(rows, axis=0)
    folds = np.empty(len(y), np.int64)
    for code in np.unique(y):
        # Shuffled once, so the last one left is a random one, and ties in distance fall at random.
        members = rng.permutation(np.flatnonzero(y == code))
        points, left = scaled[members], len(members)
        while left:
            gaps = points[:left] - points[left - 1]
            squares = np.einsum("ij,ij->i", gaps, gaps)
            squares[left - 1] = -1.0
            taken = []
            for fold in range(min(n_folds, left)):
                taken.append(int(squares.argmin()))
                squares[taken[-1]] = np.inf
                folds[members[taken[-1]]] = fold
            for place in sorted(taken, reverse=True):
                left -= 1
                members[place], points[place] = members[left], points[left]
    return folds
