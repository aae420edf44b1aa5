"""From a model's scores to one rule."""

from dataclasses import replace
from typing import Any

from rocfront.choice.certifying import NOT_INDEPENDENT
from rocfront.choice.choice import Choice, plain_counts
from rocfront.choice.class_mix import as_measured_on, for_test_rows
from rocfront.choice.finding import Finding, Request
from rocfront.choice.in_sample import best_on_rows
from rocfront.choice.known_costs import bayes_on_held_out, bayes_out_of_fold
from rocfront.choice.nested import certified_on_every_row, needs_no_plan
from rocfront.choice.ordering import limit_rows
from rocfront.choice.planned import certified_by_plan, uncertified
from rocfront.data.conditions import Conditions
from rocfront.data.errors import InfeasibleError, warn_all
from rocfront.data.predictions import Predictions
from rocfront.data.sample import Sample
from rocfront.data.splits import RandomState, checked_holdout
from rocfront.data.types import Data, Label
from rocfront.fronts.tally import Tally
from rocfront.rules.rule import Rule
from rocfront.rules.score_model import ScoreModel
from rocfront.search.analysis import divide
from rocfront.search.diagnosis import diagnose, rare_classes

_CERTIFYING_SHARE, _CERTIFYING_SHARE_WHEN_SCARCE = 0.7, 0.85
# About the errors that must be visible at a limit before a rule that makes one can pass.
_ERRORS_NEEDED_TO_PASS = 6


def pick(
    y_true: Data,
    y_score: Data,
    *,
    costs: Any = None,
    priors: Any = None,
    limits: Any = None,
    min_recall: Any = None,
    min_precision: Any = None,
    max_share: Any = None,
    refer: float | None = None,
    confidence: float = 0.95,
    certify: bool = True,
    randomize: bool = False,
    classes: Data = None,
    positive: Label | None = None,
    score_type: str | None = None,
    sample_weight: Data = None,
    groups: Data = None,
    holdout: float | None = None,
    test: tuple[Data, ...] | None = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Choice:
    """Find the cheapest rule for your costs and priors that keeps within your limits.

    Without limits this is the Bayes rule on calibrated scores, with out-of-fold rates. With
    limits it is the cheapest rule found that is certified to keep them all.

    Parameters
    ----------
    y_true, y_score, classes, positive, score_type, sample_weight, groups, random_state, n_jobs
        As for `roc_front`. With weights or groups, nothing is certified.
    costs : mapping, array of shape (Q, Q) or labelled frame, optional
        The cost of each (true, called) pair. Errors not named cost 1.
    priors : mapping, optional
        The class shares where the rule will work. Classes not named share the rest as here.
    limits : mapping, optional
        The highest rate of each (true, called) pair. Either may be ``"any"``.
    min_recall, min_precision, max_share : mapping, optional
        Further limits, by class. A share is that of all rows given a decision.
    refer : float, optional
        Adds the decision ``"refer"``, at this cost.
    confidence : float
        Of the certificate, and of every interval.
    certify : bool
        If False, the rule need only meet the limits on the rows that choose it.
    randomize : bool
        Allow a random mixture of rules, which can meet limits more cheaply.
    holdout : float, optional
        The share of rows that certifies or measures; by default chosen to suit the conditions.
        With 0, the result is the best rule on these rows, and all figures are in-sample.
    test : (y_true, y_score), optional
        Rows that certify or measure instead. Their weights and groups may follow.

    Raises
    ------
    InfeasibleError
        If the limits cannot be met or certified.

    Examples
    --------
    >>> y, p = [0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9]
    >>> pick(y, p, costs={(1, 0): 5}, holdout=0).rule.predict([0.25, 0.35]).tolist()
    [0, 1]
    """
    predictions = Predictions.checked(
        y_true,
        y_score,
        classes=classes,
        positive=positive,
        score_type=score_type,
        sample_weight=sample_weight,
        groups=groups,
    )
    conditions = Conditions.checked(
        predictions.sample.classes,
        predictions.sample.shares,
        costs=costs,
        priors=priors,
        refer=refer,
        limits=limits,
        min_recall=min_recall,
        min_precision=min_precision,
        max_share=max_share,
    )
    request = Request.checked(conditions, confidence, certify, randomize, random_state, n_jobs)
    test_rows = None if test is None else predictions.more_rows(test)
    choice = pick_from_rows(predictions, request, holdout, test_rows)
    warn_all(choice.warnings)
    return choice


def pick_from_rows(
    predictions: Predictions, request: Request, holdout: float | None, test: Sample | None
) -> Choice:
    """Pick for checked predictions."""
    sample = predictions.sample
    conditions, other_mix = for_test_rows(request.conditions, sample.effective_rows.sum(), test)
    raw = ScoreModel.uncalibrated(predictions.layout, sample)
    found = _find(predictions, replace(request, conditions=conditions), holdout, test)
    tally = Tally.on(found.sample, found.counts[None])
    rule = Rule(
        sample.classes, found.model, found.policy, conditions.refers, conditions, found.certificate
    )
    doubts = diagnose(raw, sample)[1]
    doubts += rare_classes(tally, sample.classes) + conditions.idle_limits(sample.classes)
    if found.certificate is not None and test is None and predictions.fold_column is not None:
        doubts.append(
            f"The column {predictions.fold_column!r} suggests scores pooled from several folds' "
            "models, which no certificate covers. If so, certify on one model's scores for rows "
            "that it never saw, with --test."
        )
    return Choice(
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
    predictions: Predictions, request: Request, holdout: float | None, test: Sample | None
) -> Finding:
    layout, sample = predictions.layout, predictions.sample
    undivided = holdout is None and test is None
    if test is None and holdout is not None and checked_holdout(holdout) == 0:
        return best_on_rows(layout, sample, request)

    def parts(share: float) -> tuple[Sample, Sample]:
        division = divide(predictions, share if holdout is None else holdout, test, request.rng)
        assert division.held_out is not None
        return division.selection, division.held_out

    def certified() -> Finding:
        if undivided and needs_no_plan(layout, sample, request):
            return certified_on_every_row(layout, sample, request)
        supplied = sample.rows if test is None else None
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


def _certifying_share(sample: Sample, request: Request) -> float:
    visible = limit_rows(request.conditions, sample.effective_rows) * request.conditions.caps
    is_scarce = visible.min() * _CERTIFYING_SHARE < _ERRORS_NEEDED_TO_PASS
    return _CERTIFYING_SHARE_WHEN_SCARCE if is_scarce else _CERTIFYING_SHARE
