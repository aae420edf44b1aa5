"""The cost matrices that people type: every mistake costs 1, but for a few costly ones.

Among dozens of rates, a search of the whole surface comes near none of these by chance.
"""

import numpy as np

from rocfront.measures.rates import row_keys
from rocfront.problem.types import Floats

# A limit on a rate, a recall or a precision is met by pricing its cell, row or column. So the
# factors run on past any cost that would be typed.
_CELL_FACTORS = (2, 3, 5, 10, 20, 50, 100, 1_000)
_LINE_FACTORS = (1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 300, 1_000, 10_000)
_COMBINED_FACTORS = (2, 3, 4, 5, 7, 10, 15, 20, 30, 50)
# The chance that a combination has a first, a second and a third costly part.
_PARTS = (1, 1, 0.5)


def typed_costs(n_classes: int, n_combinations: int, rng: np.random.Generator) -> Floats:
    """Return equal costs, each cell, row and column made costly alone, and some combinations."""
    true, called = np.indices((n_classes, n_classes))
    equal = (true != called).astype(np.float64)
    cells = np.array([(true == k) & (called == j) for k, j in np.argwhere(equal)])
    rows, columns = (np.equal.outer(np.arange(n_classes), side) for side in (true, called))
    alone = [
        factor**parts
        for parts, factors in ((cells, _CELL_FACTORS), ([*rows, *columns], _LINE_FACTORS))
        for factor in np.array(factors, dtype=np.float64)
    ]
    combined = np.ones((n_combinations, n_classes, n_classes))
    for chance in _PARTS:
        cell, row = (rng.choice(parts, n_combinations) for parts in (cells, rows))
        is_row, is_used = rng.random((2, n_combinations, 1, 1))
        costly = np.where(is_row < 0.5, row, cell) & (is_used < chance)
        combined = np.where(costly, rng.choice(_COMBINED_FACTORS, is_row.shape), combined)
    costs = equal * np.concatenate([[equal], *alone, combined])
    _, first = np.unique(row_keys(costs.reshape(len(costs), -1)), return_index=True)
    return np.asarray(costs[np.sort(first)])
