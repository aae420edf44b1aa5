"""Filling the ROC surface of fixed posteriors with least-risk rules."""

from dataclasses import replace

import numpy as np

from rocfront.fronts.assembly import most_members, shortlist
from rocfront.fronts.precision import truncated
from rocfront.kernels.counting import RiskCounter
from rocfront.measures.gini import dominators, region_points, within_reach
from rocfront.measures.rates import error_rates, non_dominated, row_rates
from rocfront.problem.decisions import Decisions
from rocfront.problem.rows import Rows
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats, Ints, Progress, no_progress
from rocfront.rules.model import Model
from rocfront.rules.policies import LeastRisk
from rocfront.rules.rule import RuleRecord
from rocfront.rules.rule_set import RuleSet
from rocfront.search.losses import mutated, random_losses, reordered, seed_losses

# The search is steered by at most these rows; its finds are then counted on all.
_MOST_ROWS = 50_000
_ROUNDS = 16
_STAGE = "Searching cost matrices"


def search_costs(
    model: Model,
    sample: Rows,
    rng: np.random.Generator,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
    *,
    room: int | None = None,
    rounds: int = _ROUNDS,
) -> tuple[RuleSet, Floats]:
    """Return rules that spread over the front of three classes or more, and their counts.

    The search takes time in step with ``room``, the most rules to return, and with ``rounds``.
    """
    room = room or most_members(len(sample.classes))
    scored = replace(sample, inputs=model.posteriors(sample.inputs))
    canonical, position = in_canonical_order(scored)
    losses = _search(thinned(canonical, _MOST_ROWS, rng), room, rounds, rng, n_jobs, progress)
    losses = reordered(losses, position)
    counts = RiskCounter(scored.y, scored.inputs, scored.weights, n_jobs)(losses)
    progress(_STAGE, 1.0)
    template = RuleRecord(Decisions(sample.classes), model, LeastRisk(losses[0]))
    return RuleSet(template, {"policy.loss": losses}), counts


def in_canonical_order(scored: Rows) -> tuple[Rows, Ints]:
    """Order classes and rows by their numbers, so that names and file order steer no search.

    Also returns the new position of each class.
    """
    size = len(scored.classes)
    own = [np.sort(scored.inputs[scored.y == k, k]).sum() for k in range(size)]
    overall = [np.sort(column).sum() for column in scored.inputs.T]
    order = np.lexsort((np.round(overall, 9), np.round(own, 9), scored.totals))
    position = np.argsort(order)
    renamed = replace(
        scored, y=position[scored.y], inputs=np.ascontiguousarray(scored.inputs[:, order])
    )
    if len(scored) > _MOST_ROWS:
        renamed = renamed.take(
            np.argsort(renamed.inputs @ np.sqrt(np.arange(size)) + 4 * renamed.y)
        )
    return renamed, position


def _search(
    scored: Rows,
    room: int,
    rounds: int,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress,
) -> Floats:
    """Draw matrices at random, then mutate those that first reached new ground.

    Ground is measured as the Gini coefficient is, by random better-than-random points. A third
    of the parents are taken evenly along the axes instead, which keeps the edges growing.
    """
    size = len(scored.classes)
    count = RiskCounter(scored.y, scored.inputs, scored.weights, n_jobs)
    open_ground = region_points(size, 1_200_000 // size**2 * room // most_members(size), rng)
    batch = np.concatenate(
        [seed_losses(scored.shares), truncated(random_losses(scored.shares, room, rng))]
    )
    losses, points, credit = batch[:0], np.empty((0, size * (size - 1))), np.empty(0)
    for round_done in range(rounds + 1):
        progress(_STAGE, round_done / (rounds + 3))
        if round_done:
            batch = truncated(mutated(losses[_parents(points, credit, room // 3, rng)], rng))
        found = error_rates(row_rates(count(batch)))
        reached = dominators(open_ground, found, n_jobs)
        open_ground = open_ground[reached < 0]
        if not round_done:
            open_ground = within_reach(open_ground, found, n_jobs)
        gains = np.bincount(reached[reached >= 0], minlength=len(found))
        losses, points = np.concatenate([losses, batch]), np.concatenate([points, found])
        credit = np.concatenate([credit / 2, np.sqrt(gains)])
    kept = non_dominated(points)
    return losses[kept[shortlist(points[kept], room, n_jobs)]]


def _parents(points: Floats, credit: Floats, count: int, rng: np.random.Generator) -> Ints:
    # With many classes few random points are reached, so low summed error earns credit too.
    rank = np.argsort(np.argsort(points.sum(axis=1), kind="stable"))
    merit = credit + 10 / (rank + 30)
    by_merit = rng.choice(len(points), count - count // 3, p=merit / merit.sum())
    rivals = rng.integers(len(points), size=(count // 3, 16))
    axis = rng.integers(points.shape[1], size=(len(rivals), 1))
    distance = np.abs(points[rivals, axis] - rng.random((len(rivals), 1)) ** 2)
    return np.concatenate([by_merit, rivals[np.arange(len(rivals)), distance.argmin(axis=1)]])
