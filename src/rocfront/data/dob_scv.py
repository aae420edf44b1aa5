"""Distribution optimally balanced stratified cross-validation (Moreno-Torres et al. 2012)."""

import numpy as np

from rocfront.data.types import Floats, Ints


def dob_folds(rows: Floats, y: Ints, n_folds: int, rng: np.random.Generator) -> Ints:
    """Give each row a fold, so that near rows of one class fall in different folds.

    In each class, a random unassigned row goes to fold 0 and its nearest unassigned classmates to
    the other folds, nearest first. Distance is Euclidean on features scaled to [0, 1]. The time
    grows with the square of the largest class.
    """
    spans = np.ptp(rows, axis=0)
    scaled = (rows - rows.min(axis=0)) / np.where(spans > 0, spans, 1.0)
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
