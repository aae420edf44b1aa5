"""From a model's scores to one rule: which rows choose it, and which test or measure it."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rocfront.certification.refusals import uncertifiable
from rocfront.choice.automation import Automation, automates
from rocfront.choice.choice import ChoiceRecord, Picked
from rocfront.choice.estimated_priors import check_estimable, estimated_priors
from rocfront.choice.in_sample import exhaustive_planner
from rocfront.choice.known_costs import calibrated_bayes_rule, out_of_fold
from rocfront.choice.nested import certified_chain, is_nested
from rocfront.choice.planned import planner_for
from rocfront.choice.referencing import with_reference
from rocfront.choice.request import Request
from rocfront.choice.selection import Selection, by_meeting, by_testing, with_margin
from rocfront.choice.sources import RowSource
from rocfront.choice.vetting import doubts_about, matched_sides, vetted_units
from rocfront.evidence.class_mix import for_test_rows
from rocfront.problem.errors import InfeasibleError, counted
from rocfront.problem.predictions import Predictions
from rocfront.problem.rows import Rows
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.splits import SplitError, checked_holdout, split
from rocfront.problem.types import Floats
from rocfront.rules.calibration.fitting import calibrated
from rocfront.rules.score_model import ScoreModel
from rocfront.search.thresholds import takes_thresholds

_MEASURING_SHARE, _CERTIFYING_SHARE, _LARGEST_CERTIFYING_SHARE = 0.5, 0.7, 0.85
# About the errors that must be visible at a limit before a rule that makes one can pass.
_ERRORS_NEEDED_TO_PASS = 6
_FINGERPRINT_DIGITS = 16


def pick_from_rows(
    predictions: Predictions,
    request: Request,
    holdout: float | None,
    test: Rows | None,
    unlabelled: Iterable[Floats] | None = None,
) -> ChoiceRecord:
    """Pick for checked predictions, at the class mix of any chunks of unlabelled scores."""
    if holdout is not None:
        holdout = checked_holdout(holdout, has_test_rows=test is not None)
    layout, (rows, test) = predictions.layout, matched_sides(predictions.rows, test)
    conditions = request.conditions.for_rows(rows).for_rows(test or rows)
    certifies = bool(conditions.limits) and request.certify and holdout != 0
    if unlabelled is None:
        conditions, doubts_of_mix = for_test_rows(conditions, rows.effective_rows.sum(), test)
    else:
        check_estimable(conditions, certifies)
    request = replace(request, conditions=conditions)
    vetted, dependence = vetted_units(test or rows, request, certifies)
    rows, test = (vetted, None) if test is None else (rows, vetted)

    route = _Route(layout, rows, holdout, test, request)
    notes = predictions.notes
    if unlabelled is not None:
        note, doubts_of_mix = route.estimate_priors(unlabelled, certifies)
        notes += (note,)
    if holdout == 0:
        picked = route.in_sample()
    elif not conditions.limits:
        picked = route.known_costs()
    else:
        picked = route.certified() if certifies else route.uncertified()
    if vetted.reuse is not None:
        picked = replace(picked, evaluation="in_sample")
    assert picked.rule is not None
    doubts = doubts_about(picked.rule.model, rows)
    warnings = (*predictions.warnings, *doubts, *doubts_of_mix, *vetted.warnings, *dependence)
    details = {"notes": notes, "fingerprint": _fingerprint(rows, test)}
    picked = with_reference(picked, vetted if vetted.support.all() else rows)
    return picked.choice(request, warnings, test is not None, **details)


class _Route:
    """The ways from some rows to a rule."""

    def __init__(
        self,
        layout: ScoreLayout,
        rows: Rows,
        holdout: float | None,
        test: Rows | None,
        request: Request,
    ) -> None:
        self._layout, self._rows, self._request = layout, rows, request
        self._holdout, self._test = holdout, test
        self._is_undivided = holdout is None and test is None

    def estimate_priors(
        self, unlabelled: Iterable[Floats], certifies: bool
    ) -> tuple[str, tuple[str, ...]]:
        """Take the priors from unlabelled scores, and return a note and any warning.

        They shape the rules that are tested, so the certifying rows must have no part in them.
        """
        if certifies:
            try:
                self._rows, self._test = self._divided(_CERTIFYING_SHARE)
            except SplitError as error:
                raise uncertifiable(str(error), self._request.conditions) from None
            self._is_undivided = False
        model = self._calibrated(self._rows)
        conditions, note, warnings = estimated_priors(
            model, self._rows, unlabelled, self._request, certifies
        )
        self._request = replace(self._request, conditions=conditions)
        return note, warnings

    def in_sample(self) -> Picked:
        """Find the best rule on the same rows that measure it."""
        request, source = self._request, self._source(self._rows)
        raw = ScoreModel.uncalibrated(self._layout, self._rows)
        if automates(request):
            selection = Automation(raw, source, request).meeting()
        else:
            selection = by_meeting(exhaustive_planner(raw, self._rows, request), request)
        note = "This is the cheapest rule found on the rows that also measure it."
        return Picked.of(selection, source, "in_sample", note)

    def known_costs(self) -> Picked:
        """Take the Bayes rule on calibrated scores."""
        request, conditions = self._request, self._request.conditions
        if self._is_undivided:
            rule, decisions = out_of_fold(self._layout, self._rows, request)
            source, note = self._source(self._rows), "This is the Bayes rule, fitted on all rows."
            outcomes = source.decided(decisions, conditions)
            return Picked(rule, outcomes, conditions, source, "out_of_fold", note)
        choosing, held_out = self._divided(_MEASURING_SHARE)
        rule = calibrated_bayes_rule(self._layout, choosing, conditions, request.rng)
        source = self._source(held_out)
        outcomes = source.decided(
            rule.decide(held_out.inputs, request.rng, held_out.amounts), conditions
        )
        note = f"This is the Bayes rule, fitted on {counted(len(choosing), 'row')}."
        return Picked(rule, outcomes, conditions, source, "held_out", note)

    def uncertified(self) -> Picked:
        """Choose on some rows, with a margin if they allow one, and measure on the others."""
        choosing, held_out = map(self._source, self._divided(_MEASURING_SHARE))
        model, request = self._calibrated(choosing.rows), self._request

        def meeting() -> Selection:
            if automates(request):
                return Automation(model, choosing, request).meeting()
            return by_meeting(planner_for(model, choosing.rows, request), request)

        def tested(request: Request) -> Selection:
            return _tested(model, choosing, choosing, choosing, request)

        selection, margin = with_margin(tested, meeting, request)
        note = (
            f"This is the cheapest rule found that meets the limits on "
            f"{counted(len(choosing.rows), 'row')}, with {margin} for chance."
        )
        return Picked.of(selection, held_out, "held_out", note)

    def certified(self) -> Picked:
        """Test a sequence of rules on rows that had no part in it."""
        given = self._source(self._test or self._rows)
        try:
            return self._certified(given)
        except SplitError as error:
            raise uncertifiable(str(error), self._request.conditions) from None
        except InfeasibleError as error:
            if given.rows.few_groups is None:
                raise
            raise InfeasibleError(f"{error}\n{given.rows.few_groups}", error.shortfalls) from None

    def _certified(self, given: RowSource) -> Picked:
        request, raw = self._request, ScoreModel.uncalibrated(self._layout, self._rows)
        if self._is_undivided and is_nested(raw, given, request, 1 - _LARGEST_CERTIFYING_SHARE):
            selection, testing = certified_chain(raw, given, request)
            note = (
                f"The rules have an order of their own, so {counted(len(testing.rows), 'row')} "
                "could test the limits. This is the cheapest that passed."
            )
            return Picked.of(selection, testing, "certifying", note, "along a nested family")
        planning, rows = self._divided(self._certifying_share(given))
        testing = RowSource(rows, request.n_jobs, seed=int(request.rng.integers(2**63)))
        model = self._calibrated(planning)
        selection = _tested(model, self._source(planning), testing, given, request)
        note = (
            f"Rules were ordered from safe to cheap on {counted(len(planning), 'row')}. This is "
            f"the cheapest that passed on {counted(len(rows), 'other row')}."
        )
        return Picked.of(selection, testing, "certifying", note, "in an order set on other rows")

    def _certifying_share(self, given: RowSource) -> float:
        """Leave few rows to plan where the limits' rows are scarce, or there is little to plan."""
        conditions = self._request.conditions
        visible = min(given.n_units(test, conditions) * test.cap for test in conditions.tests)
        is_scarce = visible * _CERTIFYING_SHARE < _ERRORS_NEEDED_TO_PASS
        is_one_chain = takes_thresholds(conditions) and not given.index.is_binomial
        needs_few = is_scarce or is_one_chain or automates(self._request)
        return _LARGEST_CERTIFYING_SHARE if needs_few else _CERTIFYING_SHARE

    def _divided(self, share: float) -> tuple[Rows, Rows]:
        if self._test is not None:
            return self._rows, self._test
        return split(self._rows, self._holdout or share, self._request.rng)

    def _calibrated(self, rows: Rows) -> ScoreModel:
        self._request.progress("Calibrating", 0.0)
        return calibrated(ScoreModel.uncalibrated(self._layout, rows), rows, self._request.rng)

    def _source(self, rows: Rows) -> RowSource:
        return RowSource(rows, self._request.n_jobs)


def _tested(
    model: ScoreModel, planning: RowSource, testing: RowSource, given: RowSource, request: Request
) -> Selection:
    if automates(request):
        return Automation(model, planning, request).tested(testing, given)
    return by_testing(planner_for(model, planning.rows, request), planning, testing, given, request)


def _fingerprint(*parts: Rows | None) -> str:
    digest = hashlib.sha256()
    for rows in filter(None, parts):
        for column in (rows.y, rows.inputs, rows.weights, rows.groups, rows.amounts):
            digest.update(b"" if column is None else np.ascontiguousarray(column).data)
    return digest.hexdigest()[:_FINGERPRINT_DIGITS]
