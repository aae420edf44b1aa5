"""Improving loss matrices for one set of conditions, by population annealing."""

from collections.abc import Callable

import numpy as np

from rocfront.problem.conditions import Conditions
from rocfront.problem.limits import SLACK
from rocfront.problem.types import Floats
from rocfront.search.candidates import Candidates
from rocfront.search.losses import mutated, normalised

_CHAINS, _MOST_ROUNDS = 512, 600
# Multiplications, for all rounds together.
_BUDGET = 1e10
_CELLS_AT_ONCE = 200_000
_ROUNDS_BETWEEN_CULLS, _CULLED_SHARE = 30, 1 / 6
_PIVOT_CANDIDATES = 16


def polished(
    starts: Floats,
    rate: Callable[[Floats], Candidates],
    posteriors: Floats,
    conditions: Conditions,
    rng: np.random.Generator,
) -> Floats:
    """Run many short chains from the best of the starts, and return the best matrix of each."""
    cells = starts[0].size
    chains = min(_CHAINS, _CELLS_AT_ONCE // cells)
    rounds = min(_MOST_ROUNDS, int(_BUDGET / (max(chains, 1) * cells * len(posteriors))))
    if not chains or not rounds:
        return starts[:0]
    worst_cost = float(conditions.priors @ conditions.regrets.costs.max(axis=1)) or 1.0

    def badness(losses: Floats) -> tuple[Floats, Floats]:
        """Return the score that steers a chain, and the one that ranks its finds."""
        found = rate(losses)
        excess = np.maximum(found.ratios - conditions.caps - SLACK, 0).sum(axis=1)
        # Rounded, so that equal costs are equal in any order of summing.
        steering = np.round(found.costs / worst_cost + 2 * excess, 11)
        return steering, steering + (excess > 0)

    # Most chains start near the best, and the rest ever further down the list.
    places = (len(starts) * np.linspace(0, 1, chains, endpoint=False) ** 4).astype(np.int64)
    losses = starts[np.argsort(badness(starts)[1], kind="stable")[places]]
    scores, best_ranks = badness(losses)
    best: Floats = losses.copy()
    # At first, a chain readily gives up about one row's worth of cost.
    heats = np.linspace(1, 0, rounds) * float(np.median(scores)) / len(posteriors)
    for done, heat in enumerate(heats, start=1):
        if not best_ranks.min():
            break
        trial = _shifted(losses, posteriors, rng) if done % 4 else mutated(losses + 1e-300, rng)
        trial_scores, ranks = badness(trial)
        improved = ranks < best_ranks - SLACK
        best[improved], best_ranks[improved] = trial[improved], ranks[improved]
        accepted = trial_scores <= scores + SLACK + heat * rng.standard_exponential(chains)
        losses[accepted], scores[accepted] = trial[accepted], trial_scores[accepted]
        if done % _ROUNDS_BETWEEN_CULLS == 0:
            order, culled = np.argsort(scores, kind="stable"), int(chains * _CULLED_SHARE)
            worst, fittest = order[chains - culled :], order[:culled]
            losses[worst], scores[worst] = losses[fittest], scores[fittest]
    return best


def _shifted(losses: Floats, posteriors: Floats, rng: np.random.Generator) -> Floats:
    """Move one decision's boundary, mostly by turning it about rows that lie near it.

    The best rules sit in thin slivers between rows, which a blind step nearly always leaves.
    """
    count, size, width = losses.shape
    chain, column = np.arange(count), rng.integers(width, size=count)
    rows = posteriors[rng.integers(len(posteriors), size=(count, _PIVOT_CANDIDATES))]
    risks = rows @ losses
    own = risks[chain, :, column]
    risks[chain, :, column] = np.inf
    nearest = np.argsort(np.abs(own - np.minimum.reduce(list(risks.transpose(2, 0, 1)))), axis=1)
    direction = rng.standard_normal((count, size))
    first, second = rows[chain, nearest[:, 0]], rows[chain, nearest[:, 1]]
    n_pivots = rng.choice([0, 1, 1, 2], size=(count, 1))
    for number, pivot in enumerate((first, _without(second, first))):
        direction = np.where(n_pivots > number, _without(direction, pivot), direction)
    moved = losses.copy()
    moved[chain, :, column] += direction * 10 ** rng.uniform(-2.3, -0.3, (count, 1))
    # A constant in a row changes no decision.
    return normalised(moved - moved.min(axis=2, keepdims=True) + 1e-300)


def _without(vectors: Floats, along: Floats) -> Floats:
    """Remove from each vector its part along another."""
    share = np.einsum("ij,ij->i", vectors, along) / (np.einsum("ij,ij->i", along, along) + 1e-30)
    return vectors - share[:, None] * along  # type: ignore[no-any-return]
