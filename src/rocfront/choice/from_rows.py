"""From a model's scores to one rule."""

from dataclasses import replace

from rocfront.choice.certifying import NOT_INDEPENDENT
from rocfront.choice.choice import ChoiceRecord, plain_counts
from rocfront.choice.finding import Finding, Request
from rocfront.choice.in_sample import best_on_rows
from rocfront.choice.known_costs import bayes_on_held_out, bayes_out_of_fold
from rocfront.choice.nested import certified_on_every_row, needs_no_plan
from rocfront.choice.ordering import limit_rows
from rocfront.choice.planned import certified_by_plan, uncertified
from rocfront.evidence.class_mix import as_measured_on, for_test_rows
from rocfront.evidence.diagnostics import diagnose, rare_classes
from rocfront.evidence.tally import Tally
from rocfront.problem.decisions import Decisions
from rocfront.problem.errors import InfeasibleError
from rocfront.problem.predictions import Predictions
from rocfront.problem.rows import Rows
from rocfront.problem.splits import checked_holdout
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel
from rocfront.search.analysis import divide

_CERTIFYING_SHARE, _CERTIFYING_SHARE_WHEN_SCARCE = 0.7, 0.85
# About the errors that must be visible at a limit before a rule that makes one can pass.
_ERRORS_NEEDED_TO_PASS = 6


def pick_from_rows(
    predictions: Predictions, request: Request, holdout: float | None, test: Rows | None
) -> ChoiceRecord:
    """Pick for checked predictions."""
    sample = predictions.sample
    conditions, other_mix = for_test_rows(request.conditions, sample.effective_rows.sum(), test)
    raw = ScoreModel.uncalibrated(predictions.layout, sample)
    found = _find(predictions, replace(request, conditions=conditions), holdout, test)
    tally = Tally.on(found.sample, found.counts[None])
    rule = RuleRecord(
        Decisions.of(sample.classes, refers=conditions.refers),
        found.model,
        found.policy,
        conditions,
        found.certificate,
    )
    doubts = diagnose(sample, raw.ranking(sample.inputs), raw.favoured)[1]
    doubts += rare_classes(tally, sample.classes) + conditions.idle_limits(sample.classes)
    if found.certificate is not None and test is None and predictions.fold_column is not None:
        doubts.append(
            f"The column {predictions.fold_column!r} suggests scores pooled from several folds' "
            "models, which no certificate covers. If so, certify on one model's scores for rows "
            "that it never saw, with --test."
        )
    return ChoiceRecord(
        sample.classes,
        as_measured_on(conditions, test),
        tally,
        found.evaluation if found.sample.reuse is None else "in_sample",
        request.confidence,
        (*predictions.warnings, *doubts, *other_mix, *found.sample.warnings, *found.warnings),
        rule,
        found.certificate,
        baseline_counts=plain_counts(raw, found.sample, conditions),
        notes=(*predictions.notes, found.note),
    )


def _find(
    predictions: Predictions, request: Request, holdout: float | None, test: Rows | None
) -> Finding:
    layout, sample = predictions.layout, predictions.sample
    undivided = holdout is None and test is None
    if test is None and holdout is not None and checked_holdout(holdout) == 0:
        return best_on_rows(layout, sample, request)

    def parts(share: float) -> tuple[Rows, Rows]:
        division = divide(predictions, share if holdout is None else holdout, test, request.rng)
        assert division.held_out is not None
        return division.selection, division.held_out

    def certified() -> Finding:
        if undivided and needs_no_plan(layout, sample, request):
            return certified_on_every_row(layout, sample, request)
        supplied = sample.support if test is None else None
        return certified_by_plan(
            layout, *parts(_certifying_share(sample, request)), supplied, request
        )

    if not request.conditions.limits and undivided:
        return bayes_out_of_fold(layout, sample, request)
    if not request.conditions.limits:
        return bayes_on_held_out(layout, *parts(0.5), request)
    if not request.certify:
        return uncertified(layout, *parts(0.5), request)
    if (sample if test is None else test).independent:
        return certified()
    try:
        found = certified()
        margin = "The rule keeps a margin for chance, from the effective number of rows."
    except InfeasibleError:
        found = uncertified(layout, *parts(0.5), request)
        margin = "The rule keeps no margin for chance, so it may break a limit on new rows."
    return replace(found, certificate=None, warnings=(f"{NOT_INDEPENDENT} {margin}",))


def _certifying_share(sample: Rows, request: Request) -> float:
    visible = limit_rows(request.conditions, sample.effective_rows) * request.conditions.caps
    is_scarce = visible.min() * _CERTIFYING_SHARE < _ERRORS_NEEDED_TO_PASS
    return _CERTIFYING_SHARE_WHEN_SCARCE if is_scarce else _CERTIFYING_SHARE
