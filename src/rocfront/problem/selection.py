"""Correlation-based feature selection (Hall 1999), with the best-first search of Weka."""

import bisect
from dataclasses import dataclass
from functools import cache

import numpy as np

from rocfront.problem.types import Bools, Floats, Ints

_PATIENCE = 5
_OPEN_LIST = 5
_LEAST_GAIN = 1e-5
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Selection:
    """The columns that CFS chose.

    Attributes
    ----------
    searched : tuple of int
        The best subset that the search found, and ``merit`` its merit.
    columns : tuple of int
        That subset with the locally predictive columns added.
    relevance : ndarray
        Each column's symmetric uncertainty with the class.
    """

    searched: tuple[int, ...]
    merit: float
    columns: tuple[int, ...]
    relevance: Floats


def select_features(rows: Floats, y: Ints, nominal: Bools | None = None) -> Selection:
    """Choose columns that tell much about the class and little about each other.

    A ``nominal`` column holds codes from 0. In any column, NaN counts as a value of its own.
    """
    codes = [
        _levels(column) if nominal is not None and nominal[index] else _bins(column, y)
        for index, column in enumerate(rows.T)
    ]
    relevance = np.array([symmetric_uncertainty(column, y) for column in codes])
    relevance[relevance < _NEGLIGIBLE] = 0.0

    @cache
    def redundancy(chosen: int) -> Floats:
        shared = np.array([symmetric_uncertainty(codes[chosen], column) for column in codes])
        # As in Weka: this keeps out the columns that discretise to a single value.
        return np.where(shared < _NEGLIGIBLE, 1.0, shared)

    best: tuple[int, ...] = ()
    best_merit, stale = 0.0, 0
    open_list: list[tuple[float, tuple[int, ...]]] = [(0.0, best)]
    while open_list and stale < _PATIENCE:
        _, subset = open_list.pop(0)
        overlaps = sum((redundancy(column) for column in subset), np.zeros(len(codes)))
        within = overlaps[list(subset)].sum() - sum(redundancy(i)[i] for i in subset)
        merits = (relevance[list(subset)].sum() + relevance) / np.sqrt(
            len(subset) + 1 + within + 2 * overlaps
        )
        stale += 1
        for column, merit in enumerate(merits.tolist()):
            if column in subset:
                continue
            extended = tuple(sorted((*subset, column)))
            bisect.insort_right(open_list, (merit, extended), key=lambda entry: -entry[0])
            del open_list[_OPEN_LIST:]
            if merit - best_merit > _LEAST_GAIN:
                best, best_merit, stale = extended, merit, 0

    columns = list(best)
    for column in np.argsort(-relevance, kind="stable").tolist():
        if column not in columns and all(
            redundancy(chosen)[column] <= relevance[column] for chosen in columns
        ):
            columns.append(column)
    return Selection(best, best_merit, tuple(sorted(columns)), relevance)


def symmetric_uncertainty(a: Ints, b: Ints) -> float:
    """Return twice the information that two coded columns share, over their summed entropies."""
    apart = _entropy(np.bincount(a)) + _entropy(np.bincount(b))
    pairs = a * (b.max() + 1) + b
    # Two columns with a level for nearly every row would need a vast table.
    joint = _entropy(np.bincount(pairs) if pairs.max() < 10**6 else np.unique_counts(pairs).counts)
    return float(2 * (apart - joint) / apart) if apart > 0 else 0.0


def mdl_cuts(values: Floats, y: Ints) -> list[float]:
    """Discretise by the minimum description length rule of Fayyad and Irani, as Weka has it."""
    order = np.argsort(values, kind="stable")
    values = values[order]
    below = np.zeros((len(y) + 1, int(y.max(initial=0)) + 1))
    below[np.arange(1, len(y) + 1), y[order]] = 1
    below = below.cumsum(axis=0)
    cuts, ranges = [], [(0, len(y))]
    while ranges:
        start, stop = ranges.pop()
        places = start + 1 + np.flatnonzero(np.diff(values[start:stop]))
        if not places.size:
            continue
        whole, left = below[stop] - below[start], below[places] - below[start]
        spread = (places - start) * _entropy(left) + (stop - places) * _entropy(whole - left)
        best = int(np.argmax(spread <= spread.min() + 1e-9))
        if _pays(left[best], whole - left[best], len(places)):
            place = int(places[best])
            cuts.append(float(values[place - 1] / 2 + values[place] / 2))
            ranges += [(start, place), (place, stop)]
    return sorted(cuts)


def _pays(left: Floats, right: Floats, n_candidates: int) -> bool:
    """Whether a cut saves more bits than it takes to describe."""
    parts = np.array([left + right, left, right])
    entropies, present = _entropy(parts), np.count_nonzero(parts, axis=1)
    signs = np.array([1, -1, -1])
    saved = signs @ (parts.sum(axis=1) * entropies)
    # This is log2(3 ** k - 2), in a form that hundreds of classes cannot overflow.
    patterns = present[0] * np.log2(3) + np.log2(1 - 2 * 3.0 ** -min(present[0], 60))
    return bool(saved > max(1e-9, np.log2(n_candidates) + patterns - signs @ (present * entropies)))


def _levels(codes: Floats) -> Ints:
    return np.nan_to_num(codes + 1).astype(np.int64)


def _bins(values: Floats, y: Ints) -> Ints:
    known = ~np.isnan(values)
    cuts = mdl_cuts(values[known], y[known])
    return np.where(known, np.searchsorted(cuts, values), len(cuts) + 1)


def _entropy(counts: Floats | Ints) -> Floats:
    """Return the entropy in bits of the counts along the last axis."""
    shares = counts / counts.sum(axis=-1, keepdims=True)
    bits: Floats = -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)
    return bits
