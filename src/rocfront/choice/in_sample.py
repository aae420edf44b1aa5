"""The candidates on the given rows alone, with no calibration and no promise for other rows."""

from dataclasses import replace
from functools import cache

import numpy as np

from rocfront.choice.planned import planner_for
from rocfront.choice.request import Request
from rocfront.choice.selection import Planner
from rocfront.evidence.tally import Tally
from rocfront.kernels.counting import RiskCounter
from rocfront.problem.capacity import MAX_SURFACE_CLASSES
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.family import RuleFamily
from rocfront.rules.policies import LeastRisk, constant_losses
from rocfront.rules.priced import bayes_rule
from rocfront.rules.rule_set import RuleSet
from rocfront.rules.score_model import ScoreModel
from rocfront.search.candidates import Candidates
from rocfront.search.cost_search import in_canonical_order, search_costs
from rocfront.search.losses import reordered
from rocfront.search.polishing import polished
from rocfront.search.thresholds import takes_thresholds, threshold_rules

_MOST_CUTS_IN_PAIRS, _MOST_CUTS_IN_A_MIXTURE = 600, 4_000
_PRICED_STARTS = 8


def exhaustive_planner(model: ScoreModel, rows: Rows, request: Request) -> Planner:
    """Return the search of every threshold of two classes, or of loss matrices."""

    def plan(goals: Floats, trust: float) -> tuple[RuleFamily, Candidates]:
        if takes_thresholds(request.conditions):
            family, tally = _thresholds(model, rows, request)
        else:
            family = _losses(model, rows, goals, request)
            tally = family.tally(rows, request.n_jobs)
        return family, Candidates.from_tally(tally, request.conditions)

    return plan


def _thresholds(model: ScoreModel, rows: Rows, request: Request) -> tuple[RuleSet, Tally]:
    decisions, most = request.conditions.decisions, None
    if decisions.refers or request.randomize:
        most = _MOST_CUTS_IN_PAIRS if decisions.refers else _MOST_CUTS_IN_A_MIXTURE
    family = threshold_rules(model, rows, decisions, most)
    tally = family.tally(rows)
    # Of equally cheap rules, prefer one that no other dominates.
    order = np.argsort(-np.einsum("mkk->m", tally.rates[:, :, :2]), kind="stable")
    return family.take(order), tally.take(order)


def _losses(model: ScoreModel, rows: Rows, goals: Floats, request: Request) -> RuleSet:
    """Start from the Bayes rule and from rules that price the limits, and improve on them."""
    conditions = request.conditions
    bayes = bayes_rule(model, conditions, rows.shares)
    starts = [bayes]
    if conditions.limits:
        family, found = planner_for(model, rows, request)(goals, 1.0)
        excess = np.maximum(found.ratios - conditions.caps, 0).sum(axis=1)
        assert family is not None
        starts += map(family.rule, np.lexsort((found.costs, excess))[:_PRICED_STARTS].tolist())
    losses = np.array([rule.policy.loss for rule in starts if isinstance(rule.policy, LeastRisk)])
    if conditions.decisions.calls_classes and conditions.costs_per_amount is None:
        losses = _improved(losses, model, rows, request)
    return RuleSet(bayes, {"policy.loss": losses})


def _improved(starts: Floats, model: ScoreModel, rows: Rows, request: Request) -> Floats:
    """Search in the canonical order of classes and rows, so that neither steers the result."""
    conditions, (size, width) = request.conditions, request.conditions.costs.shape
    scored = replace(rows, inputs=model.posteriors(rows.inputs))
    canonical, position = in_canonical_order(scored)

    @cache
    def counter(part: Rows) -> RiskCounter:
        return RiskCounter(part.y, part.inputs, part.weights, request.n_jobs)

    def rate(losses: Floats) -> Candidates:
        in_order = reordered(losses, position)
        return Candidates.from_tally(Tally.of(scored, lambda p: counter(p)(in_order)), conditions)

    if size > MAX_SURFACE_CLASSES:
        starts = reordered(starts, np.argsort(position))
    else:
        front, _ = search_costs(model, rows, request.rng, request.n_jobs, request.progress)
        members = front.fields["policy.loss"]
        # A member's greatest loss is 1, so at 2 it never refers.
        members = np.concatenate([members, np.full((len(members), size, width - size), 2.0)], 2)
        starts = reordered(np.concatenate([starts[:1], members, starts[1:]]), np.argsort(position))
        starts = np.concatenate([starts, constant_losses(size, width)])
    posteriors = canonical.inputs[np.lexsort(canonical.inputs.T)]
    found = polished(starts, rate, posteriors, conditions, request.rng)
    return reordered(np.concatenate([starts, found]), position)
