"""The front of one fitted model: a threshold or a cost matrix for each trade-off.

Rules are judged on out-of-fold logits, and mostly by expected counts: sums of calibrated
probabilities. By observed counts alone, the best of thousands of rules is mostly the luckiest.
"""

from collections.abc import Callable

import numpy as np

from rocfront.fronts.assembly import most_members
from rocfront.fronts.precision import truncated
from rocfront.measures.expected_cost import condition_draws
from rocfront.measures.rates import as_matrices, error_rates, row_rates
from rocfront.problem.decisions import Decisions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.calibration.maps import softmax
from rocfront.rules.model import Model
from rocfront.rules.policies import LeastRisk, Thresholds, constant_losses
from rocfront.rules.rule import RuleRecord
from rocfront.rules.rule_set import RuleSet
from rocfront.search.evolution.counted_rules import CountedRules, counted_on
from rocfront.search.expected_counts import expected_counts
from rocfront.search.losses import normalised, random_losses, seed_losses
from rocfront.search.sweep import every_cut
from rocfront.search.typed_costs import typed_costs

_EVALUATIONS = 10_000
_LEAST_POPULATION, _LEAST_GENERATIONS = 100, 5
_CONDITIONS_A_MEMBER = 6
# The part of a rate that is counted on the true classes, in case the calibration is off.
_OBSERVED_SHARE = 0.25
_LEAST_PROBABILITY = 1e-100


def evolve_trade_offs(
    model: Model,
    rows: Rows,
    evaluations: int | None,
    rng: np.random.Generator,
    n_jobs: int | None,
    should_stop: Callable[[], bool] = lambda: False,
) -> tuple[CountedRules, int]:
    """Return rules for every trade-off, and how many were rated.

    The inputs of ``rows`` are the model's out-of-fold logits, calibrated for equal classes.
    """
    budget, decisions = evaluations or _EVALUATIONS, Decisions(rows.classes)
    size = max(budget // _LEAST_GENERATIONS, _LEAST_POPULATION)
    if len(rows.classes) == 2:
        cuts, expected = _thresholds(rows, size)
        template = RuleRecord(decisions, model, Thresholds(cuts[0], (0, 1)))
        rules, spent = RuleSet(template, {"policy.cuts": cuts}), len(cuts)
    else:
        losses, expected, spent = _losses(rows, size, budget, rng, n_jobs, should_stop)
        rules = RuleSet(RuleRecord(decisions, model, LeastRisk(losses[0])), {"policy.loss": losses})
    observed = row_rates(counted_on(rules, rows, n_jobs).counts)
    rates = expected + _OBSERVED_SHARE * (observed - expected)
    return CountedRules(rules, rates * rows.totals[:, np.newaxis]), spent


def _posteriors(rows: Rows) -> Floats:
    """Return the probabilities under the rows' own class mix."""
    return softmax(rows.inputs + np.log(rows.shares)) + _LEAST_PROBABILITY


def _thresholds(rows: Rows, most: int) -> tuple[Floats, Floats]:
    """Return cuts of shape (m, 1), spread over each class's rows, and their expected rates."""
    margin = rows.inputs[:, 1] - rows.inputs[:, 0]
    order, cuts = np.argsort(margin), every_cut(margin)
    shares = _posteriors(rows) * rows.row_weights[:, np.newaxis]
    below = np.vstack([np.zeros(2), np.cumsum(shares[order], axis=0)])
    below = below[np.searchsorted(margin[order], cuts, side="right")] / below[-1]
    if len(cuts) > most:
        spread = np.searchsorted(below.sum(axis=1), np.linspace(0, 2, most))
        kept = np.union1d(spread, [len(cuts) - 1])
        cuts, below = cuts[kept], below[kept]
    return cuts[:, np.newaxis], np.stack([below, 1 - below], axis=2)


def _losses(
    rows: Rows,
    size: int,
    budget: int,
    rng: np.random.Generator,
    n_jobs: int | None,
    should_stop: Callable[[], bool],
) -> tuple[Floats, Floats, int]:
    """Return loss matrices for equal classes, their expected rates, and how many were rated."""
    n_classes, posteriors, shares = len(rows.classes), _posteriors(rows), rows.shares[:, np.newaxis]

    def rates(losses: Floats) -> Floats:
        return row_rates(expected_counts(posteriors, rows.weights, losses / shares, n_jobs))

    room = most_members(n_classes)
    size = spent = min(size, room // 2)
    population = condition_draws(n_classes * (n_classes - 1), size, rng)
    while spent + 2 * size <= budget and not should_stop():
        population = _next_generation(error_rates(rates(as_matrices(population))), rng)
        spent += size
    # Random conditions are all middling. Typed costs and limits need the ends of the front too.
    ends = [
        constant_losses(n_classes, n_classes),
        typed_costs(n_classes, size // 4, rng),
        seed_losses(rows.shares),
        random_losses(rows.shares, size // 4, rng),
    ]
    losses = np.vstack([as_matrices(population), np.vstack(ends) * shares])[:room]
    losses = truncated(normalised(losses))
    return losses, rates(losses), spent + len(losses) - size


def _next_generation(errors: Floats, rng: np.random.Generator) -> Floats:
    """Move each member to the mean of the random conditions that select it (Lloyd's algorithm).

    The Bayes rule of that mean is the cheapest single rule for them. A member that no condition
    selects is replaced by a random one.
    """
    size, n_rates = errors.shape
    conditions = condition_draws(n_rates, _CONDITIONS_A_MEMBER * size, rng)
    # Near ties do not matter here, so a product in float32 will do.
    rough, parts = errors.T.astype(np.float32), np.split(conditions, _CONDITIONS_A_MEMBER)
    selected = np.concatenate([(part.astype(np.float32) @ rough).argmin(axis=1) for part in parts])
    sums = np.zeros(errors.shape)
    np.add.at(sums, selected, conditions)
    wins = np.bincount(selected, minlength=size)[:, np.newaxis]
    return np.where(wins > 0, sums / np.maximum(wins, 1), conditions[:size])
