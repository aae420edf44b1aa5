"""How much cheaper one front is than others on the same held-out rows, and whether by chance."""

from collections.abc import Mapping

import numpy as np
from scipy.special import stdtrit

from rocfront.evidence.ratios import Bounded
from rocfront.fronts.front import FrontRecord
from rocfront.measures.expected_cost import usage
from rocfront.measures.rates import as_matrices, constant_points
from rocfront.problem.rows import Rows
from rocfront.problem.splits import folds
from rocfront.problem.types import Floats, Ints

_BLOCKS, _FEWEST_BLOCKS = 20, 5
_ALPHA = 0.05


def blocks_of(held_out: Rows) -> list[Ints]:
    """Deal the rows into blocks that are independent of each other: a group stays whole."""
    block = folds(held_out, _BLOCKS, np.random.default_rng(0))
    return [np.flatnonzero(block == each) for each in np.unique(block)]


def block_costs(
    front: FrontRecord, held_out: Rows, blocks: list[Ints], n_jobs: int | None
) -> Floats:
    """Return what the rows of each block and class cost, over all conditions: (blocks, Q).

    Divided by the classes' weights, they add up to the front's AEC.
    """
    assert front.rules is not None
    members, weights = usage(front.selection.errors)
    used, places = np.unique(members, return_inverse=True)
    summed = np.zeros((len(used), weights.shape[1]))
    np.add.at(summed, places, weights)
    # After the last member come the constant rules, which conditions may select too.
    is_member = used < len(front)
    constants = constant_points(len(front.classes))[used[~is_member] - len(front)]
    per_row = as_matrices(constants * summed[~is_member]).sum(axis=(0, 2))
    parts = [held_out.take(block) for block in blocks]
    costs = np.array([per_row * part.totals for part in parts])
    if is_member.any():
        rules, prices = front.rules.take(used[is_member]), as_matrices(summed[is_member])
        costs += [(rules.count(part, n_jobs) * prices).sum(axis=(0, 2)) for part in parts]
    return costs


def paired_differences(
    own: Floats, others: Mapping[str, Floats], held_out: Rows, blocks: list[Ints]
) -> dict[str, Bounded]:
    """Return one AEC minus each of the others, with 95% intervals that all hold together.

    The variance is the jackknife's, which leaves out a block at a time. Where a class lies in
    too few blocks for that, the ends are NaN.
    """
    totals = np.array([held_out.take(block).totals for block in blocks])
    n_blocks, n_classes = totals.shape
    reached = int(np.count_nonzero(totals, axis=0).min())
    # Fronts may differ on rows too rare to have been seen, so allow for one more unit of each
    # class, which one front gets wrong and the other right.
    unseen = ((1 / (n_classes * (n_classes - 1) * held_out.effective_rows)) ** 2).sum()
    found = {}
    for name, other in others.items():
        gaps, reach = own - other, np.nan
        if reached >= _FEWEST_BLOCKS:
            without = ((gaps.sum(axis=0) - gaps) / (totals.sum(axis=0) - totals)).sum(axis=1)
            spread = np.sqrt((n_blocks - 1) * without.var() + unseen)
            reach = float(spread * stdtrit(reached - 1, 1 - _ALPHA / (2 * len(others))))
        value = float((gaps.sum(axis=0) / totals.sum(axis=0)).sum())
        found[name] = Bounded(value, value - reach, value + reach)
    return found
