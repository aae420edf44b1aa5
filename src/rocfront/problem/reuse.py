"""Noticing that test rows are not new."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.errors import counted, listing
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats

# Repeats must be this many times as common as chance makes them, and then some.
_TIMES_CHANCE, _FEWEST_REPEATS, _LEAST_SHARE = 3, 10, 0.02
_MOST_MARKS, _FEWEST_MARKS = 4_096, 3
_DECIMALS, _ROWS_THAT_SHOW_PRECISION = range(2, 13), 100
_NOT_HELD_OUT = "so they are not held out: these figures are optimistic, and certify nothing."
REPEATED = (
    f"The test rows repeat rows that chose the rules, {_NOT_HELD_OUT} "
    "Give rows that were not used before."
)


def vetted(test: Rows, used: Rows) -> Rows:
    """Return the test rows, marked if they share rows or groups with those that were used."""
    test = replace(test, lacking=_lacking(test, used))
    theirs, own = _fingerprints(test, used)
    is_shuffled = np.array_equal(np.sort(theirs), np.sort(own)) and len(set(own)) > _FEWEST_REPEATS
    if np.array_equal(theirs, own) or is_shuffled or RowMarks.of(own).recur_in(theirs):
        return replace(test, reuse=REPEATED)
    if shared := sorted(test.group_names & used.group_names):
        return replace(
            test,
            reuse=f"The test rows share {counted(len(shared), 'group')} with the rows that chose "
            f"the rules ({listing(shared, 3)}), {_NOT_HELD_OUT} Keep each group on one side, or "
            "rename those that only share a name.",
        )
    return test


def _lacking(test: Rows, used: Rows) -> str | None:
    if used.groups is not None and test.sampling.group is None and not test.is_vouched:
        return (
            "The first rows have groups and the test rows have none. Give theirs too: "
            "test=(labels, scores, weights, groups). If each test row is a case of its own, say "
            "so with independent=True."
        )
    has_weights = used.sampling.weight is not None and used.weights is not None
    if has_weights and not used.weights_are_priors and test.sampling.weight is None:
        return (
            "The first rows have weights and the test rows have none. Give theirs too: "
            "test=(labels, scores, weights). For a plain sample, give weights of 1."
        )
    return None


def row_hashes(inputs: Floats) -> NDArray[np.uint64]:
    """Return a number for each row, the same for equal rows."""
    bits = np.ascontiguousarray(inputs + 0.0, np.float64).view(np.uint64)  # -0.0 + 0.0 is 0.0.
    mixers = np.random.default_rng(0).integers(2**63, size=bits.shape[1], dtype=np.uint64) * 2 + 1
    return np.asarray((bits ^ (bits >> 32)) @ mixers)


def _fingerprints(test: Rows, used: Rows) -> list[NDArray[np.uint64]]:
    """Hash both sides at the precision of the coarser, since a copy may have been rounded."""
    sides = [test.inputs, used.inputs]
    heads = [side[:_ROWS_THAT_SHOW_PRECISION] for side in sides]
    roundings: list[Callable[[Floats], Floats]] = [partial(_rounded, d) for d in _DECIMALS]
    for coarsen in (*roundings, _as_float32):
        if sum(np.array_equal(coarsen(head), head) for head in heads) == 1:
            sides = list(map(coarsen, sides))
            break
    return [row_hashes(x) + r.y.astype(np.uint64) for x, r in zip(sides, (test, used), strict=True)]


def _rounded(decimals: int, values: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        return values.round(decimals)


def _as_float32(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return values.astype(np.float32).astype(np.float64)


class RowMarks(NamedTuple):
    """Hashes of some rows, by which a copy of them is known without the rows themselves.

    Repeated rows must be told from scores that take few values, and so recur by chance. Of n
    rows, let n2 values occur twice. A new row then matches one of the values that occur once with
    a chance of about 2 n2 / n (Good and Turing's estimate).

    Attributes
    ----------
    hashes : ndarray
        Of the rows that occur once, or of a random ``share`` of them.
    chance : float
        That a new row matches any row that occurs once.
    """

    hashes: NDArray[np.uint64]
    share: float
    chance: float

    @classmethod
    def of(cls, hashes: NDArray[np.uint64], most: int | None = None) -> "RowMarks":
        values, times = np.unique_counts(hashes)
        once = np.sort(values[times == 1])
        chance = 2 * (np.count_nonzero(times == 2) + 1) / len(hashes)
        return cls(once[:most], len(once[:most]) / max(len(once), 1), float(chance))

    def recur_in(self, test: NDArray[np.uint64]) -> bool:
        """Tell whether far more of the marked rows are among these than chance explains."""
        in_reach = self.share * len(test)
        margin = min(_FEWEST_REPEATS, max(in_reach / 2, _FEWEST_MARKS * (self.share < 1)))
        too_many = max(_TIMES_CHANCE * self.chance * in_reach + margin, _LEAST_SHARE * in_reach)
        return bool(np.isin(self.hashes, test).sum() > too_many)


def marks_of(rows: Rows) -> RowMarks:
    """Mark the inputs of the rows that find a front."""
    return RowMarks.of(row_hashes(rows.inputs), _MOST_MARKS)
