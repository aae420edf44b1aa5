"""Noticing that test rows are not new."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.errors import counted, listing
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats

# Repeats must be this many times as common as chance makes them, and then some.
_TIMES_CHANCE, _FEWEST_REPEATS, _LEAST_SHARE = 3, 10, 0.02
_NOT_HELD_OUT = "so they are not held out: these figures are optimistic, and certify nothing."
REPEATED = (
    f"The test rows repeat rows that chose the rules, {_NOT_HELD_OUT} "
    "Give rows that were not used before."
)


def vetted(test: Rows, used: Rows) -> Rows:
    """Return the test rows, marked if they share rows or groups with those that were used."""
    test = replace(test, lacking=_lacking(test, used))
    theirs, own = _fingerprints(test), _fingerprints(used)
    if np.array_equal(theirs, own) or _repeats(np.sort(theirs), np.sort(own)):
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


def _fingerprints(rows: Rows) -> NDArray[np.uint64]:
    return row_hashes(rows.inputs) + rows.y.astype(np.uint64)


def _repeats(test: NDArray[np.uint64], used: NDArray[np.uint64]) -> bool:
    """Tell repeated rows from scores that take few values, and so recur by chance.

    Of n used rows, let n2 values occur twice. A new row then matches one of the values that
    occur once with a chance of about 2 n2 / n (Good and Turing's estimate).
    """
    values, times = np.unique_counts(used)
    matches = np.isin(values[times == 1], test).sum()
    by_chance = len(test) * 2 * (np.count_nonzero(times == 2) + 1) / len(used)
    margin = min(_FEWEST_REPEATS, len(test) / 2)
    too_many = max(_TIMES_CHANCE * by_chance + margin, _LEAST_SHARE * len(test))
    return bool(matches > too_many) or (
        len(values) > _FEWEST_REPEATS and np.array_equal(test, used)
    )
