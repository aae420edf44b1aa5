"""Improving loss matrices for one set of conditions, by simulated annealing."""

from collections.abc import Callable

import numpy as np

from rocfront.choice.candidates import Candidates
from rocfront.choice.finding import Request
from rocfront.data.limits import SLACK
from rocfront.data.types import Floats
from rocfront.search.losses import mutated, normalised

_CHAINS, _MOST_ROUNDS = 512, 600
# Multiplications, for all rounds together.
_BUDGET = 1e10
_CELLS_AT_ONCE = 200_000


def polished(
    starts: Floats, rate: Callable[[Floats], Candidates], rows: int, request: Request
) -> Floats:
    """Run many short chains from the best of the starts, and return the best matrix of each."""
    rng, conditions, cells = request.rng, request.conditions, starts[0].size
    chains = min(_CHAINS, _CELLS_AT_ONCE // cells)
    rounds = min(_MOST_ROUNDS, int(_BUDGET / (max(chains, 1) * cells * rows)))
    if not chains or not rounds:
        return starts[:0]
    worst_cost = float(conditions.weights.max(axis=1).sum()) or 1.0

    def badness(losses: Floats) -> tuple[Floats, Floats]:
        """Return the score that steers a chain, and the one that ranks its finds."""
        found = rate(losses)
        excess = np.maximum(found.ratios - conditions.caps - SLACK, 0).sum(axis=1)
        steering = found.costs / worst_cost + 2 * excess
        return steering, steering + (excess > 0)

    first = np.argsort(badness(starts)[1], kind="stable")
    # Half of the chains start near the best, and the rest ever further down the list.
    losses = starts[
        first[(len(first) * np.linspace(0, 1, chains, endpoint=False) ** 4).astype(int)]
    ]
    scores, best_ranks = badness(losses)
    best = losses.copy()
    for heat in np.linspace(1, 0, rounds) * float(np.median(scores)) / rows:
        trial = _moved(losses, rng)
        trial_scores, ranks = badness(trial)
        improved = ranks < best_ranks - SLACK
        best[improved], best_ranks[improved] = trial[improved], ranks[improved]
        accepted = trial_scores <= scores + SLACK + heat * rng.standard_exponential(chains)
        losses[accepted], scores[accepted] = trial[accepted], trial_scores[accepted]
    return np.asarray(best)


def _moved(losses: Floats, rng: np.random.Generator) -> Floats:
    """Scale the entries of half of the matrices, and shift those of the others."""
    count, _, width = losses.shape
    step = 10 ** rng.uniform(-2.5, -0.3, (count, 1, 1))
    column = rng.integers(width, size=(count, 1, 1)) == np.arange(width)
    shifted = losses + step * rng.standard_normal(losses.shape) * column
    # A constant in a row changes no decision.
    shifted -= shifted.min(axis=2, keepdims=True)
    moved = np.where(rng.random((count, 1, 1)) < 0.5, shifted, mutated(losses + 1e-300, rng))
    return normalised(moved + 1e-300)
