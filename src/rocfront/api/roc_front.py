"""From a model's scores to their ROC front."""

from rocfront.api.front import Front
from rocfront.api.progress import notebook_progress
from rocfront.problem.errors import warn_all
from rocfront.problem.predictions import Predictions
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data, Label
from rocfront.search.analysis import divide, find_front


def roc_front(
    y_true: Data,
    y_score: Data,
    *,
    classes: Data = None,
    positive: Label | None = None,
    score_type: str | None = None,
    sample_weight: Data = None,
    groups: Data = None,
    independent: bool = False,
    holdout: float = 0.5,
    test: tuple[Data, ...] | None = None,
    focus: Data = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Front:
    """Find the Pareto front of all Q(Q-1) error rates that a model's scores can reach.

    This is the ROC curve for any number of classes, Q. For two classes the front is exact. For
    more, the scores are calibrated and cost matrices are searched. Members are found on one part
    of the rows and measured on the rest.

    Parameters
    ----------
    y_true : array-like of shape (n,)
        The true classes.
    y_score : array-like of shape (n, Q), frame, or array-like of shape (n,)
        Scores for rows that the model was not trained on. An array's columns are in sorted class
        order, and a frame's are matched by name. For two classes, one column is enough.
    classes : sequence or mapping, default None
        The order of an array's columns. A mapping also names the codes in ``y_true``.
    positive : label, default None
        The class that a single column scores. By default the one that it names, else 1 or True.
    score_type : {"probability", "logit", "score"}, default None
        By default guessed from the values; the front's ``notes`` say how.
    sample_weight : array-like of shape (n,), default None
        How many cases each row stands for. Scaling all weights changes no rate and no interval.
    groups : array-like of shape (n,), default None
        Rows that share a value, such as one patient's, stay on one side of the split.
    independent : bool, default False
        Declare that rows which look repeated are separate cases.
    holdout : float, default 0.5
        The share of rows held out. With 0, nothing is calibrated and all figures are in-sample.
    test : tuple, default None
        Rows to hold out instead: ``(y_true, y_score)``, and then any weights and groups.
    focus : sequence, default None
        The classes to cover; the rest are pooled. Past 12 classes, by default the most confused.
    random_state : int or Generator, default 0
        Fixes the split and the search.
    n_jobs : int, default None
        Threads; by default one for each core. It never changes the result.

    Returns
    -------
    Front
        The members' rules and rates, with the front's average expected cost and Gini coefficient.

    See Also
    --------
    pick : Go straight to one rule, where the costs or limits are known.
    compare : Set several models' fronts side by side.

    Examples
    --------
    See the trade-offs of a blood marker, then take the member for which a miss costs 10:

    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> sick = rng.random(2000) < 0.2
    >>> front = roc_front(sick, rng.normal(2 * sick, 1))
    >>> round(front.auc, 1), front.evaluation
    (0.9, 'held_out')
    >>> front.pick(costs={(True, False): 10}).rule.predict([-1.0, 1.5]).tolist()
    [False, True]
    """
    predictions = Predictions.checked(
        y_true,
        y_score,
        classes=classes,
        positive=positive,
        score_type=score_type,
        sample_weight=sample_weight,
        groups=groups,
        independent=independent,
    )
    test_rows = None if test is None else predictions.more_rows(test)
    rng = generator(random_state)
    with notebook_progress() as progress:
        front = find_front(
            divide(predictions, holdout, test_rows, rng), rng, focus, n_jobs, progress
        )
    warn_all(front.warnings)
    return Front.of(front)
