"""Limits: plan a sequence of rules on some rows, then test it on the others."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from rocfront.choice.candidates import Candidates, Lots, cheapest_within
from rocfront.choice.certifying import Examiner
from rocfront.choice.finding import Finding, Request, policy_of
from rocfront.choice.ordering import Forecast, safest_first
from rocfront.choice.prices import PriceSearch, Tariff
from rocfront.choice.thresholds import Cuts
from rocfront.evidence.tally import Tally
from rocfront.kernels.risk import least_risk
from rocfront.measures.rates import row_rates
from rocfront.problem.errors import counted
from rocfront.problem.rows import Rows
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats, Ints
from rocfront.rules.calibration.fitting import calibrated
from rocfront.rules.model import Policy
from rocfront.rules.policies import LeastRisk
from rocfront.rules.score_model import ScoreModel

_METHOD = "fixed-sequence test of Clopper-Pearson bounds, in an order set on other rows"
_GOALS = 48
# With so many errors to be seen at a limit, labels and posteriors count alike in its estimate.
_ERRORS_WORTH_THE_POSTERIORS = 250
_MOST_CUTS, _MOST_CUTS_IN_PAIRS = 4_000, 160
_MOST_PLANNING_CELLS, _FEWEST_PLANNING_ROWS = 150_000, 4_000
# Multiplications, for all the tests together.
_TESTING_BUDGET, _FEWEST_TESTS = 4e11, 12


@dataclass(frozen=True, eq=False)
class Plan:
    """Candidates, and the way to each one's policy."""

    candidates: Candidates
    policy: Callable[[int], Policy]


def certified_by_plan(
    layout: ScoreLayout, planning: Rows, testing: Rows, supplied: Ints | None, request: Request
) -> Finding:
    """Return the last of a planned sequence of rules to pass its test."""
    conditions = request.conditions
    model = _calibrate(layout, planning, request)
    forecast = Forecast.of(
        conditions, planning.effective_rows, testing.effective_rows, request.risk
    )
    visible = float((forecast.planning * np.maximum(conditions.caps, 1e-9)).min())
    trust = visible / (visible + _ERRORS_WORTH_THE_POSTERIORS)
    plan = make_plan(model, planning, forecast.goals(_GOALS), trust, request)
    order = _affordable(
        safest_first(plan.candidates, forecast, request.randomize), testing, request
    )
    policies = [policy_of(lots, plan.policy) for lots in order]
    examiner = Examiner(testing.classes, conditions, request.risk, supplied)
    policy, tally = examiner.last_to_pass(_counted_in_turn(model, policies, testing, request))
    note = (
        f"The scores were calibrated, and rules ordered from safe to cheap, on "
        f"{counted(len(planning), 'row')}. This is the cheapest that passed on "
        f"{counted(len(testing), 'test row')}."
    )
    certificate = examiner.certificate(tally, request.confidence, _METHOD)
    return Finding(model, policy, testing, tally.counts[0], "certifying", note, certificate)


def uncertified(layout: ScoreLayout, selection: Rows, held_out: Rows, request: Request) -> Finding:
    """Return the cheapest rule that meets the limits on some rows, counted on the others."""
    model = _calibrate(layout, selection, request)
    plan = make_plan(model, selection, goals_at_caps(request), 1.0, request)
    lots = cheapest_within(
        plan.candidates, request.conditions, selection.classes, request.randomize
    )
    policy = policy_of(lots, plan.policy)
    counts = held_out.count(policy.decide(model, held_out.inputs, request.rng), request.n_decisions)
    note = f"This is the cheapest rule found that meets the limits on {len(selection):,} rows."
    return Finding(model, policy, held_out, counts, "held_out", note)


def goals_at_caps(request: Request) -> Floats:
    """Return ratios to aim for where a rule need only meet its limits."""
    return np.outer([1, 1, 0.99, 0.97, 0.94, 0.9, 0.8, 0.6, 0.3, 0], request.conditions.caps)


def make_plan(
    model: ScoreModel, sample: Rows, goals: Floats, trust: float, request: Request
) -> Plan:
    """Find candidates near the goals. ``trust`` weighs the labels against the posteriors."""
    conditions, size = request.conditions, len(sample.classes)
    request.progress("Searching for rules", 0.3)
    if size == 2:
        cuts = Cuts.every(model, sample)
        if conditions.refers:
            cuts = cuts.thinned(sample, _MOST_CUTS_IN_PAIRS).with_referral()
        else:
            cuts = cuts.thinned(sample, _MOST_CUTS)
        expected = cuts.expected_rates(sample)
        blended = trust * row_rates(cuts.counts(sample)) + (1 - trust) * expected
        candidates = Candidates.from_rates(blended, conditions)
        return Plan(replace(candidates, costs=conditions.expected_cost(expected)), cuts.policy)
    most = max(_MOST_PLANNING_CELLS // size, _FEWEST_PLANNING_ROWS)
    part, tariff = thinned(sample, most, request.rng), Tariff(conditions, sample.shares)
    scored = replace(part, inputs=model.posteriors(part.inputs))
    search = PriceSearch(tariff, scored, conditions, trust, request.n_jobs)
    prices, candidates = search.toward(goals, conditions.caps)
    return Plan(candidates, lambda index: LeastRisk(tariff.loss(prices[index])))


def _calibrate(layout: ScoreLayout, sample: Rows, request: Request) -> ScoreModel:
    request.progress("Calibrating", 0.0)
    return calibrated(ScoreModel.uncalibrated(layout, sample), sample, request.rng)


def _affordable(order: list[Lots], testing: Rows, request: Request) -> list[Lots]:
    """Thin the sequence where very many classes make each test slow."""
    most = max(_FEWEST_TESTS, int(_TESTING_BUDGET / (len(testing) * request.conditions.costs.size)))
    if len(order) <= most:
        return order
    return [order[round(index)] for index in np.linspace(0, len(order) - 1, most)]


def _counted_in_turn(
    model: ScoreModel, policies: list[Policy], sample: Rows, request: Request
) -> Iterator[tuple[Policy, Tally]]:
    """Count each policy only once it is asked for. Mixtures really draw their lots."""
    posteriors = cache(lambda: model.posteriors(sample.inputs))
    seed = request.rng.integers(2**63)
    for done, policy in enumerate(policies):
        request.progress("Testing the limits", 0.5 + done / (2 * len(policies)))
        if isinstance(policy, LeastRisk):
            decisions = least_risk(posteriors(), policy.loss, request.n_jobs)
        else:
            decisions = policy.decide(model, sample.inputs, np.random.default_rng(seed))
        yield policy, Tally.on(sample, sample.count(decisions, request.n_decisions)[None])
