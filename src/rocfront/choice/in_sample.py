"""The best rule on the given rows alone, with no calibration and no promise for other rows."""

from dataclasses import replace

import numpy as np

from rocfront.choice.candidates import Candidates, cheapest_within
from rocfront.choice.finding import Finding, Request, policy_of
from rocfront.choice.planned import Plan, goals_at_caps, make_plan
from rocfront.choice.polishing import polished
from rocfront.choice.thresholds import Cuts
from rocfront.kernels.counting import RiskCounter
from rocfront.measures.rates import row_rates
from rocfront.problem.capacity import MAX_SURFACE_CLASSES
from rocfront.problem.rows import Rows
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.types import Floats
from rocfront.rules.policies import LeastRisk, constant_losses
from rocfront.rules.score_model import ScoreModel
from rocfront.search.cost_search import in_canonical_order, search_costs
from rocfront.search.losses import reordered

_MOST_CUTS_IN_PAIRS, _MOST_CUTS_IN_A_MIXTURE = 600, 4_000
_PRICED_STARTS = 8


def best_on_rows(layout: ScoreLayout, sample: Rows, request: Request) -> Finding:
    """Try every threshold of two classes, or search the loss matrices of more."""
    model = ScoreModel.uncalibrated(layout, sample)
    plan = (_thresholds if len(sample.classes) == 2 else _losses)(model, sample, request)
    lots = cheapest_within(plan.candidates, request.conditions, sample.classes, request.randomize)
    policy = policy_of(lots, plan.policy)
    counts = sample.count(policy.decide(model, sample.inputs, request.rng), request.n_decisions)
    note = "This is the cheapest rule found on these very rows."
    return Finding(model, policy, sample, counts, "in_sample", note)


def _thresholds(model: ScoreModel, sample: Rows, request: Request) -> Plan:
    cuts = Cuts.every(model, sample)
    if request.conditions.refers:
        cuts = cuts.thinned(sample, _MOST_CUTS_IN_PAIRS).with_referral()
    elif request.randomize:
        cuts = cuts.thinned(sample, _MOST_CUTS_IN_A_MIXTURE)
    rates = row_rates(cuts.counts(sample))
    # Of equally cheap rules, prefer one that no other dominates.
    order = np.argsort(-np.einsum("mkk->m", rates[:, :, :2]), kind="stable")
    cuts = replace(cuts, cuts=cuts.cuts[order])
    return Plan(Candidates.from_rates(rates[order], request.conditions), cuts.policy)


def _losses(model: ScoreModel, sample: Rows, request: Request) -> Plan:
    """Search in the canonical order of classes and rows, so that neither steers the result."""
    size, width = request.conditions.costs.shape
    scored = replace(sample, inputs=model.posteriors(sample.inputs))
    count = RiskCounter(scored.y, scored.inputs, scored.weights, request.n_jobs)
    canonical, position = in_canonical_order(scored)

    def rate(losses: Floats) -> Candidates:
        counts = count(reordered(losses, position))
        return Candidates.from_rates(row_rates(counts), request.conditions)

    starts = reordered(_starts(model, sample, request), np.argsort(position))
    if size <= MAX_SURFACE_CLASSES:
        starts = np.concatenate([starts, constant_losses(size, width)])
    rows = canonical.inputs[np.lexsort(canonical.inputs.T)]
    losses = np.concatenate([starts, polished(starts, rate, rows, request)])
    return Plan(rate(losses), lambda index: LeastRisk(reordered(losses[index], position)))


def _starts(model: ScoreModel, sample: Rows, request: Request) -> Floats:
    """Return the Bayes rule, the members of the front, and rules that price the limits."""
    conditions, (size, width) = request.conditions, request.conditions.costs.shape
    starts = [conditions.loss_for(sample.shares)[None]]
    if size <= MAX_SURFACE_CLASSES:
        rules, _ = search_costs(model, sample, request.rng, request.n_jobs, request.progress)
        members = rules.fields["policy.loss"]
        # A member's greatest loss is 1, so at 2 it never refers.
        never = np.full((len(members), size, width - size), 2.0)
        starts.append(np.concatenate([members, never], axis=2))
    if conditions.limits:
        plan = make_plan(model, sample, goals_at_caps(request), 1.0, request)
        excess = np.maximum(plan.candidates.ratios - conditions.caps, 0).sum(axis=1)
        best = np.lexsort((plan.candidates.costs, excess))[:_PRICED_STARTS]
        policies = [plan.policy(int(index)) for index in best]
        starts.append(np.array([p.loss for p in policies if isinstance(p, LeastRisk)]))
    return np.concatenate(starts)
