"""Making a front out of candidate rules."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numpy as np

from rocfront.evidence.tally import Tally
from rocfront.fronts.front import FrontRecord
from rocfront.kernels.cheapest import cheapest
from rocfront.kernels.threads import map_threads
from rocfront.measures.cost_curves import with_constants
from rocfront.measures.expected_cost import condition_draws, usage
from rocfront.measures.gini import dominators, gini_on, region_points, within_reach
from rocfront.measures.rates import class_count, error_rates, non_dominated, row_rates
from rocfront.problem.rows import Rows
from rocfront.problem.splits import folds
from rocfront.problem.types import Floats, Ints
from rocfront.rules.rule_set import RuleSet

_BLOCKS = 16
FEWEST_HALVES = 8
_ROUGH_DRAWS = 2_000


def most_members(n_classes: int) -> int:
    """Return the size at which a front past two classes is capped, so that a report holds it."""
    return min(10_000, 400_000 // n_classes**2)


def assemble(
    rules: RuleSet,
    selection: Tally,
    held_out: Rows | None,
    n_jobs: int | None,
    seeded: int = 0,
    /,
    **extras: Any,
) -> FrontRecord:
    """Keep the non-dominated candidates, and count them on the held-out rows.

    The first ``seeded`` candidates go before any that dominate them, which are dropped instead.
    ``extras`` are further fields of the `Front`.
    """
    seeds, others = _seeds_first(selection.errors, seeded)
    others = others[non_dominated(selection.errors[others])]
    most = most_members(len(selection.support)) - len(seeds)
    kept = np.append(seeds, others[shortlist(selection.errors[others], most, n_jobs)])
    kept = kept[np.lexsort(selection.errors[kept].T[::-1])]
    rules, selection = rules.take(kept), selection.take(kept)
    classes = rules.template.class_set
    if held_out is None:
        return FrontRecord(classes, selection, None, rules, **extras)
    if held_out.reuse is not None:
        reused = Tally.on(held_out, rules.count(held_out, n_jobs))
        return FrontRecord(classes, selection, None, rules, reused=reused, **extras)
    blocks = block_counts(held_out, lambda part: rules.count(part, n_jobs))
    errors = sampling_errors(selection.errors, blocks, n_jobs)
    tally = Tally.on(held_out, blocks.sum(axis=0))
    return FrontRecord(classes, selection, tally, rules, sampling_errors=errors, **extras)


def _seeds_first(points: Floats, seeded: int) -> tuple[Ints, Ints]:
    """Keep each seed in turn, and drop the later points that it dominates or that dominate it."""
    left = np.ones(len(points), dtype=bool)
    ranks = [np.unique(rates, return_inverse=True)[1] for rates in (points.T if seeded else ())]
    levels = np.array(ranks, np.min_scalar_type(len(points)))
    for seed in range(seeded):
        if left[seed]:
            own, later = levels[:, [seed]], levels[:, seed + 1 :]
            left[seed + 1 :] &= (own > later).any(axis=0) & (own < later).any(axis=0)
    return np.flatnonzero(left[:seeded]), seeded + np.flatnonzero(left[seeded:])


def shortlist(points: Floats, most: int, n_jobs: int | None) -> Ints:
    """Choose the members to keep where there are too many.

    First come the ends of the surface, then the members that dominate most and that conditions
    select, then a spread of the rest.
    """
    size, width = class_count(points.shape[1]), points.shape[1]
    if size == 2 or len(points) <= most:
        return np.arange(len(points))
    rng = np.random.default_rng(0)
    credit = rng.random(len(points))
    region = within_reach(region_points(size, 200 * most // width, rng), points, n_jobs)
    hits = dominators(region, points, n_jobs)
    credit += np.bincount(hits[hits >= 0], minlength=len(points))
    credit[cheapest(points, condition_draws(width, most // 3, rng), n_jobs)] += 3
    credit[cheapest(points, _extreme_weights(size), n_jobs)] = np.inf
    return np.sort(np.argsort(-credit, kind="stable")[:most])


def _extreme_weights(n_classes: int) -> Floats:
    """Weigh one rate, one true class or one call far above the rest; and all rates alike."""
    true, called = (error_rates(index) for index in np.indices((n_classes, n_classes), float))
    each = np.arange(n_classes)[:, None]
    heavy = np.vstack([np.eye(len(true)), true == each, called == each, np.zeros(len(true))])
    return heavy + 1e-9


def block_counts(sample: Rows, count: Callable[[Rows], Floats]) -> Floats:
    """Count on each of some random blocks of the rows. The blocks add up to the whole."""
    block = folds(sample, _BLOCKS, np.random.default_rng(0))
    return np.array([count(sample.take(np.flatnonzero(block == b))) for b in range(_BLOCKS)])


def half_sample_errors(blocks: Floats) -> Iterator[Floats]:
    """Yield the error rates on balanced halves of the blocks, where a half holds every class.

    A figure varies among such halves about as much as it would among fresh sets of all rows.
    With too few rows or groups to fill the blocks it varies far less, so there are no halves.
    """
    if not blocks[:, 0].any(axis=(1, 2)).all():
        return
    signs = np.ones((1, 1))
    while len(signs) < len(blocks):
        signs = np.block([[signs, signs], [signs, -signs]])
    # Blocks are shuffled, or else the few rows of a rare class would fall in with the pattern.
    for half in signs[1:, np.random.default_rng(0).permutation(len(blocks))] > 0:
        counts = reduce(np.add, (blocks[block] for block in np.flatnonzero(half)))
        if counts[0].sum(axis=1).all():
            yield error_rates(row_rates(counts))


def sampling_errors(selection: Floats, blocks: Floats, n_jobs: int | None) -> dict[str, float]:
    """Return the standard errors of the held-out AEC and Gini, if the rows are enough."""
    halves = list(half_sample_errors(blocks))
    if len(halves) < FEWEST_HALVES:
        return {}
    members, weights = usage(selection, _ROUGH_DRAWS)
    region = region_points(blocks.shape[-1], 10 * _ROUGH_DRAWS, np.random.default_rng(0))
    # No half reaches a draw that each member's least rates miss. Past three classes, most are so.
    is_open = dominators(region, reduce(np.minimum, halves), n_jobs) >= 0
    share = is_open.mean() if blocks.shape[-1] > 2 and is_open.any() else 1.0
    region = region if share == 1 else region[is_open]

    def figures(errors: Floats) -> tuple[float, float]:
        cost = float((with_constants(errors)[members] * weights).sum())
        return cost, share * gini_on(region, errors, 1)

    aec, gini = np.std(map_threads(figures, halves, n_jobs), axis=0, ddof=1)
    return {"aec": float(aec), "gini": float(gini)}
