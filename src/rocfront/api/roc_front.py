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

    For two classes the front is exact. For more, the scores are calibrated and cost matrices
    are searched. Members are found on one part of the rows and counted again on the rest.

    Parameters
    ----------
    y_true : array-like of shape (n,)
    y_score : array-like of shape (n, Q), frame, or array-like of shape (n,)
        Scores for rows that the model was not trained on. An array's columns are in sorted
        class order; a pandas or polars frame's are matched by name.
    classes : sequence or mapping, optional
        The order of an array's columns. A mapping also names the codes in ``y_true``.
    positive : label, optional
        The class that a single column scores. By default the one it names, else 1 or True.
    score_type : {"probability", "logit", "score"}, optional
        By default guessed from the values; ``front.notes`` says how.
    sample_weight : array-like of shape (n,), optional
    groups : array-like of shape (n,), optional
        Rows of one group stay on one side of the split.
    independent : bool, default False
        Vouch that rows which look repeated are separate cases.
    holdout : float
        The share of rows held out. With 0, nothing is calibrated and all figures are in-sample.
    test : (y_true, y_score), optional
        Rows to hold out instead. Their weights and groups may follow.
    focus : sequence, optional
        The classes to cover; the rest are pooled. Past 12 classes, by default the most confused.
    random_state : int or Generator
    n_jobs : int, optional
        Threads; by default one for each core. It never changes the result.

    Examples
    --------
    >>> front = roc_front([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9], holdout=0)
    >>> front.selection_counts.tolist()
    [[[3.0, 0.0], [1.0, 2.0]], [[2.0, 1.0], [0.0, 3.0]]]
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
