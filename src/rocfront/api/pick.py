"""From a model's scores to one rule."""

from dataclasses import replace
from typing import Any

from rocfront.api.choice import Choice
from rocfront.api.progress import notebook_progress
from rocfront.choice.from_rows import pick_from_rows
from rocfront.choice.request import Request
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
    priors_from: Data = None,
    limits: Any = None,
    min_recall: Any = None,
    min_precision: Any = None,
    min_accuracy: float | None = None,
    max_share: Any = None,
    refer: float | None = None,
    actions: Data = None,
    amount: Data = None,
    costs_per_amount: Any = None,
    confidence: float = 0.95,
    certify: bool = True,
    randomize: bool = False,
    classes: Data = None,
    positive: Label | None = None,
    score_type: str | None = None,
    sample_weight: Data = None,
    groups: Data = None,
    equal_groups: bool = False,
    subgroup: Data = None,
    independent: bool = False,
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
    y_true : array-like of shape (n,)
        The true classes.
    y_score : array-like of shape (n, Q), frame, or array-like of shape (n,)
        Scores for rows that the model was not trained on. An array's columns are in sorted class
        order, and a frame's are matched by name. For two classes, one column is enough.
    costs : mapping, array or labelled frame, default None
        The cost of each (true class, decision); a gain is negative. Either of a pair may be
        ``"any"``. Errors not named cost 1, unless there are actions or costs per amount.
    priors : mapping, default None
        The class shares where the rule will work. Classes not named share the rest as here.
    priors_from : array-like or frame, default None
        Unlabelled scores from where the rule will work, from which to estimate the priors. A limit
        that depends on them, such as a precision or a share, then cannot be certified.
    limits : mapping, default None
        The highest rate of each (true class, decision). Either may be ``"any"``.
    min_recall : mapping, default None
        The lowest share of a class that is called so.
    min_precision : mapping, default None
        The lowest share of the rows called a class, or given a (class, action), that is of that
        class. The key ``"any"`` asks it of every class, and refers those that cannot reach it.
    min_accuracy : float, default None
        The lowest share of the decided rows that is right. It adds the decision ``"refer"``.
    max_share : mapping, default None
        The highest share of all rows that gets a decision.
    refer : float, default None
        Adds the decision ``"refer"``, at this cost.
    actions : sequence of str, default None
        The decisions, in place of the classes.
    amount : array-like of shape (n,), default None
        A row costs ``costs + amount * costs_per_amount``.
    costs_per_amount : mapping, array or labelled frame, default None
        Named as ``costs`` are. A cell that only one of the two names is 0 in the other.
    confidence : float, default 0.95
        Of the certificate, and of every interval.
    certify : bool, default True
        If False, give a rule without a certificate, with what margin for chance the rows allow.
    randomize : bool, default False
        Allow a random mixture of rules, which can meet limits more cheaply.
    classes : sequence or mapping, default None
        The order of an array's columns. A mapping also names the codes in ``y_true``.
    positive : label, default None
        The class that a single column scores. By default the one that it names, else 1 or True.
    score_type : {"probability", "log_probability", "logit", "score"}, default None
        By default guessed from the values; ``notes`` says how.
    sample_weight : array-like of shape (n,), default None
        How many cases each row stands for. Scaling all weights changes no rate and no interval.
    groups : array-like of shape (n,), default None
        Rows that share a value are not independent, such as one patient's.
    equal_groups : bool, default False
        Count each group the same, whatever its size.
    subgroup : array-like of shape (n,) or frame, default None
        Every limit must hold for each value of each column. The rule itself does not read them.
    independent : bool, default False
        Declare that rows which look repeated are separate cases.
    holdout : float, default None
        The share of rows that certifies or measures; by default chosen to suit the conditions.
        With 0, the result is the best rule on these rows, and all figures are in-sample.
    test : tuple, default None
        Rows that certify or measure instead: ``(y_true, y_score)``, and then any weights, groups,
        subgroups and amounts, with None for one that is skipped.
    random_state : int or Generator, default 0
        Fixes the splits. Trying several until one certifies voids the certificate.
    n_jobs : int, default None
        Threads; by default one for each core. It never changes the result.

    Returns
    -------
    Choice
        The rule, its counts and intervals, its cost beside the baselines', and any certificate.

    Raises
    ------
    InfeasibleError
        If the limits cannot be met or certified. The message says what would pass.

    See Also
    --------
    roc_front : See every trade-off before choosing.
    TunedDecisionClassifier : The same, around a scikit-learn classifier.

    Examples
    --------
    Miss at most 5% of the sick, with 95% confidence:

    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> sick = rng.random(5000) < 0.2
    >>> marker = rng.normal(2.5 * sick, 1)
    >>> choice = pick(sick, marker, min_recall={True: 0.95})
    >>> choice.certified, choice.rule.predict([0.0, 2.0]).tolist()
    (True, [False, True])
    """
    predictions = Predictions.checked(
        y_true,
        y_score,
        classes=classes,
        positive=positive,
        score_type=score_type,
        sample_weight=sample_weight,
        groups=groups,
        subgroup=subgroup,
        amount=amount,
        equal_groups=equal_groups,
        independent=independent,
    )
    conditions = Conditions.checked(
        predictions.rows.classes,
        predictions.rows.shares,
        costs=costs,
        costs_per_amount=costs_per_amount,
        priors=priors,
        refer=refer,
        actions=actions,
        limits=limits,
        min_recall=min_recall,
        min_precision=min_precision,
        min_accuracy=min_accuracy,
        max_share=max_share,
    )
    request = Request.checked(
        conditions,
        confidence=confidence,
        certify=certify,
        randomize=randomize,
        random_state=random_state,
        n_jobs=n_jobs,
    )
    test_rows = None if test is None else predictions.more_rows(test)
    unlabelled = None if priors_from is None else [predictions.layout.read(priors_from)]
    with notebook_progress() as progress:
        choice = pick_from_rows(
            predictions, replace(request, progress=progress), holdout, test_rows, unlabelled
        )
    warn_all(choice.warnings)
    return Choice.of(choice)
