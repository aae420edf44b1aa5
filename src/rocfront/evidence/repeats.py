"""Telling repeated cases from rows that are alike by chance.

Equal scores alone are no sign: trees, neighbours and rounding all tie honestly. But rows that
tie honestly differ in class about as often as rows whose scores are merely close, while copies
never do. A column that names the case is likewise told from an age or a store: rows that share
its value agree in class more than their scores explain, and in score more than rows with the
next value do.
"""

import re
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, fdtrc

from rocfront.problem.reuse import row_hashes
from rocfront.problem.rows import Rows
from rocfront.problem.types import Bools, Data, Floats, Ints

# A random sample of this many rows still holds hundreds of a large table's repeats.
_MOST_ROWS, _MOST_SCORES = 50_000, 1_000_000
# Fewer repeats than this share of every class turn a confidence of 95% into no less than 93%.
_LEAST_SHARE = 0.1
# No one value counts for more pairs of rows than this, or saturated scores would outvote the rest.
_MOST_PAIRS = 8
_CHANCE = 1e-3
_FEWEST_TIES, _FEWEST_CELLS = 10, 20
_FIRST_NUMBER = re.compile(r"((?:(?<!\w)-)?\d+(?:\.\d+)?)")


def are_multiples(cells: NDArray[np.uint64], rows: Rows) -> bool:
    """Tell whether all the rows, or all of a class, occur a multiple of some number of times."""
    import pandas as pd

    y = rows.y
    if rows.groups is not None:
        kept = _first_of_each(value_codes(cells), rows.groups)
        cells, y = cells[kept], y[kept]
    codes, distinct = pd.factorize(cells)
    ties = np.bincount(value_codes(cells - y.astype(np.uint64)))
    if ties.min() == ties.max() and len(ties) < len(distinct):
        return False  # These are bins of one size, such as percentiles.
    classes, divisors = np.zeros(len(distinct), np.int64), np.zeros(len(rows.classes), np.int64)
    classes[codes] = y
    np.gcd.at(divisors, classes, np.bincount(codes))
    sizes = np.bincount(classes, minlength=len(divisors))
    sizes, divisors = np.append(sizes, sizes.sum()), np.append(divisors, np.gcd.reduce(divisors))
    return bool(((divisors > 1) & (sizes >= _FEWEST_CELLS)).any())


class RowSample:
    """Some of the rows, in random order, so that the file's own order suggests nothing."""

    def __init__(self, rows: Rows, scores: Floats) -> None:
        size = min(len(rows), _MOST_ROWS, max(_MOST_SCORES // scores.shape[1], _MOST_ROWS // 5))
        self.taken = np.random.default_rng(0).choice(len(rows), size, replace=False)
        self.y, self.scores = rows.y[self.taken], scores[self.taken]
        self.groups = None if rows.groups is None else rows.groups[self.taken]
        self.support = np.bincount(self.y)
        self.share_taken = size / len(rows)
        self.ties = value_codes(row_hashes(self.scores))
        lone = scores.shape[1] == 1
        self.calls = np.zeros(size, np.int64) if lone else self.scores.argmax(axis=1)
        self.by_score = np.lexsort((self.ties, self._margins(self.calls), self.calls))

    def has_copies(self) -> bool:
        """Tell whether rows with equal scores agree in class far more than close ones do."""
        order = self._once_a_group(self.by_score, self.ties)
        first, second, beyond = _pairs(order, self.ties[order], self.calls[order])
        repeats = order[1:][self.ties[order[1:]] == self.ties[order[:-1]]]
        tied, close = (self.y[first] != self.y[other] for other in (second, beyond))
        # A single change of class, at the boundary of a perfect model, is no evidence.
        witnesses = len(np.unique(self.ties[first[close]]))
        are_many = len(np.unique(self.ties[first])) >= _FEWEST_TIES and self._matter(repeats)
        return are_many and witnesses > 2 and _is_far_rarer(tied, close, 1 / 4)

    def repeats_cases(self, column: Data) -> bool:
        """Tell whether rows that share a value of the column are one case."""
        values = column[self.taken]
        codes = value_codes(values)
        known = self._once_a_group(np.flatnonzero(codes >= 0), codes)
        order = known[np.argsort(codes[known], kind="stable")]
        shared = codes[order[1:]] == codes[order[:-1]]
        first, second = order[:-1][shared], order[1:][shared]
        if not self._matter(second):
            return False
        differ = self.y[first] != self.y[second]
        by_chance = self.y[first] != self.y[second - 1]  # The rows are in random order.
        if np.ptp(self.y) and not _is_far_rarer(differ, by_chance, 1 / 2):
            return False
        # A bin of the score goes with the class too, but no more than the score does.
        by_score = self.y[first] != self.y[self._neighbours[second]]
        if differ.any() and not _is_far_rarer(differ, by_score, 1 / 2):
            return False
        return self._have_like_scores(_ordered_codes(values), known)

    def _have_like_scores(self, codes: Ints, known: Ints) -> bool:
        """Within a class, test whether scores differ more between adjacent values than within."""
        width, ranks = codes.max() + 1, self._ranks[known]
        cells, cell, sizes = np.unique(
            self.y[known] * width + codes[known], return_inverse=True, return_counts=True
        )
        classes, means = cells // width, np.bincount(cell, ranks) / sizes
        own = np.flatnonzero((sizes[:-1] > 1) & (classes[:-1] == classes[1:]))
        if not own.size:
            return False
        variances = np.bincount(cell, (ranks - means[cell]) ** 2)[own] / (sizes[own] - 1)
        freedom = np.minimum(sizes[own] - 1, 2 * _MOST_PAIRS)
        within = np.average(variances, weights=freedom)
        weights = 1 / (1 / sizes[own] + 1 / sizes[own + 1])
        between = np.mean(weights * (means[own] - means[own + 1]) ** 2)
        # Two uniform ranks differ by 1/6 in the square, so this estimates a correlation.
        correlation = 6 * (between - within) / weights.mean()
        # The fewer values a class has, as of a subtype or a predicted class, the more is asked.
        least = max(0.1, 2.5 * (sizes**2 / self.support[classes]).sum() / len(known))
        # Successive differences overlap, which costs a third of their degrees of freedom.
        chance = fdtrc(len(own) / 1.5, freedom.sum(), between / max(within, 1e-12))
        return bool(correlation > least and chance < _CHANCE)

    def _matter(self, repeats: Ints) -> bool:
        """Tell whether these rows, each of which repeats another, are much of some class."""
        counts = np.bincount(self.y[repeats], minlength=len(self.support))
        return bool((counts > np.maximum(_LEAST_SHARE * self.share_taken * self.support, 4)).any())

    def _once_a_group(self, order: Ints, codes: Ints) -> Ints:
        """Leave out the repeats that the user's groups account for."""
        if self.groups is None:
            return order
        return order[_first_of_each(codes[order], self.groups[order])]

    def _margins(self, classes: Ints) -> Floats:
        """Return the lead of one class's score in each row."""
        if self.scores.shape[1] == 1:
            return self.scores[:, 0]
        is_own = np.equal.outer(classes, np.arange(self.scores.shape[1]))
        return np.asarray(self.scores[is_own] - np.where(is_own, -np.inf, self.scores).max(axis=1))

    @cached_property
    def _neighbours(self) -> Ints:
        """For each row, the next in order of score."""
        following = np.empty_like(self.by_score)
        following[self.by_score] = np.append(self.by_score[1:], self.by_score[-1])
        return following

    @cached_property
    def _ranks(self) -> Floats:
        """Each row's place, from 0 to 1, among its class, by how well it is scored."""
        import pandas as pd

        return np.asarray(pd.Series(self._margins(self.y)).groupby(self.y).rank(pct=True))


def _pairs(order: Ints, runs: Ints, parts: Ints) -> tuple[Ints, Ints, Ints]:
    """Match rows with the next of their run, and with a row just past it in the same part.

    ``runs`` and ``parts`` label the rows of ``order``, and equal labels stand together.
    """
    starts = np.flatnonzero(np.diff(runs, prepend=-1))
    sizes = np.diff(starts, append=len(order))
    size, place = np.repeat(sizes, sizes), np.arange(len(order)) - np.repeat(starts, sizes)
    first = np.flatnonzero(place < np.minimum(size - 1, _MOST_PAIRS))
    first = first[first + size[first] < len(order)]
    first = first[parts[first] == parts[first + size[first]]]
    return order[first], order[first + 1], order[first + size[first]]


def _is_far_rarer(events: Bools, usual: Bools, ratio: float) -> bool:
    seen, expected = int(events.sum()), int(usual.sum())
    return bool(seen <= ratio * expected and bdtr(seen, seen + expected, 0.5) < _CHANCE)


def _first_of_each(codes: Ints, groups: Ints) -> Bools:
    import pandas as pd

    return np.asarray(~pd.Index(codes * (groups.max(initial=0) + 1) + groups).duplicated())


def value_codes(values: Data) -> Ints:
    """Number a column's distinct values. A missing one is -1, and so is a list."""
    import pandas as pd

    try:
        return pd.factorize(values)[0].astype(np.int64)
    except (TypeError, NotImplementedError):
        return np.full(len(values), -1)


def _ordered_codes(values: Data) -> Ints:
    """Number them in order, with text such as "bin 10" after "bin 9"."""
    import pandas as pd

    codes, distinct = pd.factorize(values)
    if values.dtype.kind in "iufmM" or getattr(values.dtype, "ordered", False):
        order = distinct.argsort().tolist()
    else:
        parts = [_FIRST_NUMBER.split(f"{value} 0", maxsplit=1) for value in distinct]
        order = sorted(range(len(parts)), key=lambda k: (parts[k][0], float(parts[k][1])))
    return np.append(np.argsort(order), -1)[codes]
