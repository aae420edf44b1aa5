"""Dividing rows at random, class by class, without parting a group."""

from dataclasses import replace
from numbers import Integral, Real

import numpy as np

from rocfront.problem.errors import InputError, counted
from rocfront.problem.rows import Rows
from rocfront.problem.types import Bools, Floats, Ints

RandomState = int | np.random.Generator | np.random.RandomState | None


class SplitError(InputError):
    """The rows are too few to divide."""


def generator(random_state: RandomState) -> np.random.Generator:
    """Return the generator that ``random_state`` stands for. None gives fresh entropy."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31 - 1, size=4))
    if isinstance(random_state, np.random.Generator) or random_state is None:
        return np.random.default_rng(random_state)
    if not isinstance(random_state, Integral) or random_state < 0:
        raise InputError(f"The seed is {random_state!r}. Give a whole number, 0 or more.")
    return np.random.default_rng(random_state)


def checked_holdout(holdout: float, *, has_test_rows: bool = False) -> float:
    """Return the share of rows to hold out."""
    if not isinstance(holdout, Real) or not 0 <= holdout < 1:
        raise InputError(
            f"The holdout is {holdout!r}. Give a share from 0 up to, but not including, 1."
        )
    if has_test_rows and holdout == 0:
        raise InputError("--holdout 0 holds no rows out, but --test does. Give only one of them.")
    return float(holdout)


def _deal(rows: Rows, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Give each row a stratum, and a random place in (0, 1) spread evenly within the stratum.

    A group takes one place, in the stratum of its rarest class.
    """
    size = len(rows.classes)
    if rows.groups is None:
        unit_of_row, strata, sizes = np.arange(len(rows)), rows.y, np.ones(len(rows))
    else:
        unit_of_row = np.unique(rows.groups, return_inverse=True)[1]
        sizes = np.bincount(unit_of_row).astype(np.float64)
        rarity = np.argsort(np.argsort(rows.support, kind="stable"))
        strata = np.full(len(sizes), size)
        np.minimum.at(strata, unit_of_row, rarity[rows.y])
    order = rng.permutation(len(strata))
    order = order[np.argsort(strata[order].astype(np.int16), kind="stable")]
    totals = np.bincount(strata, sizes, size)
    middles = np.empty(len(order))
    middles[order] = np.cumsum(sizes[order]) - sizes[order] / 2
    places = (middles - (np.cumsum(totals) - totals)[strata]) / totals[strata]
    return places[unit_of_row], strata[unit_of_row]


def held_out_rows(rows: Rows, holdout: float, rng: np.random.Generator) -> Bools:
    """Mark about the share ``holdout`` of each class, leaving every class on both sides."""
    places, strata = _deal(rows, rng)
    size = len(rows.classes)
    first, last = np.ones(size), np.zeros(size)
    np.minimum.at(first, strata, places)
    np.maximum.at(last, strata, places)
    held: Bools = ((places < holdout) | (places == first[strata])) & (places != last[strata])
    held_rows = np.bincount(rows.y[held], minlength=size)
    for index in np.flatnonzero((held_rows == 0) | (held_rows == rows.support))[:1]:
        name, count = rows.classes.texts[index], counted(rows.support[index], "row")
        within = "" if rows.groups is None else ", in too few groups"
        raise SplitError(
            f"The class {name!r} has {count}{within}, so it cannot be on both sides of a split. "
            "Add rows of it, give separate test rows, or describe these rows alone with "
            f"--holdout 0 (holdout=0). {rows.few_groups or ''}".rstrip()
        )
    return held


def split(rows: Rows, holdout: float, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """Return the selection rows and the held-out rows."""
    held = held_out_rows(rows, holdout, rng)
    return rows.take(~held), rows.take(held)


def folds(rows: Rows, n_folds: int, rng: np.random.Generator) -> Ints:
    """Return each row's fold. A class with few rows or groups is absent from some folds."""
    places, strata = _deal(rows, rng)
    shifts = rng.integers(n_folds, size=len(rows.classes))
    fold: Ints = ((places * n_folds).astype(np.int64) + shifts[strata]) % n_folds
    return fold


def thinned(rows: Rows, most: int, rng: np.random.Generator) -> Rows:
    """Return at most about ``most`` rows, reweighted so that each class keeps its weight.

    Rows go from the large classes first, so a rare class stays whole.
    """
    if len(rows) <= most:
        return rows
    sizes = np.sort(rows.support)
    quotas = (most - (np.cumsum(sizes) - sizes)) // np.arange(len(sizes), 0, -1)
    quota = max(1, quotas[np.argmax(sizes > quotas)])
    places, _ = _deal(Rows(rows.classes, rows.y, rows.inputs), rng)
    part = rows.take(places * rows.support[rows.y] < quota)
    growth = rows.totals[part.y] / part.totals[part.y]
    weights = growth if part.weights is None else growth * part.weights
    return replace(part, weights=weights, within_groups=None)
