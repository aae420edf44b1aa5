"""Limits that need no planning rows.

Where rules form one chain, fixed in advance, along which a limited rate only falls, the order
of the tests is known without data. Then every row can certify.
"""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from rocfront.choice.candidates import first_cheapest
from rocfront.choice.certifying import Examiner
from rocfront.choice.finding import Finding, Request
from rocfront.choice.ordering import limit_rows
from rocfront.choice.prices import Tariff
from rocfront.choice.thresholds import Cuts
from rocfront.evidence.tally import Tally
from rocfront.problem.limits import Limit
from rocfront.problem.rows import Rows
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.types import Bools
from rocfront.rules.calibration.fitting import calibrated
from rocfront.rules.calibration.maps import Calibration
from rocfront.rules.model import Policy
from rocfront.rules.policies import bayes_policy
from rocfront.rules.score_model import ScoreModel

_METHOD = "fixed-sequence test of Clopper-Pearson bounds, along a nested family on the raw scores"
# With fewer errors than this to be seen at a limit, rows are worth more than calibration.
_SCARCE_ERRORS = 10
# Lets a high enough price move a row whose probability is exactly 0.
_FLOOR = 1e-12
_PRICES = np.append(0, np.geomspace(1e-4, 1e16, 4095))
_CUTS_IN_A_REFUSAL = 2_000


def needs_no_plan(layout: ScoreLayout, sample: Rows, request: Request) -> bool:
    """Tell, from the class sizes alone, whether to certify on every row."""
    conditions = request.conditions
    if request.randomize or not all(map(_is_monotone, conditions.limits)):
        return False
    if len(sample.classes) == 2 and not conditions.refers:
        return True
    if len(conditions.limits) > 1 or layout.score_type == "score":
        return False
    return bool(limit_rows(conditions, sample.effective_rows) @ conditions.caps < _SCARCE_ERRORS)


def certified_on_every_row(layout: ScoreLayout, sample: Rows, request: Request) -> Finding:
    """Return the cheapest certified rule of the chain."""
    raw = ScoreModel.uncalibrated(layout, sample)
    if len(sample.classes) == 2 and not request.conditions.refers:
        return _certified_threshold(raw, sample, request)
    return _certified_price(raw, sample, request)


def _is_monotone(limit: Limit) -> bool:
    return limit.kind != "precision" and (limit.true, limit.called) != (None, None)


def _certified_threshold(raw: ScoreModel, sample: Rows, request: Request) -> Finding:
    """Certify a range of thresholds, as the umbrella algorithm of Tong et al. 2018 does one end."""
    conditions, cuts = request.conditions, Cuts.every(raw, sample)
    tally, size = Tally.on(sample, cuts.counts(sample)), len(cuts.cuts)
    falls = [bool(limit.cells(2, 2)[0][:, raw.favoured].any()) for limit in conditions.limits]
    # Each end of the range can err on its own, so two ends share the risk.
    examiner = Examiner(sample.classes, conditions, request.risk / len(set(falls)))

    def certified(limit: Limit, falling: bool) -> Bools:
        def beyond_the_turn(cut: int) -> bool:
            return bool((examiner.bound(limit, tally.take([cut]))[0] <= limit.cap) == falling)

        return (np.arange(size) >= bisect_left(range(size), True, key=beyond_the_turn)) == falling  # type: ignore[no-any-return]

    allowed = np.logical_and.reduce(list(map(certified, conditions.limits, falls)))
    if not allowed.any():
        spread = np.linspace(0, size - 1, min(size, _CUTS_IN_A_REFUSAL)).round().astype(np.int64)
        raise examiner.refusal(tally.take(spread))
    # All in the range are certified together, so any rows may choose among them.
    model = calibrated(raw, sample, request.rng)
    costs = conditions.expected_cost(replace(cuts, model=model).expected_rates(sample))
    best = first_cheapest(costs, allowed)
    assert best is not None
    note = "The limits were tested on every row. This is the cheapest threshold that passed."
    certificate = examiner.certificate(tally, request.confidence, _METHOD)
    return Finding(
        model, cuts.policy(best), sample, tally.counts[best], "certifying", note, certificate
    )


def _certified_price(raw: ScoreModel, sample: Rows, request: Request) -> Finding:
    """Raise the price of the one limit, on the raw scores, until the rule passes."""
    conditions, size = request.conditions, len(sample.classes)
    model = replace(raw, calibration=Calibration(_FLOOR, 1.0, np.zeros(size)))
    tariff = Tariff(conditions, sample.shares)
    examiner = Examiner(sample.classes, conditions, request.risk)
    among = conditions.limits[0].cells(*conditions.costs.shape)[1]
    limited = sample.take(among.sum(axis=1)[sample.y] > 0)

    def policy(step: int) -> Policy:
        return bayes_policy(model, tariff.loss(_PRICES[step : step + 1]))

    def tally(step: int, rows: Rows) -> Tally:
        return Tally.on(
            rows,
            rows.count(policy(step).decide(model, rows.inputs, request.rng), request.n_decisions)[
                None
            ],
        )

    steps = range(len(_PRICES) - 1)
    lowest = bisect_left(steps, True, key=lambda step: examiner.passes(tally(step, limited)))
    chosen, counted = examiner.last_to_pass([(policy(lowest), tally(lowest, sample))])
    note = (
        "The limit rests on few rows, so all of them test it and none calibrates. This is the "
        "Bayes rule on the raw scores, with the limited mistake priced just high enough to pass."
    )
    certificate = examiner.certificate(counted, request.confidence, _METHOD)
    return Finding(model, chosen, sample, counted.counts[0], "certifying", note, certificate)
