"""The confusion counts of many least-risk rules on the same rows."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rocfront.kernels.compiled import plain_floats
from rocfront.kernels.risk import least_risk
from rocfront.kernels.threads import map_threads, over_slices
from rocfront.problem.rows import whole_weights
from rocfront.problem.types import Floats, Ints

if TYPE_CHECKING:
    from rocfront.kernels.tree import Tree

# A float32 holds a set of so many decisions.
_MOST_IN_LANES = 24
# Up to so many rules, deciding each row costs less than building the trees.
_FEW_RULES = 4
_CELLS_AT_ONCE = 1 << 16


class RiskCounter:
    """Rows arranged once, to be counted under many loss matrices.

    Parameters
    ----------
    y : ndarray of shape (n,)
        Each row's class.
    posteriors : ndarray of shape (n, Q)
        Finite.
    weights : ndarray of shape (n,), optional
        Positive.
    """

    def __init__(
        self,
        y: Ints,
        posteriors: Floats,
        weights: Floats | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._y, self._posteriors, self._n_jobs = y, plain_floats(posteriors), n_jobs
        self._weights, self._unit = (
            (np.ones(len(y), dtype=np.int64), 1.0) if weights is None else whole_weights(weights)
        )

    def __call__(self, losses: Floats) -> Floats:
        """Return counts of shape (m, Q, decisions) for losses of that shape."""
        losses = plain_floats(losses)
        counts = np.zeros(losses.shape, dtype=np.int64)
        if len(losses) > _FEW_RULES and max(losses.shape[1:]) <= _MOST_IN_LANES:
            self._count_on_trees(losses, counts)
        else:
            for loss, cells in zip(losses, counts, strict=True):
                decisions = least_risk(self._posteriors, loss, self._n_jobs)
                np.add.at(cells.ravel(), self._y * loss.shape[1] + decisions, self._weights)
        return np.multiply(counts, self._unit, dtype=np.float64)

    def _count_on_trees(self, losses: Floats, counts: Ints) -> None:
        from rocfront.kernels.tree_counting import count_on_trees  # Loads Numba.

        trees, step = self._trees, 1 + _CELLS_AT_ONCE // losses[0].size

        def count(part: slice) -> None:
            for start in range(0, len(losses[part]), step):
                some = slice(start, start + step)
                count_on_trees(trees, losses[part][some], counts[part][some])

        least = 1 + 20_000_000 // (self._posteriors.size + 1_000)
        over_slices(count, len(losses), self._n_jobs, least)

    @cached_property
    def _trees(self) -> "dict[int, Tree]":
        from rocfront.kernels.tree import build_tree

        def plant(true: int) -> "Tree":
            rows = np.flatnonzero(self._y == true)
            return build_tree(self._posteriors.take(rows, axis=0), self._weights[rows])

        present = np.flatnonzero(np.bincount(self._y)).tolist()
        trees = map_threads(plant, present, self._n_jobs if len(self._y) > 20_000 else 1)
        return dict(zip(present, trees, strict=True))
