"""From a model's scores to one rule."""

from typing import Any

from rocfront.api.choice import Choice
from rocfront.choice.finding import Request
from rocfront.choice.from_rows import pick_from_rows
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import warn_all
from rocfront.problem.predictions import Predictions
from rocfront.problem.splits import RandomState
from rocfront.problem.types import Data, Label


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
    return Choice.of(choice)
